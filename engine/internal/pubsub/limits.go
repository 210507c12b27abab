package pubsub

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// About what each takes in memory. Only a level that no other subscription has costs anything, so most are not counted.
const (
	subscriptionBytes = 1600
	levelBytes        = 400
	usualLevels       = 8
	// bytesPerCharacter covers a compiled selector or character pattern.
	bytesPerCharacter = 8
)

func (s *Subscription) estimate() int64 {
	deepLevels := max(0, strings.Count(s.Topic, "/")-usualLevels)
	compiled := len(s.Topic) + len(s.definition.Text(mq.MQCACF_SUB_SELECTOR))
	return int64(subscriptionBytes + levelBytes*deepLevels + bytesPerCharacter*compiled + s.definition.TextLength())
}

// checkRoom refuses a new subscription if there are too many. The caller holds catalog.Changes.
func (b *Broker) checkRoom(s *Subscription) mq.Result {
	const advice = "close or delete some subscriptions, which DISPLAY SUB(*) lists"
	switch memory := b.catalog.Memory(); {
	case len(b.byID) >= b.catalog.Limits.Subscriptions:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM,
			"the queue manager has %d subscriptions, which is the limit; %s, or raise EMCUE_MAX_SUBSCRIPTIONS", len(b.byID), advice)
	case !memory.RoomToFix(s.estimate()):
		return memory.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, advice)
	case s.managed != nil:
		return b.catalog.CheckRoom(s.managed)
	}
	return mq.OK
}

// checkMemoryToRetain lets a publication replace one that is as long, even when memory is short. The caller holds retainedMu.
func (b *Broker) checkMemoryToRetain(text string, m *message.Message) mq.Result {
	growth := m.Bytes()
	if old := b.retained[text]; old != nil {
		growth -= old.Bytes()
	}
	if memory := b.catalog.Memory(); !memory.RoomToRetain(growth) {
		return memory.Refusal(mq.MQRC_PUT_NOT_RETAINED, "get some messages, remove retained publications with CLEAR TOPICSTR")
	}
	return mq.OK
}
