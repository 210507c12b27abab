package uow_test

import (
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// deadGetter is a waiting get whose connection has broken.
type deadGetter struct{ woken bool }

func (g *deadGetter) Unpark()                                { g.woken = true }
func (*deadGetter) Gone() bool                               { return true }
func (*deadGetter) Receive(*queue.Entry, []*queue.Entry) int { return 1 }

func TestAGetIsLetGoWhenThePutThatWasHandedToItIsUndone(t *testing.T) {
	memory := storetest.NewMemory()
	opened, err := store.Open(memory.Backend())
	if err != nil {
		t.Fatal(err)
	}
	journal := uow.NewJournal(opened, func(err error) { t.Error(err) })
	defer func() {
		if err := journal.Close(); err != nil {
			t.Error(err)
		}
	}()
	q := queue.New(&queue.Env{Now: time.Now, Sequence: &journal.Sequence}, 1, true, func() bool { return false })
	reader, _ := q.Open(queue.Access{Input: true})
	getter := &deadGetter{}
	get := &queue.Request{Receiver: getter, Waker: getter, HandoffBelow: 100}
	reply, unit := queue.NewEntry(), journal.Syncpoint()
	reply.MD.Persistence, reply.Sender = mq.MQPER_PERSISTENT, &message.Identity{}
	reply.SetData([]byte("reply"))
	if reader.Get(get).Failed() || unit.Put(q, reply, 0, 1).Failed() {
		t.Fatal("the get or the put failed")
	}

	memory.RefuseNext(store.Messages)
	if result := unit.CommitGets(); !uow.Refused(result) {
		t.Fatalf("the commit gave %v, want a refusal", result)
	}
	if get.Waiting() || !getter.woken || get.Found != nil {
		t.Errorf("waiting %t, woken %t, found %v; want a get that has been woken with nothing", get.Waiting(), getter.woken, get.Found)
	}
}
