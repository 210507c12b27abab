package pubsub

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	actionOptions = mq.MQSO_CREATE | mq.MQSO_RESUME | mq.MQSO_ALTER
	// callOptions concern one MQSUB call, not the subscription.
	callOptions = actionOptions | mq.MQSO_FAIL_IF_QUIESCING | mq.MQSO_ALTERNATE_USER_AUTHORITY |
		mq.MQSO_READ_AHEAD | mq.MQSO_NO_READ_AHEAD | mq.MQSO_NO_MULTICAST

	// MaxLevel is the highest SubLevel and PubLevel.
	MaxLevel = 9
)

var subscribeOptions = mq.OptionRules{
	Prefix: "MQSO",
	Others: callOptions | keptOptions | mq.MQSO_DURABLE | mq.MQSO_SCOPE_QMGR,
	OneOf: []int32{
		mq.MQSO_GROUP_SUB | mq.MQSO_MANAGED,
		mq.MQSO_ANY_USERID | mq.MQSO_FIXED_USERID,
		mq.MQSO_NEW_PUBLICATIONS_ONLY | mq.MQSO_PUBLICATIONS_ON_REQUEST,
		mq.MQSO_WILDCARD_CHAR | mq.MQSO_WILDCARD_TOPIC,
		mq.MQSO_READ_AHEAD | mq.MQSO_NO_READ_AHEAD,
	},
	Required: actionOptions,
	Needs: []mq.Need{
		{Any: mq.MQSO_GROUP_SUB, OneOf: mq.MQSO_SET_CORREL_ID},
		{Any: mq.MQSO_NEW_PUBLICATIONS_ONLY, OneOf: mq.MQSO_CREATE},
	},
}

// CheckSD checks the options and fields of an MQSUB call.
func CheckSD(sd *mq.SD) mq.Result {
	if result := checkJMSFields(sd); result.Failed() || sd.Unsubscribe {
		return result
	}
	if result := subscribeOptions.Check(sd.Options); result.Failed() {
		return result
	}
	if sd.SubName.Text == "" && sd.JMSName == "" && sd.Options&(mq.MQSO_DURABLE|mq.MQSO_RESUME|mq.MQSO_ALTER) != 0 {
		return mq.Fail(mq.MQRC_SUB_NAME_ERROR, "MQSO_DURABLE, MQSO_RESUME and MQSO_ALTER need a SubName")
	}
	switch {
	case sd.Options&(mq.MQSO_CREATE|mq.MQSO_ALTER) == 0: // the other fields are outputs
	case sd.SubLevel < 0 || sd.SubLevel > MaxLevel:
		return mq.Failf(mq.MQRC_SD_ERROR, "SubLevel must be 0 to %d", MaxLevel)
	case sd.SubLevel > 1 && sd.Options&mq.MQSO_PUBLICATIONS_ON_REQUEST != 0:
		return mq.Fail(mq.MQRC_OPTIONS_ERROR, "MQSO_PUBLICATIONS_ON_REQUEST needs a SubLevel of 0 or 1")
	case sd.SubExpiry < mq.MQEI_UNLIMITED:
		return mq.Fail(mq.MQRC_EXPIRY_ERROR, "SubExpiry must be MQEI_UNLIMITED or a number of tenths of a second")
	case sd.PubPriority < 0 && sd.PubPriority != mq.MQPRI_PRIORITY_AS_PUBLISHED && sd.PubPriority != mq.MQPRI_PRIORITY_AS_Q_DEF:
		return mq.Fail(mq.MQRC_PRIORITY_ERROR, "PubPriority must be 0 or more, MQPRI_PRIORITY_AS_PUBLISHED or MQPRI_PRIORITY_AS_Q_DEF")
	}
	return mq.OK
}

// optionAttribute ties an MQSO_ option to the attribute that stands for it.
type optionAttribute struct{ option, id, with, without int32 }

func (o optionAttribute) setting(options int32) attr.Setting {
	if options&o.option != 0 {
		return attr.Int(o.id, o.with)
	}
	return attr.Int(o.id, o.without)
}

var (
	fixedOptions = []optionAttribute{
		{mq.MQSO_DURABLE, mq.MQIACF_DURABLE_SUBSCRIPTION, mq.MQSUB_DURABLE_YES, mq.MQSUB_DURABLE_NO},
		{mq.MQSO_MANAGED, mq.MQIACF_DESTINATION_CLASS, mq.MQDC_MANAGED, mq.MQDC_PROVIDED},
		{mq.MQSO_WILDCARD_CHAR, mq.MQIACF_WILDCARD_SCHEMA, mq.MQWS_CHAR, mq.MQWS_TOPIC},
		{mq.MQSO_SCOPE_QMGR, mq.MQIACF_SUBSCRIPTION_SCOPE, mq.MQTSCOPE_QMGR, mq.MQTSCOPE_ALL},
	}
	anyUser   = optionAttribute{mq.MQSO_ANY_USERID, mq.MQIACF_VARIABLE_USER_ID, mq.MQVU_ANY_USER, mq.MQVU_FIXED_USER}
	onRequest = optionAttribute{mq.MQSO_PUBLICATIONS_ON_REQUEST, mq.MQIACF_REQUEST_ONLY, mq.MQRU_PUBLISH_ON_REQUEST, mq.MQRU_PUBLISH_ALL}
)

// fixedSettings are the attributes that an MQSD gives only when it creates a subscription.
func fixedSettings(sd *mq.SD) []attr.Setting {
	settings := []attr.Setting{
		attr.Int(mq.MQIACF_SUB_TYPE, mq.MQSUBTYPE_API),
		attr.Text(mq.MQCA_TOPIC_NAME, sd.ObjectName),
		attr.Text(mq.MQCA_TOPIC_STRING, sd.ObjectString.Text),
		attr.Text(mq.MQCACF_SUB_SELECTOR, sd.SelectionString.Text),
		attr.Int(mq.MQIACF_SUB_LEVEL, sd.SubLevel),
		anyUser.setting(sd.Options),
	}
	for _, o := range fixedOptions {
		settings = append(settings, o.setting(sd.Options))
	}
	return settings
}

// identitySettings are the owner, and the identity context of its copies.
func identitySettings(who *Subscriber, sd *mq.SD) []attr.Setting {
	token, applData := message.AccountingToken(who.Identity.UID), ""
	if sd.Options&mq.MQSO_SET_IDENTITY_CONTEXT != 0 {
		token, applData = sd.PubAccountingToken, sd.PubApplIdentityData
	}
	return []attr.Setting{
		attr.Text(mq.MQCACF_SUB_USER_ID, who.Identity.User),
		attr.Bytes(mq.MQBACF_ACCOUNTING_TOKEN, token[:]),
		attr.Text(mq.MQCACF_APPL_IDENTITY_DATA, applData),
	}
}

// alterableSettings are the attributes that an MQSD gives when it creates or alters a subscription.
func alterableSettings(who *Subscriber, sd *mq.SD) []attr.Setting {
	settings := append(identitySettings(who, sd),
		attr.Text(mq.MQCACF_SUB_USER_DATA, sd.SubUserData.Text),
		attr.Int(mq.MQIACF_EXPIRY, sd.SubExpiry),
		attr.Int(mq.MQIACF_PUB_PRIORITY, sd.PubPriority),
		onRequest.setting(sd.Options),
	)
	if sd.Options&(mq.MQSO_ANY_USERID|mq.MQSO_FIXED_USERID) != 0 {
		settings = append(settings, anyUser.setting(sd.Options))
	}
	if sd.Options&mq.MQSO_SET_CORREL_ID != 0 {
		settings = append(settings, attr.Bytes(mq.MQBACF_DESTINATION_CORREL_ID, sd.SubCorrelID[:]))
	}
	if who.Provided != nil && sd.Options&mq.MQSO_MANAGED == 0 {
		settings = append(settings,
			attr.Text(mq.MQCACF_DESTINATION, who.Provided.QName), attr.Text(mq.MQCACF_DESTINATION_Q_MGR, who.Provided.QMgrName))
	}
	return settings
}

// subscribeOptions returns the MQSO_ options that the terms stand for.
func (t *terms) subscribeOptions() int32 {
	options := t.options
	for _, o := range append([]optionAttribute{anyUser, onRequest}, fixedOptions...) {
		if t.definition.Int(o.id) == o.with {
			options |= o.option
		}
	}
	return options
}

// report fills in the outputs that every MQSUB has.
func (s *Subscription) report(sd *mq.SD) {
	sd.SubCorrelID, sd.PubAccountingToken, sd.ResObjectString.Text = s.correlID, s.identity.AccountingToken, s.Topic
}

// describe writes the subscription into the MQSD of a resume.
func (s *Subscription) describe(sd *mq.SD) {
	d := s.definition
	// MQSO_NEW_PUBLICATIONS_ONLY is left out, as the program could not resume again with it.
	sd.Options = sd.Options&callOptions | s.subscribeOptions()&^mq.MQSO_NEW_PUBLICATIONS_ONLY
	if sd.Options&mq.MQSO_ANY_USERID == 0 {
		sd.Options |= mq.MQSO_FIXED_USERID
	}
	if sd.Options&mq.MQSO_WILDCARD_CHAR == 0 {
		sd.Options |= mq.MQSO_WILDCARD_TOPIC
	}
	sd.SubUserData.Text, sd.SelectionString.Text = d.Text(mq.MQCACF_SUB_USER_DATA), d.Text(mq.MQCACF_SUB_SELECTOR)
	sd.SubExpiry, sd.PubPriority, sd.SubLevel = d.Int(mq.MQIACF_EXPIRY), d.Int(mq.MQIACF_PUB_PRIORITY), s.subLevel
	sd.PubApplIdentityData = d.Text(mq.MQCACF_APPL_IDENTITY_DATA)
}
