package pubsub

import (
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/topic"
)

// lockTable locks keys one by one, so that a lock may be held across a sync without delaying work on other keys.
//
// A caller asks for all its keys at once, and waits only for the earlier callers that it conflicts with.
// So nobody starves, and there is no deadlock unless a holder asks the same table again. The zero value is ready.
type lockTable struct {
	mu sync.Mutex
	// latest holds the last lock to be asked for on each key. That one waits for the one before it, and so on.
	latest  map[string]unlocked
	readers topic.Index[reader]
}

// unlocked is closed when its lock is released.
type unlocked chan struct{}

type reader struct {
	pattern *topic.Pattern
	unlocked
}

// lock takes keys for the caller alone. beforeWait, if not nil, is called if that cannot be done at once.
func (t *lockTable) lock(beforeWait func(), keys ...string) (unlock func()) {
	own, earlier := make(unlocked), map[unlocked]bool{}
	t.mu.Lock()
	if t.latest == nil {
		t.latest = map[string]unlocked{}
	}
	for _, key := range keys {
		if other := t.latest[key]; other != nil && other != own {
			earlier[other] = true
		}
		t.latest[key] = own
		for _, r := range t.readers.Match(nil, key) {
			earlier[r.unlocked] = true
		}
	}
	t.mu.Unlock()
	if len(earlier) > 0 && beforeWait != nil {
		beforeWait()
	}
	for other := range earlier {
		<-other
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, key := range keys {
			if t.latest[key] == own {
				delete(t.latest, key)
			}
		}
		if len(keys) > 1 && len(t.latest) == 0 { // a map that has been large stays slow to walk
			t.latest = nil
		}
		close(own)
	}
}

// readLock keeps lock from every key, in use or not, that one of these distinct patterns matches. Readers do not delay each other.
func (t *lockTable) readLock(patterns ...*topic.Pattern) (unlock func()) {
	own := make(unlocked)
	var earlier []unlocked
	t.mu.Lock()
	for _, p := range patterns {
		t.readers.Add(p, reader{p, own})
		earlier = t.appendMatching(earlier, p)
	}
	t.mu.Unlock()
	for _, other := range earlier {
		<-other
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, p := range patterns {
			t.readers.Remove(p, reader{p, own})
		}
		close(own)
	}
}

// appendMatching needs mu. It can afford to try every key, since only commits in progress have any.
func (t *lockTable) appendMatching(found []unlocked, p *topic.Pattern) []unlocked {
	if !p.Wild() {
		if other := t.latest[p.Stem()]; other != nil {
			found = append(found, other)
		}
		return found
	}
	for key, other := range t.latest {
		if p.Matches(key) {
			found = append(found, other)
		}
	}
	return found
}
