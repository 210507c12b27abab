package queue

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

type accepting bool

func (a accepting) Receive(*Entry, []*Entry) int {
	if a {
		return 1
	}
	return 0
}

type counter int

func (c *counter) Unpark() { *c++ }

type fixture struct {
	*Queue
	t         *testing.T
	now       time.Time
	discarded []*Entry
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{t: t, now: time.Unix(1000, 0)}
	f.Queue = New(&Env{
		Now: func() time.Time { return f.now }, Sequence: &message.Sequence{},
		Discard: func(entries []*Entry) { f.discarded = append(f.discarded, entries...) },
	}, 1, true, func() bool { return true })
	return f
}

func (f *fixture) reserve(rank uint8, correlID byte, owner *Owner) *Entry {
	e := NewEntry()
	e.MD.CorrelID[0] = correlID
	if result := f.Reserve(e, rank, 1<<30, owner); result.Failed() {
		f.t.Fatal(result)
	}
	return e
}

func (f *fixture) put(rank uint8, correlID byte) *Entry {
	e := f.reserve(rank, correlID, nil)
	Settle([]*Entry{e}, nil, true)
	return e
}

func (f *fixture) get(request *Request) *Request {
	reader, _ := f.Open(Access{Input: true})
	if request.Receiver == nil {
		request.Receiver = accepting(true)
	}
	if result := reader.Get(request); result.Failed() {
		f.t.Fatal(result)
	}
	return request
}

// The model is a list that is searched and sorted afresh for each get.
func TestUnitsOfWorkAgreeWithAList(t *testing.T) {
	type unit struct {
		owner           Owner
		puts, gets, own []*Entry
	}
	r, f := rand.New(rand.NewPCG(3, 4)), newFixture(t)
	var units [3]unit
	var visible []*Entry
	ranks, order := map[*Entry]uint8{}, map[*Entry]int{}
	for step := range 20_000 {
		u := &units[r.IntN(len(units))]
		switch action := r.IntN(20); {
		case action < 9:
			rank := uint8(r.IntN(3))
			e := f.reserve(rank, byte(r.IntN(6)), &u.owner)
			ranks[e], order[e] = rank, step
			u.puts, u.own = append(u.puts, e), append(u.own, e)
		case action < 18:
			match := Match{Match: mq.Match{CorrelID: mq.ID{byte(r.IntN(7))}}}
			candidates := slices.DeleteFunc(slices.Concat(visible, u.own), func(e *Entry) bool {
				return match.CorrelID != mq.ID{} && e.MD.CorrelID != match.CorrelID
			})
			var want *Entry
			if len(candidates) > 0 {
				want = slices.MinFunc(candidates, func(a, b *Entry) int { return cmp.Or(cmp.Compare(ranks[b], ranks[a]), order[a]-order[b]) })
			}
			if got := f.get(&Request{Match: match, Owner: &u.owner}).Found; got != want {
				t.Fatalf("step %d got the message of step %d, want that of step %d", step, order[got], order[want])
			}
			if slices.Contains(visible, want) {
				u.gets = append(u.gets, want)
			}
			isWanted := func(e *Entry) bool { return e == want }
			visible, u.own = slices.DeleteFunc(visible, isWanted), slices.DeleteFunc(u.own, isWanted)
		default:
			commit := action == 18
			Settle(u.puts, u.gets, commit)
			if commit {
				visible = append(visible, u.own...)
			} else {
				visible = append(visible, u.gets...)
			}
			u.puts, u.gets, u.own = nil, nil, nil
		}
		if got, want := f.Status().Depth, len(visible)+len(units[0].own)+len(units[1].own)+len(units[2].own); got != want {
			t.Fatalf("step %d: depth %d, want %d", step, got, want)
		}
	}
}

func TestAMessageGoesToOneWaiter(t *testing.T) { // GET-021
	f := newFixture(t)
	var wakes counter
	browser := f.get(&Request{Options: mq.MQGMO_BROWSE_FIRST, Waker: &wakes})
	general := f.get(&Request{Waker: &wakes})
	tooSmall := f.get(&Request{Match: Match{Match: mq.Match{CorrelID: mq.ID{7}}}, Receiver: accepting(false), Waker: &wakes})
	specific := f.get(&Request{Match: Match{Match: mq.Match{CorrelID: mq.ID{7}}}, Waker: &wakes})

	first := f.put(0, 7)
	if tooSmall.Found != first || tooSmall.Taken || specific.Found != first || !specific.Taken || !general.Waiting() || !browser.Waiting() || wakes != 2 {
		t.Fatalf("the message did not pass the short buffer and reach the get that names it; %d wakes", wakes)
	}
	low, high := f.reserve(0, 1, nil), f.reserve(5, 1, nil)
	Settle([]*Entry{low, high}, nil, true)
	if general.Found != high || browser.Found != low || browser.Taken {
		t.Error("waiters did not see a commit's messages together, in priority order")
	}
}

func TestExpiredMessagesAreDiscardedWhenReached(t *testing.T) { // EXP-003, EXP-004
	f := newFixture(t)
	brief, durable, behind := f.put(0, 0), f.put(0, 0), f.put(0, 0)
	brief.expires, behind.expires = message.Deadline(f.now, 1), message.Deadline(f.now, 1)
	f.now = f.now.Add(100 * time.Millisecond)
	if f.get(&Request{}).Found != durable || !slices.Equal(f.discarded, []*Entry{brief}) || f.Status().Depth != 1 {
		t.Fatalf("after a get: %d discarded, depth %d", len(f.discarded), f.Status().Depth)
	}
	if f.DiscardExpired(); len(f.discarded) != 2 || f.Status().Depth != 0 {
		t.Errorf("after a sweep: %d discarded, depth %d", len(f.discarded), f.Status().Depth)
	}
}

func TestWorkThatEndsAfterItsQueueIsDiscarded(t *testing.T) {
	f := newFixture(t)
	f.put(0, 0)
	taken, reserved := f.get(&Request{}).Found, f.reserve(0, 0, nil)
	if f.Close(IfCommitted).Reason != mq.MQRC_Q_NOT_EMPTY || f.Close(Regardless).Failed() {
		t.Fatal("only a deletion regardless may pass uncommitted work")
	}
	Settle([]*Entry{reserved}, nil, true)
	Settle(nil, []*Entry{taken}, false)
	if !slices.Equal(f.discarded, []*Entry{reserved, taken}) {
		t.Errorf("%d discarded, want both", len(f.discarded))
	}
}

func TestSweepSparesALockedMessage(t *testing.T) {
	f := newFixture(t)
	f.put(0, 0).expires = message.Deadline(f.now, 1)
	browser := f.get(&Request{Options: mq.MQGMO_BROWSE_FIRST | mq.MQGMO_LOCK}).reader
	f.now = f.now.Add(time.Second)
	if f.DiscardExpired(); len(f.discarded) != 0 {
		t.Fatal("the locked message was discarded")
	}
	browser.Unlock()
	if f.DiscardExpired(); len(f.discarded) != 1 {
		t.Fatal("the unlocked message was kept")
	}
}
