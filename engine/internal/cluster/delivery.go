package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A backlog arrives faster than most programs read. So a queue that is being read, and is nearly full, is given a short while to lose half.
// One that does not is then left to overflow, because everything else waits meanwhile.
const (
	drainPatience = 2 * time.Second
	drainPoll     = 2 * time.Millisecond
	slowFor       = time.Minute
)

// delivery puts the messages of one batch where they belong.
type delivery struct {
	*receiver
	from    string
	heading *heading
	unit    *uow.Unit
	// reached is the number after the last message that has been dealt with.
	reached int64
	// crowded is the queue that the last message must wait for.
	crowded *catalog.Object
	sender  *message.Identity
	// refused is the result of the last commit that the broker made.
	refused mq.Result
}

// address is where a put is going.
type address struct{ qmgrName, qName string }

func (d *delivery) run(ctx context.Context, messages []transfer.Envelope) error {
	for _, in := range messages {
		number := d.heading.first + in.Index
		for d.reached <= number {
			d.reached, d.crowded = number+1, nil
			result := d.deliver(in)
			if d.refused.Failed() { // the unit's earlier messages were undone too, so they must be read again
				return failure(d.refused)
			}
			if !result.Failed() && d.unit.Messages() < uow.BulkLength {
				break
			}
			if result.Failed() {
				d.reached = number
			}
			if committed := d.commit(); committed.Failed() {
				return failure(committed)
			}
			if result.Failed() && !d.await(ctx, result) {
				return ctx.Err()
			}
		}
	}
	d.reached = d.heading.end()
	return failure(d.commit())
}

// await waits before a message is tried again, and reports whether to do so.
func (d *delivery) await(ctx context.Context, refusal mq.Result) bool {
	if d.crowded == nil {
		d.Log.ClusterTrouble(fmt.Errorf("there is no room for a message from member %s: %s", d.from, refusal.Why))
		return rest(ctx, d.retryPause())
	}
	half := int(d.crowded.Definition().Int(mq.MQIA_MAX_Q_DEPTH)) / 2
	for began := time.Now(); d.crowded.Queue.Status().Depth > half; {
		if time.Since(began) > drainPatience {
			for o, since := range d.slow {
				if time.Since(since) > slowFor {
					delete(d.slow, o)
				}
			}
			d.slow[d.crowded] = time.Now()
			break
		}
		if !rest(ctx, drainPoll) {
			return false
		}
	}
	return ctx.Err() == nil
}

func (d *delivery) isCrowded(o *catalog.Object) bool {
	status, most := o.Queue.Status(), int(o.Definition().Int(mq.MQIA_MAX_Q_DEPTH))
	if status.Inputs == 0 || most == 0 || status.Depth < most-most/8 || time.Since(d.slow[o]) < slowFor {
		return false
	}
	d.crowded = o
	return true
}

// deliver fails, and then has done nothing, only if the message must be tried again.
func (d *delivery) deliver(in transfer.Envelope) mq.Result {
	if sender := d.identify(in); d.sender == nil || *d.sender != sender {
		d.sender = new(sender)
	}
	m := new(message.Message)
	m.CopyFrom(in.Message)
	m.Sender, m.Hops = d.sender.Passing(in.Sender), route.NextHop(m.Hops)
	fault := in.Fault
	switch {
	case fault != nil:
	case m.Scope == message.OutboundPut:
		put, to, isPut := unwrap(m)
		fault = errors.New("a put has no proper MQXQH")
		if isPut && transfer.Check(put) == nil {
			return d.put(put, to, in.User)
		}
	case m.Scope >= message.OutboundPublication && m.Scope <= message.OutboundCatchUp:
		fault = errors.New("a publication has no proper topic")
		if pubsub.TopicOf(m) != "" && len(pubsub.TopicOf(m)) <= mq.MaxVarStringLength {
			return d.publish(m)
		}
	default:
		return d.deadLetter(d.unit, m, mq.Fail(mq.MQRC_MSG_TYPE_ERROR, "it is of a kind that only a later release knows"), d.from, address{})
	}
	d.Log.ClusterMalformed(d.from, fault)
	return mq.OK
}

// unwrap returns the message inside an outbound put.
func unwrap(outer *message.Message) (m *message.Message, to address, isPut bool) {
	if outer.Scope == message.OutboundPut {
		m, to.qmgrName, to.qName = transfer.Unwrap(outer)
	}
	if m != nil { // release f6293f0 counts hops only in BackoutCount
		m.Hops, m.MD.BackoutCount = max(m.Hops, uint8(min(uint32(m.MD.BackoutCount), route.MaxHops))), 0
	}
	return m, to, m != nil
}

// publish takes the sender's word that the topic was shared, since a publication can overtake the card that says so, or outlast it.
func (d *delivery) publish(m *message.Message) mq.Result {
	refusal := d.Broker.CheckEnabled()
	if text := pubsub.TopicOf(m); !d.Catalog.SharesTopics() || topic.Within(text, catalog.AdminBranch) {
		refusal = mq.Failf(mq.MQRC_NOT_AUTHORIZED, "it is a publication on %q, which is no cluster topic here", text)
	}
	if refusal.Failed() {
		return d.deadLetter(d.unit, m, refusal, d.from, address{qName: "SYSTEM.INTER.QMGR.PUBS"})
	}
	return d.Broker.Arrive(d.unit, &pubsub.Arrival{
		Message: m, Scope: m.Scope, From: d.from, Crowded: d.isCrowded,
		Commit: func() mq.Result {
			d.refused = d.commit()
			return d.refused
		},
		ForceDeadLetter: func(copied *message.Message, refusal mq.Result, to pubsub.Destination) mq.Result {
			return d.keep(d.unit, copied, refusal, d.from, address{to.QMgrName, to.QName})
		},
	})
}

func (d *delivery) put(m *message.Message, to address, user string) mq.Result {
	r, result := d.Router.Resolve(to.qmgrName, to.qName)
	if !result.Failed() {
		defer r.Release()
		r.FromCluster()
		r = r.Choose(m)
		result = d.authorize(r, m, user)
	}
	switch {
	case result.Failed():
	case r.Topic != "" && m.Origin == message.Put: // a subscriber's copy could be published again for ever
		result = d.putToTopic(r, m, user)
	case r.Local != nil && d.isCrowded(r.Local):
		return pubsub.ErrCrowded
	default:
		e := queue.NewEntry()
		e.CopyFrom(m)
		e.SetData(m.Body.Data)
		result = r.DeliverAndReport(d.unit, e)
	}
	if result.Failed() {
		return d.deadLetter(d.unit, m, result, d.from, to)
	}
	return mq.OK
}

// putToTopic publishes a put that names an alias of a topic.
func (d *delivery) putToTopic(r *route.Route, put *message.Message, user string) mq.Result {
	if result := d.authorizeTopic(r.Topic, user); result.Failed() {
		return result
	}
	m := new(message.Message)
	m.CopyFrom(put)
	return d.Broker.PublishThrough(r, d.unit, m)
}

// deadLetter disposes of a message between members that cannot go where it should. It fails, and has then done nothing, if there is no room.
func (c *Cluster) deadLetter(unit *uow.Unit, m *message.Message, refusal mq.Result, member string, to address) (result mq.Result) {
	m.MD.BackoutCount = 0
	switch {
	case m.MD.Report&mq.MQRO_DISCARD_MSG != 0:
		c.noteDiscard(member, to.qName, refusal, "it has MQRO_DISCARD_MSG")
	case !c.Router.DeadLetter(unit, m, refusal.Reason, to.qmgrName, to.qName).Failed():
		c.Log.ClusterUndelivered(member, to.qName, refusal, "is on the dead-letter queue")
	default:
		result = c.keep(unit, m, refusal, member, to)
	}
	if !result.Failed() {
		c.Router.Report(route.Exception(refusal.Reason), unit, m)
	}
	return result
}

// keep is for a message that DEADQ has not taken. A non-persistent one never makes others wait.
func (c *Cluster) keep(unit *uow.Unit, m *message.Message, refusal mq.Result, member string, to address) mq.Result {
	result := c.Router.ForceDeadLetter(unit, m, refusal.Reason, to.qmgrName, to.qName)
	switch {
	case !result.Failed():
		c.Log.ClusterUndelivered(member, to.qName, refusal, "is on SYSTEM.DEAD.LETTER.QUEUE")
	case !m.Persistent():
		c.noteDiscard(member, to.qName, refusal, "it is not persistent, and there is no room for a dead letter")
		return mq.OK
	}
	return result
}

func (c *Cluster) noteDiscard(member, qName string, refusal mq.Result, because string) {
	c.Env.NoteDiscard(env.Message, qName, mq.Failf(refusal.Reason, "%s. It was to or from member %s, and %s", refusal.Why, member, because))
}
