package pubsub

import (
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const retainedStateQueue = "SYSTEM.RETAINED.PUB.QUEUE"

// retention is the changes that one unit of work makes to retained publications.
type retention struct {
	broker *Broker
	// changes holds each topic's new publication, or nil to clear it.
	changes map[string]*message.Message
	// locks is set for a program's own unit, whose commit comes later and must take retainedMu itself.
	locks, locked bool
}

func (b *Broker) checkRoomToRetain(text string, m *message.Message) mq.Result {
	if result := b.checkMemoryToRetain(text, m); result.Failed() {
		return result
	}
	others := len(b.retained)
	if b.retained[text] != nil {
		others--
	}
	return b.checkSystemQueue(retainedStateQueue, mq.MQIA_INHIBIT_PUT, others, mq.MQRC_PUT_NOT_RETAINED)
}

// retain makes m, or nothing if it is nil, the topic's retained publication when the unit commits.
func (b *Broker) retain(unit *uow.Unit, text string, m *message.Message) {
	b.catalog.Memory().Retain(m, 1)
	for _, p := range unit.Participants() {
		if r, joined := p.(*retention); joined {
			b.catalog.Memory().Retain(r.changes[text], -1)
			r.changes[text] = m
			return
		}
	}
	unit.Join(&retention{broker: b, changes: map[string]*message.Message{text: m}, locks: unit.Owner() != nil})
}

func (r *retention) stored(m *message.Message) bool {
	return m != nil && m.Persistent() && r.broker.catalog.Journal.Durable()
}

// Messages implements uow.Participant.
func (r *retention) Messages() int { return len(r.changes) }

// Prepare implements uow.Participant.
func (r *retention) Prepare(batch *store.Batch) {
	b := r.broker
	if r.locked = r.locks; r.locked {
		b.retainedMu.Lock()
	}
	for text, m := range r.changes {
		if r.stored(m) {
			b.catalog.Journal.Hold(batch, m.Body)
			batch.Set(store.Retained, []byte(text), m.Encode(message.Place{}, m.Body.Stored))
		} else if r.stored(b.retained[text]) {
			batch.Delete(store.Retained, []byte(text))
		}
	}
}

// Finish implements uow.Participant.
func (r *retention) Finish(committed bool) {
	b := r.broker
	if r.locked {
		defer b.retainedMu.Unlock()
	}
	for text, m := range r.changes {
		if !committed {
			b.catalog.Memory().Retain(m, -1)
			continue
		}
		b.catalog.Memory().Retain(b.retained[text], -1)
		if old := b.retained[text]; r.stored(old) {
			b.catalog.Journal.Release(old.Body.Stored)
		}
		if m == nil {
			delete(b.retained, text)
		} else {
			b.retained[text] = m
		}
	}
}

func asRetained(published *message.Message) *message.Message {
	m := &message.Message{}
	m.CopyFrom(published)
	m.Properties = mq.MergeProperties(m.Properties, isRetained)
	return m
}

// retainedFor returns the topics, in order, whose retained publications a subscription should get.
func (b *Broker) retainedFor(s *Subscription) []string {
	if s.level() > 1 { // a retained publication is published again at level 1
		return nil
	}
	candidates := slices.Values([]string{s.pattern.Stem()})
	if s.pattern.Wild() {
		candidates = maps.Keys(b.retained)
	}
	var found []string
	stem := s.pattern.Stem()
	for text := range candidates {
		if !strings.HasPrefix(text, stem) {
			continue
		}
		m := b.retained[text]
		if m != nil && s.pattern.Matches(text) && s.sees(text) && !message.Passed(m.Expires, b.catalog.Now) && s.selector.Selects(&selector.View{Message: asRetained(m)}) {
			found = append(found, text)
		}
	}
	slices.Sort(found)
	return found
}

// sendRetained puts a subscription's copies of retained publications. The caller holds retainedMu until the unit has committed.
func (b *Broker) sendRetained(unit *uow.Unit, s *Subscription) (count int, result mq.Result) {
	topics := b.retainedFor(s)
	if len(topics) > 0 {
		result = b.checkSystemQueue(retainedStateQueue, mq.MQIA_INHIBIT_GET, 0, mq.MQRC_RETAINED_MSG_Q_ERROR)
	}
	if result.Failed() {
		return 0, result
	}
	for _, text := range topics {
		if result = b.deliver(unit, s, &copier{publication: asRetained(b.retained[text])}, b.catalog.ResolveTopic(text), b.catalog.Now().UnixNano()); result.Failed() {
			unit.Cancel()
			return 0, mq.Failf(mq.MQRC_RETAINED_NOT_DELIVERED, "the retained publication on %q cannot be delivered: %s", text, result.Why)
		}
	}
	return len(topics), mq.OK
}

// RequestRetained is MQSUBRQ. It returns how many publications it sent.
func (b *Broker) RequestRetained(s *Subscription) (int, mq.Result) {
	if result := b.CheckEnabled(); result.Failed() {
		return 0, result
	}
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	unit := b.catalog.Journal.Immediate()
	count, result := b.reserveRequested(unit, s)
	if result.Failed() {
		return 0, result
	}
	if count == 0 {
		return 0, mq.Failf(mq.MQRC_NO_RETAINED_MSG, "nothing matching %q has been published with MQPMO_RETAIN", s.Topic)
	}
	return count, unit.Commit()
}

func (b *Broker) reserveRequested(unit *uow.Unit, s *Subscription) (int, mq.Result) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if s.removed || message.Passed(s.expires, b.catalog.Now) {
		return 0, mq.Fail(mq.MQRC_NO_SUBSCRIPTION, "the subscription has expired")
	}
	if !s.onRequest() {
		return 0, mq.Fail(mq.MQRC_OPTIONS_ERROR, "MQSUBRQ needs a subscription made with MQSO_PUBLICATIONS_ON_REQUEST")
	}
	return b.sendRetained(unit, s)
}

// RetainedTopics returns the topics that have a retained publication, in order.
func (b *Broker) RetainedTopics() []string {
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.retained)), func(text string) bool {
		return message.Passed(b.retained[text].Expires, b.catalog.Now)
	})
}

// Retained returns a topic's retained publication, which must not be changed, or nil.
func (b *Broker) Retained(text string) *message.Message {
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	if m := b.retained[text]; m != nil && !message.Passed(m.Expires, b.catalog.Now) {
		return m
	}
	return nil
}

// ClearRetained removes the retained publication of a topic or, if text ends in *, of every topic that starts so.
func (b *Broker) ClearRetained(text string) mq.Result {
	prefix, generic := strings.CutSuffix(text, "*")
	count, result := b.clearRetained(func(candidate string, _ *message.Message) bool {
		return candidate == text || generic && strings.HasPrefix(candidate, prefix)
	})
	if count == 0 {
		return mq.Failf(mq.MQRC_NO_RETAINED_MSG, "%q has no retained publication", text)
	}
	return result
}

// RetainedMatching returns the topics with a retained publication that a pattern reaches.
func (b *Broker) RetainedMatching(pattern *topic.Pattern) []string {
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	return b.retainedFor(&Subscription{
		pattern: pattern, blocked: b.catalog.BlockedBranches(pattern), terms: terms{definition: attr.New(attr.Sub, "")},
	})
}

// Unretain removes these topics' retained publications when a syncpoint unit commits.
func (b *Broker) Unretain(unit *uow.Unit, topics []string) {
	for _, text := range topics {
		b.retain(unit, text, nil)
	}
}

// DiscardExpiredRetained frees the retained publications whose time is up.
func (b *Broker) DiscardExpiredRetained() {
	b.clearRetained(func(_ string, m *message.Message) bool { return message.Passed(m.Expires, b.catalog.Now) })
}

func (b *Broker) clearRetained(chosen func(text string, m *message.Message) bool) (count int, result mq.Result) {
	b.retainedMu.Lock()
	defer b.retainedMu.Unlock()
	unit := b.catalog.Journal.Immediate()
	for text, m := range b.retained {
		if chosen(text, m) {
			b.retain(unit, text, nil)
			count++
		}
	}
	return count, unit.Commit()
}
