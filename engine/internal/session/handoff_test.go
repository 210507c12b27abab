package session_test

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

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
	// failsBodies makes each batch that has a body fail.
	failsBodies atomic.Bool
}

var errDisk = errors.New("the disk has failed")

// allowingDiskFailure is a test whose queue manager may end with errDisk.
type allowingDiskFailure struct{ testing.TB }

func (t allowingDiskFailure) Error(args ...any) {
	if err, _ := args[0].(error); !errors.Is(err, errDisk) {
		t.TB.Error(args...)
	}
}

func (s *watchedStore) Apply(batch *store.Batch) error {
	if act := s.during.Swap(nil); act != nil {
		(*act)()
	}
	if s.failsBodies.Load() && len(batch.Bodies) > 0 {
		return errDisk
	}
	return s.Store.Apply(batch)
}

// exchange is a responder that has got a request from IN and put a reply to OUT, and has yet to commit.
type exchange struct {
	*testing.T
	*enginetest.QMgr
	store     *watchedStore
	responder *mqi.MQQueueManager
	// replies is the requester's handle, and stopRequester the command that ends its connection.
	replies       mqi.MQObject
	stopRequester string
	got           chan error
}

func (x *exchange) must(err error) {
	x.Helper()
	if err != nil {
		x.Fatal(err)
	}
}

func (x *exchange) openReplies() mqi.MQObject {
	return openWith(x.T, x.Connect(enginetest.Owner), queueNamed("OUT", ""), mqi.MQOO_INPUT_SHARED|mqi.MQOO_BROWSE)
}

func newExchange(t *testing.T) *exchange {
	x := &exchange{T: t, got: make(chan error, 1)}
	opened, err := store.Open(storetest.NewMemory().Backend())
	x.must(err)
	x.store = &watchedStore{Store: opened}
	x.QMgr = enginetest.StartWith(allowingDiskFailure{t}, "DEFINE QLOCAL(IN) DEFPSIST(YES)\nDEFINE QLOCAL(OUT) DEFPSIST(YES)", qmgr.Config{Store: x.store})
	x.replies = x.openReplies()
	x.stopRequester = "STOP " + regexp.MustCompile(`\bCONN\(\w+\)`).FindString(x.MQSC("DISPLAY CONN(*) TYPE(HANDLE) WHERE(OBJNAME EQ OUT)"))
	x.responder = x.Connect(enginetest.Owner)
	in := openWith(t, x.responder, queueNamed("IN", ""), mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
	pmo, gmo := mqi.NewMQPMO(), mqi.NewMQGMO()
	x.must(in.Put(mqi.NewMQMD(), pmo, nil))
	pmo.Options, gmo.Options = mqi.MQPMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT
	_, err = in.Get(mqi.NewMQMD(), gmo, nil)
	x.must(err)
	x.must(x.responder.Put1(queueNamed("OUT", ""), mqi.NewMQMD(), pmo, []byte("reply")))
	return x
}

// waitForReply returns once the requester's get is waiting. With no room, it is one that ctx can cancel.
func (x *exchange) waitForReply(ctx context.Context, options int32, room int) {
	go func() {
		gmo := mqi.NewMQGMO()
		gmo.Options, gmo.WaitInterval = options|mqi.MQGMO_WAIT, mqi.MQWI_UNLIMITED
		var err error
		if room == 0 {
			_, err = x.replies.Receive(ctx, nil, gmo)
		} else {
			_, err = x.replies.Get(mqi.NewMQMD(), gmo, make([]byte, room))
		}
		x.got <- err
	}()
	x.awaitGet(true)
}

func (x *exchange) commit(during func()) {
	x.store.during.Store(&during)
	x.must(x.responder.Cmit())
}

// stop ends the requester's connection. It returns once its get has given up, though a commit may hold it.
func (x *exchange) stop() {
	var stopping sync.WaitGroup
	stopping.Go(func() { x.MQSCAs(enginetest.Owner, x.stopRequester) })
	x.Cleanup(stopping.Wait)
	x.awaitGet(false)
}

// awaitGet returns once the requester's get is waiting for a message, or once it is not.
func (x *exchange) awaitGet(waiting bool) {
	waits := func(h qmgr.Handle) bool { return h.Waiting && h.Queue == "OUT" }
	hasWait := func(c qmgr.Connection) bool { return slices.ContainsFunc(c.Handles, waits) }
	for deadline := time.Now().Add(time.Minute); slices.ContainsFunc(x.Connections.List(), hasWait) != waiting; runtime.Gosched() {
		if time.Now().After(deadline) {
			x.Errorf("after a minute, that the get is waiting is still not %t", waiting)
			return
		}
	}
}

func (x *exchange) want(reason int32, stored int) {
	x.Helper()
	if got := enginetest.ReasonOf(<-x.got); got != reason {
		x.Errorf("the get gave %d, want %d", got, reason)
	}
	x.wantStored(stored)
}

func (x *exchange) wantStored(stored int) {
	x.Helper()
	records, bodies := 0, 0
	x.must(x.store.Load(store.Messages, func(_, _ []byte) error { records++; return nil }))
	x.must(x.store.BodyIDs(func(uint64) error { bodies++; return nil }))
	if records != stored || bodies != stored {
		x.Errorf("the store has %d records and %d bodies, want %d of each", records, bodies, stored)
	}
}

func TestAReplyIsStoredUnlessAWaitingGetTakesItForGood(t *testing.T) {
	for name, c := range map[string]struct {
		options    int32
		room       int
		wantReason int32
		wantStored int
	}{
		"outside syncpoint":           {room: 5},
		"cancelled during the commit": {},
		"under syncpoint":             {options: mqi.MQGMO_SYNCPOINT, room: 5, wantStored: 1},
		"if persistent":               {options: mqi.MQGMO_SYNCPOINT_IF_PERSISTENT, room: 5, wantStored: 1},
		"a browse":                    {options: mqi.MQGMO_BROWSE_FIRST, room: 5, wantStored: 1},
		"too little room":             {room: 4, wantReason: mqi.MQRC_TRUNCATED_MSG_FAILED, wantStored: 1},
	} {
		t.Run(name, func(t *testing.T) {
			x := newExchange(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			x.waitForReply(ctx, c.options, c.room)
			x.commit(func() {
				if len(x.got) > 0 {
					t.Error("the get returned before the commit was durable")
				}
				if c.room == 0 {
					cancel()
					x.awaitGet(false)
				}
			})
			x.want(c.wantReason, c.wantStored)
		})
	}
}

func TestAReplyIsStoredAfterAllIfItsGetterGoesDuringTheCommit(t *testing.T) {
	x := newExchange(t)
	x.Env.Memory().Roomy = 0 // so that the next get must read the store
	x.waitForReply(t.Context(), 0, 5)
	x.commit(x.stop)
	x.wantStored(1)
	x.want(mqi.MQRC_CONNECTION_BROKEN, 1)

	again, md, buffer := x.openReplies(), mqi.NewMQMD(), make([]byte, 5)
	_, err := again.Get(md, mqi.NewMQGMO(), buffer)
	x.got <- err
	if x.want(mqi.MQRC_NONE, 0); string(buffer) != "reply" || md.BackoutCount != 0 || x.Env.Memory().Used() != 0 {
		t.Errorf("the next get found %q, backed out %d times, and left %d bytes counted", buffer, md.BackoutCount, x.Env.Memory().Used())
	}
}

func TestACommitFailsIfTheReplyThatItsGetterLeftCannotBeStored(t *testing.T) {
	x := newExchange(t)
	x.waitForReply(t.Context(), 0, 5)
	x.store.during.Store(new(x.stop))
	x.store.failsBodies.Store(true)
	if err := x.responder.Cmit(); enginetest.ReasonOf(err) != mqi.MQRC_CONNECTION_BROKEN {
		t.Errorf("the commit gave %v, want 2009", err)
	}
	x.want(mqi.MQRC_CONNECTION_BROKEN, 0)
}
