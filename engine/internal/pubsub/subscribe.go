package pubsub

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Subscriber is the program that calls MQSUB.
type Subscriber struct {
	Connection mq.ID
	Identity   *message.Identity
	Program    string
	// Family is zero unless the program uses JMS.
	Family message.Family
	// Provided is the queue whose handle the program gave, or nil.
	Provided *Destination
	// Temporary says that Provided is a temporary dynamic queue.
	Temporary bool
	// Authorize says whether the program may make this use of a subscription.
	Authorize func(*Use) mq.Result
	// MaySubscribe says whether the program has sub authority for a subscription's topic, and raises no event.
	MaySubscribe func(*Subscription) bool
	// OpenQueue opens the subscription's queue for a program that gave no handle.
	OpenQueue func(d Destination, managed bool) mq.Result
}

// Use is what an MQSUB call is about to do.
type Use struct {
	// Action is MQSO_CREATE, MQSO_ALTER or MQSO_RESUME.
	Action  int32
	Topic   string
	Pattern *topic.Pattern
	// Queue is nil for a managed subscription. Opens says that the call will return a handle for it.
	Queue *Destination
	Opens bool
}

func (who *Subscriber) authorize(action int32, s *Subscription) mq.Result {
	use := Use{Action: action, Topic: s.Topic, Pattern: s.pattern}
	if s.managed == nil {
		use.Queue, use.Opens = who.Provided, who.Provided == nil
		if use.Opens {
			use.Queue = new(s.queueName())
		}
	}
	return who.Authorize(&use)
}

// checkOwner refuses a subscription that is another user's alone.
func (who *Subscriber) checkOwner(s *Subscription) mq.Result {
	d := s.definition
	if owner := d.Text(mq.MQCACF_SUB_USER_ID); d.Int(mq.MQIACF_VARIABLE_USER_ID) == mq.MQVU_FIXED_USER && owner != who.Identity.User {
		return mq.Failf(mq.MQRC_IDENTITY_MISMATCH, "subscription %q belongs to %q, and was not made with MQSO_ANY_USERID", d.Name(), owner)
	}
	return mq.OK
}

// Destination names a subscriber's queue.
type Destination struct{ QName, QMgrName string }

func (t *terms) queueName() Destination {
	return Destination{t.definition.Text(mq.MQCACF_DESTINATION), t.definition.Text(mq.MQCACF_DESTINATION_Q_MGR)}
}

// Subscribe creates, resumes or alters a subscription, and fills in the outputs of sd, which has passed CheckSD.
func (b *Broker) Subscribe(who *Subscriber, sd *mq.SD) (*Subscription, mq.Result) {
	if result := b.CheckEnabled(); result.Failed() {
		return nil, result
	}
	if sd.NoLocal && who.Family.ID == (mq.ID{}) {
		return nil, mq.Fail(mq.MQRC_OPTIONS_ERROR, "NoLocal needs a connection that has a Family")
	}
	if sd.JMSName != "" {
		return b.subscribeByJMSName(who, sd)
	}
	name, newID := sd.SubName.Text, b.env.IDs.Next()
	defer b.subscriptionLocks.lock(nil, lockKey(name, newID))()
	s, hadExpired, result := b.current(name, mq.ID{})
	mayResume := sd.Options&(mq.MQSO_RESUME|mq.MQSO_ALTER) != 0
	var before terms
	if s != nil {
		before = s.terms
	}
	switch {
	case result.Failed():
	case name == DefaultSubscription && mayResume:
		return nil, mq.Failf(mq.MQRC_INVALID_SUBSCRIPTION, "%s only holds the defaults for DEFINE SUB", name)
	case name == DefaultSubscription, s != nil && !mayResume:
		return nil, mq.Failf(mq.MQRC_SUB_ALREADY_EXISTS, "subscription %q exists; add MQSO_RESUME to use it", name)
	case s != nil && s.proxy != nil:
		return nil, errProxy
	case s != nil && s.shared:
		return nil, mq.Failf(mq.MQRC_INVALID_SUBSCRIPTION, "%q is a shared subscription, which only JMS programs can use", name)
	case s != nil:
		if result = who.authorize(cmp.Or(sd.Options&mq.MQSO_ALTER, mq.MQSO_RESUME), s); !result.Failed() {
			result = b.resume(s, who, sd)
		}
	case sd.Options&mq.MQSO_CREATE != 0:
		if s, result = b.prepare(newID, who, sd); !result.Failed() {
			result = b.begin(s, who)
		}
	case hadExpired:
		return nil, mq.Failf(mq.MQRC_INVALID_SUBSCRIPTION, "subscription %q has expired; create it again", name)
	default:
		return nil, mq.Failf(mq.MQRC_NO_SUBSCRIPTION, "there is no subscription %q; add MQSO_CREATE to make it", name)
	}
	if result.Failed() {
		return nil, result
	}
	b.reportDoubts(who, sd, s, &before)
	s.report(sd)
	if s.selectorFault.Failed() {
		return s, mq.Warn(mq.MQRC_SELECTION_NOT_AVAILABLE, s.cannotSelect().Why)
	}
	return s, mq.OK
}

var errNoDestination = mq.Fail(mq.MQRC_HOBJ_ERROR, "the subscription needs a queue: give the handle of one, or use MQSO_MANAGED")

// checkProvided refuses a queue that would not last as long as the subscription.
func (who *Subscriber) checkProvided(sd *mq.SD) mq.Result {
	if who.Temporary && sd.Options&mq.MQSO_DURABLE != 0 {
		return mq.Failf(mq.MQRC_INVALID_DESTINATION,
			"%s is a temporary dynamic queue, so a durable subscription cannot use it; give a lasting queue, or use MQSO_MANAGED", who.Provided.QName)
	}
	return mq.OK
}

// prepare drafts the subscription that an MQSD describes, if the program may make it.
func (b *Broker) prepare(id mq.ID, who *Subscriber, sd *mq.SD) (*Subscription, mq.Result) {
	if sd.Options&mq.MQSO_MANAGED == 0 && who.Provided == nil {
		return nil, errNoDestination
	}
	if result := who.checkProvided(sd); result.Failed() {
		return nil, result
	}
	definition := attr.New(attr.Sub, sd.SubName.Text).With(fixedSettings(sd)...).With(alterableSettings(who, sd)...)
	t := terms{definition: definition, options: sd.Options & keptOptions, program: who.Program, shared: sd.Shared, excluded: excludedBy(who, sd)}
	s, result := b.draft(id, t, sd.Options&mq.MQSO_SET_CORREL_ID == 0)
	if result.Failed() {
		return nil, result
	}
	switch {
	case s.selectorFault.Failed() && who.Family.ID != (mq.ID{}): // JMS has only the one syntax
		return nil, s.selectorFault
	case s.selectorFault.Failed():
		return nil, s.cannotSelect()
	}
	if result = s.selector.CheckUse(who.Family.ID != mq.ID{}); result.Failed() {
		return nil, result
	}
	return s, who.authorize(mq.MQSO_CREATE, s)
}

// begin makes a prepared subscription, and opens it.
func (b *Broker) begin(s *Subscription, who *Subscriber) mq.Result {
	s.holders = []mq.ID{who.Connection}
	result := b.establish(s)
	if result.Failed() || s.managed == nil {
		return result
	}
	if result = who.OpenQueue(s.queueName(), true); result.Failed() {
		b.remove(s)
	}
	return result
}

// resume opens a subscription for a program whose authority has been checked.
func (b *Broker) resume(s *Subscription, who *Subscriber, sd *mq.SD) mq.Result {
	if result := who.checkOwner(s); result.Failed() {
		return result
	}
	d := s.definition
	if s.inUse() && !s.shared {
		return mq.Failf(mq.MQRC_SUBSCRIPTION_IN_USE, "subscription %q is open on connection %X; close that handle first", d.Name(), s.holders[0])
	}
	if result := b.checkAllowed(b.catalog.ResolveTopic(s.pattern.Stem()), false); result.Failed() {
		return result
	}
	t, now := s.terms, b.env.Now()
	t.resumed = now.UnixNano()
	altering := sd.Options&mq.MQSO_ALTER != 0
	if altering {
		if result := b.checkAlterable(s, who, sd); result.Failed() {
			return result
		}
		t.definition = d.With(alterableSettings(who, sd)...).Altered(now)
		t.options = t.options&^mq.MQSO_SET_IDENTITY_CONTEXT | sd.Options&(mq.MQSO_SET_IDENTITY_CONTEXT|mq.MQSO_SET_CORREL_ID)
		t.expires = message.Deadline(now, sd.SubExpiry)
	} else {
		if who.Provided != nil && sd.Options&mq.MQSO_MANAGED == 0 && !b.sameQueue(*who.Provided, s.queueName()) {
			return mq.Failf(mq.MQRC_HOBJ_ERROR, "subscription %q delivers to %s; give a handle of that queue, or MQHO_NONE", d.Name(), s.queueName().QName)
		}
		if d.Text(mq.MQCACF_SUB_USER_ID) != who.Identity.User {
			t.definition = d.With(identitySettings(who, &mq.SD{})...)
			t.options &^= mq.MQSO_SET_IDENTITY_CONTEXT
		}
	}
	if who.Provided == nil || s.managed != nil {
		if result := who.OpenQueue(s.queueName(), s.managed != nil); result.Failed() {
			return result
		}
	}
	change := b.renew
	if altering {
		change = b.amend
	}
	if result := change(s, t); result.Failed() {
		return result
	}
	b.addHolder(s, who.Connection)
	if !altering {
		s.describe(sd)
	}
	return mq.OK
}

// sameQueue reports whether two names lead to one queue, perhaps through aliases.
func (b *Broker) sameQueue(x, y Destination) bool {
	resolved := func(d Destination) Destination {
		r, result := b.router.Resolve(d.QMgrName, d.QName)
		if result.Failed() {
			return d
		}
		defer r.Release()
		return Destination{r.QName, r.QMgrName}
	}
	return resolved(x) == resolved(y)
}

// namesOtherTopic reports whether an MQSD names a topic, and not the subscription's, however it splits the string.
func (b *Broker) namesOtherTopic(s *Subscription, sd *mq.SD) bool {
	// The parts as first given still serve once the topic object has been deleted.
	sameName := sd.ObjectName == "" || sd.ObjectName == s.definition.Text(mq.MQCA_TOPIC_NAME)
	sameString := sd.ObjectString.Text == "" || sd.ObjectString.Text == s.definition.Text(mq.MQCA_TOPIC_STRING)
	if sameName && sameString {
		return false
	}
	text, result := b.catalog.FullTopic(sd.ObjectName, sd.ObjectString.Text)
	return result.Failed() || text != s.Topic
}

func (b *Broker) checkAlterable(s *Subscription, who *Subscriber, sd *mq.SD) mq.Result {
	wanted := s.definition.With(fixedSettings(sd)...)
	differs := func(id int32) bool { return wanted.Get(id) != s.definition.Get(id) }
	schemeDiffers := sd.Options&(mq.MQSO_WILDCARD_CHAR|mq.MQSO_WILDCARD_TOPIC) != 0 && differs(mq.MQIACF_WILDCARD_SCHEMA)
	refuse := func(reason int32, what string) mq.Result {
		return mq.Failf(reason, "a subscription's %s cannot be altered; remove it and create it again", what)
	}
	switch {
	case differs(mq.MQIACF_DURABLE_SUBSCRIPTION):
		return refuse(mq.MQRC_DURABILITY_NOT_ALTERABLE, "durability")
	case schemeDiffers, b.namesOtherTopic(s, sd):
		return refuse(mq.MQRC_TOPIC_NOT_ALTERABLE, "topic or wildcard scheme")
	case sd.SelectionString.Text != "" && differs(mq.MQCACF_SUB_SELECTOR):
		return refuse(mq.MQRC_SELECTOR_NOT_ALTERABLE, "selector")
	case differs(mq.MQIACF_SUB_LEVEL):
		return refuse(mq.MQRC_SUBLEVEL_NOT_ALTERABLE, "SubLevel")
	case (sd.Options^s.options)&mq.MQSO_GROUP_SUB != 0:
		return refuse(mq.MQRC_GROUPING_NOT_ALTERABLE, "grouping")
	case differs(mq.MQIACF_DESTINATION_CLASS):
		return refuse(mq.MQRC_DEST_CLASS_NOT_ALTERABLE, "use of MQSO_MANAGED")
	}
	return who.checkProvided(sd)
}

func (b *Broker) addHolder(s *Subscription, connection mq.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	s.holders = append(s.holders, connection)
}

func (b *Broker) removeHolder(s *Subscription, connection mq.ID) {
	b.mu.Lock()
	defer b.mu.Unlock()
	at := slices.Index(s.holders, connection)
	s.holders = slices.Delete(s.holders, at, at+1)
}

// Close closes a connection's handle of a subscription, with the MQCO_KEEP_SUB or MQCO_REMOVE_SUB in options, if any.
func (b *Broker) Close(s *Subscription, connection mq.ID, options int32) mq.Result {
	defer b.lock(s)()
	last, removing := len(s.holders) == 1, options&mq.MQCO_REMOVE_SUB != 0
	switch {
	case options&mq.MQCO_KEEP_SUB != 0 && !s.durable():
		return mq.Fail(mq.MQRC_OPTION_NOT_VALID_FOR_TYPE, "MQCO_KEEP_SUB needs a subscription made with MQSO_DURABLE")
	case removing && !last:
		return mq.Failf(mq.MQRC_SUBSCRIPTION_IN_USE, "subscription %q has other consumers; close them first", s.definition.Name())
	case removing || last && !s.durable():
		return b.remove(s)
	}
	b.removeHolder(s, connection)
	return mq.OK
}
