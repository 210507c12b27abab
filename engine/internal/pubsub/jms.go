package pubsub

import (
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the rules of Jakarta Messaging for subscriptions: their names, sharing, replacement and noLocal.
// Each call holds the lock on the name throughout, so two clients never see a subscription half replaced.

// checkJMSFields is the part of CheckSD for the fields that only JMS sets.
func checkJMSFields(sd *mq.SD) mq.Result {
	refuse := func(why string) mq.Result { return mq.Fail(mq.MQRC_OPTIONS_ERROR, why) }
	named, durable := sd.JMSName != "", sd.Options&mq.MQSO_DURABLE != 0
	switch {
	case !named && !sd.Shared && !sd.NoLocal && !sd.Unsubscribe:
	case sd.SubName.Text != "":
		return refuse("a JMS subscription is named by JMSName; leave SubName empty")
	case !named && (sd.Shared || sd.Unsubscribe):
		return refuse("Shared and Unsubscribe need a JMSName")
	case sd.Unsubscribe:
	case sd.Options&(actionOptions|mq.MQSO_MANAGED) != mq.MQSO_CREATE|mq.MQSO_MANAGED:
		return refuse("a JMS subscription needs MQSO_CREATE and MQSO_MANAGED, and neither MQSO_RESUME nor MQSO_ALTER")
	case sd.Shared && sd.NoLocal:
		return refuse("a shared subscription cannot have NoLocal")
	case named && !sd.Shared && !durable:
		return refuse("a subscription with a JMSName is Shared, or has MQSO_DURABLE, or both")
	}
	return mq.OK
}

// clientIDEscaper keeps a client id from running into the name that follows it.
var clientIDEscaper = strings.NewReplacer(`\`, `\\`, `:`, `\:`)

// jmsPrefix starts the SubName of a JMS subscription. A durable one has IBM's form, and the others a name space of their own.
func jmsPrefix(qmgrName string, durable bool) string {
	if durable {
		return "JMS:" + qmgrName + ":"
	}
	return "JMS.NONDURABLE:" + qmgrName + ":"
}

// jmsSubName returns the SubName for an SD's JMSName.
func (b *Broker) jmsSubName(who *Subscriber, sd *mq.SD) (string, mq.Result) {
	name := jmsPrefix(b.env.Name, sd.Unsubscribe || sd.Options&mq.MQSO_DURABLE != 0) + clientIDEscaper.Replace(who.Family.ClientID) + ":" + sd.JMSName
	switch {
	case who.Family.ClientID == "" && !sd.Shared && !sd.Unsubscribe:
		return "", mq.Fail(mq.MQRC_SUB_NAME_ERROR, "an unshared durable subscription needs a client id; set one on the connection or its factory")
	case len(name) > mq.MaxVarStringLength:
		return "", mq.Failf(mq.MQRC_SUB_NAME_ERROR, "with the client id, the subscription's name has %d bytes, and the limit is %d", len(name), mq.MaxVarStringLength)
	}
	return name, mq.OK
}

// subscribeByJMSName makes the subscription that sd describes, unless it exists, and opens it.
func (b *Broker) subscribeByJMSName(who *Subscriber, sd *mq.SD) (*Subscription, mq.Result) {
	name, result := b.jmsSubName(who, sd)
	if result.Failed() {
		return nil, result
	}
	sd.SubName.Text = name
	defer b.subscriptionLocks.lock(nil, name)()
	old, _, result := b.current(name, mq.ID{})
	if result.Failed() {
		return nil, result
	}
	if old != nil && b.describes(sd, old) {
		return old, b.resumeForJMS(old, who, sd)
	}
	s, result := b.prepare(b.env.IDs.Next(), who, sd) // first, so that a call which is refused costs the old one nothing
	if !result.Failed() && old != nil {
		result = b.makeWay(old, who, sd)
	}
	if !result.Failed() {
		result = b.begin(s, who)
	}
	if result.Failed() {
		return nil, result
	}
	s.report(sd)
	return s, mq.OK
}

// describes reports whether an SD asks for a subscription as it is.
func (b *Broker) describes(sd *mq.SD, s *Subscription) bool {
	wanted := s.definition.With(fixedSettings(sd)...)
	same := func(id int32) bool { return wanted.Get(id) == s.definition.Get(id) }
	text, result := b.catalog.FullTopic(sd.ObjectName, sd.ObjectString.Text)
	return !result.Failed() && text == s.Topic && same(mq.MQIACF_WILDCARD_SCHEMA) && same(mq.MQCACF_SUB_SELECTOR) &&
		same(mq.MQIACF_DURABLE_SUBSCRIPTION) && sd.Shared == s.shared && sd.NoLocal == s.noLocal()
}

func (b *Broker) resumeForJMS(s *Subscription, who *Subscriber, sd *mq.SD) mq.Result {
	// JMS has one method to make a subscription and to come back to it, so whoever may do the first may do the second.
	action := int32(mq.MQSO_RESUME)
	if who.MaySubscribe(s) {
		action = mq.MQSO_ALTER
	}
	if result := who.authorize(action, s); result.Failed() {
		return result
	}
	if s.selectorFault.Failed() {
		return s.cannotSelect()
	}
	result := b.resume(s, who, sd)
	if !result.Failed() {
		s.report(sd)
	}
	return result
}

// makeWay removes a subscription for another of its name.
func (b *Broker) makeWay(old *Subscription, who *Subscriber, sd *mq.SD) mq.Result {
	if old.shared == sd.Shared {
		return b.removeForJMS(old, who, "it has another topic, selector or noLocal, and cannot be replaced")
	}
	kind := "an unshared"
	if old.shared {
		kind = "a shared"
	}
	return mq.Failf(mq.MQRC_SUB_ALREADY_EXISTS, "%q is %s subscription; unsubscribe it first, or choose another name", old.definition.Name(), kind)
}

// Unsubscribe removes the durable subscription that has an SD's JMSName.
func (b *Broker) Unsubscribe(who *Subscriber, sd *mq.SD) mq.Result {
	name, result := b.jmsSubName(who, sd)
	if result.Failed() {
		return result
	}
	defer b.subscriptionLocks.lock(nil, name)()
	s, _, result := b.current(name, mq.ID{})
	switch {
	case result.Failed():
		return result
	case s == nil:
		return mq.Failf(mq.MQRC_NO_SUBSCRIPTION, "there is no subscription %q; check its name and the connection's client id", name)
	}
	return b.removeForJMS(s, who, "it cannot be removed")
}

func (b *Broker) removeForJMS(s *Subscription, who *Subscriber, consequence string) mq.Result {
	if result := who.Authorize(&Use{Action: mq.MQSO_ALTER, Topic: s.Topic, Pattern: s.pattern}); result.Failed() {
		return result
	}
	if result := who.checkOwner(s); result.Failed() {
		return result
	}
	if s.inUse() {
		return mq.Failf(mq.MQRC_SUBSCRIPTION_IN_USE, "subscription %q has a consumer, so %s; close its consumers first", s.definition.Name(), consequence)
	}
	return b.remove(s)
}

// excludedBy returns the publishers that a new subscription gets nothing from. A durable one outlives its family, so it goes by the client id.
func excludedBy(who *Subscriber, sd *mq.SD) message.Family {
	switch {
	case !sd.NoLocal:
		return message.Family{}
	case sd.Options&mq.MQSO_DURABLE != 0:
		return message.Family{ClientID: who.Family.ClientID}
	}
	return message.Family{ID: who.Family.ID}
}

func (t *terms) noLocal() bool { return t.excluded != message.Family{} }

// isLocal reports whether noLocal keeps a publication from the subscription.
func (t *terms) isLocal(m *message.Message) bool {
	if t.excluded.ClientID != "" {
		return t.excluded.ClientID == m.Sender.Family.ClientID
	}
	return t.noLocal() && t.excluded.ID == m.Sender.Family.ID
}
