package pubsub

import (
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file finds and locks subscriptions, and keeps the broker's indexes of them.

// lockKey is what is locked to make, change or remove a subscription. Neither a name nor an id ever changes.
func lockKey(name string, id mq.ID) string {
	if name == "" {
		return string(id[:])
	}
	return name
}

// lock keeps others from changing or removing these subscriptions, some of which may have been removed already.
func (b *Broker) lock(subscriptions ...*Subscription) (unlock func()) {
	keys := make([]string, len(subscriptions))
	for i, s := range subscriptions {
		keys[i] = s.key
	}
	return b.subscriptionLocks.lock(nil, keys...)
}

// lockNamed is lock for the subscription that a command names, which need not exist.
func (b *Broker) lockNamed(name string, id mq.ID) (unlock func()) {
	key := func() string {
		if s := b.lookup(name, id); s != nil {
			return s.key
		}
		return lockKey(name, id)
	}
	for {
		locked := key()
		unlock = b.subscriptionLocks.lock(nil, locked)
		if key() == locked {
			return unlock
		}
		unlock() // a subscription with that id has just come or gone
	}
}

// find needs mu.
func (b *Broker) find(name string, id mq.ID) *Subscription {
	if id == (mq.ID{}) {
		return b.byName[name]
	}
	if s := b.byID[id]; s != nil && (name == "" || name == s.definition.Name()) {
		return s
	}
	return nil
}

func (b *Broker) lookup(name string, id mq.ID) *Subscription {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.find(name, id)
}

// current returns the subscription of that name or id, which the caller has locked, first removing it if it has expired.
func (b *Broker) current(name string, id mq.ID) (s *Subscription, hadExpired bool, result mq.Result) {
	s = b.lookup(name, id)
	if s != nil && message.Passed(s.expires, b.env.Now) {
		return nil, true, b.remove(s)
	}
	return s, false, mq.OK
}

// list makes a subscription known, and counts its memory. It needs mu. A proxy never takes its name from another subscription.
func (b *Broker) list(s *Subscription) {
	s.bytes = s.estimate(&s.terms)
	b.env.Memory().Fix(s.bytes)
	b.index.Add(s.pattern, s)
	b.byID[s.ID] = s
	b.linkToStem(s)
	if name := s.definition.Name(); name != "" && (s.proxy == nil || b.byName[name] == nil) {
		b.byName[name] = s
	}
	b.registrations.add(s)
	b.join(s)
	if s.temporary != nil {
		b.onTemporary.add(s.temporary, s)
	}
}

// unlist undoes list. It needs mu.
func (b *Broker) unlist(s *Subscription) {
	b.env.Memory().Fix(-s.bytes)
	b.index.Remove(s.pattern, s)
	b.unlinkFromStem(s)
	delete(b.byID, s.ID)
	if b.interBroker == s {
		b.interBroker = nil
	}
	if b.byName[s.definition.Name()] == s {
		delete(b.byName, s.definition.Name())
	}
	b.registrations.remove(s)
	b.members.remove(s.membership(), s)
	b.onTemporary.remove(s.temporary, s)
}

func (b *Broker) linkToStem(s *Subscription) {
	stem := s.pattern.Stem()
	s.nextOnStem, b.byStem[stem] = b.byStem[stem], s
	if s.nextOnStem == nil {
		b.stems.Add(stem)
	} else {
		s.nextOnStem.previousOnStem = s
	}
}

func (b *Broker) unlinkFromStem(s *Subscription) {
	previous, next := s.previousOnStem, s.nextOnStem
	s.previousOnStem, s.nextOnStem = nil, nil
	if next != nil {
		next.previousOnStem = previous
	}
	switch stem := s.pattern.Stem(); {
	case previous != nil:
		previous.nextOnStem = next
	case next != nil:
		b.byStem[stem] = next
	default:
		delete(b.byStem, stem)
		b.stems.Remove(stem)
	}
}

// sets holds a set of subscriptions under each key, and no empty set.
type sets[K comparable] map[K]map[*Subscription]bool

func (g sets[K]) add(key K, s *Subscription) {
	if g[key] == nil {
		g[key] = map[*Subscription]bool{}
	}
	g[key][s] = true
}

func (g sets[K]) remove(key K, s *Subscription) {
	delete(g[key], s)
	if len(g[key]) == 0 {
		delete(g, key)
	}
}

func (g sets[K]) oldestFirst(key K) []*Subscription {
	return slices.SortedFunc(maps.Keys(g[key]), func(x, y *Subscription) int { return slices.Compare(x.ID[:], y.ID[:]) })
}
