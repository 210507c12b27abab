package engine_test

import (
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// These tests deliver delayed messages when memory or disk is short.

func padded(n, length int) string {
	return strconv.Itoa(n) + strings.Repeat(" ", length)
}

// expectNumbered waits for so many messages on Q, which must be in order and never have been backed out.
func (d *delayer) expectNumbered(count, length int) {
	d.t.Helper()
	q, gmo, buffer := d.open("Q"), mqi.NewMQGMO(), make([]byte, length+10)
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT, 20_000
	for n := range count {
		md := mqi.NewMQMD()
		got, err := q.Get(md, gmo, buffer)
		if err != nil || string(buffer[:got]) != padded(n, length) || md.BackoutCount != 0 {
			d.t.Fatalf("message %d of %d is %.10q, with %d backouts (%v)", n, count, buffer[:got], md.BackoutCount, err)
		}
	}
	d.depthIs("Q", 0)
	d.depthIs(stagingQueue, 0)
}

func TestDelayedMessagesThatFillTheMemoryBudgetAreDelivered(t *testing.T) {
	t.Setenv("EMCUE_MEMORY_LIMIT", shareCap)
	const length = 1 << 20
	for name, c := range map[string]struct{ persistence, options int32 }{
		"not persistent": {mq.MQPER_NOT_PERSISTENT, 0},
		"paged":          {mq.MQPER_PERSISTENT, 0},
		"in one unit":    {mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT},
	} {
		t.Run(name, func(t *testing.T) {
			d, count := start(t, storetest.NewMemory().Backend(), pauseDelays+unbounded).delayer(), 0
			for ; count*length < 3*shareBudget/2; count++ {
				call := delayed("Q", padded(count, length), time.Millisecond)
				call.MD.Persistence, call.PMO.Options = c.persistence, c.options
				if result := d.link.Put(call); result.Failed() {
					gives(t, result, mq.MQRC_Q_SPACE_NOT_AVAILABLE, "memory budget")
					break
				}
			}
			if d.must(d.link.Commit()); count*length < shareBudget/2 {
				t.Fatalf("only %d messages were taken", count)
			}
			d.mqsc(resumeDelays)
			d.expectNumbered(count, length)
		})
	}
}

// Nobody can get these messages until they have moved, so they would otherwise fill the disk for ever.
func TestDelayedMessagesAreDeliveredFromANearlyFullDisk(t *testing.T) {
	const count, length = 3, 2 << 20
	memory := storetest.NewMemory()
	d := start(t, memory.Backend(), pauseDelays+unbounded).delayer()
	for n := range count {
		d.send("Q", padded(n, length), time.Millisecond)
	}
	testkit.Must(t, d.qmgr.Stop())
	memory.SetSpace(store.Space{Free: 30 << 20, Reserve: 32 << 20, Floor: 8 << 20})
	d = start(t, memory.Backend(), "").delayer()
	gives(t, d.link.Put(delayed("Q", padded(0, length), time.Millisecond)), mq.MQRC_Q_SPACE_NOT_AVAILABLE, "nearly full")
	d.mqsc(resumeDelays)
	d.expectNumbered(count, length)
}

// moveRefuser refuses to write messages while it is full, as PostgreSQL does.
type moveRefuser struct {
	store.Store
	full *atomic.Bool
}

func (s moveRefuser) Apply(batch *store.Batch) error {
	if s.full.Load() && len(batch.Bodies) > 0 {
		return store.ErrFull
	}
	return s.Store.Apply(batch)
}

func TestDelayedMessagesKeepTheirOrderWhenTheStoreRefusesTheirMove(t *testing.T) {
	const count = 600 // more than one commit moves
	memory := storetest.NewMemory()
	var full atomic.Bool
	d := start(t, store.NewBackend(func() (store.Store, error) {
		s, err := store.Open(memory.Backend())
		return moveRefuser{s, &full}, err
	}), pauseDelays+"ALTER QMGR DEADQ(' ')\nDEFINE QLOCAL(Q) MAXDEPTH(10)").delayer()
	d.stage(make([]string, count))
	full.Store(true)
	d.mqsc(resumeDelays)
	engine.Sweep(d.qmgr) // the first ten are refused by the store, and the rest by their queue
	d.depthIs(stagingQueue, count)
	d.mqsc("ALTER QLOCAL(Q) MAXDEPTH(5000)")
	full.Store(false)
	d.expectNumbered(count, 0)
}
