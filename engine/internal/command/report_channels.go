package command

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/channel/announce"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// reportChannels says what holds up the message channels. Anybody may ask, and is told of what a DISPLAY would show.
func reportChannels(r *request) (any, mq.Result) {
	answer := report.Channels{Instances: []report.ChannelInstance{}, Unserved: []report.UnservedQueue{}}
	inDoubt, served := map[string]mca.Saved{}, map[string]bool{}
	for _, saved := range r.manager.MCA.Saved("") {
		if saved.InDoubt {
			inDoubt[saved.Channel] = saved
		}
	}
	add := func(channel *attr.Object, state int32, words announce.Explanation) {
		xmitQ, batch := channel.Text(mq.MQCACH_XMIT_Q_NAME), inDoubt[channel.Name()]
		served[xmitQ] = true
		delete(inDoubt, channel.Name())
		status, _ := attr.ChannelStatus.Attribute(mq.MQIACH_CHANNEL_STATUS).WordFor(state)
		instance := report.ChannelInstance{
			Name: channel.Name(), Status: status, XmitQ: xmitQ, Waiting: r.waitingOn(xmitQ), Message: words.Message, Cause: words.Cause, Fix: words.Fix,
		}
		if state != mq.MQCHS_RUNNING { // a running channel is in doubt at the end of every batch
			instance.InDoubt, instance.Partner = batch.CurrentMessages, batch.RemoteQMgr
		}
		if r.mayDisplay(channel) {
			answer.Instances = append(answer.Instances, instance)
		}
	}
	for _, s := range r.manager.Channels.Current() {
		var words announce.Explanation
		if s.Failure != nil {
			words = announce.Explain(announce.SubjectOf(&s), s.Failure)
		}
		add(s.Definition, s.State, words)
	}
	readers := map[string]string{}
	for _, o := range r.manager.Catalog.List(attr.ClassChannel) {
		channel := o.Definition()
		if _, is := inDoubt[channel.Name()]; is {
			add(channel, mq.MQCHS_INACTIVE, announce.Explanation{})
		} else if r.mayDisplay(channel) {
			readers[channel.Text(mq.MQCACH_XMIT_Q_NAME)] = channel.Name()
		}
	}
	for _, o := range r.manager.Catalog.List(attr.ClassQueue) {
		d := o.Definition()
		if o.Queue == nil || d.Int(mq.MQIA_USAGE) != mq.MQUS_TRANSMISSION || served[d.Name()] || strings.HasPrefix(d.Name(), "SYSTEM.CLUSTER.TRANSMIT.") {
			continue
		}
		if waiting := r.waitingOn(d.Name()); waiting > 0 && o.Queue.Status().Inputs == 0 {
			answer.Unserved = append(answer.Unserved, report.UnservedQueue{Name: d.Name(), Waiting: waiting, Channel: readers[d.Name()]})
		}
	}
	return answer, mq.OK
}

// waitingOn is 0 for a queue that the sender may not see.
func (r *request) waitingOn(xmitQ string) int {
	o := r.manager.Catalog.Find(attr.ClassQueue, xmitQ)
	if o == nil || o.Queue == nil || !r.mayDisplay(o.Definition()) {
		return 0
	}
	return o.Queue.Status().Depth
}
