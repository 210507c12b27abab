package uow_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// This file plays random work on queues and units of work, and on a model: lists that are searched afresh at each step.

// modelMessage is numbered in order of arrival, and its number is its text.
type modelMessage struct {
	number, queue   int
	rank            uint8
	msgID, correlID mq.ID
	persistent      bool
	expires         time.Time
	backouts        int32
}

// before orders messages as a queue delivers them.
func before(a, b *modelMessage) int { return cmp.Or(cmp.Compare(b.rank, a.rank), a.number-b.number) }

type modelUnit struct {
	*uow.Unit
	// puts leaves out those that the unit has got again.
	puts, gets []*modelMessage
	// phases counts those that have run.
	phases int
	// shed is set once a get may have left memory.
	shed     bool
	detached bool
}

type modelGet struct {
	queue.Request
	getter
	queue int
}

type model struct {
	*fixture
	random *rand.Rand
	step   int
	// seen counts what has happened, to show that the run reached it.
	seen map[string]int

	messages []*modelMessage
	visible  []*modelMessage
	// stored is what a restart would find.
	stored  map[*modelMessage]bool
	units   []*modelUnit
	waiters []*modelGet
	// browsers has one reader for each queue, and cursors the last message that it was shown.
	browsers [2]*queue.Reader
	cursors  [2]*modelMessage
}

func TestQueuesAndUnitsAgreeWithAModel(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			roomy := []int64{0, 4 << 10, 1 << 30}[seed%3] // stored messages leave memory always, sometimes and never
			m := &model{fixture: newFixture(t, roomy), random: rand.New(rand.NewPCG(seed, 1)), seen: seen, stored: map[*modelMessage]bool{}}
			m.connect()
			for m.step = range 1500 {
				m.play()
				m.checkDepths()
			}
			m.crash()
		})
	}
	for _, event := range []string{
		"get", "get of own put", "browse", "wait served", "hand-off", "expiry", "savepoint", "participant's refusal", "store's refusal",
		"commit after 0", "commit after 1", "commit after 2", "cancel after 0", "cancel after 1", "cancel after 2",
		"backout after 0", "backout after 1", "detach after 0", "detach after 1", "detach after 2", "restart",
	} {
		if seen[event] == 0 && !t.Failed() {
			t.Errorf("no run had a %s", event)
		}
	}
}

func (m *model) require(holds bool, format string, arguments ...any) {
	m.Helper()
	if !holds {
		m.Fatalf("step %d: %s", m.step, fmt.Sprintf(format, arguments...))
	}
}

func (m *model) chance(percent int) bool { return m.random.IntN(100) < percent }

func (m *model) connect() {
	m.units, m.waiters, m.cursors = nil, nil, [2]*modelMessage{}
	for range 3 {
		m.units = append(m.units, &modelUnit{Unit: m.journal.Syncpoint()})
	}
	m.browsers = [2]*queue.Reader{m.open(0), m.open(1)}
}

func (m *model) play() {
	u := m.units[m.random.IntN(len(m.units))]
	working := u.phases == 0 && !u.detached
	switch action := m.random.IntN(100); {
	case action < 22 && working:
		m.putIn(u)
	case action < 25 && working:
		m.putAndUndo(u)
	case action < 42 && working:
		m.getIn(u)
	case action < 42:
		m.finish(u)
	case action < 50:
		alone := &modelUnit{Unit: m.journal.Immediate()}
		m.putIn(alone)
		m.commit(alone)
	case action < 60:
		m.getOrWait()
	case action < 62 && len(m.waiters) > 0:
		m.waiters[0].StopWaiting()
		m.waiters = m.waiters[1:]
	case action < 72:
		m.browse()
	case action < 75:
		m.now = m.now.Add(time.Second)
	case action < 84:
		m.advance(u)
	case action < 88 && !u.detached:
		m.detach(u)
	case action == 99 && m.chance(50):
		m.crash()
	default:
		m.finish(u)
	}
}

func (m *model) putIn(u *modelUnit) {
	put := &modelMessage{
		number: len(m.messages), queue: m.random.IntN(2), rank: uint8(m.random.IntN(3)), persistent: m.chance(70),
		msgID: mq.ID{byte(1 + m.random.IntN(5))}, correlID: mq.ID{byte(m.random.IntN(4))},
	}
	e := newEntry(strconv.Itoa(put.number))
	e.MD.MsgID, e.MD.CorrelID = put.msgID, put.correlID
	if !put.persistent {
		e.MD.Persistence = mq.MQPER_NOT_PERSISTENT
	}
	if m.chance(20) {
		put.expires, e.Expires = m.now.Add(2*time.Second), message.Deadline(m.now, 20)
	}
	m.ok(u.Put(m.queues[put.queue], e, put.rank, 1<<30))
	m.messages, u.puts = append(m.messages, put), append(u.puts, put)
}

func (m *model) putAndUndo(u *modelUnit) {
	start, kept := u.Savepoint(), len(u.puts)
	m.putIn(u)
	m.putIn(u)
	undone := false
	u.AfterPut(func(committed bool) { undone = !committed })
	u.UndoPuts(start)
	m.require(undone, "an undone put's callback was not told")
	u.puts = u.puts[:kept]
	m.seen["savepoint"]++
}

func (m *model) newGet() *modelGet {
	g := &modelGet{queue: m.random.IntN(2)}
	g.Receiver = &g.getter
	if m.chance(25) {
		g.Match.MsgID[0] = byte(1 + m.random.IntN(5))
	}
	if m.chance(35) {
		g.Match.CorrelID[0] = byte(1 + m.random.IntN(3))
	}
	return g
}

func (m *model) expired(c *modelMessage) bool { return !c.expires.IsZero() && !m.now.Before(c.expires) }

// first returns the message that a get should find among the candidates, or nil.
func (m *model) first(g *modelGet, candidates []*modelMessage) (best *modelMessage) {
	matches := func(want, have mq.ID) bool { return want == mq.ID{} || want == have }
	for _, c := range candidates {
		if c.queue == g.queue && matches(g.Match.MsgID, c.msgID) && matches(g.Match.CorrelID, c.correlID) && !m.expired(c) &&
			(best == nil || before(c, best) < 0) {
			best = c
		}
	}
	return best
}

func (m *model) compare(g *modelGet, want *modelMessage) {
	m.Helper()
	if want == nil {
		m.require(g.Found == nil, "found message %s, want none", g.text)
		return
	}
	m.require(g.Found != nil && g.text == strconv.Itoa(want.number) && g.backouts == want.backouts,
		"found message %q with %d backouts, want %+v", g.text, g.backouts, *want)
}

func without(list []*modelMessage, gone *modelMessage) []*modelMessage {
	return slices.DeleteFunc(list, func(c *modelMessage) bool { return c == gone })
}

func (m *model) getIn(u *modelUnit) {
	g := m.newGet()
	g.Owner = u.Owner()
	want := m.first(g, slices.Concat(m.visible, u.puts))
	m.ok(m.open(g.queue).Get(&g.Request))
	m.compare(g, want)
	if want == nil {
		return
	}
	u.Got(g.Found)
	if slices.Contains(u.puts, want) {
		u.puts = without(u.puts, want)
		m.seen["get of own put"]++
		return
	}
	m.visible, u.gets = without(m.visible, want), append(u.gets, want)
	m.seen["get"]++
	if m.chance(30) {
		g.Found.Shed()
		u.shed = true
	}
}

// getOrWait is a get outside syncpoint.
func (m *model) getOrWait() {
	g := m.newGet()
	g.Waker, g.HandoffBelow = &g.getter, 100
	want := m.first(g, m.visible)
	m.ok(m.open(g.queue).Get(&g.Request))
	m.compare(g, want)
	if want != nil {
		m.visible = without(m.visible, want)
		m.finishGet(g, want)
		return
	}
	m.require(g.Waiting(), "a get that found nothing is not waiting")
	m.waiters = append(m.waiters, g)
}

// finishGet commits a get outside syncpoint, or cancels it as if its client had gone.
func (m *model) finishGet(g *modelGet, got *modelMessage) {
	u := &modelUnit{Unit: m.journal.Immediate(), gets: []*modelMessage{got}}
	if got.persistent && g.Found.Record == nil {
		m.seen["hand-off"]++
	}
	u.Got(g.Found)
	if m.chance(20) {
		m.cancel(u)
	} else {
		m.commit(u)
	}
}

func (m *model) browse() {
	g := m.newGet()
	g.Options = mq.MQGMO_BROWSE_NEXT
	if m.chance(25) {
		g.Options, m.cursors[g.queue] = mq.MQGMO_BROWSE_FIRST, nil
	}
	cursor := m.cursors[g.queue]
	want := m.first(g, slices.DeleteFunc(slices.Clone(m.visible), func(c *modelMessage) bool { return cursor != nil && before(c, cursor) <= 0 }))
	m.ok(m.browsers[g.queue].Get(&g.Request))
	m.compare(g, want)
	if want != nil {
		m.cursors[g.queue] = want
		m.seen["browse"]++
	}
}

// advance runs a unit's next phase short of the last, which may be refused.
func (m *model) advance(u *modelUnit) {
	switch {
	case u.phases == 0 && m.chance(15):
		refusal := mq.Fail(mq.MQRC_PUT_NOT_RETAINED, "refused")
		u.Join(&participant{refusal: refusal})
		m.require(u.Prepare() == refusal, "a participant could not refuse")
		m.seen["participant's refusal"]++
		m.ended(u, u.gets)
	case u.phases == 0:
		m.ok(u.Prepare())
		u.phases++
	case u.phases == 1 && slices.ContainsFunc(u.puts, func(c *modelMessage) bool { return c.persistent }) && m.chance(25):
		m.disk.RefuseNext(store.Messages)
		m.require(uow.Refused(u.Write()), "the store could not refuse")
		m.seen["store's refusal"]++
		m.ended(u, u.gets)
		m.crash() // or the ledger would go on refusing puts for a second
	case u.phases == 1:
		m.ok(u.Write())
		u.phases++
		m.store(u.puts, u.gets)
	}
}

func (m *model) detach(u *modelUnit) {
	detached := *u
	detached.Unit, detached.detached = u.Detach(), true
	m.seen[fmt.Sprint("detach after ", u.phases)]++
	m.units, *u = append(m.units, &detached), modelUnit{Unit: u.Unit}
}

func (m *model) finish(u *modelUnit) {
	switch {
	case m.chance(60) || u.phases == 2 && u.shed:
		m.commit(u)
	case m.chance(50) || u.phases == 2:
		m.cancel(u)
	default:
		m.seen[fmt.Sprint("backout after ", u.phases)]++
		m.ok(u.Backout())
		for _, got := range u.gets {
			got.backouts++
		}
		m.ended(u, u.gets)
	}
}

func (m *model) commit(u *modelUnit) {
	m.seen[fmt.Sprint("commit after ", u.phases)]++
	m.ok(u.Commit())
	m.store(u.puts, u.gets)
	m.ended(u, u.puts)
}

func (m *model) cancel(u *modelUnit) {
	m.seen[fmt.Sprint("cancel after ", u.phases)]++
	m.ok(u.Cancel())
	m.store(u.gets, u.puts)
	m.ended(u, u.gets)
}

func (m *model) store(added, removed []*modelMessage) {
	for _, c := range added {
		m.stored[c] = c.persistent
	}
	for _, c := range removed {
		delete(m.stored, c)
	}
}

// ended shows a unit's results, and checks what each waiter was given.
func (m *model) ended(u *modelUnit, shown []*modelMessage) {
	m.require(!u.Active(), "a unit that has ended is active")
	m.visible = append(m.visible, shown...)
	if u.detached {
		m.units = slices.DeleteFunc(m.units, func(other *modelUnit) bool { return other == u })
	}
	*u = modelUnit{Unit: u.Unit}

	general := func(g *modelGet) int { return int(1 - min(1, g.Match.MsgID[0]+g.Match.CorrelID[0])) }
	slices.SortStableFunc(m.waiters, func(a, b *modelGet) int { return general(a) - general(b) })
	var served, lookAgain []*modelGet
	given := map[*modelGet]*modelMessage{}
	for _, g := range m.waiters {
		if g.woken && g.Found == nil { // it must read the store, so it leaves the message to those behind it
			want := m.first(g, m.visible)
			m.require(want != nil && want.persistent && m.roomy < 1<<30, "a waiter was woken for nothing")
			lookAgain = append(lookAgain, g)
			continue
		}
		want := m.first(g, m.visible)
		m.compare(g, want)
		m.require(g.woken == (want != nil) && g.Waiting() != g.woken, "a waiter's waking is %t, with message %v", g.woken, want)
		if want != nil {
			m.visible, served, given[g] = without(m.visible, want), append(served, g), want
			m.seen["wait served"]++
		}
	}
	m.waiters = slices.DeleteFunc(m.waiters, func(g *modelGet) bool { return slices.Contains(served, g) || slices.Contains(lookAgain, g) })
	for _, g := range served {
		m.finishGet(g, given[g])
	}
}

// checkDepths sweeps now and then, since a queue counts an expired message until something finds it.
func (m *model) checkDepths() {
	swept := m.chance(10)
	for i, q := range m.queues {
		if swept {
			q.DiscardExpired()
		}
		least, most, uncommitted := 0, 0, 0
		for _, c := range m.visible {
			if c.queue == i && !m.expired(c) {
				least++
			} else if c.queue == i && !swept {
				most++
			}
		}
		for _, u := range m.units {
			for _, c := range u.puts {
				if c.queue == i {
					least, uncommitted = least+1, uncommitted+1
				}
			}
		}
		status := q.Status()
		m.require(least <= status.Depth && status.Depth <= least+most, "queue %d has depth %d, want %d to %d", i, status.Depth, least, least+most)
		idle := !slices.ContainsFunc(m.units, func(u *modelUnit) bool { return u.Active() })
		m.require(status.Uncommitted >= uncommitted && (!idle || status.Uncommitted == 0), "queue %d has %d uncommitted", i, status.Uncommitted)
	}
	if swept {
		count := len(m.visible)
		m.visible = slices.DeleteFunc(m.visible, m.expired)
		m.seen["expiry"] += count - len(m.visible)
	}
}

// crash restarts from the store, whatever the units are doing, and checks all that comes back.
func (m *model) crash() {
	m.restart()
	m.connect()
	m.seen["restart"]++
	m.visible = nil
	for c, persistent := range m.stored {
		if persistent && !m.expired(c) {
			m.visible = append(m.visible, c)
		}
	}
	slices.SortFunc(m.visible, before)
	for i, q := range m.queues {
		q.DiscardExpired()
		reader := m.open(i)
		for _, want := range append(slices.Clone(m.visible), nil) {
			if want == nil || want.queue == i {
				g := &modelGet{}
				g.Options, g.Receiver = mq.MQGMO_BROWSE_NEXT, &g.getter
				m.ok(reader.Get(&g.Request))
				m.compare(g, want)
			}
		}
	}
}

// Recovery drops the bodies that no record names, so only a look before it can find a leak.
func TestAUnitThatHasEndedLeavesNoBodyOrMemoryBehind(t *testing.T) {
	m := &model{fixture: newFixture(t, 4<<10), random: rand.New(rand.NewPCG(1, 2)), seen: map[string]int{}, stored: map[*modelMessage]bool{}}
	m.connect()
	for range 20 {
		for m.step = range 200 {
			m.play()
		}
		for _, g := range m.waiters {
			g.StopWaiting()
		}
		m.waiters = nil
		for _, u := range slices.Clone(m.units) {
			m.finish(u)
		}
		all := m.journal.Immediate()
		for _, e := range slices.Concat(m.queues[0].TakeAll(), m.queues[1].TakeAll()) {
			all.Got(e)
		}
		m.ok(all.Commit())
		m.require(m.env.Memory.Total() == 0, "%d bytes of memory are still counted", m.env.Memory.Total())

		testkit.Must(t, m.journal.Close())
		snapshot := testkit.Value(store.Read(m.disk.Backend()))(t)
		m.require(testkit.Value(snapshot.Size())(t) == 0, "the store is not empty")
		testkit.Must(t, snapshot.Close())
		m.start()
		m.connect()
		m.visible, m.stored = nil, map[*modelMessage]bool{}
	}
}
