// Package command runs administrative commands. MQSC and PCF parse into one value, one executor runs it,
// and the objects or the reason that it returns are laid out as text or as PCF replies.
//
// To add a command, give it a form in internal/admin and a handler here.
package command

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Processor runs the commands of one queue manager. Any number may run at once.
type Processor struct {
	manager *qmgr.Manager
	// via is set on the copy that runs one message from the command queue.
	via *mq.MD
	// rewrite, if set, changes each command of a script before it is parsed.
	rewrite func(command string) string
	// place is set on the copy that runs a script, to the FILE:LINE of its present command. onNote may be too.
	place  string
	onNote func(*request, attr.Note)
}

var _ qmgr.Commands = (*Processor)(nil)

// New returns the processor for a queue manager.
func New(m *qmgr.Manager) *Processor { return &Processor{manager: m} }

// request is a command on its way through the executor.
type request struct {
	*admin.Command
	manager *qmgr.Manager
	sender  *message.Identity
	via     *mq.MD
	// inPCF is set unless the command came as MQSC.
	inPCF bool
	// missing names the object that was not found, if that is not the one that the command is about.
	missing string
	// note is what MQSC adds to the message for success.
	note string
	// notes say what the command asks for that emcue does not do. place is where it stands, if that is in a script.
	notes []attr.Note
	place string
	// response, if set, is what MQSC prints in place of that message.
	response string
	// refusal, if set, is what MQSC prints in place of the message for the reason of a failure.
	refusal string
	// onlyPermitted is set for a generic DISPLAY whose sender may not see every object.
	onlyPermitted bool
}

// handler does one command, wholly or not at all. A DISPLAY returns at least one object, and any other command none.
type handler func(*request) ([]*attr.Object, mq.Result)

// objectHandlers serve, by verb, each type of object in the catalog that has no handler of its own.
var objectHandlers = map[string]handler{"DEFINE": action(defineObject), "ALTER": action(alterObject), "DELETE": action(deleteObject), "DISPLAY": displayObjects}

func init() {
	for _, form := range admin.Forms {
		if handlers[form.Code] == nil && len(form.Kinds) > 0 && form.Kinds[0].Class() != 0 {
			handlers[form.Code] = objectHandlers[form.Verb]
		}
	}
}

// handlers are by the code of a command's form.
var handlers = map[int32]handler{
	mq.MQCMD_CHANGE_Q_MGR:  action(alterQMgr),
	mq.MQCMD_REFRESH_Q_MGR: action(refreshQMgr),
	mq.MQCMD_RESET_Q_MGR:   action(resetQMgr),

	mq.MQCMD_INQUIRE_Q: displayQueues,
	mq.MQCMD_CLEAR_Q:   action(func(r *request) mq.Result { return r.manager.Clear(r.Name) }),

	mq.MQCMD_INQUIRE_TOPIC:      displayTopics,
	mq.MQCMD_CLEAR_TOPIC_STRING: action(func(r *request) mq.Result { return r.manager.Broker.ClearRetained(r.Name) }),

	mq.MQCMD_CREATE_SUBSCRIPTION:  action(defineSubscription),
	mq.MQCMD_CHANGE_SUBSCRIPTION:  action(alterSubscription),
	mq.MQCMD_DELETE_SUBSCRIPTION:  action(deleteSubscription),
	mq.MQCMD_INQUIRE_SUBSCRIPTION: displaySubscriptions,

	mq.MQCMD_INQUIRE_Q_STATUS:      displayQueueStatus,
	mq.MQCMD_RESET_Q_STATS:         resetQueueStatistics,
	mq.MQCMD_INQUIRE_TOPIC_STATUS:  displayTopicStatus,
	mq.MQCMD_INQUIRE_SUB_STATUS:    displaySubscriptionStatus,
	mq.MQCMD_INQUIRE_PUBSUB_STATUS: displayPubSubStatus,
	mq.MQCMD_INQUIRE_CONNECTION:    displayConnections,
	mq.MQCMD_INQUIRE_APPL_STATUS:   displayApplications,
	mq.MQCMD_STOP_CONNECTION:       action(stopConnection),
	mq.MQCMD_INQUIRE_Q_MGR_STATUS:  displayQMgrStatus,
	mq.MQCMD_PING_Q_MGR:            action(func(*request) mq.Result { return mq.OK }),

	mq.MQCMD_INQUIRE_CLUSTER_Q_MGR: displayMembers,
	mq.MQCMD_RESET_CLUSTER:         action(resetCluster),
	admin.CodeDisplayClustered:     displayClustered,
	mq.MQCMD_REFRESH_CLUSTER:       action(refreshCluster),
	mq.MQCMD_SUSPEND_Q_MGR_CLUSTER: action(changeMembership),
	mq.MQCMD_RESUME_Q_MGR_CLUSTER:  action(changeMembership),

	mq.MQCMD_CREATE_LISTENER:         action(defineListener),
	mq.MQCMD_DELETE_LISTENER:         action(deleteListener),
	mq.MQCMD_START_CHANNEL_LISTENER:  action(startListener),
	mq.MQCMD_STOP_CHANNEL_LISTENER:   action(stopListener),
	mq.MQCMD_INQUIRE_LISTENER_STATUS: displayListenerStatus,

	mq.MQCMD_DELETE_SERVICE:         action(deleteService),
	mq.MQCMD_START_SERVICE:          action(startService),
	mq.MQCMD_STOP_SERVICE:           action(stopService),
	mq.MQCMD_INQUIRE_SERVICE_STATUS: displayServiceStatus,

	mq.MQCMD_CREATE_CHANNEL:         action(settingChannel(definingChannel)),
	mq.MQCMD_CHANGE_CHANNEL:         action(settingChannel(alterObject)),
	mq.MQCMD_DELETE_CHANNEL:         action(deleteChannel),
	mq.MQCMD_INQUIRE_CHANNEL:        displayChannels,
	mq.MQCMD_START_CHANNEL:          action(ifClustered(startClusterChannel, startChannel)),
	mq.MQCMD_STOP_CHANNEL:           action(ifClustered(stopClusterChannel, stopChannel)),
	mq.MQCMD_PING_CHANNEL:           action(ifClustered(pingClusterChannel, pingChannel)),
	mq.MQCMD_RESET_CHANNEL:          action(resetChannel),
	mq.MQCMD_RESOLVE_CHANNEL:        action(resolveChannel),
	mq.MQCMD_INQUIRE_CHANNEL_STATUS: displayChannelStatus,
	mq.MQCMD_START_CHANNEL_INIT:     action(startInitiator),
	admin.CodeChannels:              answering(reportChannels),

	mq.MQCMD_SET_AUTH_REC:         action(setAuthRecord),
	mq.MQCMD_DELETE_AUTH_REC:      action(deleteAuthRecord),
	mq.MQCMD_INQUIRE_AUTH_RECS:    displayRecords(matchingRecords),
	mq.MQCMD_INQUIRE_ENTITY_AUTH:  displayRecords(entityAuthority),
	mq.MQCMD_INQUIRE_AUTH_SERVICE: displayAuthService,
	mq.MQCMD_REFRESH_SECURITY:     action(refreshSecurity),
	admin.CodeAuthRecords:         reportRecords(matchingRecords),
	admin.CodeEntityAuthority:     reportRecords(entityAuthority),

	mq.MQCMD_SET_CHLAUTH_REC:      action(setChannelRule),
	mq.MQCMD_INQUIRE_CHLAUTH_RECS: displayChannelRules,
	admin.CodeSetUser:             action(setUser),
	admin.CodeDeleteUser:          action(deleteUser),
	admin.CodeListUsers:           answering(reportUsers),

	admin.CodeEnd:  action(end),
	admin.CodeDump: action(dump),

	admin.CodeMetrics: action(reportMetrics),

	admin.CodeAddFault:    aboutFaults(addFault),
	admin.CodeListFaults:  aboutFaults(listFaults),
	admin.CodeDeleteFault: aboutFaults(deleteFault),
	admin.CodeClock:       action(advanceClock),
	admin.CodeStartTrace:  answering(startTrace),
	admin.CodeReadTrace:   answering(readTrace),
	admin.CodeStopTrace:   action(stopTrace),

	admin.CodeWhy:    answering(reportWhy),
	admin.CodeTopics: answering(reportTopics),
	admin.CodeSubs:   answering(reportSubscriptions),
	admin.CodeAudit:  answering(reportAudit),
	admin.CodeNotes:  answering(reportNotes),
	admin.CodeRoute:  answering(reportRoute),

	admin.CodeDepths:    answering(reportDepths),
	admin.CodeTopicNode: answering(reportNode),
}

func action(do func(*request) mq.Result) handler {
	return func(r *request) ([]*attr.Object, mq.Result) { return nil, do(r) }
}

// execute is the one way in for every command, whatever its language.
func (r *request) execute() ([]*attr.Object, mq.Result) {
	if r.kind() == attr.QMgr {
		r.Name = r.manager.Name()
	}
	if _, result := r.CheckKind(); result.Failed() {
		return nil, result
	}
	objects, result := r.runAuthorized(handlers[r.Form.Code])
	if !result.Failed() {
		r.reportDoubts()
		r.addNotes()
	}
	return objects, result
}

// reportDoubts tells a strict run what IBM MQ might have refused.
func (r *request) reportDoubts() {
	program := "MQSC"
	if r.via != nil {
		program = mq.Trim(r.via.PutApplName[:])
	}
	for _, doubt := range r.Doubts {
		doubt.Report(r.manager.Name(), program, r.Name)
	}
}

func (r *request) kind() attr.Kind { return r.Kind() }

func (r *request) now() time.Time { return r.manager.Env.Now() }

func end(r *request) mq.Result {
	modes := map[int32]qmgr.EndMode{admin.EndQuiesce: qmgr.EndQuiesce, admin.EndImmediate: qmgr.EndImmediate, admin.EndPreemptive: qmgr.EndPreemptive}
	if r.On("RECONNECT") {
		r.manager.Connections.AskToReconnect()
	}
	r.manager.RequestEnd(modes[r.Options["MODE"].Int()])
	return mq.OK
}
