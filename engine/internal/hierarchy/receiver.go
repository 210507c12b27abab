package hierarchy

import (
	"cmp"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file reads the inter-broker queue.

const (
	// batchLength is how many messages share a commit.
	batchLength = 200
	// retryPause is the wait when there is no room, and crowdedPoll when a subscriber's queue is being drained.
	retryPause, crowdedPoll = 200 * time.Millisecond, 2 * time.Millisecond
)

// receiver is the reading side of Run.
type receiver struct {
	*Hierarchy
	input *agent.Input
	unit  *uow.Unit
	// taken is the message in hand, until it has been added to the unit.
	taken *queue.Entry
	// retryAt is set while the first message must wait.
	retryAt time.Time
	// crowded holds when each subscriber's queue became nearly full.
	crowded map[*catalog.Object]time.Time
}

func (c *receiver) close() {
	if c.input != nil {
		c.input.Close()
		c.input = nil
	}
}

// open reports whether the queue may be read now. If not, only a change of definitions can help.
func (c *receiver) open() bool {
	if c.input != nil && (!c.enabled() || c.input.Check().Failed()) {
		c.close()
	}
	if c.input == nil && c.enabled() {
		c.input, _ = c.Open(pubsub.InterBrokerQueue, false)
	}
	return c.input != nil && !c.input.Check().Failed()
}

// step deals with a batch. It reports whether there may be more at once, or else when to look again.
func (c *receiver) step() (more bool, at time.Time) {
	if time.Now().Before(c.retryAt) {
		return false, c.retryAt
	}
	if !c.open() || c.input.Waiting() {
		return false, time.Time{}
	}
	var result mq.Result
	more = true
	for n := 0; more && n < batchLength && c.unit.Messages() < uow.BulkLength && !result.Failed(); n++ {
		c.taken, result = c.input.Take(queue.Match{})
		if more = c.taken != nil; more {
			result = c.receive(c.taken.Message)
		}
	}
	if c.taken != nil {
		c.input.GiveBack(c.taken)
		c.taken = nil
	}
	switch result = cmp.Or(c.unit.Commit(), result); {
	case result == pubsub.ErrCrowded:
		c.retryAt = time.Now().Add(crowdedPoll)
	case result.Failed():
		c.retryAt = time.Now().Add(retryPause)
	default:
		return more, time.Time{}
	}
	return false, c.retryAt
}

// consume adds the message in hand to the unit, if it is not there yet.
func (c *receiver) consume() {
	if c.taken != nil {
		c.input.Remove(c.unit, c.taken)
		c.taken = nil
	}
}

// receive fails only if the message must be tried again.
func (c *receiver) receive(m *message.Message) (result mq.Result) {
	n, refusal := c.read(m)
	switch {
	case refusal.Failed():
		result = c.deadLetter(m, refusal, interBroker)
	case n.kind == kindPublication:
		result = c.publish(n, m)
	default:
		// What is in the unit was forwarded under the old proxies, so it goes before whatever the note causes.
		if result = c.unit.Commit(); !result.Failed() {
			var reply *note
			if reply, result = c.answer(n); !result.Failed() {
				c.reply(n.from, reply)
			}
		}
	}
	if !result.Failed() {
		c.consume()
	}
	return result
}

var interBroker = pubsub.Destination{QName: pubsub.InterBrokerQueue}

// read takes a note only from a queue manager itself, or from an administrator here, who may be retrying a dead letter.
// No program can make a Generated datagram in this format, so authority to put on this queue, or on a way to it, gives none over topics.
func (c *receiver) read(m *message.Message) (*note, mq.Result) {
	if !mq.IsFormat(&m.MD.Format, Format) || m.MD.MsgType != mq.MQMT_DATAGRAM {
		return nil, mq.Failf(mq.MQRCCF_MD_FORMAT_ERROR, "only datagrams from emcue's hierarchies, in the format %s, belong on this queue", Format)
	}
	if m.Origin != message.Generated && (m.Origin != message.Put || m.Hops > 0 || !c.Directory.Principal(m.Sender.User).Administrator) {
		return nil, mq.Fail(mq.MQRC_NOT_AUTHORIZED, "a program put it, and only a queue manager, or an administrator of this one, may speak for a relative")
	}
	n, err := decodeNote(m.Body.Data)
	if err != nil {
		return nil, mq.Fail(mq.MQRCCF_RECEIVED_DATA_ERROR, err.Error())
	}
	if n.from.name == c.Env.Name {
		return nil, mq.Fail(mq.MQRC_LOOPING_PUBLICATION, "it is from this queue manager itself; correct the alias or channel that has led it back")
	}
	return n, mq.OK
}

// reply does not mind if there is no way back, since the relative repeats itself until it has an answer.
func (c *receiver) reply(to relative, n *note) {
	if n != nil {
		c.put(c.unit, to.name, c.messageTo(to, n))
	}
}

// deadLetter fails, and has then done nothing, only if a persistent message finds no room anywhere.
func (c *receiver) deadLetter(m *message.Message, refusal mq.Result, to pubsub.Destination) mq.Result {
	if m.MD.Report&mq.MQRO_DISCARD_MSG == 0 {
		result := c.Router.DeadLetter(c.unit, m, refusal.Reason, to.QMgrName, to.QName)
		if result.Failed() {
			result = c.Router.ForceDeadLetter(c.unit, m, refusal.Reason, to.QMgrName, to.QName)
		}
		if !result.Failed() {
			c.Log.HierarchyUndelivered(to.QName, refusal, "is on the dead-letter queue")
			return mq.OK
		}
		if m.Persistent() {
			c.Log.HierarchyUndelivered(to.QName, result, "waits for room on the dead-letter queue")
			return result
		}
	}
	c.Env.NoteDiscard(env.Message, to.QName, refusal)
	return mq.OK
}
