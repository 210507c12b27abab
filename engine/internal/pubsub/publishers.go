package pubsub

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/mq"
)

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

// Close undoes Open, if there was one.
func (p *Publisher) Close() {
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
