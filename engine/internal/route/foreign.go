package route

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the rules for messages that have come from other queue managers. Every put passes them,
// so no alias, subscription, STREAMQ or report is a way round.

// MaxHops is how many queue managers may receive a message, one after another. It ends a loop of definitions.
const MaxHops = 32

// NextHop returns the count of a message that has just arrived, given the one that came with it.
func NextHop(sent uint8) uint8 { return min(sent, MaxHops-1) + 1 }

func (r *Route) checkHops(m *message.Message) mq.Result {
	if !r.Remote || m.Hops < MaxHops {
		return mq.OK
	}
	reason := int32(mq.MQFB_MAX_ACTIVITIES)
	if r.Clustered {
		reason = mq.MQRC_CLUSTER_RESOLUTION_ERROR
	}
	return mq.Failf(reason, "it has passed between queue managers %d times; see that remote definitions, aliases and DEFXMITQ do not lead in a circle", MaxHops)
}

func isSystem(qName string) bool { return strings.HasPrefix(qName, "SYSTEM.") }

// Acts reports whether a message on a local queue could run a command, start a program, or pass for the queue manager's own.
func (t *Router) Acts(qName string, m *message.Message) bool {
	forPrograms := qName == "SYSTEM.DEFAULT.LOCAL.QUEUE" || strings.HasPrefix(qName, "SYSTEM.SAMPLE.")
	return isSystem(qName) && !forPrograms || t.initiates(qName, m)
}

func (t *Router) initiates(qName string, m *message.Message) bool {
	return mq.IsFormat(&m.MD.Format, mq.MQFMT_TRIGGER) || t.catalog.Initiated(qName) != nil
}

// A running channel keeps its user, so the change alone does nothing.
const anonymousFix = "with ALTER CHANNEL, give that channel TLS and an SSLPEER, or an MCAUSER who has the grants in " +
	"docs/reference/channel-security.md, and then stop and start it"

// CheckOpenTo refuses a message from an anonymous sender, unless the route ends at an ordinary queue. It has no other effect.
func (r *Route) CheckOpenTo(m *message.Message) mq.Result {
	if m.Sender == nil || m.Sender.Anonymous == "" {
		return mq.OK
	}
	if what := r.notOrdinary(m); what != "" {
		return mq.Failf(mq.MQRC_NOT_AUTHORIZED, "%s %s, and the message came from an unauthenticated peer on channel %s; "+anonymousFix,
			r.QName, what, m.Sender.Anonymous)
	}
	return mq.OK
}

// requireOpenTo is CheckOpenTo, with the refusal reported.
func (r *Route) requireOpenTo(m *message.Message) mq.Result {
	result := r.CheckOpenTo(m)
	if result.Failed() {
		r.router.listener.KeptOut(r.QName, result.Why)
	}
	return result
}

// CheckReadableBy refuses to give an anonymous peer the messages of a SYSTEM transmission queue.
func CheckReadableBy(peer *message.Identity, xmitq string) mq.Result {
	if peer.Anonymous != "" && isSystem(xmitq) {
		return mq.Failf(mq.MQRC_NOT_AUTHORIZED, "%s is a SYSTEM queue, and an unauthenticated peer has called channel %s; "+anonymousFix, xmitq, peer.Anonymous)
	}
	return mq.OK
}

// CheckCommand refuses to run a message as a command unless a known sender addressed it to the queue. That queue may
// look ordinary, if it is a stream or the target of an alias.
func CheckCommand(m *message.Message) mq.Result {
	switch {
	case m.Origin != message.Put:
		return mq.Fail(mq.MQRC_NOT_AUTHORIZED, "a publication or report cannot run as a command, as its sender did not address it to this queue; send it to another")
	case m.Sender.Anonymous != "":
		return mq.Failf(mq.MQRC_NOT_AUTHORIZED, "an unauthenticated peer on channel %s cannot run a command; "+anonymousFix, m.Sender.Anonymous)
	}
	return mq.OK
}

// notOrdinary says what is special about the route's queue, or returns "". Of a remote one, only the name is known.
func (r *Route) notOrdinary(m *message.Message) string {
	t := r.router
	// A subscriber that has not named a queue is given one of these.
	forSubscriber := m.Origin == message.Published && !r.Remote && strings.HasPrefix(r.QName, "SYSTEM.MANAGED.")
	switch {
	case isSystem(r.QName) && !forSubscriber:
		return "is a SYSTEM queue"
	case r.Remote && isSystem(r.QMgrName):
		return "has a SYSTEM queue named as its queue manager"
	case r.Remote || r.Local == nil:
		return ""
	case t.initiates(r.QName, m):
		return "is an initiation queue, or would get a trigger message"
	case r.Local.Definition().Int(mq.MQIA_USAGE) == mq.MQUS_TRANSMISSION:
		return "is a transmission queue, which would take the message's word for where it is going"
	case mq.IsFormat(&m.MD.Format, mq.MQFMT_DEAD_LETTER_HEADER) && r.QName == t.LastSought("", t.catalog.QMgr().Text(mq.MQCA_DEAD_LETTER_Q_NAME)):
		return "is the dead-letter queue, whose handler would take the message's word for where it is going"
	}
	return ""
}
