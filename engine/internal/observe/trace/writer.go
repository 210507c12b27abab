package trace

import (
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	activityQueue = "SYSTEM.ADMIN.TRACE.ACTIVITY.QUEUE"
	// gatherTime is how long a call waits for others to share its message.
	gatherTime = 50 * time.Millisecond
	// callsPerMessage is IBM's default ActivityCount.
	callsPerMessage = 100
)

// writer turns records into PCF messages, on a goroutine that exists only while it has some.
type writer struct {
	env     *env.Env
	catalog *catalog.Catalog
	router  *route.Router
	broker  *pubsub.Broker
	owner   *message.Identity
	host    string

	// flushing is held while messages are put.
	flushing sync.Mutex
	closed   bool

	mu      sync.Mutex
	waiting []pending
	bytes   int
	dropped bool
}

type pending struct {
	source *Source
	places []string
	call   *activity.Call
}

func (w *writer) add(p pending) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bytes >= bufferBytes(w.env) {
		w.dropped = true
		return
	}
	if w.waiting == nil {
		time.AfterFunc(gatherTime, panics.GuardEngine(w.flush))
	}
	w.waiting, w.bytes = append(w.waiting, p), w.bytes+p.call.Size()
}

func (w *writer) close() {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	w.closed = true
}

// draft is the calls for one message.
type draft struct {
	source *Source
	place  string
	calls  []*activity.Call
	bytes  int
}

func (w *writer) flush() {
	w.flushing.Lock()
	defer w.flushing.Unlock()
	w.mu.Lock()
	waiting, dropped := w.waiting, w.dropped
	w.waiting, w.bytes, w.dropped = nil, 0, false
	w.mu.Unlock()
	if w.closed {
		return
	}
	if dropped {
		w.env.Log.TraceLost("programs made calls faster than messages could be written")
	}
	for _, d := range drafts(waiting) {
		if result := w.send(d); result.Failed() {
			w.env.Log.TraceLost(result.Why)
			w.env.NoteDiscard(env.TraceMessage, activityQueue, result)
		}
	}
}

// drafts keeps each connection's calls in order.
func drafts(waiting []pending) (all []*draft) {
	type stream struct {
		source *Source
		place  string
	}
	open := map[stream]*draft{}
	for _, p := range waiting {
		for _, place := range p.places {
			d := open[stream{p.source, place}]
			if d == nil || len(d.calls) == callsPerMessage || d.bytes >= batchBytes {
				d = &draft{source: p.source, place: place}
				all, open[stream{p.source, place}] = append(all, d), d
			}
			d.calls, d.bytes = append(d.calls, p.call), d.bytes+p.call.Size()
		}
	}
	return all
}

func (w *writer) send(d *draft) mq.Result {
	s := d.source
	if s.sequences == nil {
		s.sequences = map[string]int32{}
	}
	origin := activity.Origin{QMgrName: w.env.Name, HostName: w.host, Sequence: s.sequences[d.place]}
	s.sequences[d.place]++
	e := w.router.Generate(mq.MQMT_DATAGRAM)
	e.Sender, e.MD.CorrelID, e.MD.CodedCharSetID = w.owner, mq.ID(s.who.ID), charset.UTF8
	mq.Pad(e.MD.Format[:], mq.MQFMT_ADMIN)
	data, unit := activity.PCF(origin, d.calls).Encode(e.MD.Encoding), w.env.Journal.Immediate()
	if d.place != activityQueue {
		publication := &message.Message{MD: e.MD, Sender: w.owner, Body: &message.Body{Data: data}}
		return w.broker.OwnPublisher(d.place).Publish(unit, publication, new(mq.DefaultPMO()))
	}
	way, result := w.router.Resolve("", activityQueue)
	if result.Failed() {
		return result
	}
	defer way.Release()
	e.SetData(data)
	if result = way.Deliver(unit, e); result.Failed() {
		unit.Cancel()
		return result
	}
	return unit.Commit()
}
