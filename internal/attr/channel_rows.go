package attr

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

var (
	sending    = []Kind{Sender, Server, ClusterSender, ClusterReceiver} // a cluster receiver describes the senders that reach it
	receiving  = []Kind{Receiver, Requester, ClusterReceiver}
	clustering = []Kind{ClusterSender, ClusterReceiver}
	moving     = []Kind{Sender, Server, Receiver, Requester, ClusterSender, ClusterReceiver} // between queue managers
	initiating = []Kind{Sender, Server, Requester, ClusterSender, ClusterReceiver}
	calling    = plus(initiating, ClientConn)
	signingOn  = []Kind{Sender, Server, Requester, ClusterSender, ClientConn}
	native     = plus(moving, ServerConn, ClientConn) // all but AMQP

	channelType = choice(mq.MQIACH_CHANNEL_TYPE, "CHLTYPE", Word{"SDR", mq.MQCHT_SENDER}, Word{"SVR", mq.MQCHT_SERVER},
		Word{"RCVR", mq.MQCHT_RECEIVER}, Word{"RQSTR", mq.MQCHT_REQUESTER}, Word{"CLNTCONN", mq.MQCHT_CLNTCONN}, Word{"SVRCONN", mq.MQCHT_SVRCONN},
		Word{"CLUSSDR", mq.MQCHT_CLUSSDR}, Word{"CLUSRCVR", mq.MQCHT_CLUSRCVR}, Word{"AMQP", mq.MQCHT_AMQP})
	channelName    = reference(mq.MQCACH_CHANNEL_NAME, "CHANNEL").narrowed(mq.MQ_CHANNEL_NAME_LENGTH).as(ObjectName)
	connectionName = text(mq.MQCACH_CONNECTION_NAME, "CONNAME", mq.MQ_CONN_NAME_LENGTH)
	agentType      = choice(mq.MQIACH_MCA_TYPE, "MCATYPE", Word{"PROCESS", mq.MQMCAT_PROCESS}, Word{"THREAD", mq.MQMCAT_THREAD})
	transport      = choice(mq.MQIACH_XMIT_PROTOCOL_TYPE, "TRPTYPE", Word{"TCP", mq.MQXPT_TCP}, Word{"LU62", mq.MQXPT_LU62},
		Word{"NETBIOS", mq.MQXPT_NETBIOS}, Word{"SPX", mq.MQXPT_SPX})
	uncompressed = Word{"NONE", mq.MQCOMPRESS_NONE}
)

// QMgrNameInsert stands for the partner's name in that of a cluster-sender channel.
const QMgrNameInsert = "+QMNAME+"

const (
	mostExits   = 32
	highestPort = 65535
)

func plus(kinds []Kind, more ...Kind) []Kind { return slices.Concat(kinds, more) }

func exitNames(id int32, keyword string) Definition {
	return text(id, keyword, mq.MQ_EXIT_NAME_LENGTH).list(mostExits)
}

func exitData(id int32, keyword string) Definition {
	return text(id, keyword, mq.MQ_EXIT_DATA_LENGTH).list(mostExits)
}

var channelRows = []Definition{
	channelName,
	channelType.selector(Sender, mq.MQCHT_SENDER),
	channelType.selector(Server, mq.MQCHT_SERVER),
	channelType.selector(Receiver, mq.MQCHT_RECEIVER),
	channelType.selector(Requester, mq.MQCHT_REQUESTER),
	channelType.selector(ClientConn, mq.MQCHT_CLNTCONN),
	channelType.selector(ServerConn, mq.MQCHT_SVRCONN),
	channelType.selector(ClusterSender, mq.MQCHT_CLUSSDR),
	channelType.selector(ClusterReceiver, mq.MQCHT_CLUSRCVR),
	channelType.selector(AMQPChannel, mq.MQCHT_AMQP),
	choice(mq.MQIACH_CONNECTION_AFFINITY, "AFFINITY", Word{"PREFERRED", mq.MQCAFTY_PREFERRED}, Word{"NONE", mq.MQCAFTY_NONE}).on(ClientConn).effective(),
	alteredDate,
	alteredTime,
	number(mq.MQIACH_BATCH_HB, "BATCHHB", 0, 0, 999_999).on(sending...).effective(),
	number(mq.MQIACH_BATCH_INTERVAL, "BATCHINT", 0, 0, nines).on(sending...).effective(),
	number(mq.MQIACH_BATCH_DATA_LIMIT, "BATCHLIM", 5000, 0, 999_999).on(sending...).effective(),
	number(mq.MQIACH_BATCH_SIZE, "BATCHSZ", 50, 1, 9999).on(moving...).effective(),
	text(mq.MQCA_CERT_LABEL, "CERTLABL", mq.MQ_CERT_LABEL_LENGTH).on(plus(receiving, Sender, Server, ServerConn, ClientConn, AMQPChannel)...).effective(),
	number(mq.MQIACH_CLIENT_CHANNEL_WEIGHT, "CLNTWGHT", 0, 0, 99).on(ClientConn).effective(),
	reference(mq.MQCA_CLUSTER_NAMELIST, "CLUSNL").on(clustering...),
	reference(mq.MQCA_CLUSTER_NAME, "CLUSTER").on(clustering...),
	number(mq.MQIACH_CLWL_CHANNEL_PRIORITY, "CLWLPRTY", 0, 0, 9).on(clustering...),
	number(mq.MQIACH_CLWL_CHANNEL_RANK, "CLWLRANK", 0, 0, 9).on(clustering...),
	number(mq.MQIACH_CLWL_CHANNEL_WEIGHT, "CLWLWGHT", 50, 1, 99).on(clustering...),
	choice(mq.MQIACH_HDR_COMPRESSION, "COMPHDR", uncompressed, Word{"SYSTEM", mq.MQCOMPRESS_SYSTEM}).list(2).on(native...).but(noCompression),
	choice(mq.MQIACH_MSG_COMPRESSION, "COMPMSG", uncompressed, Word{"RLE", mq.MQCOMPRESS_RLE}, Word{"ZLIBFAST", mq.MQCOMPRESS_ZLIBFAST},
		Word{"ZLIBHIGH", mq.MQCOMPRESS_ZLIBHIGH}, Word{"LZ4FAST", mq.MQCOMPRESS_LZ4FAST}, Word{"LZ4HIGH", mq.MQCOMPRESS_LZ4HIGH},
		Word{"ANY", mq.MQCOMPRESS_ANY}).list(16).on(native...).but(noCompression),
	connectionName.on(Sender, Requester, ClusterSender, ClientConn).required().effective(),
	connectionName.on(Server, ClusterReceiver).effective(),
	noYes(mq.MQIACH_DATA_CONVERSION, "CONVERT").on(sending...).effective(),
	choice(mq.MQIACH_DEF_RECONNECT, "DEFRECON", Word{"NO", mq.MQRCN_NO}, Word{"YES", mq.MQRCN_YES}, Word{"QMGR", mq.MQRCN_Q_MGR},
		Word{"DISABLED", mq.MQRCN_DISABLED}).on(ClientConn).effective(),
	text(mq.MQCACH_DESC, "DESCR", mq.MQ_CHANNEL_DESC_LENGTH).effective(),
	number(mq.MQIACH_AMQP_KEEP_ALIVE, "AMQPKA", mq.MQKAI_AUTO, 0, 99_999, Word{"AUTO", mq.MQKAI_AUTO}).on(AMQPChannel),
	number(mq.MQIACH_DISC_INTERVAL, "DISCINT", 6000, 0, 999_999).on(sending...).effective(),
	number(mq.MQIACH_DISC_INTERVAL, "DISCINT", 0, 0, 999_999).on(ServerConn).effective(),
	number(mq.MQIACH_HB_INTERVAL, "HBINT", 300, 0, 999_999).on(native...).effective(),
	number(mq.MQIACH_KEEP_ALIVE_INTERVAL, "KAINT", mq.MQKAI_AUTO, 0, 99_999, Word{"AUTO", mq.MQKAI_AUTO}).on(native...).but(sameEverywhere),
	text(mq.MQCACH_LOCAL_ADDRESS, "LOCLADDR", mq.MQ_LOCAL_ADDRESS_LENGTH).on(plus(calling, AMQPChannel)...).effective(),
	number(mq.MQIACH_LONG_RETRY, "LONGRTY", nines, 0, nines).on(sending...).effective(),
	number(mq.MQIACH_LONG_TIMER, "LONGTMR", 1200, 0, nines).on(sending...).effective(),
	number(mq.MQIACH_MAX_INSTANCES, "MAXINST", nines, 0, nines).on(ServerConn, AMQPChannel).effective(),
	number(mq.MQIACH_MAX_INSTS_PER_CLIENT, "MAXINSTC", nines, 0, nines).on(ServerConn).effective(),
	number(mq.MQIACH_MAX_MSG_LENGTH, "MAXMSGL", 4<<20, 0, longestMessage).effective(),
	text(mq.MQCACH_MCA_NAME, "MCANAME", mq.MQ_MCA_NAME_LENGTH).on(initiating...).but(sameEverywhere),
	agentType.on(Sender, Server, Requester).effective(), // a program cannot tell a process from a thread
	agentType.initially(mq.MQMCAT_THREAD).on(clustering...),
	text(mq.MQCACH_MCA_USER_ID, "MCAUSER", mq.MQ_MAX_MCA_USER_ID_LENGTH).on(plus(moving, ServerConn, AMQPChannel)...).effective(),
	text(mq.MQCACH_MODE_NAME, "MODENAME", mq.MQ_MODE_NAME_LENGTH).on(calling...).but(tunesSNA),
	monitoring(mq.MQIA_MONITORING_CHANNEL, "MONCHL", monitorAsQMgr, monitorOff).on(moving...).effective(),
	monitoring(mq.MQIA_MONITORING_CHANNEL, "MONCHL", monitorAsQMgr, monitorOff).on(ServerConn).but(noChannelMonitoring, mq.MQMON_OFF),
	text(mq.MQCACH_MR_EXIT_USER_DATA, "MRDATA", mq.MQ_EXIT_DATA_LENGTH).on(receiving...).but(tunesExits),
	text(mq.MQCACH_MR_EXIT_NAME, "MREXIT", mq.MQ_EXIT_NAME_LENGTH).on(receiving...).but(noChannelExits),
	number(mq.MQIACH_MR_COUNT, "MRRTY", 10, 0, nines).on(receiving...).effective(),
	number(mq.MQIACH_MR_INTERVAL, "MRTMR", 1000, 0, nines).on(receiving...).effective(),
	exitData(mq.MQCACH_MSG_EXIT_USER_DATA, "MSGDATA").on(moving...).but(tunesExits),
	exitNames(mq.MQCACH_MSG_EXIT_NAME, "MSGEXIT").on(moving...).but(noChannelExits),
	number(mq.MQIACH_NETWORK_PRIORITY, "NETPRTY", 0, 0, 9).on(ClusterReceiver),
	choice(mq.MQIACH_NPM_SPEED, "NPMSPEED", Word{"FAST", mq.MQNPMS_FAST}, Word{"NORMAL", mq.MQNPMS_NORMAL}).on(moving...).effective(),
	text(mq.MQCACH_PASSWORD, "PASSWORD", mq.MQ_PASSWORD_LENGTH).secret().on(signingOn...).but(tunesSNA),
	number(mq.MQIACH_PORT, "PORT", 5672, 0, highestPort).on(AMQPChannel),
	choice(mq.MQIA_PROPERTY_CONTROL, "PROPCTL", Word{"COMPAT", mq.MQPROP_COMPATIBILITY}, Word{"NONE", mq.MQPROP_NONE}, Word{"ALL", mq.MQPROP_ALL}).on(sending...).effective(),
	choice(mq.MQIACH_PUT_AUTHORITY, "PUTAUT", Word{"DEF", mq.MQPA_DEFAULT}, Word{"CTX", mq.MQPA_CONTEXT}).on(receiving...).effective(),
	text(mq.MQCA_Q_MGR_NAME, "QMNAME", mq.MQ_Q_MGR_NAME_LENGTH).on(ClientConn).effective(),
	exitData(mq.MQCACH_RCV_EXIT_USER_DATA, "RCVDATA").on(native...).but(tunesExits),
	exitNames(mq.MQCACH_RCV_EXIT_NAME, "RCVEXIT").on(native...).but(noChannelExits),
	number(mq.MQIACH_RESET_REQUESTED, "RESETSEQ", mq.MQCHRR_RESET_NOT_REQUESTED, 1, nines, Word{"NO", mq.MQCHRR_RESET_NOT_REQUESTED}).readOnly().on(moving...),
	text(mq.MQCACH_SEC_EXIT_USER_DATA, "SCYDATA", mq.MQ_EXIT_DATA_LENGTH).on(native...).but(tunesExits),
	text(mq.MQCACH_SEC_EXIT_NAME, "SCYEXIT", mq.MQ_EXIT_NAME_LENGTH).on(native...).but(noChannelExits),
	exitData(mq.MQCACH_SEND_EXIT_USER_DATA, "SENDDATA").on(native...).but(tunesExits),
	exitNames(mq.MQCACH_SEND_EXIT_NAME, "SENDEXIT").on(native...).but(noChannelExits),
	number(mq.MQIACH_SEQUENCE_NUMBER_WRAP, "SEQWRAP", nines, 100, nines).on(moving...).effective(),
	number(mq.MQIACH_SHARING_CONVERSATIONS, "SHARECNV", 10, 0, nines).on(ServerConn, ClientConn).but(noSharedSockets, 0, 1),
	number(mq.MQIACH_SHORT_RETRY, "SHORTRTY", 10, 0, nines).on(sending...).effective(),
	number(mq.MQIACH_SHORT_TIMER, "SHORTTMR", 60, 0, nines).on(sending...).effective(),
	choice(mq.MQIACH_SSL_CLIENT_AUTH, "SSLCAUTH", Word{"REQUIRED", mq.MQSCA_REQUIRED}, Word{"OPTIONAL", mq.MQSCA_OPTIONAL}).
		on(plus(receiving, Server, ServerConn, AMQPChannel)...).effective(),
	text(mq.MQCACH_SSL_CIPHER_SPEC, "SSLCIPH", mq.MQ_SSL_CIPHER_SPEC_LENGTH).effective(),
	text(mq.MQCACH_SSL_PEER_NAME, "SSLPEER", mq.MQ_SSL_PEER_NAME_LENGTH).effective(),
	monitoring(mq.MQIA_STATISTICS_CHANNEL, "STATCHL", monitorAsQMgr, monitorOff).on(moving...).but(noStatisticsData, mq.MQMON_OFF),
	reference(mq.MQCACH_TOPIC_ROOT, "TPROOT").initialText("SYSTEM.BASE.TOPIC").on(AMQPChannel),
	reference(mq.MQCACH_TEMPORARY_MODEL_Q, "TMPMODEL").initialText("SYSTEM.DEFAULT.MODEL.QUEUE").on(AMQPChannel),
	text(mq.MQCACH_TEMPORARY_Q_PREFIX, "TMPQPRFX", mq.MQ_TEMPORARY_Q_PREFIX_LENGTH).initialText("AMQP.*").on(AMQPChannel),
	text(mq.MQCACH_TP_NAME, "TPNAME", mq.MQ_TP_NAME_LENGTH).on(calling...).but(tunesSNA),
	transport.on(native...).but(onlyTCP),
	noYes(mq.MQIACH_USE_CLIENT_ID, "USECLTID").on(AMQPChannel),
	choice(mq.MQIA_USE_DEAD_LETTER_Q, "USEDLQ", Word{"YES", mq.MQUSEDLQ_YES}, Word{"NO", mq.MQUSEDLQ_NO}).on(moving...).effective(),
	text(mq.MQCACH_USER_ID, "USERID", mq.MQ_USER_ID_LENGTH).on(signingOn...).but(tunesSNA),
	reference(mq.MQCACH_XMIT_Q_NAME, "XMITQ").on(Sender, Server).required().effective(),
}
