package mqrc

import "github.com/emcue-mq/emcue/internal/mq"

// Advice returns the usual cause and fix of a reason, or "".
func Advice(reason int32) string { return advice[reason] }

// advice gives the usual cause and fix of the reasons that are met most.
var advice = map[int32]string{
	mq.MQRC_ALREADY_CONNECTED:         "This thread has a connection already, and got the same handle. Connect with MQCNO_HANDLE_SHARE_BLOCK for a second one.",
	mq.MQRC_BACKED_OUT:                "The unit of work was undone, as after a reconnection or a failed asynchronous put. Do its work again.",
	mq.MQRC_BACKOUT_THRESHOLD_REACHED: "A JMS consumer moved a message that was backed out BOTHRESH times. Find why the program fails on it, and set BOQNAME to keep such messages apart.",
	mq.MQRC_JSSE_ERROR:                "TLS failed in the Java client. Check javax.net.ssl.trustStore and javax.net.ssl.keyStore; the exception's cause has the detail.",
	mq.MQRC_CONNECTION_BROKEN:         "The queue manager ended, or the channel or network was cut. Connect again, or ask for MQCNO_RECONNECT.",
	mq.MQRC_DATA_LENGTH_ERROR:         "The message is longer than the channel allows. Raise MAXMSGL on the channel and in the client's definition of it.",
	mq.MQRC_ENVIRONMENT_ERROR:         "The call is not allowed here, as in a child forked after the first MQI call, or MQBEGIN on a client. Fork first, or leave the call out.",
	mq.MQRC_GET_INHIBITED:             "The queue has GET(DISABLED). Use ALTER QLOCAL(name) GET(ENABLED).",
	mq.MQRC_HCONN_ERROR:               "The connection has ended, or belongs to another thread. To share one, connect with MQCNO_HANDLE_SHARE_BLOCK.",
	mq.MQRC_HOBJ_ERROR:                "The object is closed, or was opened on another connection. Check the result of its MQOPEN.",
	mq.MQRC_SYNCPOINT_LIMIT_REACHED:   "The unit of work holds MAXUMSGS messages. Commit sooner, or use ALTER QMGR MAXUMSGS(n).",
	mq.MQRC_MSG_TOO_BIG_FOR_Q:         "The message is longer than the queue's MAXMSGL. Raise it with ALTER QLOCAL.",
	mq.MQRC_MSG_TOO_BIG_FOR_Q_MGR:     "The message is longer than the queue manager's MAXMSGL. Raise it with ALTER QMGR.",
	mq.MQRC_NO_MSG_AVAILABLE:          "No committed message matched in time. If the queue is not empty, clear MsgId and CorrelId before each MQGET, and commit the put.",
	mq.MQRC_NOT_AUTHORIZED:            "A password, a CHLAUTH rule or an authority record refused the call. emcue why names which, and prints the fix.",
	mq.MQRC_NOT_OPEN_FOR_INPUT:        "The queue was opened without an MQOO_INPUT option. Add MQOO_INPUT_AS_Q_DEF.",
	mq.MQRC_NOT_OPEN_FOR_OUTPUT:       "The object was opened without MQOO_OUTPUT. Add it.",
	mq.MQRC_OBJECT_IN_USE:             "Another handle has the object, and one of the two is exclusive. DISPLAY QSTATUS(name) TYPE(HANDLE) shows whose.",
	mq.MQRC_OPTIONS_ERROR:             "An option is unknown, or two conflict. Check that each belongs to this call, and is given once.",
	mq.MQRC_PERSISTENT_NOT_ALLOWED:    "A temporary dynamic queue takes no persistent message. Use a model queue with DEFTYPE(PERMDYN).",
	mq.MQRC_PUT_INHIBITED:             "The queue has PUT(DISABLED), or the topic PUB(DISABLED). Enable it with ALTER.",
	mq.MQRC_Q_FULL:                    "The queue holds MAXDEPTH messages. Start its consumer, or raise MAXDEPTH.",
	mq.MQRC_Q_MGR_NAME_ERROR:          "No queue manager or channel goes by that name, which is case-sensitive. emcue doctor -m NAME shows where a program looks.",
	mq.MQRC_Q_MGR_NOT_AVAILABLE:       "The queue manager is not running. Start it with strmqm or emcue serve.",
	mq.MQRC_TRUNCATED_MSG_FAILED:      "The buffer is too short, and the message is still on the queue. Get it again with a buffer of DataLength bytes.",
	mq.MQRC_UNKNOWN_OBJECT_NAME:       "There is no object of that name. Names are case-sensitive, and MQSC folds one without quotes to upper case.",
	mq.MQRC_UNKNOWN_REMOTE_Q_MGR:      "ObjectQMgrName or RQMNAME names another queue manager, and no transmission queue leads there. Leave it blank for a local queue.",
	mq.MQRC_FORMAT_ERROR:              "The message could not be converted, often because its Format is blank. Put text with MQFMT_STRING, or get without MQGMO_CONVERT.",
	mq.MQRC_ADAPTER_CONN_LOAD_ERROR:   "The library could not load libemcue_core.so, which must be beside it. emcue doctor shows which library is found.",
	mq.MQRC_Q_MGR_QUIESCING:           "The queue manager is ending, and waits for its programs. Finish the unit of work and disconnect.",
	mq.MQRC_CALL_IN_PROGRESS:          "Another thread is in a call on this connection. Use a connection for each thread, or MQCNO_HANDLE_SHARE_BLOCK.",
	mq.MQRC_FUNCTION_NOT_SUPPORTED:    "emcue does not implement this option or call. docs/reference/compatibility.md lists them.",
	mq.MQRC_KEY_REPOSITORY_ERROR:      "The key repository is missing, unreadable, or only a .kdb. emcue reads PEM and PKCS#12; docs/reference/tls.md says how to convert.",
	mq.MQRC_SSL_INITIALIZATION_ERROR: "The TLS handshake failed: a certificate is missing or not trusted, or only one end has a CipherSpec. " +
		"Run the program with EMCUE_LOG=stderr.",
	mq.MQRC_NO_SUBSCRIPTION:       "No subscription has that name. Add MQSO_CREATE to MQSO_RESUME; emcue subs lists them.",
	mq.MQRC_SUBSCRIPTION_IN_USE:   "Another handle has the subscription open. emcue subs shows whose.",
	mq.MQRC_CHANNEL_NOT_AVAILABLE: "The channel is stopped or at MAXINST. See DISPLAY CHSTATUS(name), and use START CHANNEL(name).",
	mq.MQRC_HOST_NOT_AVAILABLE:    "Nothing answers at that host and port. Start a listener, as with emcue serve --listen; emcue doctor -c shows the route.",
	mq.MQRC_UNKNOWN_CHANNEL_NAME:  "The queue manager has no such server-connection channel. Use DEFINE CHANNEL(name) CHLTYPE(SVRCONN), and check the name's case.",
	mq.MQRC_RECONNECT_FAILED:      "No queue manager answered before MQReconnectTimeout. Disconnect, and connect again once one runs.",
}
