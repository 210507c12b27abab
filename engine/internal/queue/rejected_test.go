package queue

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

func (f *fixture) compile(text string) *selector.Selector {
	compiled, result := selector.Compile(text)
	if result.Failed() {
		f.t.Fatal(result)
	}
	return compiled
}

// The model is a walk of the whole queue, after late commits and backouts at several priorities.
func TestASelectorMissesNothingBehindWhatItRefused(t *testing.T) {
	r, f := rand.New(rand.NewPCG(5, 6)), newFixture(t)
	match := Match{Selector: f.compile("Root.MQMD.Feedback + Root.MQMD.BackoutCount = 1")}
	reader, _ := f.Open(Access{Input: true})
	var puts, gets []*Entry
	found := 0
	for step := range 2000 {
		switch action := r.IntN(20); {
		case action < 7:
			e := f.reserve(uint8(r.IntN(3)), 0, nil)
			e.MD.Feedback, puts = int32(r.IntN(4)), append(puts, e)
		case action < 12 && len(puts) > 0:
			at := r.IntN(len(puts))
			Settle(puts[at:], nil, true)
			puts = puts[:at]
		case action < 14:
			if e := f.get(&Request{}).Found; e != nil {
				gets = append(gets, e)
			}
		case action < 15:
			for _, e := range gets {
				e.MD.BackoutCount++
			}
			Settle(nil, gets, r.IntN(2) == 0)
			gets = nil
		default:
			options := [...]int32{0, 0, mq.MQGMO_BROWSE_FIRST, mq.MQGMO_BROWSE_NEXT}[r.IntN(4)]
			want := f.available.all.first
			for want != nil && (verdictOn(want.Message, match.Selector) == refused || options == mq.MQGMO_BROWSE_NEXT && want.position <= reader.scan) {
				want = neighbour(byPosition, want, right)
			}
			request := &Request{Options: options, Match: match, Receiver: accepting(true)}
			if reader.Get(request); request.Found != want {
				t.Fatalf("step %d found %p, want %p", step, request.Found, want)
			}
			if request.Taken {
				gets, found = append(gets, want), found+1
			}
		}
	}
	if reader.Close(); found < 100 || len(f.readers.rejected) != 0 {
		t.Errorf("%d messages were got, and %d records outlived their reader", found, len(f.readers.rejected))
	}
}

func TestABrowserMissesNothingWhoseMarkHasGone(t *testing.T) {
	r, f := rand.New(rand.NewPCG(7, 8)), newFixture(t)
	var readers [3]*Reader
	for i := range readers {
		readers[i], _ = f.Open(Access{CoOp: i > 0})
	}
	for range 30 {
		f.put(uint8(r.IntN(3)), 0)
	}
	for step := range 10_000 {
		reader := readers[r.IntN(len(readers))]
		request := &Request{Receiver: accepting(true), MarkInterval: time.Duration(1+r.IntN(20)) * time.Second}
		switch r.IntN(8) {
		case 0:
			f.now = f.now.Add(time.Second)
		case 1:
			Settle(nil, []*Entry{f.get(&Request{}).Found}, false)
		case 2:
			request.Options = mq.MQGMO_BROWSE_NEXT | [...]int32{mq.MQGMO_UNMARK_BROWSE_HANDLE, mq.MQGMO_UNMARK_BROWSE_CO_OP, mq.MQGMO_MARK_BROWSE_CO_OP}[r.IntN(3)]
			reader.Get(request)
		default:
			request.Options = [...]int32{mq.MQGMO_BROWSE_HANDLE, mq.MQGMO_BROWSE_CO_OP, mq.MQGMO_BROWSE_CO_OP}[r.IntN(3)]
			want := f.available.all.first
			for want != nil && !reader.canSee(want, request.Options) {
				want = neighbour(byPosition, want, right)
			}
			if reader.Get(request); request.Found != want {
				t.Fatalf("step %d found %p, want %p", step, request.Found, want)
			}
		}
	}
}

func TestASelectorTestsABacklogOnce(t *testing.T) {
	f := newFixture(t)
	match := Match{Selector: f.compile("Root.MQMD.Feedback = 1")}
	reader, _ := f.Open(Access{Input: true})
	refused := f.put(0, 0)
	request := &Request{Match: match, Receiver: accepting(true)}
	reader.Get(request)
	refused.MD.Feedback = 1 // no real message changes, so only a second test could notice
	if reader.Get(request); request.Found != nil {
		t.Error("the selector tested a message again")
	}
}

func TestAReaderWithTooManyHolesMissesNothing(t *testing.T) {
	f := newFixture(t)
	request := &Request{Match: Match{Selector: f.compile("Root.MQMD.BackoutCount = 1")}, Receiver: accepting(true)}
	reader, _ := f.Open(Access{Input: true})
	var held []*Entry
	for n := range 3 * maxHoles {
		f.put(uint8(n%2), 0)
	}
	reader.Get(request)
	for range 2 * maxHoles {
		held = append(held, f.get(&Request{}).Found)
		held[len(held)-1].CountBackout(nil)
	}
	Settle(nil, held, false)
	if holes := len(reader.unselected.holes); holes > maxHoles {
		t.Errorf("the reader keeps %d holes", holes)
	}
	for n, want := range append(held, nil) {
		if reader.Get(request); request.Found != want {
			t.Fatalf("get %d found %p, want %p", n, request.Found, want)
		}
	}
}
