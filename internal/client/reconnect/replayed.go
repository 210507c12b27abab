package reconnect

// A queue manager restores the message of a get that was cut, and the get is simply made again. Two kinds of message
// come in the replay of a lost reply instead: one from a queue that ended with the connection, and any from a
// queue manager too old to restore. The client has only what that get asked for, so it never puts one back.

import (
	"context"

	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// replayedGet took a message outside syncpoint and was cut. If it was then cancelled, it waits for a get like it.
type replayedGet struct {
	asked, got link.GetCall
	result     mq.Result
	// passedOver is set once another kind of get has been made, so that it wakes no more consumers.
	passedOver bool
}

// replayIfTaken settles a get. One that took no message for good is made again.
func (l *Link) replayIfTaken(asked link.GetCall) func(*link.Break) {
	return func(b *link.Break) {
		h := l.handles.open[asked.Handle]
		if b.Fate != link.FateRan || h == nil {
			return
		}
		m := &replayedGet{asked: asked, got: asked}
		m.result = dial.Replay(b).Get(context.Background(), &m.got)
		if options := asked.GMO.Options; removed(options, m.result) && !underSyncpoint(options, &m.got.MD) {
			l.dropReplayed(h)
			h.replayed = m
		}
	}
}

// answers reports whether a get would have taken this message, and been given it in the same form.
func (m *replayedGet) answers(get *link.GetCall) bool {
	const ofTheWait = mq.MQGMO_WAIT | mq.MQGMO_FAIL_IF_QUIESCING
	first, got := &m.asked, &m.got
	if (get.GMO.Options^first.GMO.Options)&^ofTheWait != 0 || get.GMO.MatchOptions != first.GMO.MatchOptions ||
		get.MD.Version != first.MD.Version || get.Room != first.Room && get.Room < got.DataLength || get.Room > first.Room && first.Room < got.DataLength {
		return false
	}
	match := mq.MatchOf(&get.MD, &get.GMO)
	return match.Selects(&got.MD.MsgID, &got.MD.CorrelID, &got.MD, got.GMO.MsgToken)
}

// claim returns the replayed get that answers this one, or nil.
func (l *Link) claim(get *link.GetCall) *replayedGet {
	h := l.handles.open[get.Handle]
	if h == nil || h.replayed == nil {
		return nil
	}
	m := h.replayed
	if !m.answers(get) {
		m.passedOver = true
		return nil
	}
	h.replayed = nil
	return m
}

func (l *Link) hasReplayed(get link.AwaitedGet) bool {
	h := l.handles.open[get.Handle]
	return h != nil && h.replayed != nil && !h.replayed.passedOver
}

// dropReplayed names the message, if any, that a handle's program is not going to get.
func (l *Link) dropReplayed(h *handle) {
	if m := h.replayed; m != nil {
		channel.Log(l.host, "message %X from %q is lost: its get was cut and then cancelled, and the queue manager is too old to restore it, "+
			"or the queue was temporary; upgrade the queue manager, or get under syncpoint", m.got.MD.MsgID, m.got.GMO.ResolvedQName.String())
		h.replayed = nil
	}
}
