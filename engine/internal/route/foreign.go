package route

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the rules for messages that have come from other queue managers. Every put passes them,
// so no alias, subscription, STREAMQ or report is a way round.

// MaxHops is how many queue managers may receive a message, one after another. It ends a loop of definitions.
const MaxHops = 32

// NextHop returns the count of a message that has just arrived, given the one that came with it.
func NextHop(sent int64) uint8 {
	if sent < 0 || sent >= MaxHops {
		return MaxHops
	}
	return uint8(sent) + 1
}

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

// CheckOpenTo refuses a message from an anonymous sender, unless the route ends at an ordinary queue.
func (r *Route) CheckOpenTo(m *message.Message) mq.Result {
	if m.Sender == nil || m.Sender.Anonymous == "" {
		return mq.OK
	}
	what := r.notOrdinary(m)
	if what == "" {
		return mq.OK
	}
	why := fmt.Sprintf("%s %s, and the message came from an unauthenticated peer on channel %s; "+
		"give that channel an MCAUSER with ALTER CHANNEL, or TLS and an SSLPEER", r.QName, what, m.Sender.Anonymous)
	r.router.listener.KeptOut(r.QName, why)
	return mq.Fail(mq.MQRC_NOT_AUTHORIZED, why)
}

// notOrdinary says what is special about the route's queue, or returns "". Of a remote one, only the name is known.
func (r *Route) notOrdinary(m *message.Message) string {
	t := r.router
	// A subscriber that has not named a queue is given one of these.
	forSubscriber := m.Origin == message.Published && !r.Remote && (strings.HasPrefix(r.QName, "SYSTEM.MANAGED.") || strings.HasPrefix(r.QName, "SYSTEM.JMS."))
	switch {
	case isSystem(r.QName) && !forSubscriber:
		return "is a SYSTEM queue"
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
