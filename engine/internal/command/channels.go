package command

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// displayChannels looks in both name spaces, since a client connection may share its name with another channel.
func displayChannels(r *request) ([]*attr.Object, mq.Result) {
	return r.chosen(slices.Concat(r.withResets(r.candidatesIn(attr.ClassChannel)), r.candidatesIn(attr.ClassClientChannel)))
}

func deleteChannel(r *request) mq.Result {
	class := r.kind().Class()
	if r.Options["CHLTABLE"].Int() == mq.MQCHTAB_CLNTCONN {
		class = attr.ClassClientChannel
	}
	if o := r.manager.Catalog.Find(class, r.Name); o != nil {
		remove := func() mq.Result { return r.manager.Catalog.Delete(class, r.Name, r.manner()) }
		if catalog.IsMessageChannel(o.Definition()) {
			return r.deleted(r.manager.Channels.Delete(o, remove))
		}
		result := remove()
		if result.Reason == mq.MQRC_OBJECT_IN_USE {
			result.Why = r.Name + " has clients; end them with STOP CHANNEL and MODE(FORCE) first"
		} else if !result.Failed() {
			result = r.manager.Network.StartChannel(o) // or a later channel of this name would be stopped after a restart
		}
		return r.deleted(result)
	}
	result := r.unknown()
	if r.manager.Lookup(attr.ClassClientChannel, r.Name) != nil {
		result.Why = "only a client connection has that name; add CHLTABLE(CLNTTBL) to delete it"
	}
	return r.deleted(result)
}

// The kinds of channel that send messages, and all that move them.
var (
	senders         = []attr.Kind{attr.Sender, attr.Server, attr.ClusterSender}
	messageChannels = append([]attr.Kind{attr.Receiver, attr.Requester, attr.ClusterReceiver}, senders...)
)

// channel finds the channel that an action is about, which must be one of these kinds.
func (r *request) channel(kinds []attr.Kind) (*catalog.Object, mq.Result) {
	o := r.manager.Catalog.Find(attr.ClassChannel, r.Name)
	if o == nil {
		return nil, mq.Fail(mq.MQRCCF_CHANNEL_NOT_FOUND, r.unknown().Why)
	}
	if kind := o.Definition().Kind(); !slices.Contains(kinds, kind) {
		return nil, mq.Failf(mq.MQRCCF_CHANNEL_TYPE_ERROR, "%s does not apply to a %s", r.Form, kind.Title())
	}
	return o, mq.OK
}

// startChannel starts a message channel, or lets clients in again. For other channels it is accepted, so that set-up scripts go on.
func startChannel(r *request) mq.Result {
	o, result := r.channel(r.Form.Kinds)
	if result.Failed() {
		return result
	}
	if catalog.IsMessageChannel(o.Definition()) {
		return r.startMessageChannel(o)
	}
	if result := r.manager.Network.StartChannel(o); result.Failed() {
		return result
	}
	if kind := o.Definition().Kind(); kind.Caveat() != nil {
		r.note, r.notes = "the channel cannot start", []attr.Note{kind.Note()}
	}
	return mq.OK
}

func stopChannel(r *request) mq.Result {
	o, result := r.channel(r.Form.Kinds)
	if result.Failed() {
		return result
	}
	mode, modeGiven := r.Options["MODE"]
	status, statusGiven := r.Options["STATUS"]
	how := qmgr.ChannelStop{Force: modeGiven && mode.Int() != mq.MQMODE_QUIESCE, Inactive: status.Int() == mq.MQCHS_INACTIVE && statusGiven}
	if address, partner := r.Options["CONNAME"].Text(), r.Options["QMNAME"].Text(); address != "" || partner != "" {
		if statusGiven && !how.Inactive {
			return mq.Fail(mq.MQRCCF_PARM_CONFLICT, "a channel cannot be STOPPED for one partner; leave out STATUS, and use SET CHLAUTH to keep that one out")
		}
		how.ConnName, how.QMgrName = address, partner
		how.From = func(client netip.AddrPort) bool { // a client has no queue manager name
			host := client.Addr().String()
			return partner == "" && (address == host || address == fmt.Sprintf("%s(%d)", host, client.Port()))
		}
	}
	if catalog.IsMessageChannel(o.Definition()) {
		return r.stopMessageChannel(o, how)
	}
	return r.ignoringState(r.manager.Network.StopChannel(o, how))
}

// ignoringState applies IGNSTATE, with which a START or STOP succeeds if it has nothing to do.
func (r *request) ignoringState(result mq.Result) mq.Result {
	nothingToDo := []int32{mq.MQRCCF_CHANNEL_NOT_ACTIVE, mq.MQRCCF_CHANNEL_IN_USE,
		mq.MQRCCF_LISTENER_RUNNING, mq.MQRCCF_LISTENER_STOPPED, mq.MQRCCF_SERVICE_RUNNING, mq.MQRCCF_SERVICE_STOPPED}
	if r.On("IGNSTATE") && slices.Contains(nothingToDo, result.Reason) {
		return mq.OK
	}
	return result
}

// chosenOr is chosen, with another refusal.
func (r *request) chosenOr(candidates []*attr.Object, none mq.Result) ([]*attr.Object, mq.Result) {
	if found, result := r.chosen(candidates); !result.Failed() {
		return found, result
	}
	return nil, none
}
