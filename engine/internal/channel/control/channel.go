package control

import (
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// messageChannel is a channel's definition and its instances.
type messageChannel struct {
	*Controller
	object *catalog.Object

	// lock guards the rest, the instances' fields, and the object's marks.
	lock      sync.Mutex
	instances []*instance
	// last is the status with which the channel came to be STOPPED, and is nil in any other state.
	last *qmgr.ChannelStatus
}

func (ch *messageChannel) name() string { return ch.object.Definition().Name() }

// each calls do for every instance, with the lock held.
func (ch *messageChannel) each(do func(*instance)) {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	for _, i := range ch.instances {
		do(i)
	}
}

func (ch *messageChannel) statuses() (statuses []qmgr.ChannelStatus) {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	for _, i := range ch.instances {
		statuses = append(statuses, i.snapshot())
	}
	isDormant := ch.object.Marks().Dormant
	switch {
	case statuses != nil || !isDormant && !ch.object.Stopped.Load():
		return statuses
	case ch.last != nil:
		return []qmgr.ChannelStatus{*ch.last}
	}
	status := ch.newStatus()
	status.State = mq.MQCHS_STOPPED
	if isDormant {
		status.Failure = dormant(ch.name())
	}
	return []qmgr.ChannelStatus{status}
}

// newStatus returns the status of an instance that has no connection.
func (ch *messageChannel) newStatus() qmgr.ChannelStatus {
	definition := ch.object.Definition()
	return qmgr.ChannelStatus{Definition: definition, ConnName: definition.Text(mq.MQCACH_CONNECTION_NAME), Started: ch.manager.Env.Now()}
}

// active reports whether an instance has a connection, or is making one.
func (ch *messageChannel) active() bool {
	return slices.ContainsFunc(ch.instances, func(i *instance) bool { return !i.waiting() })
}

// barred says why only START CHANNEL can start the channel, if that is so.
func (ch *messageChannel) barred() *mca.Ending {
	switch {
	case ch.object.Deleted():
		return failure(mca.NoChannel, "channel %s has just been deleted", ch.name())
	case ch.object.Marks().Dormant:
		return dormant(ch.name())
	case ch.object.Stopped.Load():
		return stopped(ch.name())
	}
	return nil
}

// mark changes what the store remembers of the channel.
func (ch *messageChannel) mark(change func(*catalog.Marks)) mq.Result {
	marks := ch.object.Marks()
	change(&marks)
	return ch.manager.Catalog.SetMarks(ch.object, marks)
}

// setStopped is for a channel that stops itself, and so has nobody to tell that the store is full.
func (ch *messageChannel) setStopped() {
	if _, result := ch.network.SetStopped(ch.object, true); result.Failed() {
		ch.object.Stopped.Store(true) // after a restart it would only be INACTIVE
	}
}

// transmissionQueue returns nil unless the channel has one, and it is a local queue of that USAGE.
func (ch *messageChannel) transmissionQueue() *catalog.Object {
	o := ch.manager.Catalog.Find(attr.ClassQueue, ch.object.Definition().Text(mq.MQCACH_XMIT_Q_NAME))
	if o == nil || o.Queue == nil || o.Definition().Int(mq.MQIA_USAGE) != mq.MQUS_TRANSMISSION {
		return nil
	}
	return o
}

// disableQueue sets GET(DISABLED) and NOTRIGGER, as IBM MQ does while a channel is RETRYING or STOPPED.
// It leaves alone a queue that something else is reading. own says whether this channel has it open.
func (ch *messageChannel) disableQueue(own bool) {
	o := ch.transmissionQueue()
	if o == nil || !own && o.Queue.Status().Inputs > 0 {
		return
	}
	if o.Definition().Int(mq.MQIA_TRIGGER_CONTROL) == mq.MQTC_ON && ch.mark(func(m *catalog.Marks) { m.TriggerOff = true }).Failed() {
		return // or the trigger could stay off for ever
	}
	ch.setQueue(o, attr.Int(mq.MQIA_INHIBIT_GET, mq.MQQA_GET_INHIBITED), attr.Int(mq.MQIA_TRIGGER_CONTROL, mq.MQTC_OFF))
}

// enableQueue undoes disableQueue.
func (ch *messageChannel) enableQueue() {
	o := ch.transmissionQueue()
	if o == nil {
		return
	}
	settings := []attr.Setting{attr.Int(mq.MQIA_INHIBIT_GET, mq.MQQA_GET_ALLOWED)}
	if ch.object.Marks().TriggerOff {
		settings = append(settings, attr.Int(mq.MQIA_TRIGGER_CONTROL, mq.MQTC_ON))
	}
	if ch.setQueue(o, settings...) {
		ch.mark(func(m *catalog.Marks) { m.TriggerOff = false })
	}
}

// setQueue reports whether the queue now has the settings. If it cannot be enabled, the channel's next get says so.
func (ch *messageChannel) setQueue(o *catalog.Object, settings ...attr.Setting) bool {
	definition := o.Definition()
	if !slices.ContainsFunc(settings, func(s attr.Setting) bool { return definition.Get(s.ID) != s }) {
		return true
	}
	return !ch.manager.Catalog.Update(attr.ClassQueue, definition.Name(), catalog.Manner{}, func(existing *attr.Object) (*attr.Object, mq.Result) {
		if existing == nil || existing.Kind() != attr.QLocal {
			return nil, catalog.Unknown("local queue", definition.Name())
		}
		return existing.With(settings...), mq.OK
	}).Failed()
}
