package attr

import "github.com/emcue-mq/emcue/internal/mq"

// twice makes a list of two of the row's default: for the short and the long run, or for what was agreed and what was last used.
func (d Definition) twice() Definition {
	value := d.Default.number
	d = d.list(2)
	d.Default = Ints(d.ID, value, value)
	return d
}

func batchID(id int32, keyword string) Definition {
	return text(id, keyword, mq.MQ_LUWID_LENGTH).initialText("0000000000000000")
}

// A status is that of a client's connection, of an instance of a message channel, or of a stopped channel. The defaults are those of a channel that has done nothing.
var channelStatusRows = []Definition{
	channelName,
	channelType.as(Identifier),
	counter(mq.MQIACH_BATCHES, "BATCHES"),
	counter(mq.MQIACH_BATCH_SIZE, "BATCHSZ"),
	counter(mq.MQIACH_BUFFERS_RCVD, "BUFSRCVD"),
	counter(mq.MQIACH_BUFFERS_SENT, "BUFSSENT"),
	counter(mq.MQIACH_BYTES_RCVD, "BYTSRCVD"),
	counter(mq.MQIACH_BYTES_SENT, "BYTSSENT"),
	text(mq.MQCACH_CHANNEL_START_DATE, "CHSTADA", mq.MQ_CHANNEL_DATE_LENGTH),
	text(mq.MQCACH_CHANNEL_START_TIME, "CHSTATI", mq.MQ_CHANNEL_TIME_LENGTH),
	choice(mq.MQIACH_HDR_COMPRESSION, "COMPHDR", uncompressed).twice(),
	choice(mq.MQIACH_MSG_COMPRESSION, "COMPMSG", uncompressed).twice(),
	counter(mq.MQIACH_COMPRESSION_RATE, "COMPRATE").twice(),
	counter(mq.MQIACH_COMPRESSION_TIME, "COMPTIME").twice(),
	connectionName.as(Identifier),
	batchID(mq.MQCACH_CURRENT_LUWID, "CURLUWID"),
	counter(mq.MQIACH_CURRENT_MSGS, "CURMSGS"),
	choice(mq.MQIACH_CHANNEL_INSTANCE_TYPE, "CHLINST", Word{"CURRENT", mq.MQOT_CURRENT_CHANNEL}, Word{"SAVED", mq.MQOT_SAVED_CHANNEL}).bare().as(Identifier),
	counter(mq.MQIACH_CURRENT_SEQ_NUMBER, "CURSEQNO"),
	counter(mq.MQIACH_EXIT_TIME_INDICATOR, "EXITTIME").twice(),
	counter(mq.MQIACH_HB_INTERVAL, "HBINT"),
	noYes(mq.MQIACH_INDOUBT_STATUS, "INDOUBT"),
	text(mq.MQCACH_MCA_JOB_NAME, "JOBNAME", mq.MQ_MCA_JOB_NAME_LENGTH),
	text(mq.MQCACH_LOCAL_ADDRESS, "LOCLADDR", mq.MQ_LOCAL_ADDRESS_LENGTH),
	counter(mq.MQIACH_LONG_RETRIES_LEFT, "LONGRTS"),
	batchID(mq.MQCACH_LAST_LUWID, "LSTLUWID"),
	text(mq.MQCACH_LAST_MSG_DATE, "LSTMSGDA", mq.MQ_CHANNEL_DATE_LENGTH),
	text(mq.MQCACH_LAST_MSG_TIME, "LSTMSGTI", mq.MQ_CHANNEL_TIME_LENGTH),
	counter(mq.MQIACH_LAST_SEQ_NUMBER, "LSTSEQNO"),
	counter(mq.MQIACH_MAX_MSG_LENGTH, "MAXMSGL"),
	choice(mq.MQIACH_MCA_STATUS, "MCASTAT", Word{"NOT RUNNING", mq.MQMCAS_STOPPED}, Word{"RUNNING", mq.MQMCAS_RUNNING}),
	text(mq.MQCACH_MCA_USER_ID, "MCAUSER", mq.MQ_MAX_MCA_USER_ID_LENGTH),
	monitoring(mq.MQIA_MONITORING_CHANNEL, "MONCHL", monitorOff),
	counter(mq.MQIACH_MSGS, "MSGS"),
	counter(mq.MQIACH_NETWORK_TIME_INDICATOR, "NETTIME").twice(),
	choice(mq.MQIACH_NPM_SPEED, "NPMSPEED", Word{"FAST", mq.MQNPMS_FAST}, Word{"NORMAL", mq.MQNPMS_NORMAL}),
	text(mq.MQCACH_REMOTE_APPL_TAG, "RAPPLTAG", mq.MQ_APPL_TAG_LENGTH),
	reference(mq.MQCA_REMOTE_Q_MGR_NAME, "RQMNAME").as(Identifier),
	counter(mq.MQIACH_SHORT_RETRIES_LEFT, "SHORTRTS"),
	choice(mq.MQIACH_SECURITY_PROTOCOL, "SECPROT", Word{"NONE", mq.MQSECPROT_NONE}, Word{"TLSV12", mq.MQSECPROT_TLSV12}, Word{"TLSV13", mq.MQSECPROT_TLSV13}),
	text(mq.MQCACH_SSL_CERT_ISSUER_NAME, "SSLCERTI", mq.MQ_SSL_SHORT_PEER_NAME_LENGTH),
	text(mq.MQCACH_SSL_CIPHER_SPEC, "SSLCIPH", mq.MQ_SSL_CIPHER_SPEC_LENGTH),
	day(mq.MQCACH_SSL_KEY_RESET_DATE, "SSLKEYDA"),
	clock(mq.MQCACH_SSL_KEY_RESET_TIME, "SSLKEYTI"),
	text(mq.MQCACH_SSL_SHORT_PEER_NAME, "SSLPEER", mq.MQ_SSL_SHORT_PEER_NAME_LENGTH),
	counter(mq.MQIACH_SSL_KEY_RESETS, "SSLRKEYS"),
	choice(mq.MQIACH_CHANNEL_STATUS, "STATUS", Word{"STOPPED", mq.MQCHS_STOPPED}, Word{"INACTIVE", mq.MQCHS_INACTIVE}, Word{"BINDING", mq.MQCHS_BINDING},
		Word{"STARTING", mq.MQCHS_STARTING}, Word{"RUNNING", mq.MQCHS_RUNNING}, Word{"STOPPING", mq.MQCHS_STOPPING}, Word{"RETRYING", mq.MQCHS_RETRYING},
		Word{"REQUESTING", mq.MQCHS_REQUESTING}, Word{"PAUSED", mq.MQCHS_PAUSED}, Word{"INITIALIZING", mq.MQCHS_INITIALIZING},
		Word{"SWITCHING", mq.MQCHS_SWITCHING}).as(Identifier),
	noYes(mq.MQIACH_STOP_REQUESTED, "STOPREQ"),
	choice(mq.MQIACH_CHANNEL_SUBSTATE, "SUBSTATE", Word{" ", mq.MQCHSSTATE_OTHER}, Word{"OTHER", mq.MQCHSSTATE_OTHER}, Word{"RECEIVE", mq.MQCHSSTATE_RECEIVING},
		Word{"SEND", mq.MQCHSSTATE_SENDING}, Word{"MQGET", mq.MQCHSSTATE_IN_MQGET}, Word{"MQPUT", mq.MQCHSSTATE_IN_MQPUT}, Word{"MQICALL", mq.MQCHSSTATE_IN_MQI_CALL},
		Word{"ENDBATCH", mq.MQCHSSTATE_END_OF_BATCH}, Word{"RESYNCH", mq.MQCHSSTATE_RESYNCHING}, Word{"HEARTBEAT", mq.MQCHSSTATE_HEARTBEATING},
		Word{"SERIALIZE", mq.MQCHSSTATE_SERIALIZING}, Word{"NETCONNECT", mq.MQCHSSTATE_NET_CONNECTING}, Word{"NAMESERVER", mq.MQCHSSTATE_NAME_SERVER},
		Word{"SSLHANDSHK", mq.MQCHSSTATE_SSL_HANDSHAKING}).as(Identifier),
	counter(mq.MQIACH_CURRENT_SHARING_CONVS, "CURSHCNV"),
	counter(mq.MQIACH_MAX_SHARING_CONVS, "MAXSHCNV"),
	counter(mq.MQIACH_BATCH_SIZE_INDICATOR, "XBATCHSZ").twice(),
	reference(mq.MQCACH_XMIT_Q_NAME, "XMITQ").as(Identifier),
	counter(mq.MQIACH_XMITQ_TIME_INDICATOR, "XQTIME").twice(),
	text(mq.MQCACH_REMOTE_VERSION, "RVERSION", mq.MQ_VERSION_LENGTH),
	text(mq.MQCACH_REMOTE_PRODUCT, "RPRODUCT", mq.MQ_REMOTE_PRODUCT_LENGTH),
}
