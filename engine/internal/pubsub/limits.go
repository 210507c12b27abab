package pubsub

import (
	"unsafe"

	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// subscriptionBytes is about what a subscription takes in memory, besides its texts and what is made of them.
	subscriptionBytes = 1400
	// registrationBytes is its share of the indexes of registrations.
	registrationBytes = 600
)

// estimate returns what the subscription takes in memory with a definition.
func (s *Subscription) estimate(definition *attr.Object) int64 {
	bytes := subscriptionBytes + s.pattern.Bytes() + topic.SetBytes(s.Topic) + s.selector.Bytes()
	if s.registration != 0 {
		bytes += registrationBytes
	}
	return bytes + int64(2*len(s.Topic)+definition.TextLength()+len(s.blocked)*int(unsafe.Sizeof("")))
}

const fewerSubscriptions = "close or delete some subscriptions, which DISPLAY SUB(*) lists"

// reserve refuses a new subscription if there are too many. Otherwise it counts it, and its managed queue, until unreserve.
func (b *Broker) reserve(s *Subscription) mq.Result {
	b.mu.Lock()
	defer b.mu.Unlock()
	memory, count := b.env.Memory(), len(b.byID)+b.coming
	s.bytes = s.estimate(s.definition)
	switch {
	case count >= b.env.Limits.Subscriptions:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM,
			"the queue manager has %d subscriptions, which is the limit; %s, or raise EMCUE_MAX_SUBSCRIPTIONS", count, fewerSubscriptions)
	case !memory.RoomToFix(s.bytes):
		return memory.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, fewerSubscriptions)
	case s.managed != nil:
		if result := b.catalog.Reserve(s.managed); result.Failed() {
			return result
		}
	}
	b.coming++
	memory.Fix(s.bytes)
	return mq.OK
}

// unreserve needs mu.
func (b *Broker) unreserve(s *Subscription) {
	b.coming--
	b.env.Memory().Fix(-s.bytes)
	if s.managed != nil {
		b.catalog.Unreserve()
	}
}

// checkRoomToAlter refuses terms that would take more memory than there is.
func (b *Broker) checkRoomToAlter(s *Subscription, t *terms) mq.Result {
	if memory, growth := b.env.Memory(), s.estimate(t.definition)-s.bytes; growth > 0 && !memory.RoomToFix(growth) {
		return memory.Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, fewerSubscriptions)
	}
	return mq.OK
}

// checkRoomToRetain lets a publication replace one that is as long, even when memory is short. It is for retainedTable.reserve.
func (b *Broker) checkRoomToRetain(growth int64, others int) mq.Result {
	if memory := b.env.Memory(); !memory.RoomToRetain(growth) {
		return memory.Refusal(mq.MQRC_PUT_NOT_RETAINED, "get some messages, remove retained publications with CLEAR TOPICSTR")
	}
	return b.checkSystemQueue(retainedStateQueue, mq.MQIA_INHIBIT_PUT, others, mq.MQRC_PUT_NOT_RETAINED)
}
