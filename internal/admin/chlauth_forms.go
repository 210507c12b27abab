package admin

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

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
