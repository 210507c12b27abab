package queue

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

// Handoff holds a waiting get that will take a reserved entry for good as soon as it is committed.
// Storing such a message and removing it again would cancel out, so neither need be done.
type Handoff struct {
	entry   *Entry
	request *Request
}

// Getter is the Waker of a request that may be promised a message.
type Getter interface {
	Waker
	// Gone reports whether the getter's connection is known to be broken. Any goroutine may call it, with no queue locked.
	Gone() bool
}

// BeginHandoff looks for such a get. If it finds one, the promise's Settle must follow soon.
func (e *Entry) BeginHandoff() (_ Handoff, made bool) {
	if e.form != own || e.MD.MsgFlags != 0 || e.MD.Report&mq.MQRO_COD_WITH_FULL_DATA != 0 || e.Expired() || len(e.Body.Data) > wire.ShortFrame {
		return Handoff{}, false
	}
	q := e.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.waiters, func(request *Request) bool { return q.mayServe(e, request) })
	if i < 0 || e.state != reserved {
		return Handoff{}, false
	}
	request := q.waiters[i]
	_, isGetter := request.Waker.(Getter)
	if !isGetter || len(e.Body.Data) >= request.HandoffBelow || request.Receiver.Receive(e, nil) == 0 {
		return Handoff{}, false
	}
	q.waiters = slices.Delete(q.waiters, i, i+1)
	request.inHandoff = true
	request.handoff.Lock()
	return Handoff{e, request}, true
}

// GetterLeft reports whether a promise was made and its getter has gone, so that the message must be stored after all.
// The getter is still given it, and puts it back.
func (h Handoff) GetterLeft() bool { return h.request != nil && h.request.Waker.(Getter).Gone() }

// complete follows the entry's settlement, with its queue still locked.
func (h Handoff) complete() {
	q := h.entry.queue
	if h.entry.state == available {
		h.request.Found = h.entry
		q.accept(h.request, h.entry, nil, 1)
	}
	h.request.inHandoff = false
	h.request.handoff.Unlock()
	q.wake(h.request)
}
