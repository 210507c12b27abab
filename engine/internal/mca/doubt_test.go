package mca_test

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// inDoubt leaves the messages 2 and 3 in doubt, and 4 waiting.
func inDoubt(t *testing.T, at mca.Point) (a, b *end) {
	a, b = pair(t, "BATCHSZ(2)", "")
	carry(a, b, "1")
	a.put("Q", "2 3 4")
	start(a, b, cutAt(at)).ends(mca.Broken)
	a.restart()
	b.restart()
	s := a.saved()
	same(t, s.Position, mca.Position{InDoubt: true, LastSequence: 1, LastLUWID: s.LastLUWID, CurrentSequence: 3, CurrentLUWID: s.CurrentLUWID, CurrentMessages: 2})
	same(t, s.CurrentLUWID == b.saved().LastLUWID, at == mca.AfterConfirm)
	same(t, a.depth("X"), 1)
	return a, b
}

func TestABatchInDoubtIsResolvedAtTheNextStart(t *testing.T) {
	for _, at := range []mca.Point{mca.BeforeConfirm, mca.AfterConfirm} {
		a, b := inDoubt(t, at)
		same(t, a.MCA.Forget("C").Reason, mq.MQRCCF_CHANNEL_INDOUBT)
		r := start(a, b, nil)
		b.gets("2 3 4")
		same(t, a.MCA.Forget("C").Reason, mq.MQRCCF_CHANNEL_IN_USE)
		_, result := a.MCA.Resolve("C", true)
		same(t, result.Reason, mq.MQRCCF_CHANNEL_IN_USE)
		r.quiesce()
		same(t, a.saved().LastSequence, 4)
		a.must(a.MCA.Forget("C"))
		a.restart()
		same(t, len(a.MCA.Saved("")), 0)
	}
}

func TestResolveChannel(t *testing.T) {
	for at, commit := range map[mca.Point]bool{mca.BeforeConfirm: false, mca.AfterConfirm: true} {
		a, b := inDoubt(t, at)
		for _, want := range []bool{true, false} {
			resolved, result := a.MCA.Resolve("C", commit)
			a.must(result)
			same(t, resolved, want)
		}
		a.restart()
		start(a, b, nil)
		b.gets("2 3 4")
	}
	// The wrong choice is noticed before anything is repeated.
	a, b := inDoubt(t, mca.AfterConfirm)
	a.MCA.Resolve("C", false)
	why := start(a, b, nil).ends(mca.OutOfSequence)
	same(t, [2]int64{why.Sent, why.Expected}, [2]int64{2, 4})
}

func TestABatchStaysInDoubtWithAReceiverThatCannotKnowOfIt(t *testing.T) {
	a, b := inDoubt(t, mca.AfterConfirm)
	b.must(b.MCA.Forget("C"))
	for _, other := range []*end{b, newEnd(t, "B", receiverScript, nil), newEnd(t, "D", receiverScript, nil)} {
		why := start(a, other, nil).ends(mca.InDoubtElsewhere)
		if why.Other != "B" || !strings.Contains(why.Why, "RESOLVE CHANNEL('C')") || !a.saved().InDoubt || len(other.MCA.Saved("")) > 0 {
			t.Errorf("it ended with %+v, and saved %+v", why, a.saved())
		}
	}
}

func TestARestoredSenderRepeatsNothing(t *testing.T) {
	a, b := inDoubt(t, mca.BeforeConfirm)
	restored := a.copy()
	r := start(a, b, nil)
	b.gets("2 3 4")
	r.quiesce()
	start(restored, b, nil).ends(mca.InDoubtElsewhere)
	restored.MCA.Resolve("C", true)
	start(restored, b, nil).ends(mca.OutOfSequence)
	same(t, b.depth("Q"), 0)
}

// copy returns another queue manager, on a copy of this one's store.
func (e *end) copy() *end {
	e.close()
	from, disk := testkit.Value(store.Open(e.disk.Backend()))(e.t), storetest.NewMemory()
	snapshot := testkit.Value(from.Snapshot())(e.t)
	var all store.Batch
	for _, table := range testkit.Value(snapshot.Tables())(e.t) {
		testkit.Must(e.t, snapshot.Load(table, func(key, value []byte) error { all.Set(table, slices.Clone(key), slices.Clone(value)); return nil }))
	}
	testkit.Must(e.t, snapshot.Bodies(func(b store.Body) error {
		all.Bodies = append(all.Bodies, store.Body{ID: b.ID, Data: slices.Clone(b.Data)})
		return nil
	}))
	to := testkit.Value(store.Open(disk.Backend()))(e.t)
	testkit.Must(e.t, errors.Join(to.Apply(&all), to.Close(), snapshot.Close(), from.Close()))
	e.open()
	return newEnd(e.t, e.name, "", disk)
}

func TestResetChannel(t *testing.T) {
	a, b := pair(t, "", "")
	carry(a, b, "1 2 3")
	b = newEnd(t, "B", receiverScript, storetest.NewMemory())
	mismatch := func(sent, expected int64) {
		t.Helper()
		why := start(a, b, nil).ends(mca.OutOfSequence)
		same(t, [2]int64{why.Sent, why.Expected}, [2]int64{sent, expected})
	}
	mismatch(4, 1)

	b.must(b.MCA.Reset(b.channel(), 4)) // before it has ever run
	b.restart()
	carry(a, b, "4")
	same(t, b.saved().ResetSequence, 0)

	b.must(b.MCA.Reset(b.channel(), 70)) // which does not reset the sender
	mismatch(5, 70)
	a.must(a.MCA.Reset(a.channel(), 9)) // which resets both
	a.restart()
	same(t, a.saved().ResetSequence, 9)
	carry(a, b, "9")
	carry(a, b, "10")
	same(t, b.saved().LastSequence, 10)
	same(t, a.MCA.Reset(a.channel(), 0).Reason, mq.MQRCCF_MSG_SEQ_NUMBER_ERROR)
}

func TestAResetWaitsForTheBatchInDoubt(t *testing.T) {
	a, b := inDoubt(t, mca.AfterConfirm)
	a.must(a.MCA.Reset(a.channel(), 1))
	r := start(a, b, nil)
	b.gets("2 3 4")
	r.quiesce()
	same(t, b.saved().LastSequence, 1)
}

func TestEachSenderHasItsOwnNumbersAndAdoptsItsOwnReceiver(t *testing.T) {
	a, b := pair(t, "", "")
	twin, other := a.copy(), newEnd(t, "D", senderScript, nil)
	first, second := start(a, b, nil), start(other, b, nil)
	other.put("Q", "d")
	b.gets("d")
	a.await(func() bool { return first.sender.Status().Substate == mq.MQCHSSTATE_IN_MQGET })
	carry(twin, b, "1 2")
	first.done.Wait()
	same(t, first.received.Cause, mca.Adopted)
	second.quiesce()
	saved := b.MCA.Saved("C")
	same(t, [2]int64{saved[0].LastSequence, saved[1].LastSequence}, [2]int64{2, 1})
}

func TestAFullDiskAtEitherEndRepeatsNothing(t *testing.T) {
	for _, full := range []string{"the sender's", "the receiver's"} {
		a, b := pair(t, "BATCHSZ(2)", "")
		a.put("Q", "1 2 3 4")
		disk, point := a.disk, mca.AfterConfirm
		if full == "the receiver's" {
			disk, point = b.disk, mca.BeforeConfirm
		}
		start(a, b, func(_ context.Context, at mca.Point) error {
			if at == point {
				disk.RefuseNext(store.Transfers)
			}
			return nil
		}).ends(mca.NoRoom)
		b.restart() // or it would refuse puts for a while yet
		r := start(a, b, nil)
		b.gets("1 2 3 4")
		r.quiesce()
		same(t, a.depth("X")+b.depth("Q"), 0)
	}
}

// fraying is a connection that breaks once it has carried so many bytes in either direction.
type fraying struct {
	net.Conn
	left *atomic.Int64
}

func (c fraying) Write(p []byte) (int, error) {
	left := c.left.Add(-int64(len(p)))
	if left >= 0 {
		return c.Conn.Write(p)
	}
	n, _ := c.Conn.Write(p[:max(0, int64(len(p))+left)])
	return n, errors.Join(net.ErrClosed, c.Close())
}

func TestEachMessageArrivesOnceAndInOrderOverALinkThatIsCutAtRandom(t *testing.T) {
	t.Run("short", func(t *testing.T) { cutAtRandom(t, 1, 500) })
	t.Run("long", func(t *testing.T) {
		testkit.Long(t)
		cutAtRandom(t, 2, 10_000)
	})
}

func cutAtRandom(t *testing.T, seed uint64, count int) {
	random := rand.New(rand.NewPCG(seed, 0))
	a, b := pair(t, "BATCHSZ(3) SEQWRAP(100)", "SEQWRAP(100)")
	a.put("Q", numbers(1, count))
	doubts := 0
	for b.depth("Q") < count {
		var left [2]atomic.Int64
		left[0].Store(random.Int64N(8000))
		left[1].Store(random.Int64N(400))
		near, far := net.Pipe()
		r := startOver(a, b, fraying{near, &left[0]}, fraying{far, &left[1]}, nil)
		a.await(func() bool { return left[0].Load() < 0 || left[1].Load() < 0 || b.depth("Q") >= count })
		if b.depth("Q") >= count && r.sender != nil {
			r.sender.Quiesce()
		}
		r.done.Wait()
		if saved := a.MCA.Saved("C"); len(saved) > 0 && saved[0].InDoubt {
			doubts++
		}
		if random.IntN(count) < 30 {
			a.restart()
			b.restart()
		}
	}
	r := start(a, b, nil)
	b.gets(numbers(1, count))
	r.quiesce()
	if a.depth("X")+b.depth("Q") > 0 || doubts == 0 {
		t.Errorf("%d messages are left and %d more arrived, after %d batches in doubt", a.depth("X"), b.depth("Q"), doubts)
	}
}
