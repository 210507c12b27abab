package pubsub

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file describes subscriptions and publishers to commands.

// Subscriptions returns every subscription that has not expired, oldest first, but for the inter-broker one.
func (b *Broker) Subscriptions() []Status {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.statuses(slices.DeleteFunc(slices.Collect(maps.Values(b.byID)), func(s *Subscription) bool { return s == b.interBroker }))
}

// Matching returns the subscriptions that cover a topic, oldest first.
func (b *Broker) Matching(text string) []Status {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.statuses(slices.DeleteFunc(b.index.Match(nil, text), func(s *Subscription) bool { return !s.sees(text) }))
}

// statuses leaves out those that have expired. It needs mu.
func (b *Broker) statuses(subscriptions []*Subscription) []Status {
	found := make([]Status, 0, len(subscriptions))
	for _, s := range subscriptions {
		if !message.Passed(s.expires, b.env.Now) {
			found = append(found, s.status())
		}
	}
	slices.SortFunc(found, func(a, b Status) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return found
}

// Stems returns, in order, those that a pattern matches of the stems of subscriptions that have not expired.
func (b *Broker) Stems(pattern *topic.Pattern) []string {
	stems := b.stems.Matching(pattern)
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.DeleteFunc(stems, func(stem string) bool {
		for s := b.byStem[stem]; s != nil; s = s.nextOnStem {
			if s != b.interBroker && !message.Passed(s.expires, b.env.Now) {
				return false
			}
		}
		return true
	})
}

// CountMatching returns, for each topic, how many subscriptions Matching would.
func (b *Broker) CountMatching(topics []string) []int {
	// Many subscriptions can share a pattern that covers many topics, so those of each pattern are only tallied once.
	tallies := map[*Subscription][]tally{}
	count := func(text string) (total int) {
		b.mu.RLock()
		defer b.mu.RUnlock()
		b.index.Visit(text, func(alike []*Subscription) {
			if _, known := tallies[alike[0]]; !known {
				tallies[alike[0]] = b.tally(alike)
			}
			for _, t := range tallies[alike[0]] {
				if t.example.sees(text) {
					total += t.count
				}
			}
		})
		return total
	}
	counts := make([]int, len(topics))
	for i, text := range topics {
		counts[i] = count(text)
	}
	return counts
}

// tally counts subscriptions that have the pattern and the blocked branches of an example.
type tally struct {
	example *Subscription
	count   int
}

// tally leaves out those that have expired. It needs mu.
func (b *Broker) tally(alike []*Subscription) (tallies []tally) {
	for _, s := range alike {
		if message.Passed(s.expires, b.env.Now) {
			continue
		}
		i := slices.IndexFunc(tallies, func(t tally) bool { return slices.Equal(t.example.blocked, s.blocked) })
		if i < 0 {
			i, tallies = len(tallies), append(tallies, tally{example: s})
		}
		tallies[i].count++
	}
	return tallies
}

// Status is a subscription at one moment.
type Status struct {
	ID mq.ID
	// Definition has TOPICSTR as it was given, and Topic is the full string.
	Definition *attr.Object
	Topic      string
	// Stem is the part of Topic before its first wildcard.
	Stem string
	// Options holds the MQSO_ options that no attribute stands for.
	Options int32
	Program string
	// Holder is the connection that has had the subscription open the longest, or zero.
	Holder mq.ID
	Copies int64
	// Extended says that the selector cannot be read.
	Extended bool
	// Resumed and LastCopy are in Unix nanoseconds, or 0.
	Resumed, LastCopy int64
}

func (s *Subscription) status() Status {
	var holder mq.ID
	if s.inUse() {
		holder = s.holders[0]
	}
	return Status{
		s.ID, s.definition, s.Topic, s.pattern.Stem(), s.options, s.program, holder, s.traffic.copies.Load(),
		s.selectorFault.Failed(), s.resumed, s.traffic.last.Load(),
	}
}

// Find returns a subscription by name or id. If both are given, both must match.
func (b *Broker) Find(name string, id mq.ID) (Status, bool) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if s := b.find(name, id); s != nil && !message.Passed(s.expires, b.env.Now) {
		return s.status(), true
	}
	return Status{}, false
}

// openPublishers holds the publishers that handles have open, by topic, for commands to show.
type openPublishers struct {
	mu sync.Mutex
	// byTopic gives each publisher its number in order of opening.
	byTopic map[string]map[*Publisher]uint64
	opened  uint64
	topics  topic.Set
}

// Open makes commands show the publisher until Close. The publisher of an MQPUT1 needs neither.
func (p *Publisher) Open() {
	o := &p.broker.publishers
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byTopic[p.Topic] == nil {
		o.byTopic[p.Topic] = map[*Publisher]uint64{}
		o.topics.Add(p.Topic)
	}
	o.opened++
	o.byTopic[p.Topic][p], p.open = o.opened, true
}

// Close undoes Open, if there was one. The topic stays in the tree for TREELIFE, if it was opened or published on.
func (p *Publisher) Close() {
	if count, _ := p.Activity(); p.open || count > 0 {
		p.broker.leave(p.Topic)
	}
	if !p.open {
		return
	}
	o := &p.broker.publishers
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.byTopic[p.Topic], p)
	if len(o.byTopic[p.Topic]) == 0 {
		delete(o.byTopic, p.Topic)
		o.topics.Remove(p.Topic)
	}
}

// PublisherStatus is an open publisher at one moment. Last is in Unix nanoseconds, or 0.
type PublisherStatus struct {
	Topic              string
	Connection         mq.ID
	Publications, Last int64
}

// Publishers returns the open publishers whose topics a pattern matches: by topic, and then by the age of connection and handle.
func (b *Broker) Publishers(pattern *topic.Pattern) (found []PublisherStatus) {
	o := &b.publishers
	topics := o.topics.Matching(pattern)
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, text := range topics {
		numbers := o.byTopic[text]
		for _, p := range slices.SortedFunc(maps.Keys(numbers), func(x, y *Publisher) int {
			return cmp.Or(slices.Compare(x.connection[:], y.connection[:]), cmp.Compare(numbers[x], numbers[y]))
		}) {
			count, last := p.Activity()
			found = append(found, PublisherStatus{text, p.connection, count, last})
		}
	}
	return found
}
