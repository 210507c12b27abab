package channel

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// quiesceGrace is how long MODE(QUIESCE) gives a client to finish. IBM's manual says "a few seconds".
const quiesceGrace = 10 * time.Second

// StartChannel implements qmgr.Network.
func (n *Network) StartChannel(o *catalog.Object) mq.Result {
	_, result := n.SetStopped(o, false)
	return result
}

// StopChannel implements qmgr.Network.
func (n *Network) StopChannel(o *catalog.Object, how qmgr.ChannelStop) mq.Result {
	name, changed := o.Definition().Name(), false
	if how.From == nil {
		var result mq.Result
		if changed, result = n.SetStopped(o, !how.Inactive); result.Failed() {
			return result
		}
	}
	chosen := n.instancesOf(name, how)
	if !changed && len(chosen) == 0 {
		return mq.Fail(mq.MQRCCF_CHANNEL_NOT_ACTIVE, "there is nothing to stop; IGNSTATE(YES) makes that a success")
	}
	n.manager.Log.ChannelStopped(name, len(chosen))
	n.manager.Events.ChannelStoppedByUser(name)
	var ending []<-chan struct{}
	for _, i := range chosen {
		if !how.Force {
			i.quiesce()
		} else if done := i.connection.Break(link.NoticeEnded); done != nil {
			ending = append(ending, done)
		}
	}
	for _, done := range ending {
		<-done
	}
	return mq.OK
}

func (n *Network) instancesOf(name string, how qmgr.ChannelStop) (chosen []*Instance) {
	n.running.Lock()
	defer n.running.Unlock()
	if running := n.channels[name]; running != nil {
		for i := range running.all {
			if how.From == nil || how.From(i.peer.Address) {
				chosen = append(chosen, i)
			}
		}
	}
	return chosen
}

func (i *Instance) quiesce() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if !i.ended && i.grace == nil {
		i.grace = time.AfterFunc(quiesceGrace, panics.GuardEngine(func() { i.connection.Break(link.NoticeEnded) }))
		i.connection.AskToEnd()
	}
}
