package attr

import "github.com/emcue-mq/emcue/internal/mq"

var (
	holding    = []Kind{QLocal, QModel} // the kinds that describe where messages are kept
	readable   = []Kind{QLocal, QModel, QAlias}
	advertised = []Kind{QLocal, QAlias, QRemote} // the kinds that a cluster can share

	queueType = choice(mq.MQIA_Q_TYPE, "TYPE", Word{"QLOCAL", mq.MQQT_LOCAL}, Word{"QMODEL", mq.MQQT_MODEL}, Word{"QALIAS", mq.MQQT_ALIAS},
		Word{"QREMOTE", mq.MQQT_REMOTE}, Word{"QCLUSTER", mq.MQQT_CLUSTER}).also("QTYPE")
	temporary, permanent = Word{"TEMPDYN", mq.MQQDT_TEMPORARY_DYNAMIC}, Word{"PERMDYN", mq.MQQDT_PERMANENT_DYNAMIC}

	monitorAsQMgr, monitorOff, monitorOn = Word{"QMGR", mq.MQMON_Q_MGR}, Word{"OFF", mq.MQMON_OFF}, Word{"ON", mq.MQMON_ON}
)

// monitoring is a level of monitoring, with these words before the three levels.
func monitoring(id int32, keyword string, words ...Word) Definition {
	return choice(id, keyword, append(words, Word{"LOW", mq.MQMON_LOW}, Word{"MEDIUM", mq.MQMON_MEDIUM}, Word{"HIGH", mq.MQMON_HIGH})...)
}

var queueRows = []Definition{
	reference(mq.MQCA_Q_NAME, "QUEUE").as(ObjectName),
	queueType.selector(QLocal, mq.MQQT_LOCAL),
	queueType.selector(QModel, mq.MQQT_MODEL),
	queueType.selector(QAlias, mq.MQQT_ALIAS),
	queueType.selector(QRemote, mq.MQQT_REMOTE),
	choice(mq.MQIA_ACCOUNTING_Q, "ACCTQ", monitorAsQMgr, monitorOff, monitorOn).on(holding...).but(noAccountingData, mq.MQMON_OFF),
	alteredDate,
	alteredTime,
	reference(mq.MQCA_BASE_OBJECT_NAME, "TARGET").also("TARGQ").on(QAlias).effective(),
	reference(mq.MQCA_BACKOUT_REQ_Q_NAME, "BOQNAME").on(holding...).effective(),
	number(mq.MQIA_BACKOUT_THRESHOLD, "BOTHRESH", 0, 0, nines).on(holding...).effective(),
	reference(mq.MQCA_CLUSTER_NAMELIST, "CLUSNL").on(advertised...).effective(),
	reference(mq.MQCA_CLUSTER_NAME, "CLUSTER").on(advertised...).effective(),
	text(mq.MQCA_CLUS_CHL_NAME, "CLCHNAME", mq.MQ_CHANNEL_NAME_LENGTH).on(holding...).but(oneClusterXmitQ),
	number(mq.MQIA_CLWL_Q_PRIORITY, "CLWLPRTY", 0, 0, 9).on(advertised...).effective(),
	number(mq.MQIA_CLWL_Q_RANK, "CLWLRANK", 0, 0, 9).on(advertised...).effective(),
	choice(mq.MQIA_CLWL_USEQ, "CLWLUSEQ", Word{"QMGR", mq.MQCLWL_USEQ_AS_Q_MGR}, Word{"LOCAL", mq.MQCLWL_USEQ_LOCAL}, Word{"ANY", mq.MQCLWL_USEQ_ANY}).on(QLocal).effective(),
	createdDate.on(holding...),
	createdTime.on(holding...),
	counter(mq.MQIA_CURRENT_Q_DEPTH, "CURDEPTH").on(QLocal),
	custom.butUnless(noCustom, onlyCapsExpiry),
	choice(mq.MQIA_DEF_BIND, "DEFBIND", Word{"OPEN", mq.MQBND_BIND_ON_OPEN}, Word{"NOTFIXED", mq.MQBND_BIND_NOT_FIXED}, Word{"GROUP", mq.MQBND_BIND_ON_GROUP}).on(advertised...).effective(),
	number(mq.MQIA_DEF_PRIORITY, "DEFPRTY", 0, 0, 9).effective(),
	noYes(mq.MQIA_DEF_PERSISTENCE, "DEFPSIST").effective(),
	choice(mq.MQIA_DEF_PUT_RESPONSE_TYPE, "DEFPRESP", Word{"SYNC", mq.MQPRT_SYNC_RESPONSE}, Word{"ASYNC", mq.MQPRT_ASYNC_RESPONSE}).effective(),
	choice(mq.MQIA_DEF_READ_AHEAD, "DEFREADA", Word{"NO", mq.MQREADA_NO}, Word{"YES", mq.MQREADA_YES}, Word{"DISABLED", mq.MQREADA_DISABLED}).on(readable...).but(noReadAhead, mq.MQREADA_DISABLED),
	choice(mq.MQIA_DEF_INPUT_OPEN_OPTION, "DEFSOPT", Word{"SHARED", mq.MQOO_INPUT_SHARED}, Word{"EXCL", mq.MQOO_INPUT_EXCLUSIVE}).on(holding...).effective(),
	choice(mq.MQIA_DEFINITION_TYPE, "DEFTYPE", Word{"PREDEFINED", mq.MQQDT_PREDEFINED}, permanent, temporary).on(QLocal).readOnly(),
	choice(mq.MQIA_DEFINITION_TYPE, "DEFTYPE", temporary, permanent).on(QModel).effective(),
	text(mq.MQCA_Q_DESC, "DESCR", mq.MQ_Q_DESC_LENGTH).effective(),
	noYes(mq.MQIA_DIST_LISTS, "DISTL").on(holding...).mqset(mq.MQRC_SELECTOR_ERROR).but(noDistributionHeaders),
	choice(mq.MQIA_INHIBIT_GET, "GET", Word{"ENABLED", mq.MQQA_GET_ALLOWED}, Word{"DISABLED", mq.MQQA_GET_INHIBITED}).
		on(readable...).mqset(mq.MQRC_INHIBIT_VALUE_ERROR).effective(),
	flag(mq.MQIA_HARDEN_GET_BACKOUT, "HARDENBO", mq.MQQA_BACKOUT_HARDENED).on(holding...).but(sameEverywhere),
	choice(mq.MQIA_MEDIA_IMAGE_RECOVER_Q, "IMGRCOVQ", Word{"QMGR", mq.MQIMGRCOV_AS_Q_MGR}, Word{"NO", mq.MQIMGRCOV_NO}, Word{"YES", mq.MQIMGRCOV_YES}).on(holding...).but(noMediaImages),
	reference(mq.MQCA_INITIATION_Q_NAME, "INITQ").on(holding...).effective(),
	counter(mq.MQIA_OPEN_INPUT_COUNT, "IPPROCS").on(QLocal),
	number(mq.MQIA_MAX_Q_DEPTH, "MAXDEPTH", 5000, 0, nines).on(holding...).effective(),
	number(mq.MQIA_MAX_MSG_LENGTH, "MAXMSGL", 4<<20, 0, longestMessage).on(holding...).effective(),
	number(mq.MQIA_MAX_Q_FILE_SIZE, "MAXFSIZE", mq.MQQFS_DEFAULT, 20, 267_386_880, Word{"DEFAULT", mq.MQQFS_DEFAULT}).on(holding...).but(noFileLimit),
	monitoring(mq.MQIA_MONITORING_Q, "MONQ", monitorAsQMgr, monitorOff).on(holding...).effective(),
	choice(mq.MQIA_MSG_DELIVERY_SEQUENCE, "MSGDLVSQ", Word{"PRIORITY", mq.MQMDS_PRIORITY}, Word{"FIFO", mq.MQMDS_FIFO}).on(holding...).effective(),
	flag(mq.MQIA_TRIGGER_CONTROL, "TRIGGER", mq.MQTC_OFF).on(holding...).mqset(mq.MQRC_TRIGGER_CONTROL_ERROR).effective(),
	choice(mq.MQIA_NPM_CLASS, "NPMCLASS", Word{"NORMAL", mq.MQNPM_CLASS_NORMAL}, Word{"HIGH", mq.MQNPM_CLASS_HIGH}).on(holding...).effective(),
	counter(mq.MQIA_OPEN_OUTPUT_COUNT, "OPPROCS").on(QLocal),
	reference(mq.MQCA_PROCESS_NAME, "PROCESS").on(holding...).effective(),
	choice(mq.MQIA_INHIBIT_PUT, "PUT", Word{"ENABLED", mq.MQQA_PUT_ALLOWED}, Word{"DISABLED", mq.MQQA_PUT_INHIBITED}).mqset(mq.MQRC_INHIBIT_VALUE_ERROR).effective(),
	choice(mq.MQIA_PROPERTY_CONTROL, "PROPCTL", Word{"COMPAT", mq.MQPROP_COMPATIBILITY}, Word{"NONE", mq.MQPROP_NONE}, Word{"ALL", mq.MQPROP_ALL},
		Word{"FORCE", mq.MQPROP_FORCE_MQRFH2}, Word{"V6COMPAT", mq.MQPROP_V6COMPAT}).on(readable...).effective(),
	number(mq.MQIA_Q_DEPTH_HIGH_LIMIT, "QDEPTHHI", 80, 0, 100).on(holding...).effective(),
	number(mq.MQIA_Q_DEPTH_LOW_LIMIT, "QDEPTHLO", 20, 0, 100).on(holding...).effective(),
	onOff(mq.MQIA_Q_DEPTH_HIGH_EVENT, "QDPHIEV").on(holding...).effective(),
	onOff(mq.MQIA_Q_DEPTH_LOW_EVENT, "QDPLOEV").on(holding...).effective(),
	onOff(mq.MQIA_Q_DEPTH_MAX_EVENT, "QDPMAXEV").initially(mq.MQEVR_ENABLED).on(holding...).effective(),
	choice(mq.MQIA_Q_SERVICE_INTERVAL_EVENT, "QSVCIEV", Word{"NONE", mq.MQQSIE_NONE}, Word{"HIGH", mq.MQQSIE_HIGH}, Word{"OK", mq.MQQSIE_OK}).on(holding...).but(noIntervalEvents),
	number(mq.MQIA_Q_SERVICE_INTERVAL, "QSVCINT", nines, 0, nines).on(holding...).but(tunesMonitoring),
	number(mq.MQIA_RETENTION_INTERVAL, "RETINTVL", nines, 0, nines).on(holding...).but(sameEverywhere),
	reference(mq.MQCA_REMOTE_Q_MGR_NAME, "RQMNAME").on(QRemote).effective(),
	text(mq.MQCA_REMOTE_Q_NAME, "RNAME", mq.MQ_Q_NAME_LENGTH).on(QRemote).effective(),
	choice(mq.MQIA_SCOPE, "SCOPE", Word{"QMGR", mq.MQSCO_Q_MGR}, Word{"CELL", mq.MQSCO_CELL}).on(advertised...).but(noCells),
	flag(mq.MQIA_SHAREABILITY, "SHARE", mq.MQQA_SHAREABLE).on(QLocal).effective(),
	flag(mq.MQIA_SHAREABILITY, "SHARE", mq.MQQA_NOT_SHAREABLE).on(QModel).effective(),
	choice(mq.MQIA_STATISTICS_Q, "STATQ", monitorAsQMgr, monitorOff, monitorOn).on(holding...).but(noStatisticsData, mq.MQMON_OFF),
	reference(mq.MQCA_STREAM_QUEUE_NAME, "STREAMQ").on(holding...).effective(),
	choice(mq.MQIA_STREAM_QUEUE_QOS, "STRMQOS", Word{"BESTEF", mq.MQST_BEST_EFFORT}, Word{"MUSTDUP", mq.MQST_MUST_DUP}).on(holding...).effective(),
	choice(mq.MQIA_BASE_TYPE, "TARGTYPE", Word{"QUEUE", mq.MQOT_Q}, Word{"TOPIC", mq.MQOT_TOPIC}).on(QAlias).effective(),
	text(mq.MQCA_TRIGGER_DATA, "TRIGDATA", mq.MQ_TRIGGER_DATA_LENGTH).on(holding...).mqset(0).effective(),
	number(mq.MQIA_TRIGGER_DEPTH, "TRIGDPTH", 1, 1, nines).on(holding...).mqset(mq.MQRC_TRIGGER_DEPTH_ERROR).effective(),
	number(mq.MQIA_TRIGGER_MSG_PRIORITY, "TRIGMPRI", 0, 0, 9).on(holding...).mqset(mq.MQRC_TRIGGER_MSG_PRIORITY_ERR).effective(),
	choice(mq.MQIA_TRIGGER_TYPE, "TRIGTYPE", Word{"FIRST", mq.MQTT_FIRST}, Word{"EVERY", mq.MQTT_EVERY}, Word{"DEPTH", mq.MQTT_DEPTH}, Word{"NONE", mq.MQTT_NONE}).
		on(holding...).mqset(mq.MQRC_TRIGGER_TYPE_ERROR).effective(),
	choice(mq.MQIA_USAGE, "USAGE", Word{"NORMAL", mq.MQUS_NORMAL}, Word{"XMITQ", mq.MQUS_TRANSMISSION}).on(holding...).effective(),
	reference(mq.MQCA_XMIT_Q_NAME, "XMITQ").on(QRemote).effective(),
	number(mq.MQIA_CAP_EXPIRY, "CAPEXPRY", mq.MQCEX_NOLIMIT, 1, nines, Word{"NOLIMIT", mq.MQCEX_NOLIMIT}).effective(),
	choice(mq.MQIA_OTEL_PROPAGATION_CONTROL, "OTELPCTL", Word{"QMGR", mq.MQOTEL_PCTL_QMGR}, Word{"MANUAL", mq.MQOTEL_PCTL_MANUAL}, Word{"AUTO", mq.MQOTEL_PCTL_AUTO}).but(noOpenTelemetry, mq.MQOTEL_PCTL_MANUAL),
	choice(mq.MQIA_OTEL_TRACE, "OTELTRAC", Word{"QMGR", mq.MQOTEL_TRACE_QMGR}, Word{"OFF", mq.MQOTEL_TRACE_OFF}, Word{"ON", mq.MQOTEL_TRACE_ON}).but(noOpenTelemetry, mq.MQOTEL_TRACE_OFF),
}
