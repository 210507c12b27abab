package transport

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// meteredWrite is the most that one write moves, so that a long message shows progress.
const meteredWrite = 256 << 10

// Meter counts a network connection's bytes, and knows whether it is waiting for the other end.
type Meter struct {
	stream           io.ReadWriter
	traffic          *link.Traffic
	reading, writing atomic.Bool
}

// NewMeter counts what crosses stream in traffic.
func NewMeter(stream io.ReadWriter, traffic *link.Traffic) *Meter {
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

// Timing says when one end sends heartbeats, and when it gives up. Its zero value has no heartbeats.
type Timing struct {
	// period is between looks at the connection, gap is the quiet after which a heartbeat is sent, and Limit the other end's time.
	period, gap, Limit time.Duration
}

// agreedTiming looks thrice in an interval, which keeps the gap between heartbeats below it.
func agreedTiming(c *link.ChannelCall) Timing {
	period := time.Duration(c.Heartbeat) * HeartbeatUnit / 3
	return Timing{period, period, silenceLimit(c.Heartbeat)}
}

func failoverTime(c *link.ChannelCall) time.Duration {
	return time.Duration(c.FailoverMillis) * time.Millisecond
}

// ServerTiming beats faster for a queue manager that fails over, but gives its clients as long as ever.
func ServerTiming(c *link.ChannelCall) Timing {
	t := agreedTiming(c)
	if c.FailoverMillis > 0 {
		t.period = min(t.period, failoverTime(c)/8)
		t.gap = t.period
	}
	return t
}

// ClientTiming gives up on a silent instance at the time when another takes over from it.
func ClientTiming(c *link.ChannelCall) Timing {
	t := agreedTiming(c)
	if c.FailoverMillis > 0 {
		t.period, t.Limit = min(t.period, failoverTime(c)/10), min(t.Limit, failoverTime(c))
	}
	return t
}

// Monitor sends a connection's heartbeats, and notices when the other end has fallen silent.
type Monitor struct {
	meter *Meter
	Timing
	beat, dead func()

	mu             sync.Mutex
	timer          *time.Timer // nil once stopped
	sent, received int64
	// How long a read and a write have waited without progress, and nothing has been sent.
	readStall, writeStall, quiet time.Duration
}

// StartMonitor returns nil for a timing without heartbeats. beat may block, but must not if an earlier one has.
func StartMonitor(meter *Meter, t Timing, beat, dead func()) *Monitor {
	if t.period <= 0 {
		return nil
	}
	m := &Monitor{meter: meter, Timing: t, beat: beat, dead: dead}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.timer = time.AfterFunc(m.period, panics.Guard(m.tick, dead))
	return m
}

func (m *Monitor) tick() {
	if act := m.look(); act != nil {
		act()
	}
}

// look counts ticks and not the clock, so that a process that was suspended does not blame the other end.
func (m *Monitor) look() (act func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer == nil {
		return nil
	}
	sent, received := m.meter.traffic.BytesSent.Load(), m.meter.traffic.BytesReceived.Load()
	quiet := sent == m.sent
	stall := func(total *time.Duration, stalled bool) {
		*total += m.period
		if !stalled {
			*total = 0
		}
	}
	stall(&m.readStall, received == m.received && m.meter.reading.Load())
	stall(&m.writeStall, quiet && m.meter.writing.Load())
	stall(&m.quiet, quiet)
	m.sent, m.received = sent, received
	if max(m.readStall, m.writeStall) >= m.Limit {
		return m.dead
	}
	m.timer.Reset(m.period)
	if m.quiet >= m.gap {
		return m.beat
	}
	return nil
}

// Stop may be called on nil.
func (m *Monitor) Stop() {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.timer != nil {
		m.timer.Stop()
		m.timer = nil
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

var heartbeatFrame = protocol.Header{Kind: protocol.KindNotice, Verb: protocol.Code(link.NoticeHeartbeat)}.AppendTo(nil)

// Beat sends a heartbeat, unless a frame is on its way.
func (w *FrameWriter) Beat() {
	if w.mu.TryLock() {
		defer w.mu.Unlock()
		_, _ = w.Stream.Write(heartbeatFrame) // the next read finds a broken stream
	}
}
