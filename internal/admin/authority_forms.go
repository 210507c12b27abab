package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The commands that dmpmqaut and dspmqaut send. They are DISPLAY AUTHREC and DISPLAY ENTAUTH, answered as JSON.
const (
	CodeAuthRecords     = 100_020
	CodeEntityAuthority = 100_021
)

// MaxEntities is how many principals, and how many groups, one command can name.
const MaxEntities = 256

func authorityForms() []*Form {
	objectType := attr.AuthRecord.Attribute(mq.MQIACF_OBJECT_TYPE)
	anyType := widened(attr.AuthRecord, objectType.ID, attr.Word{Text: "ALL", Value: mq.MQOT_ALL})
	profile, object, component := attr.AuthRecord.NameAttribute(), attr.EntityAuthority.NameAttribute(), attr.AuthService.NameAttribute()
	principal := &attr.Definition{ID: mq.MQCACF_PRINCIPAL_ENTITY_NAMES, Keyword: "PRINCIPAL", Type: attr.String, Width: mq.MQ_ENTITY_NAME_LENGTH}
	group := &attr.Definition{ID: mq.MQCACF_GROUP_ENTITY_NAMES, Keyword: "GROUP", Type: attr.String, Width: mq.MQ_ENTITY_NAME_LENGTH}
	several := func(one attr.Definition) *attr.Definition {
		one.Type, one.MaxItems = attr.StringList, MaxEntities
		return &one
	}
	authorities := func(id int32, keyword string) *attr.Definition {
		return &attr.Definition{ID: id, Keyword: keyword, Type: attr.IntegerList, Words: attr.Authorities, MaxItems: len(attr.Authorities)}
	}
	match := choice(mq.MQIACF_AUTH_OPTIONS, "MATCH",
		attr.Word{Text: "PROFILE", Value: mq.MQAUTHOPT_NAME_ALL_MATCHING | mq.MQAUTHOPT_ENTITY_EXPLICIT},
		attr.Word{Text: "EXACT", Value: mq.MQAUTHOPT_NAME_EXPLICIT | mq.MQAUTHOPT_ENTITY_EXPLICIT},
		attr.Word{Text: "MEMBERSHIP", Value: mq.MQAUTHOPT_NAME_ALL_MATCHING | mq.MQAUTHOPT_ENTITY_SET})
	display := func(kind attr.Kind, code int32, done string, options ...*attr.Definition) *Form {
		form := about("DISPLAY", kind, code, done, append(options, component, all)...)
		form.Name = nil
		return form
	}
	return []*Form{
		{
			Verb: "SET", Object: "AUTHREC", Code: mq.MQCMD_SET_AUTH_REC, Done: "AMQ8862I: IBM MQ authority record set.",
			Options: []*attr.Definition{profile, objectType, several(*principal), several(*group), component,
				authorities(mq.MQIACF_AUTH_ADD_AUTHS, "AUTHADD"), authorities(mq.MQIACF_AUTH_REMOVE_AUTHS, "AUTHRMV")},
		},
		{
			Verb: "DELETE", Object: "AUTHREC", Code: mq.MQCMD_DELETE_AUTH_REC, Done: "AMQ8863I: IBM MQ authority record deleted.",
			Options: []*attr.Definition{profile, objectType, several(*principal), several(*group), component, ignoreState},
		},
		display(attr.AuthRecord, mq.MQCMD_INQUIRE_AUTH_RECS, "AMQ8864I: Display authority record details.", profile, anyType, principal, group, match),
		display(attr.EntityAuthority, mq.MQCMD_INQUIRE_ENTITY_AUTH, "AMQ8866I: Display entity authority details.", object, objectType, principal, group),
		display(attr.AuthService, mq.MQCMD_INQUIRE_AUTH_SERVICE, "AMQ8867I: Display authorization service details."),
		{
			Verb: "REFRESH", Object: "SECURITY", Code: mq.MQCMD_REFRESH_SECURITY, Done: "AMQ8560I: IBM MQ security cache refreshed.",
			Name: genericName(0, "SECURITY"), NameOptional: true,
			Options: []*attr.Definition{choice(mq.MQIACF_SECURITY_TYPE, "TYPE", attr.Word{Text: "AUTHSERV", Value: mq.MQSECTYPE_AUTHSERV},
				attr.Word{Text: "CONNAUTH", Value: mq.MQSECTYPE_CONNAUTH}, attr.Word{Text: "SSL", Value: mq.MQSECTYPE_SSL})},
		},
		{Verb: "EMCUE", Object: "AUTHREC", Code: CodeAuthRecords, Options: []*attr.Definition{profile, anyType, principal, group, match, component}},
		{Verb: "EMCUE", Object: "ENTAUTH", Code: CodeEntityAuthority, Options: []*attr.Definition{object, objectType, principal, group, component}},
	}
}

func channelRuleForms() []*Form {
	kinds := []attr.Kind{attr.BlockUser, attr.BlockAddr, attr.SSLPeerMap, attr.AddressMap, attr.UserMap, attr.QMgrMap}
	set := about("SET", kinds[0], mq.MQCMD_SET_CHLAUTH_REC, "AMQ8877I: IBM MQ channel authentication record set.", kinds[0].Selector(),
		choice(mq.MQIACF_ACTION, "ACTION", attr.Word{Text: "ADD", Value: mq.MQACT_ADD}, attr.Word{Text: "REPLACE", Value: mq.MQACT_REPLACE},
			attr.Word{Text: "REMOVE", Value: mq.MQACT_REMOVE}, attr.Word{Text: "REMOVEALL", Value: mq.MQACT_REMOVEALL}))
	display := about("DISPLAY", kinds[0], mq.MQCMD_INQUIRE_CHLAUTH_RECS, "AMQ8878I: Display channel authentication record details.", all,
		widened(kinds[0], mq.MQIACF_CHLAUTH_TYPE, attr.Word{Text: "ALL", Value: mq.MQCAUT_ALL}),
		choice(mq.MQIACH_MATCH, "MATCH", attr.Word{Text: "GENERIC", Value: mq.MQMATCH_GENERIC}, attr.Word{Text: "RUNCHECK", Value: mq.MQMATCH_RUNCHECK},
			attr.Word{Text: "EXACT", Value: mq.MQMATCH_EXACT}, attr.Word{Text: "ALL", Value: mq.MQMATCH_ALL}),
		attr.UserMap.Keyword("ADDRESS"), attr.UserMap.Keyword("CLNTUSER"), attr.QMgrMap.Keyword("QMNAME"),
		attr.SSLPeerMap.Keyword("SSLPEER"), attr.SSLPeerMap.Keyword("SSLCERTI"))
	set.Kinds, set.Sets, display.Kinds, display.Brief = kinds, true, kinds, true
	return []*Form{set, display}
}
