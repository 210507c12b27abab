package pubsub

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/psc"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file makes, alters and removes the subscriptions of queued publish/subscribe.

// Marks in terms.registration, above every MQREGO_ bit. They are part of the stored format.
const (
	namedBySubscriber = 1 << 29
	onStream          = 1 << 30
)

// Address is how a queued command identifies a subscriber. CorrelID is zero without CorrelAsId.
type Address struct {
	Destination
	CorrelID mq.ID
}

// Registration is what a queued command says of a subscription.
type Registration struct {
	Sender *message.Identity
	// Context is that of the command's MQMD.
	Context message.IdentityContext
	Address
	// Name may be empty. Topic is relative to TopicObject.
	Name, TopicObject, Topic, Filter, UserData string
	// Identity is the SubIdentity, and may be empty.
	Identity string
	// OnStream says that TopicObject is not a subscription point.
	OnStream bool
	// Options are MQREGO_ bits.
	Options int32
	Expires int64
	// Authorize says whether the sender may make this use of a subscription.
	Authorize func(*Use) mq.Result
	// Respond, if set, is given the attributes of the subscription that a RegSub or DeregSub has dealt with.
	Respond func(*psc.Subscription)
}

// address returns the subscriber for whom a queued command made the subscription.
func (t *terms) address() Address {
	a := Address{Destination: t.queueName()}
	if t.options&mq.MQSO_SET_CORREL_ID != 0 {
		a.CorrelID = t.correlID
	}
	return a
}

// subName returns the name by which queued commands know the subscription, if it has one.
func (t *terms) subName() string {
	if t.registration&namedBySubscriber == 0 {
		return ""
	}
	return cmp.Or(t.addedName, t.definition.Name())
}

// registeredAt reports whether a queued command made the subscription for this subscriber.
func (t *terms) registeredAt(a *Address) bool { return t.registration != 0 && t.address() == *a }

// covers compares the topic and filter. If partly, those that r leaves empty match any.
func (r *Registration) covers(s *Subscription, partly bool) bool {
	same := func(id int32, text string) bool { return partly && text == "" || s.definition.Text(id) == text }
	return same(mq.MQCA_TOPIC_STRING, r.Topic) && same(mq.MQCA_TOPIC_NAME, r.TopicObject) && same(mq.MQCACF_SUB_SELECTOR, r.Filter)
}

// madeUpName is the name of a subscription that has no SubName.
func (r *Registration) madeUpName() string {
	branch := r.TopicObject
	if r.Filter != "" {
		branch += fmt.Sprintf(":%.8X", sha256.Sum256([]byte(r.Filter)))
	}
	return fmt.Sprintf("%s %s %X %s %s", r.QMgrName, r.QName, r.CorrelID, branch, r.Topic)
}

func (r *Registration) authorize(s *Subscription, d Destination) mq.Result {
	return r.Authorize(&Use{Action: mq.MQSO_CREATE, Topic: s.Topic, Pattern: s.pattern, Queue: &d})
}

func (r *Registration) respond(s *Subscription) {
	if r.Respond == nil {
		return
	}
	d := s.definition
	options := s.registration & (psc.Persistence | mq.MQREGO_INFORM_IF_RETAINED)
	for registration, option := range subscribeOptionOf {
		if s.subscribeOptions()&option != 0 {
			options |= registration
		}
	}
	if d.Int(mq.MQIACF_SUBSCRIPTION_SCOPE) == mq.MQTSCOPE_QMGR {
		options |= mq.MQREGO_LOCAL
	}
	r.Respond(&psc.Subscription{
		Topic: d.Text(mq.MQCA_TOPIC_STRING), SubPoint: s.subPoint(), Filter: d.Text(mq.MQCACF_SUB_SELECTOR),
		QName: s.queueName().QName, QMgrName: s.queueName().QMgrName, SubName: s.subName(), SubUserData: d.Text(mq.MQCACF_SUB_USER_DATA),
		Identities: s.joined.members, Options: options,
	})
}

func (r *Registration) owns(s *Subscription) bool {
	return s.definition.Text(mq.MQCACF_SUB_USER_ID) == r.Sender.User
}

// checkAvailable refuses a subscription that is open, or is another user's alone.
func (r *Registration) checkAvailable(s *Subscription, wrongUser int32) mq.Result {
	if !r.owns(s) && s.definition.Int(mq.MQIACF_VARIABLE_USER_ID) == mq.MQVU_FIXED_USER {
		return mq.Fail(wrongUser, "the subscription belongs to another user, who did not register it with VariableUserId")
	}
	if s.inUse() {
		return mq.Fail(mq.MQRCCF_SUBSCRIPTION_IN_USE, errInUse.Why)
	}
	return mq.OK
}

// subscribeOptionOf gives the MQSO_ option that stands for each of some MQREGO_ options.
var subscribeOptionOf = map[int32]int32{
	mq.MQREGO_VARIABLE_USER_ID: mq.MQSO_ANY_USERID, mq.MQREGO_PUBLISH_ON_REQUEST_ONLY: mq.MQSO_PUBLICATIONS_ON_REQUEST,
	mq.MQREGO_NEW_PUBLICATIONS_ONLY: mq.MQSO_NEW_PUBLICATIONS_ONLY, mq.MQREGO_CORREL_ID_AS_IDENTITY: mq.MQSO_SET_CORREL_ID,
}

// applyTo returns terms with all that a RegSub can alter.
func (r *Registration) applyTo(t terms, b *Broker) terms {
	options := int32(0)
	for registration, option := range subscribeOptionOf {
		if r.Options&registration != 0 {
			options |= option
		}
	}
	scope := int32(mq.MQTSCOPE_ALL)
	if r.Options&mq.MQREGO_LOCAL != 0 {
		scope = mq.MQTSCOPE_QMGR
	}
	identity := r.Context
	if t.registration != 0 && t.definition.Text(mq.MQCACF_SUB_USER_ID) == r.Sender.User { // its first registration's stands
		identity = t.identity
	}
	sd := mq.SD{
		Options: options | mq.MQSO_SET_IDENTITY_CONTEXT, SubCorrelID: r.CorrelID, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED,
		SubExpiry: message.Remaining(r.Expires, b.env.Now), PubAccountingToken: identity.AccountingToken, PubApplIdentityData: mq.Trim(identity.ApplData[:]),
	}
	sd.SubUserData.Text = r.UserData
	t.definition = t.definition.With(alterableSettings(&Subscriber{Identity: r.Sender, Provided: &r.Destination}, &sd)...).
		With(anyUser.setting(options), attr.Int(mq.MQIACF_SUBSCRIPTION_SCOPE, scope))
	t.options, t.expires = options&keptOptions, r.Expires
	t.registration = t.registration&namedBySubscriber | r.Options&mq.MQREGO_INFORM_IF_RETAINED |
		cmp.Or(r.Options&psc.Persistence, mq.MQREGO_PERSISTENT_AS_PUBLISH)
	if r.OnStream {
		t.registration |= onStream
	}
	return t
}

// Register is RegSub for one topic. It makes a subscription, or alters the one that r identifies.
func (b *Broker) Register(r *Registration) mq.Result {
	defer b.lockSubscriber(r)()
	temporary, result := b.temporaryQueue(r.Destination)
	if result.Failed() {
		return result
	}
	name := cmp.Or(r.Name, r.madeUpName())
	named, twins, unlock := b.lockRegistered(r, name)
	defer unlock()
	s, _, result := b.current(name, mq.ID{})
	if result.Failed() {
		return result
	}
	if len(named) > 0 {
		s = named[0]
	} else if r.Name == "" && len(twins) > 0 {
		s = twins[0]
	}
	addsName := r.Options&mq.MQREGO_ADD_NAME != 0
	switch {
	case name == DefaultSubscription, s != nil && (addsName || s.registration == 0 || !r.covers(s, false)):
		return mq.Fail(mq.MQRCCF_DUPLICATE_SUBSCRIPTION, "a subscription already has that name; remove it, or choose another SubName")
	case s == nil && len(twins) > 0 && twins[0].subName() == "":
		if !addsName {
			return errUnnamed
		}
		return b.reregister(twins[0], r, temporary)
	case len(twins) > 0 && !slices.Contains(twins, s):
		return mq.Fail(mq.MQRCCF_DUPLICATE_SUBSCRIPTION, "the subscriber already has this subscription, under another name")
	case s != nil:
		return b.reregister(s, r, temporary)
	case len(name) > mq.MQ_SUB_NAME_LENGTH:
		return mq.Fail(mq.MQRCCF_SUB_NAME_ERROR, "the topic is too long to make a subscription's name of; give a SubName")
	}
	return b.registerNew(r, name, temporary)
}

var errUnnamed = mq.Fail(mq.MQRCCF_SUB_NAME_ERROR, "the subscriber has this subscription with no name; leave SubName out, or send a RegSub with AddName")

// temporaryQueue checks a subscriber's queue, and returns it if it is temporary dynamic.
func (b *Broker) temporaryQueue(d Destination) (*catalog.Object, mq.Result) {
	way, result := b.router.Resolve(d.QMgrName, d.QName)
	if result.Reason == mq.MQRC_UNKNOWN_REMOTE_Q_MGR {
		return nil, mq.Fail(mq.MQRCCF_Q_MGR_NAME_ERROR, result.Why)
	} else if result.Failed() {
		return nil, mq.Fail(mq.MQRCCF_Q_NAME_ERROR, result.Why)
	}
	defer way.Release()
	switch {
	case way.Local == nil:
		return nil, mq.Failf(mq.MQRCCF_Q_NAME_ERROR, "%s is a model queue or leads to a topic, so it cannot take publications", d.QName)
	case way.Local.Definition().Int(mq.MQIA_DEFINITION_TYPE) == mq.MQQDT_TEMPORARY_DYNAMIC && !way.Local.Managed():
		return way.Local, mq.OK
	}
	return nil, mq.OK
}

func (b *Broker) registerNew(r *Registration, name string, temporary *catalog.Object) mq.Result {
	sd := mq.SD{ObjectName: r.TopicObject, SubLevel: 1}
	sd.ObjectString.Text, sd.SelectionString.Text = r.Topic, r.Filter
	if temporary == nil { // neither the queue nor its subscription outlives a restart
		sd.Options = mq.MQSO_DURABLE
	}
	definition := attr.New(attr.Sub, name).With(fixedSettings(&sd)...).With(attr.Int(mq.MQIACF_PUBSUB_PROPERTIES, mq.MQPSPROP_RFH2))
	joined, result := identitySet{}.afterRegistering(r.Identity, r.Options)
	if result.Failed() {
		return result
	}
	t := r.applyTo(terms{definition: definition, joined: joined}, b)
	if r.Name != "" {
		t.registration |= namedBySubscriber
	}
	s, result := b.draft(b.env.IDs.Next(), t, r.CorrelID == mq.ID{})
	if result.Failed() {
		return result
	}
	if s.selectorFault.Failed() {
		return s.selectorFault
	}
	if result = r.authorize(s, r.Destination); result.Failed() {
		return result
	}
	s.temporary = temporary
	if result = b.establish(s); result.Failed() {
		return result
	}
	r.respond(s)
	if temporary != nil && temporary.Deleted() { // too late for DeleteTemporary to see it
		b.remove(s)
	}
	return result
}

func (b *Broker) reregister(s *Subscription, r *Registration, temporary *catalog.Object) mq.Result {
	if result := r.authorize(s, r.Destination); result.Failed() {
		return result
	}
	if result := r.checkAvailable(s, mq.MQRCCF_DUPLICATE_IDENTITY); result.Failed() {
		return result
	}
	t := s.terms
	var joining mq.Result
	if t.joined, joining = s.joined.afterRegistering(r.Identity, r.Options); joining.Failed() {
		return joining
	}
	if r.Options&mq.MQREGO_ADD_NAME != 0 {
		t.addedName, t.registration = r.Name, t.registration|namedBySubscriber
	}
	alters := r.Options&mq.MQREGO_NO_ALTERATION == 0
	if alters {
		if temporary != s.temporary {
			return mq.Fail(mq.MQRCCF_Q_NAME_ERROR, "a subscription cannot move to or from a temporary dynamic queue; deregister it first")
		}
		if result := b.checkAllowed(b.catalog.ResolveTopic(s.pattern.Stem()), false); result.Failed() {
			return result
		}
		t = r.applyTo(t, b)
		t.definition = t.definition.With(attr.Bytes(mq.MQBACF_DESTINATION_CORREL_ID, new(cmp.Or(r.CorrelID, s.ID))[:])).Altered(b.env.Now())
	}
	if alters || r.Options&(psc.Join|mq.MQREGO_ADD_NAME) != 0 {
		if result := b.amend(s, t); result.Failed() {
			return result
		}
	}
	r.respond(s)
	return joining
}

// Deregister is DeregSub for one topic, or with DeregAll for many. If any subscription is refused, none is removed.
// With an identity, it removes that from each set, and a subscription only if nobody is left in it.
func (b *Broker) Deregister(r *Registration) mq.Result {
	defer b.lockSubscriber(r)()
	found, unlock, result := b.lockReferred(r)
	defer unlock()
	if result.Failed() {
		return result
	}
	if found = slices.DeleteFunc(found, func(s *Subscription) bool { return r.Identity != "" && !s.joined.has(r.Identity) }); len(found) == 0 {
		return errNotJoined
	}
	for _, s := range found {
		result = r.checkAvailable(s, mq.MQRCCF_WRONG_USER)
		if !result.Failed() && !r.owns(s) { // an owner who has lost its authority can still leave
			result = r.authorize(s, s.queueName())
		}
		if result.Failed() {
			return result
		}
	}
	var ended []*Subscription
	for _, s := range found {
		t := s.terms
		t.joined = s.joined.without(r.Identity)
		if r.Identity == "" || len(t.joined.members) == 0 && r.Options&mq.MQREGO_LEAVE_ONLY == 0 {
			ended = append(ended, s)
		} else if result = b.amend(s, t); result.Failed() {
			return result
		}
	}
	if result = b.remove(ended...); !result.Failed() {
		r.respond(found[0])
	}
	return result
}

// RequestUpdate is ReqUpdate: it sends a registered subscriber its retained publications.
func (b *Broker) RequestUpdate(r *Registration) mq.Result {
	found, unlock, result := b.lockReferred(r)
	defer unlock()
	if result.Failed() {
		return result
	}
	s := found[0]
	if result := r.checkAvailable(s, mq.MQRCCF_WRONG_USER); result.Failed() {
		return result
	}
	if result := r.authorize(s, s.queueName()); result.Failed() {
		return result
	}
	count, result := b.resendRetained(s)
	if count == 0 && !result.Failed() {
		return mq.Failf(mq.MQRCCF_NO_RETAINED_MSG, "no retained publication matches %q", s.Topic)
	}
	return result
}

// DeleteTemporary deletes a temporary dynamic queue with the subscriptions registered on it.
func (b *Broker) DeleteTemporary(o *catalog.Object) mq.Result {
	b.deregisterFrom(o)       // first, so that no publication is undeliverable
	defer b.deregisterFrom(o) // for a RegSub that came in between
	return b.catalog.DeleteDynamic(o, queue.Regardless)
}

func (b *Broker) deregisterFrom(o *catalog.Object) {
	b.mu.RLock()
	found := b.onTemporary.oldestFirst(o)
	b.mu.RUnlock()
	if found != nil {
		defer b.lock(found...)()
		b.remove(found...)
	}
}
