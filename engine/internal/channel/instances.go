package channel

import (
	"net/netip"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Connection is what an instance can do to its client's connection. Any goroutine may call its methods.
type Connection interface {
	// InCall reports whether the client is waiting for an answer.
	InCall() bool
	// AskToEnd fails the calls that ask to fail if quiescing.
	AskToEnd()
	// Break ends the connection and backs out its work. The channel, if not nil, closes once that is done.
	Break(link.Notice) <-chan struct{}
}

// Instance is one client's use of a channel.
type Instance struct {
	network    *Network
	object     *catalog.Object
	definition *attr.Object
	peer       *link.NetworkPeer
	connection Connection

	mu    sync.Mutex
	ended bool
	// idle applies DISCINT, and grace ends a quiesce.
	idle, grace *time.Timer
}

// instances are those of one channel.
type instances struct {
	all      map[*Instance]struct{}
	byClient map[netip.Addr]int
}

// Begin counts an admitted client as an instance of the channel that Find gave it, until End.
func (n *Network) Begin(definition *attr.Object, peer *link.NetworkPeer, connection Connection) (*Instance, mq.Result) {
	c, name := n.manager.Catalog, definition.Name()
	if c.Find(attr.ClassChannel, name) == nil && c.QMgr().Int(mq.MQIA_CHANNEL_AUTO_DEF) == mq.MQCHAD_ENABLED {
		if result := n.DefineAutomatically(definition, peer); result.Failed() {
			return nil, result
		}
	}
	i := &Instance{network: n, object: c.Use(attr.ClassChannel, name), definition: definition, peer: peer, connection: connection}
	if i.object == nil {
		return nil, n.refused(name, peer, unknown(errorlog.NoSuchChannel, "channel %s has just been deleted", name))
	}
	if why := n.add(i); why != nil {
		c.Release(i.object)
		return nil, n.refused(name, peer, why)
	}
	i.watchIdleness()
	return i, mq.OK
}

func (n *Network) add(i *Instance) *refusal {
	n.running.Lock()
	defer n.running.Unlock()
	if why := n.checkRoom(i.definition, i.peer); why != nil {
		return why
	}
	running := n.channels[i.definition.Name()]
	if running == nil {
		running = &instances{all: map[*Instance]struct{}{}, byClient: map[netip.Addr]int{}}
		n.channels[i.definition.Name()] = running
	}
	running.all[i] = struct{}{}
	n.active++
	running.byClient[i.peer.Address.Addr()]++
	return nil
}

const atChannelLimit = "the queue manager is at its limit of client connections and message channels, %s=%d in qm.ini; end some, or raise it and restart"

// checkRoom says whether a channel can have another instance. The caller holds running.
func (n *Network) checkRoom(definition *attr.Object, peer *link.NetworkPeer) *refusal {
	name, client := definition.Name(), peer.Address.Addr()
	var running instances
	if found := n.channels[name]; found != nil {
		running = *found
	}
	most, mostEach := definition.Int(mq.MQIACH_MAX_INSTANCES), definition.Int(mq.MQIACH_MAX_INSTS_PER_CLIENT)
	switch o := n.manager.Catalog.Find(attr.ClassChannel, name); {
	case o != nil && o.Stopped.Load():
		return unavailable(errorlog.ChannelIsStopped, "channel %s is stopped; run START CHANNEL('%[1]s')", name)
	case len(running.all) >= int(most):
		return unavailable(errorlog.TooManyInstances, "channel %s is at its limit of connections, MAXINST(%d); disconnect some, or raise it", name, most).
			atLimit(mq.MQRQ_SVRCONN_INST_LIMIT, most)
	case running.byClient[client] >= int(mostEach):
		return unavailable(errorlog.TooManyFromClient,
			"channel %s is at its limit of connections from %s, MAXINSTC(%d); disconnect some, or raise it", name, client, mostEach).
			atLimit(mq.MQRQ_CLIENT_INST_LIMIT, mostEach)
	}
	return n.checkChannelLimits()
}

// checkChannelLimits says whether the queue manager can have another instance of any channel. The caller holds running.
func (n *Network) checkChannelLimits() *refusal {
	switch {
	case n.MaxChannels > 0 && n.active >= n.MaxChannels:
		return unavailable(errorlog.TooManyChannels, atChannelLimit, "MaxChannels", n.MaxChannels).atLimit(mq.MQRQ_MAX_CHANNELS, int32(n.MaxChannels))
	case n.MaxActiveChannels > 0 && n.active >= n.MaxActiveChannels:
		return unavailable(errorlog.TooManyChannels, atChannelLimit, "MaxActiveChannels", n.MaxActiveChannels).atLimit(mq.MQRQ_MAX_ACTIVE_CHANNELS, int32(n.MaxActiveChannels))
	}
	return nil
}

// End gives up the instance's place. It does nothing for a nil Instance.
func (i *Instance) End() {
	if i == nil {
		return
	}
	i.stopTimers()
	n, client := i.network, i.peer.Address.Addr()
	n.manager.Catalog.Release(i.object)
	n.running.Lock()
	defer n.running.Unlock()
	running := n.channels[i.definition.Name()]
	delete(running.all, i)
	n.active--
	running.byClient[client]--
	if running.byClient[client] == 0 {
		delete(running.byClient, client)
	}
	if len(running.all) == 0 {
		delete(n.channels, i.definition.Name())
	}
}

func (i *Instance) stopTimers() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.ended = true
	for _, timer := range []*time.Timer{i.idle, i.grace} {
		if timer != nil {
			timer.Stop()
		}
	}
}

// idleLooks is how often in each DISCINT an instance is looked at. Looking costs a call nothing, and errs late by at most one look.
const idleLooks = 4

// watchIdleness applies DISCINT, which counts only the time between calls.
func (i *Instance) watchIdleness() {
	seconds := i.definition.Int(mq.MQIACH_DISC_INTERVAL)
	if seconds == 0 {
		return
	}
	period, calls, quiet := time.Duration(seconds)*time.Second/idleLooks, int64(0), 0
	i.mu.Lock()
	defer i.mu.Unlock()
	i.idle = time.AfterFunc(period, panics.GuardEngine(func() {
		i.mu.Lock()
		defer i.mu.Unlock()
		if i.ended {
			return
		}
		quiet++
		if now := i.peer.Traffic.Calls.Load(); now != calls {
			calls, quiet = now, 0
		}
		if i.connection.InCall() {
			quiet = -1 // the call may last almost until the next look
		}
		if quiet < idleLooks {
			i.idle.Reset(period)
			return
		}
		i.network.manager.Log.ChannelIdle(i.definition.Name(), i.peer.Address.Addr(), seconds)
		i.connection.Break(link.NoticeReconnect)
	}))
}
