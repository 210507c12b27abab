package uow_test

import (
	"slices"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// participant stores one record, unless it has a refusal to give.
type participant struct {
	refusal mq.Result
	calls   []string
}

func (*participant) Messages() int { return 0 }

func (p *participant) Prepare(_ *uow.Unit, batch *store.Batch) mq.Result {
	p.calls = append(p.calls, "prepare")
	batch.Set(store.Retained, []byte("key"), []byte("value"))
	return p.refusal
}

func (p *participant) Finish(committed bool) {
	p.calls = append(p.calls, map[bool]string{true: "committed", false: "undone"}[committed])
}

func (p *participant) want(t *testing.T, calls ...string) {
	t.Helper()
	if !slices.Equal(p.calls, calls) {
		t.Errorf("the participant's calls were %q, want %q", p.calls, calls)
	}
}

// withOldAndNew returns a unit that has got the stored message "old" and put "new".
func withOldAndNew(t *testing.T) (*fixture, *uow.Unit) {
	f := newFixture(t, 1<<20)
	unit := f.journal.Syncpoint()
	f.put(unit, "old")
	f.ok(unit.Commit())
	f.get(unit)
	f.put(unit, "new")
	return f, unit
}

// wantVisible checks what a browser sees.
func (f *fixture) wantVisible(texts ...string) {
	f.Helper()
	var seen []string
	reader, g := f.open(0), &getter{}
	for {
		request := &queue.Request{Options: mq.MQGMO_BROWSE_NEXT, Receiver: g}
		f.ok(reader.Get(request))
		if request.Found == nil {
			break
		}
		seen = append(seen, g.text)
	}
	if !slices.Equal(seen, texts) {
		f.Errorf("the queue shows %q, want %q", seen, texts)
	}
}

func TestACrashLeavesAUnitCommittedOnlyOnceItIsWritten(t *testing.T) {
	for survivor, write := range map[string]bool{"old": false, "new": true} {
		f, unit := withOldAndNew(t)
		f.ok(unit.Prepare())
		if write {
			f.ok(unit.Write())
		}
		f.wantVisible()
		f.restart()
		f.wantVisible(survivor)
	}
}

func TestEachPhaseRunsOnce(t *testing.T) {
	f, unit := withOldAndNew(t)
	p := &participant{}
	unit.Join(p)
	f.ok(unit.Prepare())
	f.ok(unit.Write())
	p.want(t, "prepare")
	f.ok(unit.Commit())
	p.want(t, "prepare", "committed")
	f.wantVisible("new")
}

func TestAParticipantsRefusalUndoesTheWholeUnit(t *testing.T) {
	f, unit := withOldAndNew(t)
	refusal := mq.Fail(mq.MQRC_PUT_NOT_RETAINED, "no")
	earlier, refusing, later := &participant{}, &participant{refusal: refusal}, &participant{}
	for _, p := range []*participant{earlier, refusing, later} {
		unit.Join(p)
	}
	unit.Retry = func(mq.Result) bool { t.Error("a participant's refusal was retried"); return false }
	if result := unit.Commit(); result != refusal || !uow.Refused(result) || unit.Active() {
		t.Fatalf("the commit gave %+v and left the unit active: %t; want %+v", result, unit.Active(), refusal)
	}
	earlier.want(t, "prepare", "undone")
	refusing.want(t, "prepare", "undone")
	later.want(t, "undone")
	f.wantVisible("old")

	f.put(unit, "next")
	f.ok(unit.Commit())
	f.restart()
	f.wantVisible("old", "next")
	if err := f.journal.Recover().Load(store.Retained, func(_, _ []byte) error { return store.ErrDamaged }); err != nil {
		t.Error("a record of the refused unit was stored with the next")
	}
}

func TestTheLedgerRefusesInPrepare(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.disk.SetSpace(store.Space{Free: 1 << 20, Reserve: 1 << 20})
	unit, p := f.journal.Syncpoint(), &participant{}
	unit.Join(p)
	if result := unit.Prepare(); result.Reason != mq.MQRC_Q_SPACE_NOT_AVAILABLE || f.refusals != 1 {
		t.Fatalf("Prepare gave %+v after %d refusals, want one for lack of space", result, f.refusals)
	}
	p.want(t, "prepare", "undone")
}

func TestAPreparedUnitHasItsDiskSpace(t *testing.T) {
	f := newFixture(t, 1<<20)
	f.disk.SetSpace(store.Space{Free: 1<<20 + 20, Reserve: 1 << 20}) // room for one participant's record
	first, second := f.journal.Syncpoint(), f.journal.Syncpoint()
	first.Join(&participant{})
	second.Join(&participant{})
	f.ok(first.Prepare())
	if result := second.Prepare(); !uow.Refused(result) {
		t.Errorf("a second unit was given the same space: %+v", result)
	}
	f.disk.SetSpace(store.Space{Reserve: 1 << 20})
	f.ok(first.Commit())
}

func TestADetachedUnitIsEndedEitherWayByAnotherGoroutine(t *testing.T) {
	for phases := range 3 {
		for survivor, end := range map[string]func(*uow.Unit) mq.Result{"new": (*uow.Unit).Commit, "old": (*uow.Unit).Cancel} {
			f, unit := withOldAndNew(t)
			for _, phase := range []func() mq.Result{unit.Prepare, unit.Write}[:phases] {
				f.ok(phase())
			}
			unit.BeforeSync = func() { t.Error("the detached unit called its connection") }
			detached := unit.Detach()

			own := &queue.Request{Receiver: &getter{}, Owner: unit.Owner()}
			f.ok(f.open(0).Get(own))
			if own.Found != nil || unit.Active() {
				t.Errorf("after %d phases the connection still has the work", phases)
			}
			f.ok(unit.Backout()) // as when the connection ends
			f.wantVisible()

			var result mq.Result
			var other sync.WaitGroup
			other.Go(func() { result = end(detached) })
			other.Wait()
			f.ok(result)
			f.wantVisible(survivor)
			f.restart()
			f.wantVisible(survivor)
		}
	}
}

func TestOnlyAOnePhaseCommitHandsOff(t *testing.T) {
	f := newFixture(t, 1<<20)
	unit := f.journal.Syncpoint()
	for _, onePhase := range []bool{true, false} {
		g := &getter{}
		request := &queue.Request{Receiver: g, Waker: g, HandoffBelow: 100}
		f.ok(f.open(0).Get(request))
		f.put(unit, "reply")
		if !onePhase {
			f.ok(unit.Prepare())
		}
		f.ok(unit.Commit())
		if !request.Taken || (request.Found.Record == nil) != onePhase {
			t.Errorf("in one phase: %t; the get found %+v", onePhase, request.Found)
		}
	}
}
