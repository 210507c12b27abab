// Package trigger decides when a queue needs its program started, and puts the trigger message that says so.
//
// Each event makes its own change first and reads the other conditions afterwards. So of two that race, such as a put
// and the last close, at least one sees both: a trigger may be doubled, but is never lost.
package trigger

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Watcher is told of what may cause a trigger event on a local queue. Its caller may hold any lock of the catalog's or the broker's, but no queue's.
type Watcher struct {
	env     *env.Env
	catalog *catalog.Catalog
	router  *route.Router
	started time.Time
	// sender and lastSender are both the owner, told apart by address. A trigger message can cause one more, as on a
	// triggered dead-letter queue. That one is from lastSender and causes none, so there is no loop.
	sender, lastSender message.Identity
}

// New returns a Watcher for a catalog.
func New(e *env.Env, c *catalog.Catalog, router *route.Router, owner *message.Identity) *Watcher {
	return &Watcher{e, c, router, e.Now(), *owner, *owner}
}

// cause is what has happened to a queue.
type cause struct {
	// put is the message that has arrived, if that is the cause.
	put *queue.Entry
	// evenUnmonitored waives the need for a monitor.
	evenUnmonitored bool
}

func enabled(definition *attr.Object) bool {
	return definition.Int(mq.MQIA_TRIGGER_CONTROL) == mq.MQTC_ON && definition.Int(mq.MQIA_TRIGGER_TYPE) != mq.MQTT_NONE &&
		definition.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_ALLOWED
}

func canInitiate(definition *attr.Object) bool {
	return definition.Int(mq.MQIA_INHIBIT_PUT) == mq.MQQA_PUT_ALLOWED && definition.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_ALLOWED &&
		definition.Int(mq.MQIA_USAGE) == mq.MQUS_NORMAL
}

// triggerBytes is about what a trigger that waits for its unit of work takes, besides its message.
const triggerBytes = 400

// Arrived follows the put of e in a unit of work that has not ended.
func (w *Watcher) Arrived(o *catalog.Object, unit *uow.Unit, e *queue.Entry) {
	if !enabled(o.Definition()) || e.Sender == &w.lastSender {
		return
	}
	if t := w.decide(o, cause{put: e}); t != nil {
		memory, bytes := w.env.Memory(), t.message.Bytes()+triggerBytes
		memory.Work(bytes)
		unit.AfterPut(func(committed bool) {
			memory.Work(-bytes)
			// Other puts may have counted on a FIRST or DEPTH trigger, so it outlives a backout.
			if committed || t.kind != mq.MQTT_EVERY {
				w.send(t)
			}
		})
	}
}

// Closed follows the closing of any input handle.
func (w *Watcher) Closed(o *catalog.Object) {
	if o.Definition().Int(mq.MQIA_TRIGGER_TYPE) != mq.MQTT_EVERY {
		w.consider(o, cause{})
	}
}

// Opened follows the opening of a queue for input when nothing else had it so.
func (w *Watcher) Opened(initQ *catalog.Object) {
	for _, o := range w.catalog.Initiated(initQ.Definition().Name()) {
		w.consider(o, cause{})
	}
}

// Altered follows a durable change from the old definition.
func (w *Watcher) Altered(o *catalog.Object, old *attr.Object) {
	definition := o.Definition()
	changed := func(ids ...int32) bool {
		return slices.ContainsFunc(ids, func(id int32) bool { return old.Int(id) != definition.Int(id) })
	}
	switch {
	case changed(mq.MQIA_TRIGGER_CONTROL, mq.MQIA_TRIGGER_TYPE, mq.MQIA_TRIGGER_MSG_PRIORITY),
		changed(mq.MQIA_TRIGGER_DEPTH) && definition.Int(mq.MQIA_TRIGGER_TYPE) == mq.MQTT_DEPTH:
		w.consider(o, cause{evenUnmonitored: true})
	case changed(mq.MQIA_INHIBIT_GET):
		w.consider(o, cause{})
	}
	if canInitiate(definition) && !canInitiate(old) {
		w.Opened(o)
	}
}

// consider triggers at once, if the conditions hold.
func (w *Watcher) consider(o *catalog.Object, why cause) {
	if t := w.decide(o, why); t != nil {
		w.send(t)
	}
}

// decide returns the trigger that is due, or nil.
func (w *Watcher) decide(o *catalog.Object, why cause) *trigger {
	for {
		definition := o.Definition()
		if !enabled(definition) || o.Deleted() || !w.needsServing(o, definition, why.put) {
			return nil
		}
		t := w.prepare(o, definition, why)
		if t == nil {
			return nil
		}
		// Of callers that reach the depth together, one wins.
		if t.kind != mq.MQTT_DEPTH || o.Switch(definition, definition.With(attr.Int(mq.MQIA_TRIGGER_CONTROL, mq.MQTC_OFF))) {
			o.Triggered.Store(int64(w.uptime()))
			return t
		}
	}
}

func (w *Watcher) uptime() time.Duration { return w.env.Now().Sub(w.started) }

// needsServing applies the conditions on a queue's messages and handles. put may be nil.
func (w *Watcher) needsServing(o *catalog.Object, definition *attr.Object, put *queue.Entry) bool {
	kind, threshold := definition.Int(mq.MQIA_TRIGGER_TYPE), uint8(definition.Int(mq.MQIA_TRIGGER_MSG_PRIORITY))
	if put != nil {
		switch {
		case put.Place().Rank < threshold:
			return false
		case kind == mq.MQTT_EVERY:
			return true
		case kind == mq.MQTT_FIRST && !put.CameFirst(threshold) && !w.intervalPassed(o):
			return false
		}
	}
	messages, inputs := o.Queue.Backlog(threshold)
	enough := 1
	if kind == mq.MQTT_DEPTH {
		enough = int(definition.Int(mq.MQIA_TRIGGER_DEPTH))
	}
	return messages >= enough && (inputs == 0 || kind == mq.MQTT_EVERY)
}

func (w *Watcher) intervalPassed(o *catalog.Object) bool {
	interval := time.Duration(w.catalog.QMgr().Int(mq.MQIA_TRIGGER_INTERVAL)) * time.Millisecond
	return w.uptime()-time.Duration(o.Triggered.Load()) >= interval
}
