package command

import (
	"cmp"
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/channel/announce"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// This file has the commands' dealings with senders, receivers, servers and requesters.

func (r *request) startMessageChannel(o *catalog.Object) mq.Result {
	if result := r.carryOverReset(o); result.Failed() {
		return result
	}
	result := r.manager.Channels.Start(o)
	if result.CompCode == mq.MQCC_WARNING { // IBM MQ accepts a START before it knows whether the channel will run
		r.note = "the channel cannot run: " + result.Why
		return mq.OK
	}
	return r.ignoringState(result)
}

func (r *request) stopMessageChannel(o *catalog.Object, how qmgr.ChannelStop) mq.Result {
	how.Begun = func() {
		r.manager.Log.MessageChannelStopped(r.Name)
		r.manager.Events.ChannelStoppedByUser(r.Name)
	}
	return r.ignoringState(r.manager.Channels.Stop(o, how))
}

func pingChannel(r *request) mq.Result {
	const defaultLength = 16
	o, result := r.channel([]attr.Kind{attr.Sender, attr.Server})
	if result.Reason == mq.MQRCCF_CHANNEL_TYPE_ERROR {
		result.Reason, result.Why = mq.MQRCCF_PING_ERROR, result.Why+"; ping from the sending end"
	}
	if result.Failed() {
		return result
	}
	why := r.manager.Channels.Ping(o, int(cmp.Or(r.Options["DATALEN"].Int(), defaultLength)))
	if why == nil {
		return mq.OK
	}
	words := announce.Explain(announce.Subject{Channel: r.Name, Host: o.Definition().Text(mq.MQCACH_CONNECTION_NAME)}, why)
	r.refusal = fmt.Sprintf("%s\n   %s\n   %s\n", text.Mask(words.Message), text.Mask(words.Cause), text.Mask(words.Fix))
	return mq.Fail(words.Reason, words.Cause)
}

func resolveChannel(r *request) mq.Result {
	action, given := r.Options["ACTION"]
	if !given {
		return mq.Fail(mq.MQRCCF_PARM_MISSING, "RESOLVE CHANNEL needs ACTION(COMMIT) or ACTION(BACKOUT)")
	}
	if _, result := r.channel(senders); result.Failed() {
		return result
	}
	resolved, result := r.manager.MCA.Resolve(r.Name, action.Int() == mq.MQIDO_COMMIT)
	if !resolved {
		r.note = "no batch was in doubt"
	}
	return result
}

// startInitiator is START CHINIT.
func startInitiator(r *request) mq.Result {
	return r.manager.Channels.StartInitiator(r.Options["INITQ"].Text())
}

// definingChannel wakes a channel that an earlier release stored.
func definingChannel(r *request) mq.Result {
	result := defineObject(r)
	o := r.manager.Catalog.Find(attr.ClassChannel, r.Name)
	if result.Failed() || o == nil || !catalog.IsMessageChannel(o.Definition()) {
		return result
	}
	if result := r.carryOverReset(o); result.Failed() {
		return result
	}
	return r.manager.Channels.Defined(o)
}
