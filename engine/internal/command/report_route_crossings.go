package command

import (
	"cmp"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/channel/joined"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// This file follows a message from one queue manager to the next, for emcue route.

// onward completes the question for the next queue manager.
func (j *journey) onward(q report.RouteQuestion, by report.Crossing) *report.RouteQuestion {
	by.QueueManager = j.manager.Name()
	q.User, q.Message, q.From = j.question.User, j.question.Message, &by
	q.Carries = j.question.Carries
	return &q
}

// hold records something that leaves a message waiting where it is.
func hold(s *report.Step, text string, fix ...string) {
	s.Blocks = append(s.Blocks, report.Block{Text: text, Fate: "it would wait on the transmission queue", Fix: fix})
}

func (j *journey) toMember(member string, q report.RouteQuestion) *report.Step {
	s := j.step(report.StepMember, member, "is reached through the cluster")
	if !j.manager.Cluster.Running(member) {
		hold(s, "the member has not been heard from lately; start it, and see that both reach NATS")
	}
	s.Onward = j.onward(q, report.Crossing{To: member})
	return s
}

func (j journey) toPeer(p *pubsub.Prospect, topic string) *report.Step {
	if j.question.Carries = nil; p.Relative {
		j.origin, j.question.Carries = message.Generated, &report.Carried{Topic: topic, From: j.manager.Name()}
		return j.put(p.Peer, pubsub.InterBrokerQueue)
	}
	return j.toMember(p.Peer, report.RouteQuestion{Topic: topic})
}

// status returns a channel's current instance, or an inactive one.
func (j *journey) status(name string) qmgr.ChannelStatus {
	for _, status := range j.manager.Channels.Current() {
		if status.Definition.Name() == name {
			return status
		}
	}
	return qmgr.ChannelStatus{State: mq.MQCHS_INACTIVE}
}

func stateOf(status *qmgr.ChannelStatus) string {
	return strings.TrimPrefix(mq.NameOf("MQCHS", status.State), "MQCHS_")
}

func whyStopped(status *qmgr.ChannelStatus) string {
	if status.Failure == nil {
		return "STOP CHANNEL has stopped it"
	}
	return "it cannot run: " + status.Failure.Why
}

// transmit returns the way from a transmission queue. Of several channels it takes the one that is running, or else would be triggered.
func (j *journey) transmit(xmitq *attr.Object, q report.RouteQuestion) *report.Step {
	serving := slices.DeleteFunc(j.manager.List(attr.ClassChannel), func(d *attr.Object) bool { return !mca.Empties(d, xmitq.Name()) })
	if len(serving) == 0 {
		s := j.step(report.StepChannel, "-", "")
		name := fmt.Sprintf("%.9s.%.10s", j.manager.Name(), q.QMgr)
		hold(s, fmt.Sprintf("no sender or server channel has XMITQ(%s); define one, and a receiver of the same name on the next queue manager", xmitq.Name()),
			fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(SDR) CONNAME('host(1414)') XMITQ(%s)", mqsc.Quote(name), mqsc.Quote(xmitq.Name())),
			fmt.Sprintf("START CHANNEL(%s)", mqsc.Quote(name)))
		return s
	}
	d := serving[0]
	for _, preferred := range []func(*attr.Object) bool{
		func(d *attr.Object) bool { return j.triggers(xmitq, d) },
		func(d *attr.Object) bool { return j.status(d.Name()).State == mq.MQCHS_RUNNING },
	} {
		if i := slices.IndexFunc(serving, preferred); i >= 0 {
			d = serving[i]
		}
	}
	status, connName := j.status(d.Name()), d.Text(mq.MQCACH_CONNECTION_NAME)
	s := j.step(report.StepChannel, d.Name(), "is %s, and sends to %q", stateOf(&status), cmp.Or(connName, status.ConnName))
	j.checkSending(s, xmitq, d, &status)
	by := report.Crossing{Channel: d.Name(), ConnName: connName}
	if j.manager.Joined != nil {
		partner, why := joined.Partner(j.manager, d)
		if why != nil {
			s.Blocks = slices.DeleteFunc(s.Blocks, func(b report.Block) bool { return strings.Contains(b.Text, why.Why) })
			hold(s, why.Why)
			return s
		}
		by.To, by.QMID = partner.Name(), partner.Catalog.QMgr().Text(mq.MQCA_Q_MGR_IDENTIFIER)
	} else if status.State == mq.MQCHS_RUNNING {
		by.To, by.QMID = status.Peer.QMgrName, status.Peer.QMID
	}
	s.Onward = j.onward(q, by)
	return s
}

// triggers reports whether the message, put on a transmission queue, would start a channel.
func (j *journey) triggers(xmitq, d *attr.Object) bool {
	o := j.manager.Catalog.Find(attr.ClassQueue, xmitq.Name())
	return o != nil && o.Queue != nil && j.manager.Channels.Triggered(o, j.message().MD.Priority) == d.Name()
}

func (j *journey) checkSending(s *report.Step, xmitq, d *attr.Object, status *qmgr.ChannelStatus) {
	start, failure := fmt.Sprintf("START CHANNEL(%s)", mqsc.Quote(d.Name())), whyStopped(status)
	switch inactive := status.State == mq.MQCHS_INACTIVE; {
	case status.State == mq.MQCHS_STOPPED && status.Failure != nil && status.Failure.Cause == mca.OutOfSequence:
		hold(s, failure, fmt.Sprintf("RESET CHANNEL(%s) SEQNUM(%d)", mqsc.Quote(d.Name()), status.Failure.Expected), start)
	case status.State == mq.MQCHS_STOPPED:
		hold(s, failure, start)
	case status.State == mq.MQCHS_RETRYING:
		hold(s, failure+". It will try again, or at once if it is started", start)
	case inactive && d.Text(mq.MQCACH_CONNECTION_NAME) == "":
		hold(s, "a server with no CONNAME waits for its requester; start that, on the next queue manager")
	case xmitq.Int(mq.MQIA_INHIBIT_GET) != 0:
		hold(s, xmitq.Name()+" has GET(DISABLED)", alterQueue(xmitq, "GET(ENABLED)"), start)
	case inactive && j.triggers(xmitq, d):
		s.Text += "; the message would trigger it"
	case inactive:
		hold(s, "it is not running, and no trigger would start it", start)
	}
	limit := d.Int(mq.MQIACH_MAX_MSG_LENGTH)
	if status.State == mq.MQCHS_RUNNING {
		limit = status.Terms.MaxMsgLength
	}
	if limit > 0 && j.question.Message.Length+mq.MQXQH_LENGTH_1 > int(limit) {
		s.Blocks = append(s.Blocks, report.Block{
			Reason: mq.MQRC_MSG_TOO_BIG_FOR_CHANNEL, Fate: j.fateOnChannel(d),
			Text: fmt.Sprintf("with its MQXQH, the message is longer than the channel's MAXMSGL, %d bytes; raise that at both ends", limit),
		})
	}
}

// fateOnChannel says what one end of a channel does with a message that it cannot pass on.
func (j *journey) fateOnChannel(d *attr.Object) string {
	if dead := j.deadLetterQueue(); dead != "" && d.Int(mq.MQIA_USE_DEAD_LETTER_Q) == mq.MQUSEDLQ_YES {
		return "it would go to the dead-letter queue " + dead
	}
	if !j.message().Persistent() && d.Int(mq.MQIACH_NPM_SPEED) == mq.MQNPMS_FAST {
		return "it would be discarded, as it is not persistent and the channel has no dead-letter queue"
	}
	return "it would stop the channel, which has no dead-letter queue"
}

// arrive returns the way of a message from another queue manager, or nil if it would not come to this one.
func (j journey) arrive() *report.Step {
	q, from := &j.question, j.question.From
	var s *report.Step
	switch d := j.manager.Lookup(attr.ClassChannel, from.Channel); {
	case from.QMID != "" && from.QMID != j.manager.Catalog.QMgr().Text(mq.MQCA_Q_MGR_IDENTIFIER):
		return nil
	case from.Channel == "" && (j.manager.Cluster == nil || !j.manager.Cluster.Knows(from.QueueManager)):
		return nil
	case from.Channel == "":
		j.fate = func(int32) string { return "it would become a dead letter" }
		if q.Topic != "" {
			return j.publish(q.Topic)
		}
		return j.put(q.QMgr, q.Queue)
	case from.To == "" && !j.listensAt(from.ConnName):
		return nil
	case d == nil || d.Kind() != attr.Receiver && d.Kind() != attr.Requester:
		s = j.step(report.StepChannel, from.Channel, "")
		hold(s, "no receiver or requester has that name", fmt.Sprintf("DEFINE CHANNEL(%s) CHLTYPE(RCVR)", mqsc.Quote(from.Channel)))
	default:
		status := j.status(d.Name())
		s = j.step(report.StepChannel, d.Name(), "is %s, and receives", stateOf(&status))
		if status.State == mq.MQCHS_STOPPED {
			hold(s, "this end refuses the sender, because "+whyStopped(&status), fmt.Sprintf("START CHANNEL(%s)", mqsc.Quote(d.Name())))
		}
		j.admit(s, d)
		j.fate = func(int32) string { return j.fateOnChannel(d) }
	}
	s.Then(j.put(q.QMgr, q.Queue))
	return s
}

// admit asks whether a receiving end would let in a sender on this machine.
func (j *journey) admit(s *report.Step, d *attr.Object) {
	peer := arrival.Peer{
		Definition: d, Hello: mca.Hello{QMgrName: j.question.From.QueueManager}, Address: netip.AddrFrom4([4]byte{127, 0, 0, 1}),
		Called: true, Trusted: j.manager.Joined != nil,
	}
	if !peer.Trusted && d.Text(mq.MQCACH_SSL_CIPHER_SPEC) != "" {
		s.Text += "; whom it admits, and as which user, depends on the sender's certificate"
		return
	}
	switch h := arrival.Rehearse(j.manager, peer, "", ""); {
	case h.Allowed:
		j.receiver = h
	case h.Connect != nil:
		hold(s, fmt.Sprintf("the channel's user %q lacks %s on the queue manager", h.Connect.User, strings.Join(h.Connect.Missing, ", ")), h.Connect.Fix.MQSC...)
	default:
		hold(s, "it would refuse the sender: "+h.Admission.Cause, cmp.Or(h.Admission.Fix, &report.Fix{}).MQSC...)
	}
}

// listensAt reports whether a CONNAME, dialled on this machine, reaches one of the queue manager's listeners. It looks up no names.
func (j *journey) listensAt(connName string) bool {
	own, _ := os.Hostname()                       // without it, the other forms still match
	dialled, _ := address.ParseConnName(connName) // one that is malformed reaches nobody
	return slices.ContainsFunc(j.manager.Network.Listeners(), func(l qmgr.Listener) bool {
		return slices.ContainsFunc(dialled, func(a address.Address) bool {
			ip, _ := netip.ParseAddr(a.Host) // a name gives the zero address
			named := strings.EqualFold(a.Host, "localhost") || strings.EqualFold(a.Host, own)
			return a.Port == int(l.Address.Port()) && (named || ip == l.Address.Addr() || ip.IsLoopback() && l.Address.Addr().IsUnspecified())
		})
	})
}
