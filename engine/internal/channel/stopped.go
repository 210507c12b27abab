package channel

import (
	"strings"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Which channels are stopped is kept where IBM MQ keeps channels' state: in a persistent message on a queue of the
// queue manager's own. The message has a name on each line. This format is kept for ever.
const (
	stateQueue  = "SYSTEM.CHANNEL.SYNCQ"
	stateFormat = "EMCUSTOP"
)

// isState leaves alone whatever else has been put on the queue.
var isState = sync.OnceValue(func() queue.Match {
	chosen, _ := selector.Compile("Root.MQMD.Format = '" + stateFormat + "'") // the text is fixed
	return queue.Match{Selector: chosen}
})

// SetStopped changes a channel's state, wholly or not at all.
func (n *Network) SetStopped(o *catalog.Object, stopped bool) (changed bool, result mq.Result) {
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

// takeState adds the messages that hold the state to a unit of work, and returns them.
func takeState(conn *agent.Conn, unit *uow.Unit) (state []*queue.Entry, result mq.Result) {
	in, result := conn.Open(stateQueue, false)
	if result.Failed() {
		return nil, mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "there is no such local queue; define it again")
	}
	defer in.Close()
	for {
		e, result := in.Take(isState())
		if e == nil {
			return state, result
		}
		unit.Got(e)
		state = append(state, e)
	}
}

func (n *Network) saveStopped() mq.Result {
	m := n.manager
	if !m.Env.Journal.Durable() {
		return mq.OK
	}
	var names []string
	for _, channel := range m.Catalog.List(attr.ClassChannel) {
		if channel.Stopped.Load() {
			names = append(names, channel.Definition().Name())
		}
	}
	conn, unit := m.Connect(), m.Env.Journal.Immediate()
	_, result := takeState(conn, unit)
	if !result.Failed() && len(names) > 0 {
		e := m.Router.Generate(mq.MQMT_DATAGRAM)
		e.MD.Persistence = mq.MQPER_PERSISTENT
		mq.Pad(e.MD.Format[:], stateFormat)
		e.SetData([]byte(strings.Join(names, "\n")))
		result = conn.Put(unit, stateQueue, e)
	}
	if result.Failed() {
		unit.Cancel()
		return result
	}
	return unit.Commit()
}

func (n *Network) restoreStopped() {
	m := n.manager
	unit := m.Env.Journal.Immediate()
	defer unit.Cancel()
	state, _ := takeState(m.Connect(), unit) // with no queue, no channel is stopped
	for _, e := range state {
		for name := range strings.SplitSeq(string(e.Body.Data), "\n") {
			if channel := m.Catalog.Find(attr.ClassChannel, name); channel != nil {
				channel.Stopped.Store(true)
			}
		}
	}
}
