package control

// This file is the channel initiator, which starts the channels that trigger messages name.

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

const standardQueue = "SYSTEM.CHANNEL.INITQ"

// openRetry is how often an initiator tries a queue that a program has open, or that is disabled.
const openRetry = time.Second

// initiator reads one initiation queue.
type initiator struct {
	*Controller
	initQ string
	// stop is nil until it has a goroutine. The standard queue's gets one only when there is a channel that it could start,
	// so a queue manager without any pays nothing, and leaves that queue to programs.
	stop context.CancelFunc
}

// InitiatorRunning implements qmgr.MessageChannels.
func (c *Controller) InitiatorRunning() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.initiators[standardQueue] != nil
}

// StartInitiator implements qmgr.MessageChannels.
func (c *Controller) StartInitiator(initQ string) mq.Result {
	initQ = cmp.Or(initQ, standardQueue)
	if o := c.manager.Catalog.Find(attr.ClassQueue, initQ); o == nil || o.Queue == nil {
		return catalog.Unknown("local queue", initQ)
	}
	c.mu.Lock()
	known := c.initiators[initQ] != nil
	if !known {
		c.initiators[initQ] = &initiator{Controller: c, initQ: initQ}
	}
	c.mu.Unlock()
	if known {
		return mq.Failf(mq.MQRC_OBJECT_IN_USE, "a channel initiator is already reading %s", initQ)
	}
	if initQ != standardQueue || slices.ContainsFunc(c.definedChannels(), canBeTriggered) {
		c.runInitiator(initQ)
	}
	return mq.OK
}

func canBeTriggered(o *catalog.Object) bool { return sends(o.Definition()) && !o.Marks().Dormant }

// runInitiator gives a queue's initiator its goroutine, if it has been started and has none.
func (c *Controller) runInitiator(initQ string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.initiators[initQ]
	if t == nil || t.stop != nil || c.ending.Load() || c.network.DryRun {
		return
	}
	var ctx context.Context
	ctx, t.stop = context.WithCancel(c.ctx)
	c.running.Go(panics.GuardEngine(func() { t.run(ctx) }))
}

func (c *Controller) stopInitiators() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.initiators {
		if t.stop != nil {
			t.stop()
		}
	}
}

// run opens the queue, which triggers the transmission queues that have messages waiting, and serves it.
func (t *initiator) run(ctx context.Context) {
	conn := t.manager.Connect()
	for ctx.Err() == nil {
		if in, result := conn.Open(t.initQ, true); !result.Failed() {
			for ctx.Err() == nil && !t.serve(ctx, conn, in).Failed() {
			}
			in.Close()
		}
		conn.Wait(ctx, time.Now().Add(openRetry))
	}
}

var errNoTrigger = mq.Fail(mq.MQFB_TM_ERROR, "only trigger messages belong on a channel initiator's queue")

// serve takes one message, or waits for one.
func (t *initiator) serve(ctx context.Context, conn *agent.Conn, in *agent.Input) mq.Result {
	if result := in.Check(); result.Failed() {
		return result
	}
	e, result := in.Take(queue.Match{})
	if e == nil {
		if !result.Failed() {
			conn.Wait(ctx, time.Time{})
		}
		return result
	}
	unit := conn.Env.Journal.Syncpoint()
	in.Consume(unit, e)
	trigger, ok := header.ReadTrigger(e.Body.Data, e.MD.Encoding)
	if !ok {
		conn.Router.Undelivered(unit, env.Message, e.Message, errNoTrigger, "", t.initQ)
	}
	result = unit.CommitGets()
	if ok {
		t.triggered(trigger)
	}
	return result
}

func (c *Controller) triggered(trigger header.Trigger) {
	o, why := c.channelFor(trigger)
	name := ""
	if why == nil {
		name, why = o.Definition().Name(), c.channel(o).startUnattended(true)
	}
	if why != nil && !c.ending.Load() {
		c.observer.Refused(name, "", why)
	}
}

// channelFor finds the channel that TRIGDATA names, or else the process's USERDATA, or else the one that has the queue as its XMITQ.
func (c *Controller) channelFor(trigger header.Trigger) (*catalog.Object, *mca.Ending) {
	name := cmp.Or(strings.TrimSpace(trigger.TriggerData), strings.TrimSpace(trigger.UserData))
	if name == "" {
		var found *catalog.Object
		for _, o := range c.definedChannels() {
			if sends(o.Definition()) && o.Definition().Text(mq.MQCACH_XMIT_Q_NAME) == trigger.QName && (found == nil || c.channel(found).barred() != nil) {
				found = o
			}
		}
		if found == nil {
			return nil, failure(mca.NoChannel, "queue %q was triggered, and no channel has it as its XMITQ; define one, or name one in its TRIGDATA", trigger.QName)
		}
		return found, nil
	}
	o := c.manager.Catalog.Find(attr.ClassChannel, name)
	switch {
	case o == nil:
		return nil, failure(mca.NoChannel, "queue %q was triggered, and there is no channel %q; correct its TRIGDATA, or its process's USERDATA", trigger.QName, name)
	case !catalog.IsMessageChannel(o.Definition()) || o.Definition().Kind() == attr.Receiver || holdsDefaults(name):
		return nil, failure(mca.WrongType, "queue %q was triggered, and %s is not a channel that a trigger can start; name a sender or server in its TRIGDATA", trigger.QName, name)
	}
	return o, nil
}

// startUnattended starts a channel for a trigger or a requester. Neither overrules an operator, and a trigger does not hasten a retry.
func (ch *messageChannel) startUnattended(byTrigger bool) *mca.Ending {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if why := ch.barred(); why != nil {
		return why
	}
	if o := ch.transmissionQueue(); byTrigger && o != nil && o.Definition().Int(mq.MQIA_TRIGGER_TYPE) == mq.MQTT_DEPTH {
		ch.mark(func(m *catalog.Marks) { m.TriggerOff = true }) // such a trigger turns itself off
	}
	switch {
	case byTrigger && len(ch.instances) > 0:
		ch.instances[0].triggered = true
	case ch.active():
	case !calls(ch.object.Definition()):
		return failure(mca.BadAddress, "server channel %s was triggered, and has no CONNAME; give it one, or start its requester", ch.name())
	default:
		if result := ch.start(); result.Failed() {
			return &mca.Ending{Cause: mca.NoRoom, Why: result.Why, Reason: result.Reason}
		}
	}
	return nil
}
