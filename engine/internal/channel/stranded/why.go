package stranded

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// ofChannels gives the obstacle of each channel that could empty a queue.
func ofChannels(m *qmgr.Manager, xmitq *attr.Object, running map[string]qmgr.ChannelStatus) (all obstacle) {
	var whys []string
	for _, channel := range m.List(attr.ClassChannel) {
		if !mca.Empties(channel, xmitq.Name()) {
			continue
		}
		own := ofInactive(channel, xmitq)
		if status, current := running[channel.Name()]; current {
			own = ofCurrent(m, status)
		}
		whys, all.passing = append(whys, "channel "+channel.Name()+" "+own.why), all.passing || own.passing
	}
	if all.why = strings.Join(whys, ". And "); whys == nil {
		all.why = fmt.Sprintf("no channel serves it; define and start one with CHLTYPE(SDR) XMITQ('%s')", xmitq.Name())
	}
	return all
}

func ofInactive(channel, xmitq *attr.Object) obstacle {
	start := fmt.Sprintf("run START CHANNEL('%s')", channel.Name())
	switch {
	case xmitq.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED:
		return obstacle{why: "is not running, and gets from the queue are disabled; " + start + ", which enables them"}
	case xmitq.Int(mq.MQIA_TRIGGER_CONTROL) == mq.MQTC_ON:
		return obstacle{fmt.Sprintf("has not been triggered; check that the queue has TRIGTYPE(FIRST) INITQ(SYSTEM.CHANNEL.INITQ) TRIGDATA('%s'), or %s",
			channel.Name(), start), true}
	case channel.Int(mq.MQIACH_CHANNEL_TYPE) == mq.MQCHT_SERVER:
		return obstacle{why: "waits for its requester; " + start + " at that end"}
	}
	return obstacle{why: "has not been started, or has ended after DISCINT; " + start + ", or give the queue TRIGGER INITQ(SYSTEM.CHANNEL.INITQ)"}
}

func ofCurrent(m *qmgr.Manager, status qmgr.ChannelStatus) (o obstacle) {
	because := ""
	if status.Failure != nil {
		because = ", because " + status.Failure.Why
	}
	switch status.State {
	case mq.MQCHS_STOPPED:
		o.why = fmt.Sprintf("is stopped%s; START CHANNEL('%s') starts it", because, status.Definition.Name())
	case mq.MQCHS_RETRYING:
		o = obstacle{"is retrying" + because, status.NextRetry.Sub(m.Env.Now()) < patience}
	default:
		o = obstacle{"is still at work; have the test wait for the messages, and check that their queue has room and that no fault delays the channel", true}
	}
	if status.InDoubt && !o.passing {
		o.why += ". Its last batch is in doubt, so that may have arrived"
	}
	return o
}

func ofCluster(m *qmgr.Manager, xmitq *attr.Object) obstacle {
	if xmitq.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED {
		return obstacle{why: "gets from it are disabled; run ALTER QLOCAL(" + xmitq.Name() + ") GET(ENABLED)"}
	}
	if m.Cluster == nil {
		return obstacle{why: "the queue manager is in no cluster; start the members together with --qmgr, or give --cluster"}
	}
	var whys []string
	for _, member := range m.Cluster.Members() {
		if why := ofMember(member); why != "" {
			whys = append(whys, why)
		}
	}
	// Whatever is in their way, messages may be about to go to another member.
	return obstacle{cmp.Or(strings.Join(whys, ". And "), "the cluster is still at work; have the test wait for the messages, and check that no fault delays them"), true}
}

func ofMember(member cluster.Member) string {
	switch {
	case member.Self && !member.Running:
		return "the cluster cannot be reached; the error log says why"
	case member.Self:
		return ""
	case !member.Running:
		return "member " + member.Name + " is away; start it"
	}
	for _, place := range member.Places {
		switch name := place.Channel.Name(); place.Status {
		case mq.MQCHS_STOPPED:
			return fmt.Sprintf("channel %s is stopped; START CHANNEL('%[1]s') starts it", name)
		case mq.MQCHS_RETRYING:
			return fmt.Sprintf("member %s has stopped its channel %s; run START CHANNEL('%[2]s') there, or RESUME QMGR", member.Name, name)
		}
	}
	return ""
}
