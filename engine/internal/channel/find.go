package channel

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// automaticModel is what CHAD(ENABLED) copies.
const automaticModel = "SYSTEM.AUTO.SVRCONN"

// Find returns the definition of the channel that a client asks for, if the channel can take it, and agrees its terms.
// The client is not yet known, so Find changes nothing: Begin does.
func (n *Network) Find(call *link.ChannelCall, peer *link.NetworkPeer) (*attr.Object, mq.Result) {
	definition, why := n.lookUp(call.Name, peer)
	if why == nil {
		why = n.checkTLS(definition, peer)
	}
	if why == nil {
		why = checkExits(definition)
	}
	if why == nil {
		why = n.lockAndCheckRoom(definition, peer)
	}
	if why != nil {
		return nil, n.refused(call.Name, peer, why)
	}
	agree(call, definition, n.manager.Catalog.QMgr())
	call.FailoverMillis = int32(n.manager.Env.Journal.LeaseLength().Milliseconds())
	return definition, mq.OK
}

func (n *Network) lockAndCheckRoom(definition *attr.Object, peer *link.NetworkPeer) *refusal {
	n.running.Lock()
	defer n.running.Unlock()
	return n.checkRoom(definition, peer)
}

func (n *Network) lookUp(name string, peer *link.NetworkPeer) (*attr.Object, *refusal) {
	definition, manager := n.manager.Lookup(attr.ClassChannel, name), n.manager.Catalog.QMgr()
	if definition == nil && manager.Int(mq.MQIA_CHANNEL_AUTO_DEF) == mq.MQCHAD_ENABLED && validName(name) {
		if manager.Text(mq.MQCA_CHANNEL_AUTO_DEF_EXIT) != "" {
			n.manager.Events.ChannelNotDefined(name, peer.Address.Addr(), mq.MQRCCF_SUPPRESSED_BY_EXIT)
			return nil, unknown(errorlog.ExitNotRun,
				"there is no channel %s, and it is not defined automatically, because emcue cannot run CHADEXIT; define the channel, or clear CHADEXIT", name)
		}
		if model := n.manager.Lookup(attr.ClassChannel, automaticModel); model != nil {
			definition = model.As(model.Kind(), name).Created(n.manager.Env.Now())
		} else {
			n.manager.Events.ChannelNotDefined(name, peer.Address.Addr(), mq.MQRC_UNKNOWN_OBJECT_NAME)
		}
	}
	switch {
	case definition == nil:
		return nil, unknown(errorlog.NoSuchChannel,
			"the queue manager has no channel %.20q; check its spelling and letter case, or use DEFINE CHANNEL with CHLTYPE(SVRCONN)", name)
	case definition.Kind() != attr.ServerConn:
		return nil, &refusal{cause: errorlog.WrongChannelType, result: mq.Failf(mq.MQRC_CHANNEL_CONFIG_ERROR,
			"%s is a %s; a client needs a channel with CHLTYPE(SVRCONN)", name, definition.Kind().Title())}
	}
	return definition, nil
}

func validName(name string) bool {
	return len(name) <= mq.MQ_CHANNEL_NAME_LENGTH && mq.ValidName(name)
}

// DefineAutomatically stores a definition that CHAD(ENABLED) has made.
func (n *Network) DefineAutomatically(definition *attr.Object, peer *link.NetworkPeer) mq.Result {
	created := false
	result := n.manager.Catalog.Update(attr.ClassChannel, definition.Name(), catalog.Manner{}, func(existing *attr.Object) (*attr.Object, mq.Result) {
		created = existing == nil
		return cmp.Or(existing, definition), mq.OK
	})
	if result.Failed() {
		n.manager.Events.ChannelNotDefined(definition.Name(), peer.Address.Addr(), result.Reason)
	} else if created {
		n.manager.Events.ChannelDefined(definition.Name(), peer.Address.Addr())
	}
	return result
}

// checkExits refuses a channel whose data an exit was meant to inspect or protect.
func checkExits(definition *attr.Object) *refusal {
	for _, id := range []int32{mq.MQCACH_SEND_EXIT_NAME, mq.MQCACH_RCV_EXIT_NAME} {
		for _, exit := range definition.Get(id).Texts() {
			if exit != "" {
				return unavailable(errorlog.ExitNotRun, "channel %s has a %s, and emcue runs no exits; clear it with ALTER CHANNEL",
					definition.Name(), definition.Kind().Attribute(id).Keyword)
			}
		}
	}
	return nil
}

// agree replaces what a client asks for with what both ends will use.
func agree(call *link.ChannelCall, definition, manager *attr.Object) {
	longest := cmp.Or(definition.Int(mq.MQIACH_MAX_MSG_LENGTH), manager.Int(mq.MQIA_MAX_MSG_LENGTH))
	if call.MaxMsgLength <= 0 || call.MaxMsgLength > longest {
		call.MaxMsgLength = longest
	}
	if interval := definition.Int(mq.MQIACH_HB_INTERVAL); interval == 0 || call.Heartbeat <= 0 {
		call.Heartbeat = 0
	} else {
		call.Heartbeat = min(max(call.Heartbeat, interval), definition.Kind().Attribute(mq.MQIACH_HB_INTERVAL).Max)
	}
	call.SharedConversations = max(0, min(call.SharedConversations, definition.Int(mq.MQIACH_SHARING_CONVERSATIONS)))
}
