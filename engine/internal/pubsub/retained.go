package pubsub

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file finds retained publications, for subscribers and commands, and clears them.

const retainedStateQueue = "SYSTEM.RETAINED.PUB.QUEUE"

func asRetained(published *message.Message) *message.Message {
	m := &message.Message{}
	m.CopyFrom(published)
	m.Properties = mq.MergeProperties(m.Properties, isRetained)
	return m
}

// retainedFor returns the topics, in order, whose retained publications a subscription should get.
func (b *Broker) retainedFor(s *Subscription) []string {
	if s.subLevel > 1 || s.selectorFault.Failed() { // a retained publication is published again at level 1
		return nil
	}
	return slices.DeleteFunc(b.retained.topics.Matching(s.pattern), func(text string) bool {
		m := b.Retained(text)
		return m == nil || !s.sees(text) || s.isLocal(m) || s.selector != nil && !s.selector.Selects(&selector.View{Message: asRetained(m)})
	})
}

// sendRetained puts a subscription's copies of retained publications. The caller read-locks its pattern until the unit has committed.
func (b *Broker) sendRetained(unit *uow.Unit, s *Subscription) (count int, result mq.Result) {
	topics := b.retainedFor(s)
	if len(topics) > 0 {
		result = b.checkSystemQueue(retainedStateQueue, mq.MQIA_INHIBIT_GET, 0, mq.MQRC_RETAINED_MSG_Q_ERROR)
	}
	if result.Failed() {
		return 0, result
	}
	var missed []miss
	for _, text := range topics {
		m := withoutTrail(asRetained(b.retained.get(text)))
		result = b.deliver(unit, s, &copier{publication: m}, b.catalog.ResolveTopic(text), b.env.Now().UnixNano())
		if result.Failed() && discardable(m) {
			missed = append(missed, s.missed(result))
		} else if result.Failed() {
			unit.Cancel()
			return 0, mq.Failf(mq.MQRC_RETAINED_NOT_DELIVERED, "the retained publication on %q cannot be delivered: %s", text, result.Why)
		}
	}
	b.noteMissed(missed)
	return len(topics), mq.OK
}

// resendRetained commits copies of its retained publications for a subscription that exists, and which the caller has locked.
func (b *Broker) resendRetained(s *Subscription) (count int, result mq.Result) {
	defer b.topicLocks.readLock(s.pattern)()
	unit := b.env.Journal.Immediate()
	count, result = b.sendRetained(unit, s)
	if count > 0 {
		result = unit.Commit()
		if uow.Refused(result) {
			result.Reason = mq.MQRC_RETAINED_NOT_DELIVERED
		}
	}
	if result.Failed() {
		return 0, result
	}
	return count, mq.OK
}

// RequestRetained is MQSUBRQ. It returns how many publications it sent.
func (b *Broker) RequestRetained(s *Subscription) (int, mq.Result) {
	if result := b.CheckEnabled(); result.Failed() {
		return 0, result
	}
	defer b.lock(s)()
	if s.removed || message.Passed(s.expires, b.env.Now) {
		return 0, mq.Fail(mq.MQRC_INVALID_SUBSCRIPTION, "the subscription has expired; close its handle, and create it again")
	}
	if !s.requestOnly {
		return 0, mq.Fail(mq.MQRC_OPTIONS_ERROR, "MQSUBRQ needs a subscription made with MQSO_PUBLICATIONS_ON_REQUEST")
	}
	if s.selectorFault.Failed() {
		return 0, s.cannotSelect()
	}
	count, result := b.resendRetained(s)
	if count == 0 && !result.Failed() {
		result = mq.Failf(mq.MQRC_NO_RETAINED_MSG, "nothing matching %q has been published with MQPMO_RETAIN", s.Topic)
	}
	return count, result
}

// RetainedTopics returns, in order, the topics that a pattern matches and that have a retained publication.
func (b *Broker) RetainedTopics(pattern *topic.Pattern) []string {
	return slices.DeleteFunc(b.retained.topics.Matching(pattern), func(text string) bool { return b.Retained(text) == nil })
}

// Retained returns a topic's retained publication, which must not be changed, or nil.
func (b *Broker) Retained(text string) *message.Message {
	if m := b.retained.get(text); m != nil && !b.expired(m) {
		return m
	}
	return nil
}

func (b *Broker) expired(m *message.Message) bool { return message.Passed(m.Expires, b.env.Now) }

// RetainedMatching is RetainedTopics without the branches that WILDCARD(BLOCK) keeps from the pattern.
func (b *Broker) RetainedMatching(pattern *topic.Pattern) []string {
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

// ClearRetained removes the retained publication of each topic that text matches under the topic scheme. There need be none.
func (b *Broker) ClearRetained(text string) mq.Result {
	pattern, _ := topic.Parse(text, false) // only the character scheme can be malformed
	return b.clearRetained(b.retained.topics.Matching(pattern), func(*message.Message) bool { return true })
}

// DiscardExpiredRetained frees the retained publications whose time is up.
func (b *Broker) DiscardExpiredRetained() { b.clearRetained(b.retained.where(b.expired), b.expired) }

// clearRetained removes the topics' publications that are still chosen once they are locked, uow.BulkLength in each commit.
func (b *Broker) clearRetained(topics []string, chosen func(*message.Message) bool) mq.Result {
	commit := func(part []string) mq.Result {
		defer b.topicLocks.lock(nil, part...)()
		unit := b.env.Journal.Immediate()
		for _, text := range part {
			if m := b.retained.get(text); m != nil && chosen(m) {
				b.retain(unit, text, nil)
			}
		}
		return unit.Commit()
	}
	for part := range slices.Chunk(topics, uow.BulkLength) {
		if result := commit(part); result.Failed() {
			return result
		}
	}
	return mq.OK
}
