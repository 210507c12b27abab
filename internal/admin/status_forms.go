package admin

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func statusForms() []*Form {
	display := func(code int32, done string, kinds []attr.Kind, options ...*attr.Definition) *Form {
		form := about("DISPLAY", kinds[0], code, done, append(options, all)...)
		form.Kinds = kinds
		return form
	}
	unnamed := func(form *Form) *Form { form.Name = nil; return form }
	word := func(text string, value int32) attr.Word { return attr.Word{Text: text, Value: value} }

	subID := attr.SubStatus.Attribute(mq.MQBACF_SUB_ID)
	subscriptions := display(mq.MQCMD_INQUIRE_SUB_STATUS, "AMQ8099I: IBM MQ subscription status inquired.", []attr.Kind{attr.SubStatus}, subID,
		widened(attr.SubStatus, mq.MQIACF_DURABLE_SUBSCRIPTION, word("ALL", mq.MQSUB_DURABLE_ALL)),
		widened(attr.SubStatus, mq.MQIACF_SUB_TYPE, word("USER", mq.MQSUBTYPE_USER), word("ALL", mq.MQSUBTYPE_ALL)))
	subscriptions.NameOr = subID.Keyword

	// A connection's name is hex digits: the last 16 of its id, or all 48.
	connection := &attr.Definition{ID: mq.MQBACF_CONNECTION_ID, Keyword: "CONN", Type: attr.String, Width: 2 * mq.MQ_CONNECTION_ID_LENGTH}
	extension := &attr.Definition{Keyword: "EXTCONN", Type: attr.String, Width: 32}
	connections := display(mq.MQCMD_INQUIRE_CONNECTION, "AMQ8276I: Display Connection details.", []attr.Kind{attr.Connection, attr.ConnectionHandle},
		extension, widened(attr.Connection, mq.MQIACF_CONN_INFO_TYPE, word("ALL", mq.MQIACF_CONN_INFO_ALL), word("*", mq.MQIACF_CONN_INFO_ALL)))
	connections.Name = connection

	queues := display(mq.MQCMD_INQUIRE_Q_STATUS, "AMQ8450I: Display queue status details.", []attr.Kind{attr.QStatus, attr.QHandleStatus},
		attr.QStatus.Selector(),
		choice(mq.MQIACF_OPEN_TYPE, "OPENTYPE", word("ALL", mq.MQQSOT_ALL), word("INPUT", mq.MQQSOT_INPUT), word("OUTPUT", mq.MQQSOT_OUTPUT)))
	queues.Unfiltered = strings.Fields("QTIME TYPE URID")
	queues.Groups = map[string][]string{"MONITOR": {"LGETDATE", "LGETTIME", "LPUTDATE", "LPUTTIME", "MONQ", "MSGAGE", "QTIME"}}

	manager := unnamed(display(mq.MQCMD_INQUIRE_Q_MGR_STATUS, "AMQ8705I: Display Queue Manager Status Details.", []attr.Kind{attr.QMgrStatus},
		attr.QMgrStatus.Attribute(mq.MQIACF_Q_MGR_STATUS_INFO_TYPE)))
	manager.Brief = true
	manager.Untracked = strings.Fields(`ARCHLOG CHKPTCNT CHKPTOPS CHKPTSZ CURRLOG DATFSSZ DATFSUSE DATPATH DISKLSN
		LOG LOGEXTSZ LOGFSSZ LOGFSUSE LOGINUSE LOGPATH LOGPRIM LOGSEC LOGSTRDA LOGSTRL LOGSTRTI LOGTYPE
		LOGUTIL MEDIALOG NHATYPE QMFSENC QMFSSZ QMFSUSE QUORUM RECLOG`)

	statistics := about("RESET", attr.QStatistics, mq.MQCMD_RESET_Q_STATS, "Queue statistics, which have now been reset.")
	statistics.Shows = true

	return []*Form{
		queues, statistics, subscriptions, connections, manager,
		display(mq.MQCMD_INQUIRE_APPL_STATUS, "AMQ8932I: Display application status details.", []attr.Kind{attr.ApplicationStatus},
			attr.ApplicationStatus.Attribute(mq.MQIACF_APPL_INFO_TYPE)),
		display(mq.MQCMD_INQUIRE_TOPIC_STATUS, "AMQ8754I: Display topic status details.",
			[]attr.Kind{attr.TopicStatus, attr.TopicSubStatus, attr.TopicPubStatus},
			choice(mq.MQIACF_TOPIC_STATUS_TYPE, "TYPE", word("TOPIC", mq.MQIACF_TOPIC_STATUS), word("SUB", mq.MQIACF_TOPIC_SUB), word("PUB", mq.MQIACF_TOPIC_PUB))),
		unnamed(display(mq.MQCMD_INQUIRE_PUBSUB_STATUS, "AMQ8723I: Display pub/sub status details.", []attr.Kind{attr.PubSubStatus},
			widened(attr.PubSubStatus, mq.MQIACF_PS_STATUS_TYPE, word("ALL", mq.MQPSST_ALL)))),
		{Verb: "STOP", Object: "CONN", Code: mq.MQCMD_STOP_CONNECTION, Name: connection, Options: []*attr.Definition{extension}, Done: "AMQ8457I: IBM MQ connection stopped."},
		{Verb: "PING", Object: "QMGR", Code: mq.MQCMD_PING_Q_MGR, Done: "AMQ8415I: Ping IBM MQ Queue Manager command complete."},
	}
}
