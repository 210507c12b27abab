package queue

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
)

func (f *fixture) reserveCorrelated(rank uint8, correlID byte, header string) *Entry {
	e := NewEntry()
	e.MD.CorrelID[0], e.Properties = correlID, []mq.Property{{Name: "jms.Cid", Type: mq.MQTYPE_STRING, Value: []byte(header)}}
	if result := f.Reserve(e, rank, 1<<30, nil); result.Failed() {
		f.t.Fatal(result)
	}
	return e
}

// The model is a walk of the whole queue. Now and then a message has a JMSCorrelationID that is not in its CorrelId.
func TestTheIndexMissesNoJMSCorrelationID(t *testing.T) {
	r, f := rand.New(rand.NewPCG(9, 10)), newFixture(t)
	letter := func() byte { return byte('a' + r.IntN(4)) }
	var puts, gets []*Entry
	found := map[bool]int{}
	for step := range 5000 {
		switch action := r.IntN(20); {
		case action < 7:
			correlID := letter()
			header := correlID
			if r.IntN(10) == 0 {
				header = letter()
			}
			puts = append(puts, f.reserveCorrelated(uint8(r.IntN(3)), correlID, string(header)))
		case action < 10 && len(puts) > 0:
			at := r.IntN(len(puts))
			Settle(puts[at:], nil, true)
			puts = puts[:at]
		case action < 11:
			Settle(nil, gets, r.IntN(4) > 0)
			gets = nil
		default:
			by := f.compile(fmt.Sprintf([]string{"JMSCorrelationID = '%c'", "JMSCorrelationID = 'ID:%X'"}[r.IntN(2)], letter()))
			want := f.available.all.first
			for want != nil && verdictOn(want.Message, by) == refused {
				want = neighbour(byPosition, want, right)
			}
			if got := f.get(&Request{Match: Match{Selector: by}}).Found; got != want {
				t.Fatalf("step %d found %p, want %p", step, got, want)
			}
			if want != nil {
				gets = append(gets, want)
				found[want.correlID == by.Key().CorrelID]++
			}
		}
	}
	if found[true] < 100 || found[false] < 10 {
		t.Errorf("it got %d messages by their CorrelIds, and %d by their headers alone", found[true], found[false])
	}
}

func TestNewReadersDoNotTestABacklogForAnIdentifier(t *testing.T) {
	f := newFixture(t)
	var backlog []*Entry
	for range 5 * testsPerPass {
		backlog = append(backlog, f.reserveCorrelated(0, 'a', "a"))
	}
	Settle(backlog, nil, true)
	f.get(&Request{Match: Match{Selector: f.compile("JMSCorrelationID = 'x'")}})
	for _, e := range backlog { // no real message changes, so only a test of it could notice
		e.Properties[0].Value, e.MD.MsgID = []byte("b"), mq.ID{1}
	}
	reply := f.reserveCorrelated(0, 'b', "b")
	Settle([]*Entry{reply}, nil, true)
	for text, want := range map[string]*Entry{"JMSCorrelationID = 'b'": reply, "JMSMessageID = 'ID:01'": nil} {
		if got := f.get(&Request{Match: Match{Selector: f.compile(text)}}).Found; got != want {
			t.Errorf("%s found %p, want %p", text, got, want)
		}
	}
}
