package wire

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

// meteredWrite is the most that one write moves, so that a long message shows progress.
const meteredWrite = 256 << 10

// meter counts a network connection's bytes, and knows whether it is waiting for the other end.
type meter struct {
	stream           io.ReadWriter
	traffic          *Traffic
	reading, writing atomic.Bool
}

func newMeter(stream io.ReadWriter, traffic *Traffic) *meter {
	return &meter{stream: stream, traffic: traffic}
}

func (m *meter) Read(p []byte) (int, error) {
	m.reading.Store(true)
	defer m.reading.Store(false)
	n, err := m.stream.Read(p)
	m.traffic.BytesReceived.Add(int64(n))
	return n, err
}

func (m *meter) Write(p []byte) (sent int, err error) {
	m.writing.Store(true)
	defer m.writing.Store(false)
	for sent < len(p) && err == nil {
		var n int
		n, err = m.stream.Write(p[sent:min(len(p), sent+meteredWrite)])
		m.traffic.BytesSent.Add(int64(n))
		sent += n
	}
	return sent, err
}

// heartbeatUnit is what a channel's heartbeat interval counts. Tests shorten it.
var heartbeatUnit = time.Second

// silenceLimit is how long one end waits for the other, by IBM's rule: twice the interval, or a minute more if that is less.
func silenceLimit(interval int32) time.Duration {
	return time.Duration(int64(interval)+min(int64(interval), 60)) * heartbeatUnit
}

// rhythm is one end's timing. Its zero value has no heartbeats.
type rhythm struct {
	// period is between looks at the connection, gap is the quiet after which a heartbeat is sent, and limit the other end's time.
	period, gap, limit time.Duration
}

// agreedRhythm looks thrice in an interval, which keeps the gap between heartbeats below it.
func (c *ChannelCall) agreedRhythm() rhythm {
	period := time.Duration(c.Heartbeat) * heartbeatUnit / 3
	return rhythm{period, period, silenceLimit(c.Heartbeat)}
}

func (c *ChannelCall) failoverTime() time.Duration {
	return time.Duration(c.FailoverMillis) * time.Millisecond
}

// serverRhythm beats faster for a queue manager that fails over, but gives its clients as long as ever.
func (c *ChannelCall) serverRhythm() rhythm {
	r := c.agreedRhythm()
	if c.FailoverMillis > 0 {
		r.period = min(r.period, c.failoverTime()/8)
		r.gap = r.period
	}
	return r
}

// clientRhythm gives up on a silent instance at the time when another takes over from it.
func (c *ChannelCall) clientRhythm() rhythm {
	r := c.agreedRhythm()
	if c.FailoverMillis > 0 {
		r.period, r.limit = min(r.period, c.failoverTime()/10), min(r.limit, c.failoverTime())
	}
	return r
}

// pulse sends a connection's heartbeats, and notices when the other end has fallen silent.
type pulse struct {
	meter *meter
	rhythm
	beat, dead func()

	mu             sync.Mutex
	timer          *time.Timer // nil once stopped
	sent, received int64
	// How long a read and a write have waited without progress, and nothing has been sent.
	readStall, writeStall, quiet time.Duration
}

// startPulse returns nil for a rhythm without heartbeats. beat may block, but must not if an earlier one has.
func startPulse(m *meter, r rhythm, beat, dead func()) *pulse {
	if r.period <= 0 {
		return nil
	}
	p := &pulse{meter: m, rhythm: r, beat: beat, dead: dead}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(p.period, panics.Guard(p.tick, dead))
	return p
}

func (p *pulse) tick() {
	if act := p.look(); act != nil {
		act()
	}
}

// look counts ticks and not the clock, so that a process that was suspended does not blame the other end.
func (p *pulse) look() (act func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return nil
	}
	sent, received := p.meter.traffic.BytesSent.Load(), p.meter.traffic.BytesReceived.Load()
	quiet := sent == p.sent
	stall := func(total *time.Duration, stalled bool) {
		if *total += p.period; !stalled {
			*total = 0
		}
	}
	stall(&p.readStall, received == p.received && p.meter.reading.Load())
	stall(&p.writeStall, quiet && p.meter.writing.Load())
	stall(&p.quiet, quiet)
	p.sent, p.received = sent, received
	if max(p.readStall, p.writeStall) >= p.limit {
		return p.dead
	}
	p.timer.Reset(p.period)
	if p.quiet >= p.gap {
		return p.beat
	}
	return nil
}

func (p *pulse) stop() {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
}

// frameWriter keeps a heartbeat out of the middle of another frame.
type frameWriter struct {
	mu     sync.Mutex
	stream io.Writer
}

func (w *frameWriter) write(frame []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.stream.Write(frame)
	return err
}

var heartbeatFrame = header{kind: kindNotice, verb: verb(NoticeHeartbeat)}.appendTo(nil)

// beat sends a heartbeat, unless a frame is on its way.
func (w *frameWriter) beat() {
	if w.mu.TryLock() {
		defer w.mu.Unlock()
		_, _ = w.stream.Write(heartbeatFrame) // the next read finds a broken stream
	}
}
