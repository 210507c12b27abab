package pubsub

import (
	"testing"
	"testing/synctest"

	"github.com/emcue-mq/emcue/engine/internal/topic"
)

// asker is a caller that may still be waiting for its lock.
type asker struct{ unlock func() }

func ask(lock func() func()) *asker {
	a := &asker{}
	go func() { a.unlock = lock() }()
	synctest.Wait()
	return a
}

func (a *asker) release() {
	a.unlock()
	a.unlock = nil
	synctest.Wait()
}

func TestALockWaitsOnlyForEarlierOnesThatConflict(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var table lockTable
		warnings := 0
		write := func(keys ...string) *asker {
			return ask(func() func() { return table.lock(func() { warnings++ }, keys...) })
		}
		read := func(text string) *asker {
			p, _ := topic.Parse(text, false)
			return ask(func() func() { return table.readLock(p) })
		}
		askers := map[string]*asker{}
		holders := func(want ...string) {
			t.Helper()
			holding := 0
			for _, a := range askers {
				if a.unlock != nil {
					holding++
				}
			}
			for _, name := range want {
				if askers[name].unlock == nil {
					t.Fatalf("%s is waiting", name)
				}
			}
			if holding != len(want) {
				t.Fatalf("%d hold a lock, want only %q", holding, want)
			}
		}
		askers["first"] = write("a/1", "a/1")
		askers["second"] = write("b", "a/1")
		askers["branch"] = read("a/#")
		askers["exact"] = read("b")
		askers["unused key"] = write("a/2")
		askers["unrelated writer"] = write("c")
		askers["unrelated reader"] = read("d/+")
		holders("first", "unrelated writer", "unrelated reader")
		askers["unrelated writer"].release()
		askers["unrelated reader"].release()
		askers["first"].release()
		holders("second")
		askers["second"].release()
		holders("branch", "exact")
		askers["another reader"] = read("+/1")
		holders("branch", "exact", "another reader")
		askers["branch"].release()
		holders("exact", "another reader", "unused key")
		for _, name := range []string{"exact", "another reader", "unused key"} {
			askers[name].release()
		}
		if warnings != 2 || len(table.latest) != 0 || !table.readers.Empty() {
			t.Errorf("%d warnings of a wait, and %d keys left; readers empty: %v", warnings, len(table.latest), table.readers.Empty())
		}
	})
}
