package channel

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Which channels are stopped is kept where IBM MQ keeps channels' state: in a persistent message on a queue of the
// queue manager's own. The message has a name on each line. This format is kept for ever.
const (
	stateQueue  = "SYSTEM.CHANNEL.SYNCQ"
	stateFormat = "EMCUSTOP"
)

// setStopped changes a channel's state, wholly or not at all.
func (n *Network) setStopped(o *catalog.Object, stopped bool) (changed bool, result mq.Result) {
	n.stopping.Lock()
	defer n.stopping.Unlock()
	if o.Stopped.Swap(stopped) == stopped {
		return false, mq.OK
	}
	if result = n.saveStopped(); result.Failed() {
		o.Stopped.Store(!stopped)
		result.Why = "the channel's state cannot be kept on " + stateQueue + ": " + result.Why
	}
	return !result.Failed(), result
}

func (n *Network) saveStopped() mq.Result {
	m := n.manager
	if !m.Env.Journal.Durable() {
		return mq.OK
	}
	o := m.Catalog.Find(attr.ClassQueue, stateQueue)
	if o == nil || o.Queue == nil {
		return mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "there is no such local queue; define it again")
	}
	unit := m.Env.Journal.Immediate()
	for _, old := range takeState(o.Queue) {
		unit.Got(old)
	}
	var names []string
	for _, channel := range m.Catalog.List(attr.ClassChannel) {
		if channel.Stopped.Load() {
			names = append(names, channel.Definition().Name())
		}
	}
	if len(names) > 0 {
		e := m.Router.Generate(mq.MQMT_DATAGRAM)
		e.Sender, e.MD.Persistence, e.MD.Priority = n.manager.Owner, mq.MQPER_PERSISTENT, 0
		mq.Pad(e.MD.Format[:], stateFormat)
		e.SetData([]byte(strings.Join(names, "\n")))
		if result := m.Router.To(o).Deliver(unit, e); result.Failed() {
			unit.Cancel()
			return result
		}
	}
	return unit.Commit()
}

func (n *Network) restoreStopped() {
	m := n.manager
	o := m.Catalog.Find(attr.ClassQueue, stateQueue)
	if o == nil || o.Queue == nil {
		return
	}
	state := takeState(o.Queue)
	defer queue.Settle(nil, state, false)
	for _, e := range state {
		saved, result := e.Read()
		if result.Failed() {
			return
		}
		for name := range strings.SplitSeq(string(saved.Body.Data), "\n") {
			if channel := m.Catalog.Find(attr.ClassChannel, name); channel != nil {
				channel.Stopped.Store(true)
			}
		}
	}
}

// takeState leaves alone whatever else has been put on the queue.
func takeState(q *queue.Queue) []*queue.Entry {
	isState := func(e *queue.Entry) bool {
		saved, result := e.Read()
		return !result.Failed() && string(saved.MD.Format[:]) == stateFormat
	}
	taken := q.TakeAll()
	queue.Settle(nil, slices.DeleteFunc(slices.Clone(taken), isState), false)
	return slices.DeleteFunc(taken, func(e *queue.Entry) bool { return !isState(e) })
}
