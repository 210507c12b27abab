package reconnect_test

import (
	"flag"
	"fmt"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/test/internal/support"
)

var (
	unitsEach = flag.Int("units", 100, "units of work or single messages from each producer of the tests with random cuts")
	cutSeed   = flag.Uint64("seed", 1, "the seed of the random cuts")
)

// cutSpan is a few calls' worth of bytes, so that many cuts fall within a connect or a restoration.
const cutSpan = 6000

// ledger is what the programs were told.
type ledger struct {
	mu sync.Mutex
	// sent and received count what was committed, and maybeSent and maybeReceived what gave MQRC_CALL_INTERRUPTED.
	sent, maybeSent, received, maybeReceived map[string]int
	interrupted                              int
}

// note records how a unit of work ended, and reports whether it is over.
func (l *ledger) note(p program, err error, texts []string, sure, maybe map[string]int) bool {
	switch support.Reason(err) {
	case mqi.MQRC_NONE:
	case mqi.MQRC_BACKED_OUT:
		if err = p.Back(); err != nil {
			p.t.Error(err)
		}
		return err != nil
	case mqi.MQRC_CALL_INTERRUPTED:
		sure = maybe
	default:
		p.t.Error(err)
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.interrupted++
	}
	for _, text := range texts {
		sure[text]++
	}
	return true
}

// produce sends persistent messages, three to a unit under syncpoint, and reports each unit to steps.
func (l *ledger) produce(p program, q mqi.MQObject, name string, options int32, steps chan<- struct{}) {
	for unit := 0; unit < *unitsEach && !p.t.Failed(); unit++ {
		texts := []string{fmt.Sprint(name, unit, "a"), fmt.Sprint(name, unit, "b"), fmt.Sprint(name, unit, "c")}
		if options&mqi.MQPMO_SYNCPOINT == 0 {
			texts = texts[:1]
		}
		send := func() error {
			for _, text := range texts {
				if err := putAs(mqi.MQPER_PERSISTENT, q, options, text); err != nil {
					return err
				}
			}
			return p.Cmit()
		}
		for over := false; !over; {
			over = l.note(p, send(), texts, l.sent, l.maybeSent)
		}
		steps <- struct{}{}
	}
}

// consume gets two messages to a unit, until the queue is empty after produced has closed.
func (l *ledger) consume(p program, q mqi.MQObject, options int32, produced <-chan struct{}) {
	gmo := getOptions(options | mqi.MQGMO_WAIT | mqi.MQGMO_NO_PROPERTIES)
	gmo.WaitInterval = 20
	for finished := false; !finished && !p.t.Failed(); {
		select {
		case <-produced:
			finished = true
		default:
		}
		var texts []string
		var err error
		for len(texts) < 2 && err == nil {
			var data []byte
			if data, _, err = q.GetSlice(mqi.NewMQMD(), gmo, make([]byte, 0, 64)); err == nil {
				texts = append(texts, string(data))
			}
		}
		if err == nil || support.Reason(err) == mqi.MQRC_NO_MSG_AVAILABLE {
			err = p.Cmit()
		}
		finished = finished && len(texts) == 0 && err == nil
		l.note(p, err, texts, l.received, l.maybeReceived)
	}
}

func (l *ledger) check(t *testing.T) {
	for text := range l.sent {
		if l.received[text]+l.maybeReceived[text] == 0 {
			t.Errorf("%q was lost", text)
		}
	}
	for text, times := range l.received {
		if times > 1 || l.sent[text]+l.maybeSent[text] == 0 {
			t.Errorf("%q was received %d times, and committed %d", text, times, l.sent[text])
		}
	}
}

// runThroughCuts has four producers, a consumer for each of consumers and a durable subscriber work through random cuts.
// meanwhile is called with the number of units produced so far.
func runThroughCuts(t *testing.T, w *world, meanwhile func(units int), consumers ...int32) *ledger {
	l := &ledger{sent: map[string]int{}, maybeSent: map[string]int{}, received: map[string]int{}, maybeReceived: map[string]int{}}
	produced, steps := make(chan struct{}), make(chan struct{})
	var consuming, producing sync.WaitGroup
	for _, options := range consumers {
		p := w.client()
		q := p.open("Q", mqi.MQOO_INPUT_SHARED)
		consuming.Go(func() { l.consume(p, q, options, produced) })
	}
	subscriber, publications := w.client(), mqi.MQObject{}
	subscriber.subscribe("kept", durable, &publications)
	consuming.Go(func() { l.consume(subscriber, publications, mqi.MQGMO_SYNCPOINT, produced) })
	for i, options := range []int32{mqi.MQPMO_NO_SYNCPOINT, mqi.MQPMO_SYNCPOINT, mqi.MQPMO_SYNCPOINT | mqi.MQPMO_ASYNC_RESPONSE, mqi.MQPMO_NO_SYNCPOINT} {
		p, od := w.client(), queueNamed("Q")
		if i == 3 {
			od = news()
		}
		q := p.openBy(od, mqi.MQOO_OUTPUT)
		producing.Go(func() { l.produce(p, q, fmt.Sprint(i, "/"), options, steps) })
	}

	w.CutAtRandom(*cutSeed, cutSpan)
	go func() { producing.Wait(); close(steps) }()
	units := 0
	for range steps {
		units++
		meanwhile(units)
	}
	close(produced)
	consuming.Wait()
	w.CutAtRandom(0, 0)

	wantTexts(t, w.contents("Q"))
	l.check(t)
	t.Logf("%d cuts, %d messages committed, %d calls interrupted", w.Cuts(), len(l.sent), l.interrupted)
	if w.Cuts() < *unitsEach || len(l.sent) < *unitsEach {
		t.Error("that is too few to show anything")
	}
	return l
}

func TestRandomCutsLoseAndDuplicateNothing(t *testing.T) {
	l := runThroughCuts(t, newWorld(t), func(int) {}, mqi.MQGMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT_IF_PERSISTENT, mqi.MQGMO_NO_SYNCPOINT)
	if l.interrupted > 0 {
		t.Errorf("%d calls had no known outcome, though the queue manager never restarted", l.interrupted)
	}
}

// A get outside syncpoint is left out, because a restart loses its reply along with its message.
func TestRandomCutsAndRestartsLoseAndDuplicateNothing(t *testing.T) {
	w := newWorldOnDisk(t)
	runThroughCuts(t, w, func(units int) {
		if units%70 == 0 {
			w.restart()
		}
	}, mqi.MQGMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT_IF_PERSISTENT)
}
