package queue

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
)

func TestTheChecksFindPlantedFaults(t *testing.T) {
	for broken, plant := range map[string]func(f *fixture, e *Entry){
		"":                             func(*fixture, *Entry) {},
		"the depth is":                 func(f *fixture, _ *Entry) { f.depth++ },
		"the ranks add up":             func(f *fixture, _ *Entry) { f.backlog.counts[0]++ },
		"memory is counted":            func(f *fixture, _ *Entry) { f.backlog.bytes.Store(0) },
		"the set for its state":        func(_ *fixture, e *Entry) { e.state = taken },
		"in memory or in the store":    func(_ *fixture, e *Entry) { e.form = paged },
		"indexed by its own":           func(_ *fixture, e *Entry) { e.correlID[0]++ },
		"an index has every entry":     func(f *fixture, e *Entry) { delete(f.available.indexes[byCorrelID], e.correlID) },
		"a tree knows its ends":        func(f *fixture, e *Entry) { f.available.all.last = e },
		"a get is settled once":        func(_ *fixture, e *Entry) { checkUnsettled(nil, []*Entry{e}) },
		"a put is settled once":        func(_ *fixture, e *Entry) { checkUnsettled([]*Entry{e}, nil) },
		"a waiter has not been served": func(f *fixture, e *Entry) { f.waiters[0].Found = e },
		"no get waits beside":          func(f *fixture, e *Entry) { f.waiters[0].Match.CorrelID = e.correlID },
	} {
		f := newFixture(t)
		e := f.put(0, 1)
		f.put(0, 2)
		f.get(&Request{Match: Match{Match: mq.Match{CorrelID: mq.ID{3}}}, Waker: new(counter)})
		found := func() (cause any) {
			defer func() { cause = recover() }()
			plant(f, e)
			f.check()
			return nil
		}()
		if (found == nil) != (broken == "") || !strings.Contains(fmt.Sprint(found), broken) {
			t.Errorf("the checks found %v, want %q", found, broken)
		}
	}
}
