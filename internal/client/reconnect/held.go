package reconnect

import (
	"context"
	"slices"

	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// heldMessage was taken outside syncpoint by a get that was cut. That get returns it, unless it was cancelled meanwhile.
// A handle gains another only if this one cannot be put back.
type heldMessage struct {
	asked, got wire.GetCall
	result     mq.Result
	// stuck is set once it could not be put back.
	stuck bool
}

// holdIfTaken settles a get. Any get that leaves no message held is made again.
func (l *Link) holdIfTaken(asked wire.GetCall) func(*wire.Break) {
	return func(b *wire.Break) {
		if b.Fate != wire.FateRan {
			return
		}
		m := &heldMessage{asked: asked, got: asked}
		m.result = b.Replay().Get(context.Background(), &m.got)
		if options := asked.GMO.Options; removed(options, m.result) && !underSyncpoint(options, &m.got.MD) {
			l.held = append(l.held, m)
		}
	}
}

// answers reports whether a get would have taken this message, and been given it in the same form.
func (m *heldMessage) answers(get *wire.GetCall) bool {
	const ofTheWait = mq.MQGMO_WAIT | mq.MQGMO_FAIL_IF_QUIESCING
	first, got := &m.asked, &m.got
	if get.Handle != first.Handle || (get.GMO.Options^first.GMO.Options)&^ofTheWait != 0 || get.GMO.MatchOptions != first.GMO.MatchOptions ||
		get.MD.Version != first.MD.Version || get.Room != first.Room && get.Room < got.DataLength || get.Room > first.Room && first.Room < got.DataLength {
		return false
	}
	selects := func(option int32, same bool) bool { return same || get.GMO.MatchOptions&option == 0 }
	sameID := func(wanted, has mq.ID) bool { return wanted == mq.ID{} || wanted == has }
	return selects(mq.MQMO_MATCH_MSG_ID, sameID(get.MD.MsgID, got.MD.MsgID)) &&
		selects(mq.MQMO_MATCH_CORREL_ID, sameID(get.MD.CorrelID, got.MD.CorrelID)) &&
		selects(mq.MQMO_MATCH_GROUP_ID, sameID(get.MD.GroupID, got.MD.GroupID)) &&
		selects(mq.MQMO_MATCH_MSG_SEQ_NUMBER, get.MD.MsgSeqNumber == first.MD.MsgSeqNumber) &&
		selects(mq.MQMO_MATCH_OFFSET, get.MD.Offset == first.MD.Offset) &&
		selects(mq.MQMO_MATCH_MSG_TOKEN, get.GMO.MsgToken == first.GMO.MsgToken)
}

// claim returns the held message that answers a get, or nil.
func (l *Link) claim(get *wire.GetCall) *heldMessage {
	for i, m := range l.held {
		if m.answers(get) {
			l.held = slices.Delete(l.held, i, i+1)
			return m
		}
	}
	return nil
}

func heldFor(number mq.Hobj) func(*heldMessage) bool {
	return func(m *heldMessage) bool { return m.asked.Handle == number && !m.stuck }
}

func (l *Link) holdsFor(get wire.AwaitedGet) bool {
	return slices.ContainsFunc(l.held, heldFor(get.Handle))
}

// putBack returns held messages that the program is not going to get to their queues, with their context if the user may set it.
func (l *Link) putBack(chosen func(*heldMessage) bool) {
	l.held = slices.DeleteFunc(l.held, func(m *heldMessage) bool {
		if !chosen(m) {
			return false
		}
		result := l.Put(m.asPut(mq.MQPMO_SET_ALL_CONTEXT))
		if result.Reason == mq.MQRC_NOT_AUTHORIZED {
			result = l.Put(m.asPut(mq.MQPMO_DEFAULT_CONTEXT))
		}
		m.stuck = result.Failed()
		return !m.stuck
	})
}

func (m *heldMessage) asPut(contextOption int32) *wire.PutCall {
	put := &wire.PutCall{
		OD: &mq.OD{ObjectType: mq.MQOT_Q, ObjectName: m.got.GMO.ResolvedQName.String()},
		MD: m.got.MD, PMO: mq.DefaultPMO(), Properties: m.got.Properties, Body: m.got.Data,
	}
	put.PMO.Options = contextOption | mq.MQPMO_NO_SYNCPOINT | mq.MQPMO_SYNC_RESPONSE
	return put
}

// reportHeld names the messages that end with the link.
func (l *Link) reportHeld() {
	for _, m := range l.held {
		channel.Log(l.host, "message %X was taken from %q by a get that was cut and then cancelled, and could not be put back; get under syncpoint to avoid this",
			m.got.MD.MsgID, m.got.GMO.ResolvedQName.String())
	}
}
