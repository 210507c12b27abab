package pubsub

import (
	"maps"
	"slices"
	"unsafe"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The functions in this file make, change and remove subscriptions, for programs and commands alike.
// Their callers have locked the subscriptions.

const (
	durableStateQueue = attr.DurableStateQueue
	// DefaultSubscription is the pattern for DEFINE SUB. It is a catalog object, and matches nothing.
	DefaultSubscription = "SYSTEM.DEFAULT.SUB"
)

// draft checks a new subscription and gives it a destination, without making it.
func (b *Broker) draft(id mq.ID, t terms, generateCorrelID bool) (*Subscription, mq.Result) {
	d := t.definition
	text, result := b.catalog.FullTopic(d.Text(mq.MQCA_TOPIC_NAME), d.Text(mq.MQCA_TOPIC_STRING))
	if result.Failed() {
		return nil, result
	}
	s := &Subscription{ID: id, Topic: text, key: lockKey(d.Name(), id), terms: t}
	if result = s.parse(); result.Failed() {
		return nil, result
	}
	s.blocked = b.catalog.BlockedBranches(s.pattern)
	governing := b.catalog.ResolveTopic(s.pattern.Stem())
	if result = b.checkAllowed(governing, t.durable()); result.Failed() {
		return nil, result
	}
	if d.Int(mq.MQIACF_DESTINATION_CLASS) != mq.MQDC_MANAGED {
		if result = b.checkUnstreamed(t.queueName()); result.Failed() {
			return nil, result
		}
	}
	now := b.env.Now()
	settings := []attr.Setting{attr.Bytes(mq.MQBACF_SUB_ID, s.ID[:])}
	if generateCorrelID {
		settings = append(settings, attr.Bytes(mq.MQBACF_DESTINATION_CORREL_ID, s.ID[:]))
	}
	if d.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED {
		if s.managed, result = b.managedQueue(governing, t.durable(), t.shared); result.Failed() {
			return nil, result
		}
		settings = append(settings,
			attr.Text(mq.MQCACF_DESTINATION, s.managed.Definition().Name()), attr.Text(mq.MQCACF_DESTINATION_Q_MGR, b.env.Name))
		s.destination.Store(b.router.To(s.managed))
	}
	s.definition = d.With(settings...).Created(now)
	s.expires, s.resumed = message.Deadline(now, d.Int(mq.MQIACF_EXPIRY)), now.UnixNano()
	s.derive()
	return s, mq.OK
}

func (s *Subscription) parse() (result mq.Result) {
	s.selector, s.selectorFault = selector.Compile(s.definition.Text(mq.MQCACF_SUB_SELECTOR))
	s.pattern, result = topic.Parse(s.Topic, s.definition.Int(mq.MQIACF_WILDCARD_SCHEMA) == mq.MQWS_CHAR)
	return result
}

// CheckSubscribable says whether the queue manager's settings would refuse a non-durable subscription.
func (b *Broker) CheckSubscribable(pattern *topic.Pattern) mq.Result {
	if result := b.CheckEnabled(); result.Failed() {
		return result
	}
	return b.checkAllowed(b.catalog.ResolveTopic(pattern.Stem()), false)
}

func (b *Broker) checkAllowed(governing *attr.Object, durable bool) mq.Result {
	if governing.Int(mq.MQIA_INHIBIT_SUB) == mq.MQTA_SUB_INHIBITED {
		return mq.Failf(mq.MQRC_SUB_INHIBITED, "topic %s has or inherits SUB(DISABLED)", governing.Name())
	}
	if !durable {
		return mq.OK
	}
	if governing.Int(mq.MQIA_DURABLE_SUB) == mq.MQSUB_DURABLE_INHIBITED {
		return mq.Failf(mq.MQRC_DURABILITY_NOT_ALLOWED, "topic %s has or inherits DURSUB(NO)", governing.Name())
	}
	if governing.Int(mq.MQIA_MULTICAST) == mq.MQMC_ONLY {
		return mq.Failf(mq.MQRC_DURABILITY_NOT_ALLOWED, "topic %s has or inherits MCAST(ONLY)", governing.Name())
	}
	return b.checkSystemQueue(durableStateQueue, mq.MQIA_INHIBIT_PUT, 0, mq.MQRC_DURABILITY_NOT_ALLOWED)
}

func (b *Broker) managedQueue(governing *attr.Object, durable, shared bool) (*catalog.Object, mq.Result) {
	name := governing.Text(mq.MQCA_MODEL_NON_DURABLE_Q)
	if durable {
		name = governing.Text(mq.MQCA_MODEL_DURABLE_Q)
	}
	model := b.catalog.Find(attr.ClassQueue, name)
	if model == nil || model.Definition().Kind() != attr.QModel {
		return nil, mq.Failf(mq.MQRC_INVALID_DESTINATION, "topic %s names the model queue %s, which does not exist", governing.Name(), name)
	}
	if durable && !catalog.Permanent(model.Definition()) {
		return nil, mq.Failf(mq.MQRC_INVALID_DESTINATION, "the model queue %s needs DEFTYPE(PERMDYN) for a durable subscription", name)
	}
	definition := model.Definition()
	if shared { // each consumer opens the queue
		definition = definition.With(attr.Int(mq.MQIA_SHAREABILITY, mq.MQQA_SHAREABLE))
	}
	return b.catalog.NewManaged(definition, durable), mq.OK
}

// establish makes a drafted subscription in one commit with its queue and its copies of retained publications.
func (b *Broker) establish(s *Subscription) mq.Result {
	if result := b.reserve(s); result.Failed() {
		return result
	}
	unit := b.env.Journal.Immediate()
	var result mq.Result
	if s.options&mq.MQSO_NEW_PUBLICATIONS_ONLY == 0 && !s.requestOnly {
		defer b.topicLocks.readLock(s.pattern)()
		_, result = b.sendRetained(unit, s)
	}
	if !result.Failed() {
		unit.AddRecords(func(batch *store.Batch) {
			if s.managed != nil {
				b.catalog.Write(batch, s.managed)
			}
			b.write(batch, s, &s.terms)
		})
		result = unit.Commit()
		if uow.Refused(result) {
			result.Reason = mq.MQRC_RESOURCE_PROBLEM // MQSUB has no reason for a full queue or disk
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.unreserve(s)
	if result.Failed() {
		b.members.remove(s.membership(), s)
		return result
	}
	if s.managed != nil {
		b.catalog.Add(s.managed)
	}
	b.list(s)
	b.onChange(s, true)
	return mq.OK
}

// amend gives a subscription new terms, if they are allowed.
func (b *Broker) amend(s *Subscription, t terms) mq.Result {
	t.derive()
	if s.grouped() && groupOf(&t) != groupOf(&s.terms) {
		return mq.Fail(mq.MQRC_GROUPING_NOT_ALTERABLE, "a grouped subscription cannot change its queue or SubCorrelId")
	}
	if t.queueName() != s.queueName() {
		if result := b.checkUnstreamed(t.queueName()); result.Failed() {
			return result
		}
	}
	if growth := s.estimate(&t) - s.bytes; growth > 0 && !b.env.Memory().RoomToFix(growth) {
		return b.env.Memory().Refusal(mq.MQRC_STORAGE_NOT_AVAILABLE, fewerSubscriptions)
	}
	if result := b.storeTerms(s, &t); result.Failed() {
		return result
	}
	b.setTerms(s, t)
	return mq.OK
}

// renew gives a subscription the time and user of a resumption. A subscriber must be able to come back and drain
// its queue when memory or the disk is short, so if only the time is new, it need not be stored.
func (b *Broker) renew(s *Subscription, t terms) mq.Result {
	t.derive()
	sameUser := t.definition.Text(mq.MQCACF_SUB_USER_ID) == s.definition.Text(mq.MQCACF_SUB_USER_ID)
	if result := b.storeTerms(s, &t); result.Failed() && (!sameUser || !uow.Refused(result)) {
		return result
	}
	b.setTerms(s, t)
	return mq.OK
}

func (b *Broker) storeTerms(s *Subscription, t *terms) mq.Result {
	const aboutAsLong = 64
	var batch store.Batch
	b.write(&batch, s, t)
	if t.length() <= s.length()+aboutAsLong {
		return b.env.Journal.Rewrite(&batch)
	}
	return b.env.Journal.Apply(&batch)
}

func (b *Broker) setTerms(s *Subscription, t terms) {
	s.altering.Lock()
	defer s.altering.Unlock()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.registrations.remove(s)
	s.terms = t
	b.registrations.add(s)
	growth := s.estimate(&t) - s.bytes
	s.bytes += growth
	b.env.Memory().Fix(growth)
	if s.managed == nil {
		s.destination.Store(nil)
	}
}

// remove ends subscriptions in one commit. A managed queue goes too, once no handle has it open.
func (b *Broker) remove(subscriptions ...*Subscription) mq.Result {
	subscriptions = slices.DeleteFunc(subscriptions, func(s *Subscription) bool { return s.removed })
	if len(subscriptions) == 0 {
		return mq.OK
	}
	var batch store.Batch
	for _, s := range subscriptions {
		if !s.durable() {
			continue
		}
		batch.Delete(store.Subscriptions, s.ID[:])
		if s.managed != nil {
			b.catalog.Erase(&batch, s.managed)
		}
	}
	if result := b.env.Journal.Apply(&batch); result.Failed() {
		return result
	}
	for _, s := range subscriptions {
		b.withdraw(s)
		b.leaveStem(s)
		s.deliveries.Wait() // or a publication that had chosen it could find its queue gone
		if s.managed != nil {
			b.catalog.Abandon(s.managed)
		}
	}
	return mq.OK
}

func (b *Broker) withdraw(s *Subscription) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s.removed = true
	b.unlist(s)
	b.onChange(s, false)
}

// RemoveExpired removes the subscriptions whose time is up. Unlike the functions above, it locks them itself.
func (b *Broker) RemoveExpired() {
	alive := func(s *Subscription) bool { return !message.Passed(s.expires, b.env.Now) }
	expired := func() []*Subscription {
		b.mu.RLock()
		defer b.mu.RUnlock()
		return slices.DeleteFunc(slices.Collect(maps.Values(b.byID)), alive)
	}
	remove := func(part []*Subscription) {
		defer b.lock(part...)()
		b.remove(slices.DeleteFunc(part, alive)...) // one may have been given longer meanwhile
	}
	for part := range slices.Chunk(expired(), uow.BulkLength) {
		remove(part)
	}
}

const (
	// subscriptionBytes is about what a subscription takes in memory, besides its texts and what is made of them.
	subscriptionBytes = 1400
	// registrationBytes is its share of the indexes of registrations.
	registrationBytes = 600
	// memberBytes is its share of the index of groups.
	memberBytes = 400
)

// estimate returns what the subscription takes in memory with a definition.
func (s *Subscription) estimate(t *terms) int64 {
	bytes := subscriptionBytes + s.pattern.Bytes() + topic.SetBytes(s.Topic) + s.selector.Bytes()
	if s.registration != 0 {
		bytes += registrationBytes
	}
	if s.grouped() {
		bytes += memberBytes
	}
	return bytes + int64(2*len(s.Topic)+t.length()+len(s.blocked)*int(unsafe.Sizeof("")))
}

// length is about how many bytes of the terms vary in size.
func (t *terms) length() int { return t.definition.TextLength() + len(t.addedName) + t.joined.bytes() }

const fewerSubscriptions = "close or delete some subscriptions, which DISPLAY SUB(*) lists"

// reserve refuses a new subscription if there are too many, or its place in a group is taken.
// Otherwise it counts it, and its managed queue, until unreserve.
func (b *Broker) reserve(s *Subscription) mq.Result {
	b.mu.Lock()
	defer b.mu.Unlock()
	if result := b.checkNewMember(s); result.Failed() {
		return result
	}
	memory, count := b.env.Memory(), len(b.byID)+b.coming
	if b.interBroker != nil {
		count--
	}
	s.bytes = s.estimate(&s.terms)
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
	b.join(s)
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

// checkRoomToRetain lets a publication replace one that is as long, even when memory is short. It is for retainedTable.reserve.
func (b *Broker) checkRoomToRetain(growth int64, others int) mq.Result {
	if memory := b.env.Memory(); !memory.RoomToRetain(growth) {
		return memory.Refusal(mq.MQRC_PUT_NOT_RETAINED, "get some messages, remove retained publications with CLEAR TOPICSTR")
	}
	return b.checkSystemQueue(retainedStateQueue, mq.MQIA_INHIBIT_PUT, others, mq.MQRC_PUT_NOT_RETAINED)
}
