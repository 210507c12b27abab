package trace

import (
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/observe"
	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// MaxReaders is how many traces can run at once.
	MaxReaders = 16
	// batchBytes bounds the records in one answer or message.
	batchBytes = 256 << 10
	// lease is how long a trace outlasts its last read, since its reader may have died.
	lease = 30 * time.Second
	// readPatience is how long a read waits for a call. It is short because a connection cannot end during a command.
	readPatience = 200 * time.Millisecond
)

// bufferBytes bounds the records that wait for each reader, and those that wait to become PCF messages.
// They are outside the memory budget, so under a small one all of them together get about a quarter as much.
func bufferBytes(e *env.Env) int {
	return int(min(8<<20, e.Memory().Limit/(4*MaxReaders)))
}

// Filter chooses connections. What is empty matches all.
type Filter struct {
	Program, Channel string
	PID              int
}

// reader is one run of emcue trace.
type reader struct {
	programs, channels observe.Names
	pid, room          int
	expiry             *time.Timer
	arrived            chan struct{}

	mu      sync.Mutex
	entries []activity.Entry
	bytes   int
}

func (r *reader) wants(who *activity.Connection) bool {
	return r.programs.Match(who.Program) && r.channels.Match(who.Channel) && (r.pid == 0 || r.pid == who.PID)
}

func (r *reader) add(c *activity.Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch last := len(r.entries) - 1; {
	case r.bytes < r.room:
		r.entries, r.bytes = append(r.entries, activity.Entry{Call: c}), r.bytes+c.Size()
	case r.entries[last].Call == nil:
		r.entries[last].Dropped++
	default:
		r.entries = append(r.entries, activity.Entry{Dropped: 1})
	}
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

func (r *reader) take() (taken []activity.Entry, more bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for least := r.bytes - batchBytes; len(r.entries) > 0 && r.bytes > least; r.entries = r.entries[1:] {
		taken = append(taken, r.entries[0])
		if r.entries[0].Call != nil {
			r.bytes -= r.entries[0].Size()
		}
		r.entries[0].Call = nil
	}
	return taken, len(r.entries) > 0
}

// Start begins a trace, which lasts until Stop or until it has not been read for a while.
func (h *Hub) Start(f Filter) (id int32, result mq.Result) {
	r := &reader{
		programs: observe.Programs(f.Program), channels: observe.Channels(f.Channel),
		pid: f.PID, room: bufferBytes(h.env), arrived: make(chan struct{}, 1),
	}
	h.change(func(d *demand) {
		if len(d.readers) == MaxReaders {
			result = mq.Failf(mq.MQRC_RESOURCE_PROBLEM,
				"%d traces are running, which is the limit; end one, or wait %v for one whose reader has died", MaxReaders, lease)
			return
		}
		h.lastID++
		id = h.lastID
		r.expiry, d.readers[id] = time.AfterFunc(lease, panics.GuardEngine(func() { h.Stop(id) })), r
	})
	return id, result
}

// Read returns a trace's next calls, waiting a moment if there are none.
func (h *Hub) Read(id int32) activity.Batch {
	batch, r := activity.Batch{ID: id}, h.demand.Load().readers[id]
	if r == nil {
		batch.Lapsed = true
		return batch
	}
	r.expiry.Reset(lease)
	patience := time.NewTimer(readPatience)
	defer patience.Stop()
	for batch.Entries, batch.More = r.take(); len(batch.Entries) == 0; batch.Entries, batch.More = r.take() {
		select {
		case <-r.arrived:
		case <-patience.C:
			return batch
		}
	}
	for i, entry := range batch.Entries {
		if entry.Call != nil {
			batch.Entries[i].Call = entry.Spell()
		}
	}
	return batch
}

// Stop ends a trace, if it is running.
func (h *Hub) Stop(id int32) {
	h.change(func(d *demand) {
		if r := d.readers[id]; r != nil {
			r.expiry.Stop()
			delete(d.readers, id)
		}
	})
}
