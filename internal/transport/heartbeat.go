package transport

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/wire"
)

// meteredWrite is the most that one write moves, so that a long message shows progress.
const meteredWrite = 256 << 10

// Meter counts a network connection's bytes, and knows whether it is waiting for the other end.
type Meter struct {
	stream           io.ReadWriter
	traffic          *wire.Traffic
	reading, writing atomic.Bool
}

// NewMeter counts what crosses stream in traffic.
func NewMeter(stream io.ReadWriter, traffic *wire.Traffic) *Meter {
	return &Meter{stream: stream, traffic: traffic}
}

func (m *Meter) Read(p []byte) (int, error) {
	m.reading.Store(true)
	defer m.reading.Store(false)
	n, err := m.stream.Read(p)
	m.traffic.BytesReceived.Add(int64(n))
	return n, err
}

func (m *Meter) Write(p []byte) (sent int, err error) {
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

// HeartbeatUnit is what a channel's heartbeat interval counts. Tests shorten it.
var HeartbeatUnit = time.Second

// silenceLimit is how long one end waits for the other, by IBM's rule: twice the interval, or a minute more if that is less.
func silenceLimit(interval int32) time.Duration {
	return time.Duration(int64(interval)+min(int64(interval), 60)) * HeartbeatUnit
}

// Rhythm is one end's timing. Its zero value has no heartbeats.
type Rhythm struct {
	// period is between looks at the connection, gap is the quiet after which a heartbeat is sent, and limit the other end's time.
	period, gap, Limit time.Duration
}

// agreedRhythm looks thrice in an interval, which keeps the gap between heartbeats below it.
func agreedRhythm(c *wire.ChannelCall) Rhythm {
	period := time.Duration(c.Heartbeat) * HeartbeatUnit / 3
	return Rhythm{period, period, silenceLimit(c.Heartbeat)}
}

func failoverTime(c *wire.ChannelCall) time.Duration {
	return time.Duration(c.FailoverMillis) * time.Millisecond
}

// ServerRhythm beats faster for a queue manager that fails over, but gives its clients as long as ever.
func ServerRhythm(c *wire.ChannelCall) Rhythm {
	r := agreedRhythm(c)
	if c.FailoverMillis > 0 {
		r.period = min(r.period, failoverTime(c)/8)
		r.gap = r.period
	}
	return r
}

// ClientRhythm gives up on a silent instance at the time when another takes over from it.
func ClientRhythm(c *wire.ChannelCall) Rhythm {
	r := agreedRhythm(c)
	if c.FailoverMillis > 0 {
		r.period, r.Limit = min(r.period, failoverTime(c)/10), min(r.Limit, failoverTime(c))
	}
	return r
}

// Pulse sends a connection's heartbeats, and notices when the other end has fallen silent.
type Pulse struct {
	meter *Meter
	Rhythm
	beat, dead func()

	mu             sync.Mutex
	timer          *time.Timer // nil once stopped
	sent, received int64
	// How long a read and a write have waited without progress, and nothing has been sent.
	readStall, writeStall, quiet time.Duration
}

// StartPulse returns nil for a rhythm without heartbeats. beat may block, but must not if an earlier one has.
func StartPulse(m *Meter, r Rhythm, beat, dead func()) *Pulse {
	if r.period <= 0 {
		return nil
	}
	p := &Pulse{meter: m, Rhythm: r, beat: beat, dead: dead}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(p.period, panics.Guard(p.tick, dead))
	return p
}

func (p *Pulse) tick() {
	if act := p.look(); act != nil {
		act()
	}
}

// look counts ticks and not the clock, so that a process that was suspended does not blame the other end.
func (p *Pulse) look() (act func()) {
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
	if max(p.readStall, p.writeStall) >= p.Limit {
		return p.dead
	}
	p.timer.Reset(p.period)
	if p.quiet >= p.gap {
		return p.beat
	}
	return nil
}

// Stop may be called on nil.
func (p *Pulse) Stop() {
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

// FrameWriter keeps a heartbeat out of the middle of another frame.
type FrameWriter struct {
	mu     sync.Mutex
	Stream io.Writer
}

// Send writes one frame, or several.
func (w *FrameWriter) Send(frame []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.Stream.Write(frame)
	return err
}

var heartbeatFrame = protocol.Header{Kind: protocol.KindNotice, Verb: protocol.Code(wire.NoticeHeartbeat)}.AppendTo(nil)

// Beat sends a heartbeat, unless a frame is on its way.
func (w *FrameWriter) Beat() {
	if w.mu.TryLock() {
		defer w.mu.Unlock()
		_, _ = w.Stream.Write(heartbeatFrame) // the next read finds a broken stream
	}
}
