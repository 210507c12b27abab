package session_test

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/mqi"
)

// watchedStore lets a test act in the middle of the next commit.
type watchedStore struct {
	store.Store
	during atomic.Pointer[func()]
}

func (s *watchedStore) Apply(batch *store.Batch) error {
	if act := s.during.Swap(nil); act != nil {
		(*act)()
	}
	return s.Store.Apply(batch)
}

func (s *watchedStore) messages(t *testing.T) (count int) {
	if err := s.Load(store.Messages, func(_, _ []byte) error { count++; return nil }); err != nil {
		t.Fatal(err)
	}
	return count
}

func TestAReplyIsStoredUnlessAWaitingGetTakesItForGood(t *testing.T) {
	for name, c := range map[string]struct {
		options    int32
		room       int
		cancel     bool
		wantReason int32
		wantStored int
	}{
		"outside syncpoint":           {room: 5},
		"cancelled during the commit": {room: 5, cancel: true},
		"under syncpoint":             {options: mqi.MQGMO_SYNCPOINT, room: 5, wantStored: 1},
		"if persistent":               {options: mqi.MQGMO_SYNCPOINT_IF_PERSISTENT, room: 5, wantStored: 1},
		"a browse":                    {options: mqi.MQGMO_BROWSE_FIRST, room: 5, wantStored: 1},
		"too little room":             {room: 4, wantReason: mqi.MQRC_TRUNCATED_MSG_FAILED, wantStored: 1},
	} {
		t.Run(name, func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			opened, err := store.Open(storetest.NewMemory().Backend())
			must(err)
			s := &watchedStore{Store: opened}
			q := enginetest.StartWith(t, "DEFINE QLOCAL(IN) DEFPSIST(YES)\nDEFINE QLOCAL(OUT) DEFPSIST(YES)", qmgr.Config{Store: s})
			responder := q.Connect(enginetest.Owner)
			in := openWith(t, responder, queueNamed("IN", ""), mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
			out := openWith(t, responder, queueNamed("OUT", ""), mqi.MQOO_OUTPUT)
			replies := openWith(t, q.Connect(enginetest.Owner), queueNamed("OUT", ""), mqi.MQOO_INPUT_SHARED|mqi.MQOO_BROWSE)
			pmo, gmo := mqi.NewMQPMO(), mqi.NewMQGMO()
			must(in.Put(mqi.NewMQMD(), pmo, nil))
			pmo.Options, gmo.Options = mqi.MQPMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT
			_, err = in.Get(mqi.NewMQMD(), gmo, nil)
			must(err)
			must(out.Put(mqi.NewMQMD(), pmo, []byte("reply")))

			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			got := make(chan error, 1)
			go func() {
				gmo.Options, gmo.WaitInterval = c.options|mqi.MQGMO_WAIT, mqi.MQWI_UNLIMITED
				var err error
				if c.cancel {
					_, err = replies.Receive(ctx, nil, gmo)
				} else {
					_, err = replies.Get(mqi.NewMQMD(), gmo, make([]byte, c.room))
				}
				got <- err
			}()
			awaitWaitingGet()
			during := func() {
				if len(got) > 0 {
					t.Error("the get returned before the commit was durable")
				}
				if c.cancel {
					cancel()
					awaitStack("(*Request).StopWaiting")
				}
			}
			s.during.Store(&during)
			must(responder.Cmit())
			if reason := reasonOf(<-got); reason != c.wantReason || s.messages(t) != c.wantStored {
				t.Errorf("the get gave %d and left %d stored, want %d and %d", reason, s.messages(t), c.wantReason, c.wantStored)
			}
		})
	}
}

func awaitWaitingGet() { awaitStack("(*Session).await(", "session_test.TestAReplyIsStored") }

// awaitStack returns once one goroutine is in all these functions.
func awaitStack(functions ...string) {
	for stacks := make([]byte, 1<<20); ; runtime.Gosched() {
		for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
			if !slices.ContainsFunc(functions, func(name string) bool { return !strings.Contains(stack, name) }) {
				return
			}
		}
	}
}
