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
	// byQueue holds the senders and servers by XMITQ, as they were at a version of the catalog.
	byQueue map[string][]*catalog.Object
	version uint64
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
	if c.initiators[initQ] == nil {
		c.initiators[initQ] = &initiator{Controller: c, initQ: initQ}
	}
	c.mu.Unlock()
	if initQ != standardQueue || slices.ContainsFunc(c.definedChannels(), canBeTriggered) {
		c.runInitiator(initQ)
	}
	return mq.OK
}

func canBeTriggered(o *catalog.Object) bool { return mca.Sends(o.Definition()) && !o.Marks().Dormant }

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
	defer t.manager.Show(conn, "runmqchi", "IBM MQ Channel Initiator")()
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

func (t *initiator) triggered(trigger header.Trigger) {
	o, why := t.channelFor(trigger)
	name := ""
	if why == nil {
		name, why = o.Definition().Name(), t.channel(o).startUnattended(true)
	}
	if why != nil && !t.ending.Load() {
		t.observer.Refused(name, "", why)
	}
}

// channelFor finds the channel that TRIGDATA names, or else the process's USERDATA, or else the one that has the queue as its XMITQ.
func (t *initiator) channelFor(trigger header.Trigger) (*catalog.Object, *mca.Ending) {
	name := cmp.Or(strings.TrimSpace(trigger.TriggerData), strings.TrimSpace(trigger.UserData))
	if name == "" {
		found := t.channelOf(trigger.QName)
		if found == nil {
			return nil, failure(mca.NoChannel, "queue %q was triggered, and no channel has it as its XMITQ; define one, or name one in its TRIGDATA", trigger.QName)
		}
		return found, nil
	}
	o := t.manager.Catalog.Find(attr.ClassChannel, name)
	switch {
	case o == nil:
		return nil, failure(mca.NoChannel, "queue %q was triggered, and there is no channel %q; correct its TRIGDATA, or its process's USERDATA", trigger.QName, name)
	case !catalog.IsMessageChannel(o.Definition()) || o.Definition().Kind() == attr.Receiver || holdsDefaults(name):
		return nil, failure(mca.WrongType, "queue %q was triggered, and %s is not a channel that a trigger can start; name a sender or server in its TRIGDATA", trigger.QName, name)
	}
	return o, nil
}

// channelOf returns a channel that has an XMITQ, and prefers one that can start. It returns nil if there is none.
func (t *initiator) channelOf(xmitQ string) (found *catalog.Object) {
	if version := t.manager.Catalog.Version(); t.byQueue == nil || version != t.version {
		t.byQueue, t.version = map[string][]*catalog.Object{}, version
		for _, o := range t.definedChannels() {
			if name := o.Definition().Text(mq.MQCACH_XMIT_Q_NAME); mca.Sends(o.Definition()) {
				t.byQueue[name] = append(t.byQueue[name], o)
			}
		}
	}
	for _, found = range t.byQueue[xmitQ] {
		if t.channel(found).barred() == nil {
			break
		}
	}
	return found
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
