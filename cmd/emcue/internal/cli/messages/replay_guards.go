package messages

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/psc"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A replayed message has the authority of the replayer, while all that it says may be forged. This file decides where it may go.

const (
	commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"
	streamList   = "SYSTEM.QPUBSUB.QUEUE.NAMELIST"
	// reportsWithData are the bits that make a report carry the message's data.
	reportsWithData = (mq.MQRO_COA_WITH_DATA | mq.MQRO_COD_WITH_DATA | mq.MQRO_EXPIRATION_WITH_DATA | mq.MQRO_EXCEPTION_WITH_DATA) &^
		(mq.MQRO_COA | mq.MQRO_COD | mq.MQRO_EXPIRATION | mq.MQRO_EXCEPTION)
)

// vet judges the queue that was really opened, so that an alias cannot hide it.
func (r *replayer) vet(l *letter, destination *object) error {
	od, md := &destination.od, &l.original.md
	switch {
	case od.ResolvedQName == commandQueue:
		return errors.New("nothing is replayed to the command queue, where it would run with your authority")
	case od.ResolvedQName == r.dlq.od.ResolvedQName && od.ResolvedQMgrName == r.dlq.od.ResolvedQMgrName:
		return errors.New("its destination is the dead-letter queue itself; give another with --to")
	}
	if r.to == "" {
		if doubt := r.doubt(l, od); doubt != "" {
			return fmt.Errorf("%s; if you trust it, name its queue with --to", doubt)
		}
	}
	if md.Report&reportsWithData == 0 {
		return nil
	}
	// Its reports would carry its data to any queue, with the replayer's authority.
	err := r.checkSender(way{queue: md.ReplyToQ.String(), qmgr: md.ReplyToQMgr.String(), user: mq.Trim(md.UserIdentifier[:])})
	if call, is := errors.AsType[*refusal](err); is {
		if call.Reason == mq.MQRC_UNKNOWN_OBJECT_NAME {
			return nil
		}
		call.attempt += ", for the reports that it asks for"
	}
	return err
}

// doubt says why a header's word is not enough for this message or destination, or returns "".
func (r *replayer) doubt(l *letter, od *mq.OD) string {
	name := od.ResolvedQName
	chain, _ := header.Split(header.Of(&l.original.md), l.original.data) // a damaged header is what the chain then ends with
	_, isTrigger := header.ReadTrigger(chain.Rest, chain.Encoding)
	switch {
	case od.ResolvedType == mq.MQOT_TOPIC:
		return "it would be published to every subscriber of " + tool.Plain(od.ResObjectString.Text)
	case strings.HasPrefix(name, systemPrefix) && !strings.HasPrefix(name, "SYSTEM.MANAGED.") && name != "SYSTEM.DEFAULT.LOCAL.QUEUE":
		return "it is for the system queue " + name
	case isTrigger || chain.Is(mq.MQFMT_TRIGGER):
		return "it is a trigger message, which can start a program"
	case slices.ContainsFunc(chain.Headers, func(h header.Header) bool { return h.Is(mq.MQFMT_XMIT_Q_HEADER) }):
		return "it has a transmission header, which names a further destination"
	case isQueuedCommand(&l.original) && r.mayBeStream(name):
		return "it is a publish/subscribe command, which would run with your authority"
	}
	return ""
}

func isQueuedCommand(m *message) bool {
	opened, _ := rfh2.Open(header.Of(&m.md), m.data) // a damaged command does not run
	return len(opened.TakeFolders(psc.Folder)) > 0
}

// mayBeStream tells a queue whose commands the queue manager runs from that of a subscriber, whose copies look like commands.
func (r *replayer) mayBeStream(name string) bool {
	streams, err := r.s.inquire(mq.OD{ObjectType: mq.MQOT_NAMELIST, ObjectName: streamList}, mq.MQCA_NAMES, mq.MQNC_MAX_NAMELIST_NAME_COUNT)
	return err != nil || slices.Contains(streams, name)
}

// checkSender refuses a queue that the user in a letter's descriptor may not put to.
func (r *replayer) checkSender(w way) error {
	if w.user == "" {
		return fmt.Errorf("its descriptor names no sender whose authority over %s could be checked", tool.Plain(w.queue))
	}
	od := w.od()
	od.AlternateUserID = w.user
	trial, err := r.s.open(od, mq.MQOO_OUTPUT|mq.MQOO_ALTERNATE_USER_AUTHORITY)
	if call, is := errors.AsType[*refusal](err); is {
		call.attempt += " as its sender " + tool.Plain(w.user)
		return call
	}
	trial.close()
	return nil
}
