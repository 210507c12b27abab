package queue

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
)

type countingWaker int

func (w *countingWaker) Unpark() { *w++ }

func TestTheScheduleForgetsMessagesThatLeaveEarly(t *testing.T) {
	var woken countingWaker
	q := New(&Env{Now: time.Now, Sequence: new(message.Sequence), Scheduled: &woken}, 1, true, func() bool { return false })
	put := func(due int64) *Entry {
		e := NewUnstored()
		e.Delay = &message.Delay{Due: due}
		if result := q.Reserve(e, 0, 10, nil); result.Failed() {
			t.Fatal(result)
		}
		Settle([]*Entry{e}, nil, true)
		return e
	}
	staying := put(5)
	for i := range 10_000 {
		e := q.TakeTicket(Ticket{q.id, put(int64(10 + i)).position})
		Settle(nil, []*Entry{e}, true)
	}
	if len(q.schedule) > 2*spareSlots || len(q.dues) != 1 || woken != 1 {
		t.Errorf("one message has %d slots and %d due times, and woke the processor %d times", len(q.schedule), len(q.dues), woken)
	}
	if _, early := q.PopDue(4); early {
		t.Error("a message was due early")
	}
	if ticket, _ := q.PopDue(5); q.TakeTicket(ticket) != staying {
		t.Error("the message that stayed has left the schedule")
	}
}
