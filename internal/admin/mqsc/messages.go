package mqsc

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const (
	objectInUse = "AMQ8148E: IBM MQ object in use."
	subInUse    = "AMQ8469E: IBM MQ subscription <name> in use."
	wrongType   = "AMQ8151E: IBM MQ object has wrong type."
	exists      = "AMQ8150E: IBM MQ object already exists."
	badValue    = "AMQ8425E: Attribute value error."
	notFound    = "AMQ8147E: IBM MQ object <name> not found."
)

// messages holds the message for each reason. Scripts match on the id and the words, so both are IBM's.
var messages = map[int32]string{
	mq.MQRC_UNKNOWN_OBJECT_NAME:       notFound,
	mq.MQRCCF_UNKNOWN_OBJECT_NAME:     notFound,
	mq.MQRC_NO_SUBSCRIPTION:           notFound,
	mq.MQRCCF_TOPIC_STRING_NOT_FOUND:  "AMQ8472E: IBM MQ topic string not found.",
	mq.MQRCCF_Q_STATUS_NOT_FOUND:      "AMQ8565E: Queue Status not found.",
	mq.MQRCCF_CONNECTION_ID_ERROR:     "AMQ8461E: Connection identifier not found.",
	mq.MQRC_NOT_AUTHORIZED:            "AMQ8135E: Not authorized.",
	mq.MQRCCF_NONE_FOUND:              "AMQ8459I: Not found.",
	mq.MQRC_UNKNOWN_ENTITY:            "AMQ8871E: Entity, principal or group not known.",
	mq.MQRC_Q_NOT_EMPTY:               "AMQ8143E: IBM MQ queue not empty.",
	mq.MQRC_OBJECT_IN_USE:             objectInUse,
	mq.MQRC_SUBSCRIPTION_IN_USE:       subInUse,
	mq.MQRCCF_OBJECT_IN_USE:           objectInUse,
	mq.MQRCCF_OBJECT_OPEN:             objectInUse,
	mq.MQRCCF_OBJECT_OPEN_FORCE:       objectInUse,
	mq.MQRCCF_SUBSCRIPTION_IN_USE:     subInUse,
	mq.MQRC_OBJECT_ALREADY_EXISTS:     exists,
	mq.MQRC_SUB_ALREADY_EXISTS:        exists,
	mq.MQRCCF_OBJECT_ALREADY_EXISTS:   exists,
	mq.MQRCCF_SUB_ALREADY_EXISTS:      exists,
	mq.MQRCCF_OBJECT_WRONG_TYPE:       wrongType,
	mq.MQRCCF_Q_WRONG_TYPE:            wrongType,
	mq.MQRCCF_LIKE_OBJECT_WRONG_TYPE:  "AMQ8152E: Source IBM MQ object has wrong type.",
	mq.MQRCCF_CFST_STRING_LENGTH_ERR:  "AMQ8413E: String Length Error.",
	mq.MQRCCF_OBJECT_NAME_ERROR:       "AMQ8424E: Error detected in a name keyword.",
	mq.MQRCCF_ATTR_VALUE_ERROR:        badValue,
	mq.MQRCCF_CLUSTER_NAME_CONFLICT:   badValue,
	mq.MQRCCF_REPOS_NAME_CONFLICT:     badValue,
	mq.MQRCCF_CLUSTER_Q_USAGE_ERROR:   badValue,
	mq.MQRCCF_CLUS_XMIT_Q_USAGE_ERROR: badValue,
	mq.MQRCCF_ATTR_VALUE_FIXED:        badValue,
	mq.MQRC_TOPIC_NOT_ALTERABLE:       badValue,
	mq.MQRC_SELECTOR_NOT_ALTERABLE:    badValue,
	mq.MQRC_SUBLEVEL_NOT_ALTERABLE:    badValue,
	mq.MQRC_DEST_CLASS_NOT_ALTERABLE:  badValue,
	mq.MQRC_TOPIC_STRING_ERROR:        badValue,
	mq.MQRCCF_TOPIC_RESTRICTED:        badValue,
	mq.MQRCCF_CHLAUTH_ALREADY_EXISTS:  "AMQ8883E: Channel authentication record already exists.",
	mq.MQRCCF_CHLAUTH_NOT_FOUND:       "AMQ8884E: Channel authentication record not found.",
	mq.MQRCCF_CHL_STATUS_NOT_FOUND:    "AMQ8420I: Channel Status not found.",
	mq.MQRCCF_SERV_STATUS_NOT_FOUND:   notFound,
	mq.MQRCCF_CHANNEL_NOT_ACTIVE:      "AMQ9533W: Channel '<name>' is not currently active.",
	mq.MQRCCF_MSG_SEQ_NUMBER_ERROR:    badValue,
	mq.MQRCCF_CHANNEL_IN_USE:          "AMQ9514E: Channel '<name>' is in use.",
	mq.MQRCCF_CHANNEL_INDOUBT:         "AMQ9507E: Channel '<name>' is currently in-doubt.",
	mq.MQRCCF_MQOPEN_FAILED:           "AMQ9509E: Program cannot open queue manager object.",
	mq.MQRCCF_CHANNEL_TYPE_ERROR:      wrongType,
	mq.MQRCCF_PING_ERROR:              wrongType,
	mq.MQRCCF_SSL_CIPHER_SPEC_ERROR:   "AMQ8242E: SSLCIPH definition wrong.",
	mq.MQRCCF_CHANNEL_NOT_FOUND:       "AMQ8227E: Channel <name> not found.",
	mq.MQRCCF_MISSING_CONN_NAME:       "AMQ8214E: CONNAME parameter required with channel types SDR, RQSTR, CLNTCONN, CLUSSDR and CLUSRCVR.",
	mq.MQRCCF_DYNAMIC_Q_SCOPE_ERROR:   badValue,
	mq.MQRCCF_APPL_STATUS_NOT_FOUND:   "AMQ8933I: Application status not found.",
	mq.MQRCCF_LISTENER_RUNNING:        "AMQ8730W: Listener already active.",
	mq.MQRCCF_LISTENER_STOPPED:        "AMQ8731W: Listener not active.",
	mq.MQRCCF_PROGRAM_NOT_AVAILABLE:   "AMQ8734E: Command failed - Program could not be started.",
	mq.MQRCCF_PROGRAM_AUTH_FAILED:     "AMQ8735E: Command failed - Access denied.",
	mq.MQRCCF_SERVICE_RUNNING:         "AMQ8737W: Service already active.",
	mq.MQRCCF_SERVICE_STOPPED:         "AMQ8738W: Service not active.",
	mq.MQRCCF_NO_STOP_CMD:             "AMQ8739E: Stop cannot be executed for service with blank STOPCMD.",
	mq.MQRCCF_NO_START_CMD:            "AMQ8740E: Start cannot be executed for service with blank STARTCMD.",
	mq.MQRC_Q_MGR_NAME_ERROR:          "AMQ8118E: IBM MQ queue manager does not exist.",
	mq.MQRC_Q_MGR_NOT_AVAILABLE:       "AMQ8146E: IBM MQ queue manager not available.",
	mq.MQRC_CONNECTION_BROKEN:         "AMQ8145E: Connection broken.",
	mq.MQRC_Q_MGR_QUIESCING:           "AMQ8156E: IBM MQ queue manager quiescing.",
	mq.MQRC_Q_MGR_STOPPING:            "AMQ8157E: IBM MQ queue manager stopping.",
}

// Success returns the response to a command that shows no object, with a note if there is more to say.
func Success(form *admin.Form, note string) string {
	if note == "" {
		return form.Done + "\n"
	}
	return form.Done + "\n   " + text.Mask(note) + "\n"
}

// Refusal returns the response to a command that failed: the message for its reason, then the cause.
// The name is that of the object that the command was about.
func Refusal(result mq.Result, name string) string {
	message, has := messages[result.Reason]
	if !has {
		message = fmt.Sprintf("AMQ8101S: IBM MQ error (%X) has occurred.", result.Reason)
		result.Why = strings.TrimSuffix(fmt.Sprintf("Reason %d: %s", result.Reason, result.Why), ": ")
	}
	response := strings.Replace(message, "<name>", text.Mask(name), 1) + "\n"
	if result.Why != "" {
		response += "   " + text.Mask(result.Why) + "\n"
	}
	return response
}

// Cause returns a response without the list of valid syntax, for a command that the reader did not type.
func Cause(response string) string {
	cause, _, _ := strings.Cut(response, "\n\n")
	return strings.TrimSpace(cause)
}

// Detail returns what a response says after IBM's message.
func Detail(response string) string {
	_, rest, _ := strings.Cut(response, "\n")
	return strings.TrimSpace(rest)
}
