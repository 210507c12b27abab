package reconnect

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// handle is one of the program's. It has an object or a subscription. A queue that MQSUB opened has the subscription.
type handle struct {
	number mq.Hobj
	// remote is its number on the latest connection.
	remote mq.Hobj
	age    uint64
	closed bool
	// closing is the MQCLOSE in progress, which may already have deleted the object.
	closing  *link.CloseCall
	replayed *replayedGet

	object       *object
	subscription *subscription
}

func (h *handle) String() string {
	if s := h.subscription; s != nil {
		return fmt.Sprintf("the subscription %q to %q", s.sd.SubName.Text, s.sd.ResObjectString.Text)
	}
	return fmt.Sprintf("the handle of %q", cmp.Or(h.object.od.ObjectName, h.object.od.ObjectString.Text))
}

// handleTable is bounded by the queue manager's MAXHANDS.
type handleTable struct {
	open  map[mq.Hobj]*handle
	last  mq.Hobj
	added uint64
}

func (t *handleTable) add(h *handle) *handle {
	t.added++
	h.number, h.age = mq.AddHandle(t.open, &t.last, h), t.added
	return h
}

// remote turns a number that the program was never given into one that the queue manager refuses.
func (t *handleTable) remote(number mq.Hobj) mq.Hobj {
	if h := t.open[number]; h != nil {
		return h.remote
	}
	if number == mq.MQHO_NONE {
		return number
	}
	return mq.MQHO_UNUSABLE_HOBJ
}

// restore goes from oldest to newest, so that a dynamic queue is there for the handles that name it.
func (t *handleTable) restore(link link.Link) (culprit *handle, result mq.Result) {
	for _, h := range slices.SortedFunc(maps.Values(t.open), func(a, b *handle) int { return cmp.Compare(a.age, b.age) }) {
		switch s := h.subscription; {
		case s == nil:
			h.remote, result = h.object.reopen(link)
		case h == s.hsub, s.hsub.closed: // an open Hsub is older than its queue's handle, and restores both
			result = s.restore(link)
		}
		if gone := result.Reason == mq.MQRC_NO_SUBSCRIPTION || result.Reason == mq.MQRC_UNKNOWN_OBJECT_NAME; gone && h.closing != nil {
			t.forgetClosed(h, h.closing.Options)
			result = mq.OK
		}
		if result.Failed() {
			return h, result
		}
	}
	return nil, mq.OK
}

// Close implements link.Link.
func (l *Link) Close(call *link.CloseCall) mq.Result {
	if result := l.connected(context.Background()); result.Failed() {
		return result
	}
	h := l.handles.open[call.Handle]
	if h != nil {
		h.closing = call
		defer func() { h.closing = nil }()
	}
	closeOn := func(conn link.Link) mq.Result {
		result := conn.Close(&link.CloseCall{Handle: l.handles.remote(call.Handle), Options: call.Options})
		if h != nil && !result.Failed() {
			l.dropReplayed(h)
			l.handles.forgetClosed(h, call.Options)
		}
		return result
	}
	return l.run(func(conn link.Link) mq.Result {
		if h != nil && h.closed {
			return mq.OK
		}
		return closeOn(conn)
	}, func(b *link.Break) (mq.Result, bool) {
		if b.Fate == link.FateRan {
			return closeOn(dial.Replay(b)), true
		}
		return mq.OK, false
	})
}

func (t *handleTable) forgetClosed(h *handle, options int32) {
	h.closed = true
	delete(t.open, h.number)
	if s := h.subscription; s != nil && s.hsub == h && (!s.durable() || options&mq.MQCO_REMOVE_SUB != 0) {
		s.removed()
	}
}
