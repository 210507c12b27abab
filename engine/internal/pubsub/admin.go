package pubsub

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Definition is a command's request to define or alter a subscription.
type Definition struct {
	Name string
	ID   mq.ID
	// Sender owns a new subscription that names no SUBUSER.
	Sender *message.Identity
	// CorrelIDGiven says that the command named DESTCORL, so zeros mean the publisher's and none is generated.
	CorrelIDGiven bool
	Change        catalog.Change
}

// Update defines or alters a subscription. Attributes that can only be defined must come back unchanged.
func (b *Broker) Update(request *Definition) mq.Result {
	if result := b.CheckEnabled(); result.Failed() {
		return result
	}
	defer b.lockNamed(request.Name, request.ID)()
	s, _, result := b.current(request.Name, request.ID)
	if result.Failed() {
		return result
	}
	var old *attr.Object
	if s != nil && s.proxy != nil {
		return mq.Fail(mq.MQRCCF_SUBSCRIPTION_IN_USE, errProxy.Why)
	} else if s != nil {
		old = s.definition
	}
	definition, result := request.Change(old)
	if result.Failed() {
		return result
	}
	if definition.Text(mq.MQCACF_SUB_USER_ID) == "" {
		definition = definition.With(attr.Text(mq.MQCACF_SUB_USER_ID, request.Sender.User))
	}
	if s != nil {
		return b.alter(s, definition, request.CorrelIDGiven)
	}
	definition = definition.With(
		attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_ADMIN), attr.Int(mq.MQIACF_DURABLE_SUBSCRIPTION, mq.MQSUB_DURABLE_YES))
	t := terms{definition: definition}
	if request.CorrelIDGiven {
		t.options = mq.MQSO_SET_CORREL_ID
	}
	if s, result = b.draft(b.env.IDs.Next(), t, !request.CorrelIDGiven); result.Failed() {
		return result
	}
	if result = b.checkDestination(s); result.Failed() {
		return result
	}
	return b.establish(s)
}

func (b *Broker) alter(s *Subscription, definition *attr.Object, correlIDGiven bool) mq.Result {
	old := s.definition
	kept := []attr.Setting{old.Get(mq.MQBACF_SUB_ID), attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_ADMIN), old.Get(mq.MQIACF_DURABLE_SUBSCRIPTION)}
	if s.shared { // a dump would define an administrator's subscription again, and DEFINE SUB cannot make a shared one
		kept = append(kept, old.Get(mq.MQIACF_SUB_TYPE))
	}
	if !correlIDGiven {
		kept = append(kept, old.Get(mq.MQBACF_DESTINATION_CORREL_ID))
	}
	if s.managed != nil {
		kept = append(kept, old.Get(mq.MQCACF_DESTINATION), old.Get(mq.MQCACF_DESTINATION_Q_MGR))
	}
	t := s.terms
	t.definition = definition.With(kept...)
	for id, reason := range map[int32]int32{
		mq.MQCA_TOPIC_NAME: mq.MQRC_TOPIC_NOT_ALTERABLE, mq.MQCA_TOPIC_STRING: mq.MQRC_TOPIC_NOT_ALTERABLE,
		mq.MQIACF_WILDCARD_SCHEMA: mq.MQRC_TOPIC_NOT_ALTERABLE, mq.MQCACF_SUB_SELECTOR: mq.MQRC_SELECTOR_NOT_ALTERABLE,
		mq.MQIACF_SUBSCRIPTION_SCOPE: mq.MQRCCF_ATTR_VALUE_FIXED,
		mq.MQIACF_SUB_LEVEL:          mq.MQRC_SUBLEVEL_NOT_ALTERABLE, mq.MQIACF_DESTINATION_CLASS: mq.MQRC_DEST_CLASS_NOT_ALTERABLE,
	} {
		if old.Get(id) != definition.Get(id) {
			return mq.Failf(reason, "%s cannot be altered; delete the subscription and define it again", attr.Sub.Attribute(id).Keyword)
		}
	}
	if correlIDGiven {
		t.options |= mq.MQSO_SET_CORREL_ID
	}
	if expiry := definition.Int(mq.MQIACF_EXPIRY); expiry != old.Int(mq.MQIACF_EXPIRY) {
		t.expires = message.Deadline(b.env.Now(), expiry)
	}
	if t.queueName() != s.queueName() {
		if s.inUse() {
			return errInUse
		}
		// IBM MQ does not look for the queue until there is a publication for it.
		if t.queueName().QName == "" {
			return errNoDestName
		}
	}
	return b.amend(s, t)
}

var (
	errInUse      = mq.Fail(mq.MQRC_SUBSCRIPTION_IN_USE, "a program has the subscription open; DISPLAY SBSTATUS shows its connection")
	errNoDestName = mq.Fail(mq.MQRCCF_DEST_NAME_ERROR, "the subscription needs DEST(queue) or DESTCLAS(MANAGED)")
)

func (b *Broker) checkDestination(s *Subscription) mq.Result {
	if s.managed != nil {
		return mq.OK
	}
	name := s.queueName()
	if name.QName == "" {
		return errNoDestName
	}
	r, result := b.router.Resolve(name.QMgrName, name.QName)
	if result.Failed() {
		return result
	}
	defer r.Release()
	if r.Local == nil {
		return mq.Failf(mq.MQRCCF_INVALID_DESTINATION, "%s is a model queue or leads to a topic, so it cannot be a destination", name.QName)
	}
	return mq.OK
}

// Delete removes a subscription that no program has open.
func (b *Broker) Delete(name string, id mq.ID) mq.Result {
	defer b.lockNamed(name, id)()
	s, _, result := b.current(name, id)
	switch {
	case result.Failed():
		return result
	case s == nil:
		return mq.Fail(mq.MQRC_NO_SUBSCRIPTION, "there is no such subscription; DISPLAY SUB(*) lists them")
	case s.proxy != nil:
		return errProxy
	case s.inUse():
		return errInUse
	}
	return b.remove(s)
}
