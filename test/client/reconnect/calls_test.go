package reconnect_test

import (
	"context"
	"errors"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/proxytest"
	"github.com/emcue-mq/emcue/mqi"
)

func TestUnitOfWorkIsBackedOutUntilItIsEnded(t *testing.T) {
	w := newWorld(t)
	p := w.client()
	q := p.open("Q", inAndOut)
	testkit.Must(t, put(q, 0, "got"))
	starts := map[string]func(){
		"put":           func() { testkit.Must(t, put(q, mqi.MQPMO_SYNCPOINT, "lost")) },
		"get":           func() { wantGet(t, q, mqi.MQGMO_SYNCPOINT, "got") },
		"if persistent": func() { wantGet(t, q, mqi.MQGMO_SYNCPOINT_IF_PERSISTENT, "got") },
		"pipelined": func() {
			for range 5 {
				testkit.Must(t, put(q, mqi.MQPMO_SYNCPOINT|mqi.MQPMO_ASYNC_RESPONSE, "lost"))
			}
		},
	}
	for name, start := range starts {
		t.Log(name)
		start()
		w.CutNow()
		wantGet(t, p.open("Q", mqi.MQOO_BROWSE), mqi.MQGMO_BROWSE_FIRST, "got")
		wantReason(t, put(q, mqi.MQPMO_SYNCPOINT, "refused"), mqi.MQRC_BACKED_OUT)
		_, err := get(q, mqi.MQGMO_SYNCPOINT)
		wantReason(t, err, mqi.MQRC_BACKED_OUT)
		wantReason(t, p.Cmit(), mqi.MQRC_BACKED_OUT)
		testkit.Must(t, p.Cmit())
	}
	starts["put"]()
	w.CutNow()
	testkit.Must(t, p.Back())
	testkit.Must(t, put(q, mqi.MQPMO_SYNCPOINT, "kept"))
	testkit.Must(t, p.Cmit())
	wantTexts(t, drain(t, q), "got", "kept")

	testkit.Must(t, putAs(mqi.MQPER_NOT_PERSISTENT, q, 0, "outside"))
	wantGet(t, q, mqi.MQGMO_SYNCPOINT_IF_PERSISTENT, "outside")
	w.CutNow()
	testkit.Must(t, p.Cmit())
}

func TestCutCommit(t *testing.T) {
	for name, commit := range map[string]func(*mqi.MQQueueManager) error{"MQCMIT": (*mqi.MQQueueManager).Cmit, "MQDISC": (*mqi.MQQueueManager).Disc} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			work := func(text string) func() error {
				p := w.client()
				testkit.Must(t, put(p.open("Q", inAndOut), mqi.MQPMO_SYNCPOINT, text))
				return func() error { return commit(p.MQQueueManager) }
			}
			testkit.Must(t, w.cutDuring(proxytest.ToClient, work("ran")))
			wantReason(t, w.cutDuring(proxytest.ToServer, work("not run")), mqi.MQRC_BACKED_OUT)
			wantTexts(t, w.contents("Q"), "ran")
		})
	}
}

func TestCallsWithNoKnownOutcomeAreInterrupted(t *testing.T) {
	w := newWorldOnDisk(t)
	p := w.client()
	q := p.open("Q", inAndOut)
	testkit.Must(t, put(q, mqi.MQPMO_SYNCPOINT, "committed"))
	wantReason(t, w.restartBeforeReply(p.Cmit), mqi.MQRC_CALL_INTERRUPTED)
	wantReason(t, w.restartBeforeReply(func() error { return put(q, 0, "put") }), mqi.MQRC_CALL_INTERRUPTED)
	testkit.Must(t, w.restartBeforeReply(p.Cmit))
	testkit.Must(t, w.restartBeforeReply(func() error { return putAs(mqi.MQPER_NOT_PERSISTENT, q, 0, "repeated") }))
	wantTexts(t, drain(t, q), "committed", "put", "repeated")
}

func TestACallAfterARestartIsNotInDoubt(t *testing.T) {
	w := newWorldOnDisk(t)
	p := w.client()
	q := p.open("Q", inAndOut)
	w.restart()
	testkit.Must(t, put(q, 0, "put"))
	testkit.Must(t, put(q, mqi.MQPMO_SYNCPOINT, "lost"))
	w.restart()
	wantReason(t, p.Cmit(), mqi.MQRC_BACKED_OUT)
	wantTexts(t, drain(t, q), "put")
}

func TestCutPutsAndGetsTakeEffectOnce(t *testing.T) {
	w := newWorld(t)
	p := w.client()
	q := p.open("Q", inAndOut)
	for _, direction := range []proxytest.Direction{proxytest.ToServer, proxytest.ToClient} {
		for _, options := range [][2]int32{{0, 0}, {mqi.MQPMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT}, {0, mqi.MQGMO_SYNCPOINT_IF_PERSISTENT}} {
			testkit.Must(t, w.cutDuring(direction, func() error { return put(q, options[0], "once") }))
			testkit.Must(t, p.Cmit())
			testkit.Must(t, w.cutDuring(direction, func() error { wantGet(t, q, options[1], "once"); return nil }))
			testkit.Must(t, p.Cmit())
			wantTexts(t, drain(t, q))
		}
	}
}

func TestWaitingGetCarriesOn(t *testing.T) {
	w := newWorld(t)
	p := w.client()
	q, events := p.open("Q", inAndOut), p.events()
	w.down()
	done := inBackground(func() error { _, err := get(q, mqi.MQGMO_WAIT); return err })
	wantEvents(t, events, mqi.MQRC_RECONNECTING)
	w.up()
	wantEvents(t, events, mqi.MQRC_RECONNECTED)
	testkit.Must(t, put(w.local().open("Q", mqi.MQOO_OUTPUT), 0, "awaited"))
	testkit.Must(t, receive(t, done))
}

func TestMessageOfACutAndCancelledGetIsKept(t *testing.T) {
	endings := map[string]func(t *testing.T, w *world, p program, q mqi.MQObject){
		"the same get": func(t *testing.T, _ *world, _ program, q mqi.MQObject) {
			message := testkit.Value(q.Receive(t.Context(), nil, getOptions(mqi.MQGMO_WAIT)))(t)
			wantTexts(t, append(drain(t, q), string(message.Data)), "taken")
		},
		"another get": func(t *testing.T, _ *world, p program, q mqi.MQObject) {
			wantGet(t, q, mqi.MQGMO_SYNCPOINT, "taken")
			testkit.Must(t, p.Back())
			wantTexts(t, drain(t, q), "taken")
		},
		"MQCLOSE": func(t *testing.T, w *world, _ program, q mqi.MQObject) {
			testkit.Must(t, q.Close(0))
			wantTexts(t, w.contents("Q"), "taken")
		},
		"MQDISC": func(t *testing.T, w *world, p program, _ mqi.MQObject) {
			testkit.Must(t, p.Disc())
			wantTexts(t, w.contents("Q"), "taken")
		},
	}
	for name, ending := range endings {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			p := w.client()
			q := p.open("Q", inAndOut)
			testkit.Must(t, put(q, 0, "taken"))
			ctx, cancel := context.WithCancel(t.Context())
			done := w.loseReply(func() error { _, err := q.Receive(ctx, nil, getOptions(mqi.MQGMO_WAIT)); return err })
			cancel()
			if err := receive(t, done); !errors.Is(err, context.Canceled) {
				t.Fatalf("got %v, want a cancellation", err)
			}
			w.up()
			ending(t, w, p, q)
		})
	}
}

func TestLogicalOrderIsIncompatible(t *testing.T) {
	q := newWorld(t).client().open("Q", inAndOut)
	wantReason(t, put(q, mqi.MQPMO_LOGICAL_ORDER, ""), mqi.MQRC_RECONNECT_INCOMPATIBLE)
	_, err := get(q, mqi.MQGMO_LOGICAL_ORDER)
	wantReason(t, err, mqi.MQRC_RECONNECT_INCOMPATIBLE)
}
