package attr

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// ClassStatus holds the kinds that describe what is happening now. None is ever stored.
const ClassStatus Class = 64

// The kinds of status.
const (
	QStatus Kind = 64 + iota
	QHandleStatus
	QStatistics
	TopicStatus
	TopicSubStatus
	TopicPubStatus
	SubStatus
	PubSubStatus
	Connection
	ConnectionHandle
	QMgrStatus
	ClusterQMgr
	ClusterTopic
	ApplicationStatus
)

// measured is a figure that is blank while monitoring is off.
func measured(id int32, keyword string) Definition {
	return number(id, keyword, mq.MQMON_NOT_AVAILABLE, 0, nines, Word{" ", mq.MQMON_NOT_AVAILABLE}).live()
}

func day(id int32, keyword string) Definition   { return text(id, keyword, mq.MQ_DATE_LENGTH) }
func clock(id int32, keyword string) Definition { return text(id, keyword, mq.MQ_TIME_LENGTH) }

func connectionID(keyword string) Definition {
	return octets(mq.MQBACF_CONNECTION_ID, keyword, mq.MQ_CONNECTION_ID_LENGTH)
}

var (
	queueStatusType = choice(mq.MQIACF_Q_STATUS_TYPE, "TYPE", Word{"QUEUE", mq.MQIACF_Q_STATUS}, Word{"HANDLE", mq.MQIACF_Q_HANDLE})
	connectionType  = choice(mq.MQIACF_CONN_INFO_TYPE, "TYPE", Word{"CONN", mq.MQIACF_CONN_INFO_CONN}, Word{"HANDLE", mq.MQIACF_CONN_INFO_HANDLE})

	applDescription = text(mq.MQCACF_APPL_DESC, "APPLDESC", mq.MQ_APPL_DESC_LENGTH)
	applTag         = text(mq.MQCACF_APPL_TAG, "APPLTAG", mq.MQ_APPL_TAG_LENGTH)
	applKind        = choice(mq.MQIA_APPL_TYPE, "APPLTYPE", Word{"USER", mq.MQAT_USER}, Word{"SYSTEM", mq.MQAT_QMGR}, Word{"SYSTEMEXT", mq.MQAT_SYSTEM_EXTENSION})
	viaChannel      = text(mq.MQCACH_CHANNEL_NAME, "CHANNEL", mq.MQ_CHANNEL_NAME_LENGTH)
	viaAddress      = text(mq.MQCACH_CONNECTION_NAME, "CONNAME", mq.MQ_CONN_NAME_LENGTH)
	processID       = counter(mq.MQIACF_PROCESS_ID, "PID")
	threadID        = counter(mq.MQIACF_THREAD_ID, "TID")
	connectedUser   = text(mq.MQCACF_USER_IDENTIFIER, "USERID", mq.MQ_MAX_USER_ID_LENGTH)
	unitType        = choice(mq.MQIACF_UOW_TYPE, "URTYPE", Word{"QMGR", mq.MQUOWT_Q_MGR}, Word{"XA", mq.MQUOWT_XA})
	unitID          = octets(mq.MQBACF_Q_MGR_UOW_ID, "QMURID", 8)
	handleState     = choice(mq.MQIACF_HANDLE_STATE, "HSTATE", Word{"INACTIVE", mq.MQHSTATE_INACTIVE}, Word{"ACTIVE", mq.MQHSTATE_ACTIVE})
	consumerState   = choice(mq.MQIACF_ASYNC_STATE, "ASTATE", Word{"NONE", mq.MQAS_NONE}, Word{"ACTIVE", mq.MQAS_ACTIVE}, Word{"INACTIVE", mq.MQAS_INACTIVE},
		Word{"STARTED", mq.MQAS_STARTED}, Word{"STARTWAIT", mq.MQAS_START_WAIT}, Word{"STOPPED", mq.MQAS_STOPPED},
		Word{"SUSPENDED", mq.MQAS_SUSPENDED}, Word{"SUSPTEMP", mq.MQAS_SUSPENDED_TEMPORARY})
	openedWith = counter(mq.MQIACF_OPEN_OPTIONS, "OPENOPTS")

	statusTopic     = varying(mq.MQCA_TOPIC_STRING, "TOPICSTR", mq.MQ_TOPIC_STR_LENGTH)
	statusSubID     = octets(mq.MQBACF_SUB_ID, "SUBID", mq.MQ_CORREL_ID_LENGTH)
	statusSubName   = varying(mq.MQCACF_SUB_NAME, "SUB", mq.MQ_SUB_NAME_LENGTH)
	multicastHealth = measured(mq.MQIACF_MCAST_REL_INDICATOR, "MCASTREL").list(2)
)

// uncappedFileSize is the CURMAXFS, in megabytes, of a queue that MAXFSIZE does not limit.
const uncappedFileSize = 2_088_960

var queueStatusRows = []Definition{
	reference(mq.MQCA_Q_NAME, "QUEUE").as(ObjectName),
	queueStatusType.selector(QStatus, mq.MQIACF_Q_STATUS),
	counter(mq.MQIA_CURRENT_Q_DEPTH, "CURDEPTH"),
	counter(mq.MQIACF_CUR_Q_FILE_SIZE, "CURFSIZE"),
	counter(mq.MQIACF_CUR_MAX_FILE_SIZE, "CURMAXFS").initially(uncappedFileSize),
	counter(mq.MQIA_OPEN_INPUT_COUNT, "IPPROCS"),
	day(mq.MQCACF_LAST_GET_DATE, "LGETDATE"),
	clock(mq.MQCACF_LAST_GET_TIME, "LGETTIME"),
	day(mq.MQCACF_LAST_PUT_DATE, "LPUTDATE"),
	clock(mq.MQCACF_LAST_PUT_TIME, "LPUTTIME"),
	text(mq.MQCACF_MEDIA_LOG_EXTENT_NAME, "MEDIALOG", mq.MQ_LOG_EXTENT_NAME_LENGTH),
	monitoring(mq.MQIA_MONITORING_Q, "MONQ", monitorOff),
	measured(mq.MQIACF_OLDEST_MSG_AGE, "MSGAGE"),
	counter(mq.MQIA_OPEN_OUTPUT_COUNT, "OPPROCS"),
	measured(mq.MQIACF_Q_TIME_INDICATOR, "QTIME").list(2),
	number(mq.MQIACF_UNCOMMITTED_MSGS, "UNCOM", 0, 0, nines, Word{"NO", mq.MQQSUM_NO}, Word{"YES", mq.MQQSUM_YES}),
}

var queueHandleRows = []Definition{
	reference(mq.MQCA_Q_NAME, "QUEUE").as(ObjectName),
	queueStatusType.selector(QHandleStatus, mq.MQIACF_Q_HANDLE),
	applDescription, applTag, applKind,
	noYes(mq.MQIACF_OPEN_BROWSE, "BROWSE"),
	viaChannel, viaAddress, consumerState, handleState,
	choice(mq.MQIACF_OPEN_INPUT_TYPE, "INPUT", Word{"NO", mq.MQQSO_NO}, Word{"SHARED", mq.MQQSO_SHARED}, Word{"EXCL", mq.MQQSO_EXCLUSIVE}),
	noYes(mq.MQIACF_OPEN_INQUIRE, "INQUIRE"),
	openedWith,
	noYes(mq.MQIACF_OPEN_OUTPUT, "OUTPUT"),
	processID, unitID,
	noYes(mq.MQIACF_OPEN_SET, "SET"),
	threadID,
	octets(mq.MQBACF_EXTERNAL_UOW_ID, "URID", 0),
	unitType, connectedUser,
}

var queueStatisticsRows = []Definition{
	reference(mq.MQCA_Q_NAME, "QSTATS").as(ObjectName),
	counter(mq.MQIA_TIME_SINCE_RESET, "RESETINT").as(Identifier),
	counter(mq.MQIA_HIGH_Q_DEPTH, "HIQDEPTH").as(Identifier),
	counter(mq.MQIA_MSG_ENQ_COUNT, "MSGSIN").as(Identifier),
	counter(mq.MQIA_MSG_DEQ_COUNT, "MSGSOUT").as(Identifier),
}

// borrowed returns rows of another table, in the order given.
func borrowed(table []Definition, keywords ...string) (rows []Definition) {
	for _, keyword := range keywords {
		for _, row := range table {
			if row.Keyword == keyword {
				rows = append(rows, row)
			}
		}
	}
	return rows
}

var topicStatusRows = slices.Concat(
	[]Definition{statusTopic.as(ObjectName), reference(mq.MQCA_ADMIN_TOPIC_NAME, "ADMIN")},
	borrowed(topicRows, "CLUSTER", "COMMINFO", "MDURMDL", "MNDURMDL", "CLROUTE", "DEFPSIST", "DEFPRTY", "DEFPRESP",
		"DURSUB", "PUB", "SUB", "PMSGDLV", "NPMSGDLV"),
	[]Definition{noYes(mq.MQIACF_RETAINED_PUBLICATION, "RETAINED")},
	borrowed(topicRows, "MCAST"),
	[]Definition{counter(mq.MQIA_PUB_COUNT, "PUBCOUNT"), counter(mq.MQIA_SUB_COUNT, "SUBCOUNT")},
	borrowed(topicRows, "PUBSCOPE", "SUBSCOPE", "USEDLQ", "CAPEXPRY"),
)

var subActivityRows = slices.Concat(
	borrowed(subRows, "SUBUSER"),
	[]Definition{
		day(mq.MQCA_RESUME_DATE, "RESMDATE"), clock(mq.MQCA_RESUME_TIME, "RESMTIME"),
		day(mq.MQCACF_LAST_MSG_DATE, "LMSGDATE"), clock(mq.MQCACF_LAST_MSG_TIME, "LMSGTIME"),
		connectionID("ACTCONN"),
	},
	borrowed(subRows, "DURABLE", "SUBTYPE"),
	[]Definition{multicastHealth, counter(mq.MQIACF_MESSAGE_COUNT, "NUMMSGS")},
)

var (
	topicSubRows  = slices.Concat([]Definition{statusTopic.as(ObjectName), statusSubID.as(Identifier)}, subActivityRows)
	subStatusRows = slices.Concat([]Definition{statusSubName.as(ObjectName), statusSubID.as(Identifier)}, subActivityRows, []Definition{statusTopic})
)

var topicPubRows = []Definition{
	statusTopic.as(ObjectName),
	day(mq.MQCACF_LAST_PUB_DATE, "LPUBDATE"),
	clock(mq.MQCACF_LAST_PUB_TIME, "LPUBTIME"),
	connectionID("ACTCONN"),
	multicastHealth,
	counter(mq.MQIACF_PUBLISH_COUNT, "NUMPUBS"),
}

var pubSubStatusRows = []Definition{
	reference(mq.MQCA_Q_MGR_NAME, "QMNAME").as(ObjectName),
	choice(mq.MQIACF_PS_STATUS_TYPE, "TYPE", Word{"LOCAL", mq.MQPSST_LOCAL}, Word{"PARENT", mq.MQPSST_PARENT}, Word{"CHILD", mq.MQPSST_CHILD}).as(Identifier),
	choice(mq.MQIACF_PUBSUB_STATUS, "STATUS", Word{"ACTIVE", mq.MQPS_STATUS_ACTIVE}, Word{"COMPAT", mq.MQPS_STATUS_COMPAT}, Word{"INACTIVE", mq.MQPS_STATUS_INACTIVE},
		Word{"STARTING", mq.MQPS_STATUS_STARTING}, Word{"STOPPING", mq.MQPS_STATUS_STOPPING}, Word{"REFUSED", mq.MQPS_STATUS_REFUSED}, Word{"ERROR", mq.MQPS_STATUS_ERROR}),
	number(mq.MQIA_SUB_COUNT, "SUBCOUNT", 0, 0, nines, Word{"NONE", mq.MQPSCT_NONE}).live(),
	number(mq.MQIA_TOPIC_NODE_COUNT, "TPCOUNT", 0, 0, nines, Word{"NONE", mq.MQPSCT_NONE}).live(),
}

var connectionRows = []Definition{
	connectionID("CONN").also("EXTCONN").as(ObjectName),
	connectionType.selector(Connection, mq.MQIACF_CONN_INFO_CONN),
	processID, threadID, applDescription, applTag, applKind, consumerState, viaChannel,
	text(mq.MQCACH_CLIENT_ID, "CLIENTID", mq.MQ_CLIENT_ID_LENGTH),
	viaAddress,
	counter(mq.MQIACF_CONNECT_OPTIONS, "CONNOPTS").list(32),
	connectedUser,
	text(mq.MQCACF_UOW_LOG_EXTENT_NAME, "UOWLOG", mq.MQ_LOG_EXTENT_NAME_LENGTH),
	day(mq.MQCACF_UOW_START_DATE, "UOWSTDA"),
	clock(mq.MQCACF_UOW_START_TIME, "UOWSTTI"),
	day(mq.MQCACF_UOW_LOG_START_DATE, "UOWLOGDA"),
	clock(mq.MQCACF_UOW_LOG_START_TIME, "UOWLOGTI"),
	unitType,
	octets(mq.MQBACF_EXTERNAL_UOW_ID, "EXTURID", 0),
	unitID,
	choice(mq.MQIACF_UOW_STATE, "UOWSTATE", Word{"NONE", mq.MQUOWST_NONE}, Word{"ACTIVE", mq.MQUOWST_ACTIVE},
		Word{"PREPARED", mq.MQUOWST_PREPARED}, Word{"UNRESOLVED", mq.MQUOWST_UNRESOLVED}),
	octets(mq.MQBACF_CONN_TAG, "CONNTAG", mq.MQ_CONN_TAG_LENGTH),
}

var connectionHandleRows = slices.Concat(
	[]Definition{
		connectionID("CONN").also("EXTCONN").as(ObjectName),
		connectionType.selector(ConnectionHandle, mq.MQIACF_CONN_INFO_HANDLE),
		reference(mq.MQCACF_OBJECT_NAME, "OBJNAME").as(Identifier),
		choice(mq.MQIACF_OBJECT_TYPE, "OBJTYPE", Word{"QUEUE", mq.MQOT_Q}, Word{"TOPIC", mq.MQOT_TOPIC}, Word{"QMGR", mq.MQOT_Q_MGR},
			Word{"NAMELIST", mq.MQOT_NAMELIST}, Word{"PROCESS", mq.MQOT_PROCESS}).as(Identifier),
		consumerState, handleState, openedWith,
		choice(mq.MQIA_READ_AHEAD, "READA", Word{"NO", mq.MQREADA_NO}),
		statusSubID, varying(mq.MQCACF_SUB_NAME, "SUBNAME", mq.MQ_SUB_NAME_LENGTH), statusTopic,
	},
	borrowed(subRows, "DEST", "DESTQMGR"),
)

func serviceState(id int32, keyword string) Definition {
	return choice(id, keyword, Word{"STOPPED", mq.MQSVC_STATUS_STOPPED}, Word{"RUNNING", mq.MQSVC_STATUS_RUNNING})
}

var qmgrStatusRows = []Definition{
	reference(mq.MQCA_Q_MGR_NAME, "QMNAME").as(ObjectName),
	choice(mq.MQIACF_Q_MGR_STATUS_INFO_TYPE, "TYPE", Word{"QMGR", mq.MQIACF_Q_MGR_STATUS_INFO_Q_MGR}).as(Identifier),
	choice(mq.MQIACF_Q_MGR_STATUS, "STATUS", Word{"RUNNING", mq.MQQMSTA_RUNNING}, Word{"QUIESCING", mq.MQQMSTA_QUIESCING}).as(Identifier),
	choice(mq.MQIACF_AUTO_CLUSTER_TYPE, "AUTOCLUS", Word{"NONE", mq.MQAUTOCLUS_TYPE_NONE}),
	serviceState(mq.MQIACF_CHINIT_STATUS, "CHINIT"),
	serviceState(mq.MQIACF_CMD_SERVER_STATUS, "CMDSERV"),
	counter(mq.MQIACF_CONNECTION_COUNT, "CONNS"),
	text(mq.MQCACF_NHA_GROUP_LSN, "GRPLSN", mq.MQ_LSN_LENGTH),
	text(mq.MQCACF_NHA_GROUP_NAME, "GRPNAME", mq.MQ_NHA_GROUP_NAME_LENGTH),
	choice(mq.MQIACF_NHA_GROUP_ROLE, "GRPROLE", Word{"NOTCONFIG", mq.MQNHAGRPROLE_NOT_CONFIGURED}),
	text(mq.MQCACF_HOST_NAME, "HOSTNAME", 256),
	text(mq.MQCACF_NHA_INSTANCE_NAME, "INSTANCE", mq.MQ_NHA_INSTANCE_NAME_LENGTH),
	installationDescription, installationName, installationPath,
	choice(mq.MQIACF_LDAP_CONNECTION_STATUS, "LDAPCONN", Word{"INACTIVE", mq.MQLDAPC_INACTIVE}),
	choice(mq.MQIACF_PERMIT_STANDBY, "STANDBY", Word{"NOPERMIT", mq.MQSTDBY_NOT_PERMITTED}, Word{"PERMIT", mq.MQSTDBY_PERMITTED}),
	day(mq.MQCACF_Q_MGR_START_DATE, "STARTDA"),
	clock(mq.MQCACF_Q_MGR_START_TIME, "STARTTI"),
	reference(mq.MQCACF_UNIFORM_CLUSTER_NAME, "UNICLUS"),
	// There are no log extents, so they take no space. Monitors expect these four in every reply.
	counter(mq.MQIACF_ARCHIVE_LOG_SIZE, "ARCHSZ"),
	counter(mq.MQIACF_MEDIA_LOG_SIZE, "MEDIASZ"),
	counter(mq.MQIACF_RESTART_LOG_SIZE, "RECSZ"),
	counter(mq.MQIACF_REUSABLE_LOG_SIZE, "REUSESZ"),
}

// The defaults are what IBM shows outside a uniform cluster.
var applicationStatusRows = []Definition{
	text(mq.MQCACF_APPL_NAME, "APPLNAME", mq.MQ_APPL_NAME_LENGTH).as(ObjectName),
	reference(mq.MQCA_CLUSTER_NAME, "CLUSTER").as(Identifier),
	counter(mq.MQIACF_APPL_COUNT, "COUNT").as(Identifier),
	counter(mq.MQIACF_MOVABLE_APPL_COUNT, "MOVCOUNT").as(Identifier),
	choice(mq.MQIACF_BALANCED, "BALANCED", Word{"NOTAPPLIC", mq.MQBALANCED_NOT_APPLICABLE}, Word{"NO", mq.MQBALANCED_NO},
		Word{"YES", mq.MQBALANCED_YES}, Word{"UNKNOWN", mq.MQBALANCED_UNKNOWN}).as(Identifier),
	choice(mq.MQIACF_APPL_INFO_TYPE, "TYPE", Word{"APPL", mq.MQIACF_APPL_INFO_APPL}).as(Identifier),
}

// statusLayout marks every row as worked out on request.
func statusLayout(kind Kind, word string, table []Definition) *layout {
	rows := make([]Definition, len(table))
	for i, row := range table {
		rows[i] = row.live()
	}
	return newLayout(kind, ClassStatus, word, "", rows)
}
