package admin

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// family describes a type of object that has the four usual commands.
type family struct {
	kinds []attr.Kind
	// like is the PCF id of the object to copy.
	like int32
	// The codes and messages are in the order DEFINE, ALTER, DELETE, DISPLAY.
	codes [4]int32
	done  [4]string
	// anyKind is the value with which a DISPLAY asks for every kind, if there are several.
	anyKind int32
	// deleting and displaying are more options of those two commands.
	deleting, displaying []*attr.Definition
}

var channelKinds = slices.Concat(attr.ClassChannel.Kinds(), attr.ClassClientChannel.Kinds())

var families = []family{{
	kinds: []attr.Kind{attr.Namelist}, like: mq.MQCACF_FROM_NAMELIST_NAME,
	codes: [4]int32{mq.MQCMD_CREATE_NAMELIST, mq.MQCMD_CHANGE_NAMELIST, mq.MQCMD_DELETE_NAMELIST, mq.MQCMD_INQUIRE_NAMELIST},
	done: [4]string{"AMQ8552I: IBM MQ namelist created.", "AMQ8551I: IBM MQ namelist changed.",
		"AMQ8553I: IBM MQ namelist deleted.", "AMQ8550I: Display namelist details."},
}, {
	kinds: []attr.Kind{attr.Process}, like: mq.MQCACF_FROM_PROCESS_NAME,
	codes: [4]int32{mq.MQCMD_CREATE_PROCESS, mq.MQCMD_CHANGE_PROCESS, mq.MQCMD_DELETE_PROCESS, mq.MQCMD_INQUIRE_PROCESS},
	done: [4]string{"AMQ8010I: IBM MQ process created.", "AMQ8012I: IBM MQ process changed.",
		"AMQ8011I: IBM MQ process deleted.", "AMQ8407I: Display Process details."},
}, {
	kinds: channelKinds, like: mq.MQCACF_FROM_CHANNEL_NAME, anyKind: mq.MQCHT_ALL,
	codes: [4]int32{mq.MQCMD_CREATE_CHANNEL, mq.MQCMD_CHANGE_CHANNEL, mq.MQCMD_DELETE_CHANNEL, mq.MQCMD_INQUIRE_CHANNEL},
	done: [4]string{"AMQ8014I: IBM MQ channel created.", "AMQ8016I: IBM MQ channel changed.",
		"AMQ8015I: IBM MQ channel deleted.", "AMQ8414I: Display Channel details."},
	deleting: []*attr.Definition{attr.Sender.Selector(), choice(mq.MQIACH_CHANNEL_TABLE, "CHLTABLE",
		attr.Word{Text: "QMGRTBL", Value: mq.MQCHTAB_Q_MGR}, attr.Word{Text: "CLNTTBL", Value: mq.MQCHTAB_CLNTCONN})},
	displaying: []*attr.Definition{genericName(mq.MQCA_CLUSTER_NAME, "CLUSTER"), genericName(mq.MQCA_CLUSTER_NAMELIST, "CLUSNL")},
}, {
	kinds: attr.ClassListener.Kinds(), like: mq.MQCACF_FROM_LISTENER_NAME, anyKind: mq.MQXPT_ALL,
	codes: [4]int32{mq.MQCMD_CREATE_LISTENER, mq.MQCMD_CHANGE_LISTENER, mq.MQCMD_DELETE_LISTENER, mq.MQCMD_INQUIRE_LISTENER},
	done: [4]string{"AMQ8626I: IBM MQ listener created.", "AMQ8623I: IBM MQ listener changed.",
		"AMQ8628I: IBM MQ listener deleted.", "AMQ8630I: Display listener information details."},
}, {
	kinds: attr.ClassAuthInfo.Kinds(), like: mq.MQCACF_FROM_AUTH_INFO_NAME, anyKind: mq.MQAIT_ALL,
	codes: [4]int32{mq.MQCMD_CREATE_AUTH_INFO, mq.MQCMD_CHANGE_AUTH_INFO, mq.MQCMD_DELETE_AUTH_INFO, mq.MQCMD_INQUIRE_AUTH_INFO},
	done: [4]string{"AMQ8563I: IBM MQ authentication information object created.", "AMQ8567I: IBM MQ authentication information changed.",
		"AMQ8564I: IBM MQ authentication information object deleted.", "AMQ8566I: Display authentication information details."},
}, {
	kinds: []attr.Kind{attr.Service}, like: mq.MQCACF_FROM_SERVICE_NAME,
	codes: [4]int32{mq.MQCMD_CREATE_SERVICE, mq.MQCMD_CHANGE_SERVICE, mq.MQCMD_DELETE_SERVICE, mq.MQCMD_INQUIRE_SERVICE},
	done: [4]string{"AMQ8625I: IBM MQ service created.", "AMQ8624I: IBM MQ service changed.",
		"AMQ8627I: IBM MQ service deleted.", "AMQ8629I: Display service information details."},
}, {
	kinds: []attr.Kind{attr.CommInfo}, like: mq.MQCACF_FROM_COMM_INFO_NAME,
	codes: [4]int32{mq.MQCMD_CREATE_COMM_INFO, mq.MQCMD_CHANGE_COMM_INFO, mq.MQCMD_DELETE_COMM_INFO, mq.MQCMD_INQUIRE_COMM_INFO},
	done: [4]string{"AMQ8858I: IBM MQ comminfo object created.", "AMQ8860I: IBM MQ comminfo object changed.",
		"AMQ8859I: IBM MQ comminfo object deleted.", "AMQ8861I: Display comminfo details."},
}}

func objectForms() (forms []*Form) {
	for _, f := range families {
		forms = append(forms, f.forms()...)
	}
	return slices.Concat(forms, channelActionForms(), runningForms())
}

func (f *family) forms() []*Form {
	first := f.kinds[0]
	define := about("DEFINE", first, f.codes[0], f.done[0], like(f.like, first), replace)
	alter := about("ALTER", first, f.codes[1], f.done[1])
	remove := about("DELETE", first, f.codes[2], f.done[2], append(f.deleting, ignoreState, authRecords)...)
	display := about("DISPLAY", first, f.codes[3], f.done[3], append(f.displaying, all)...)
	if selector := first.Selector(); selector != nil {
		define.Options, alter.Options = append(define.Options, selector), append(alter.Options, selector)
		if len(f.kinds) > 1 {
			selector = widened(first, selector.ID, attr.Word{Text: "ALL", Value: f.anyKind})
			selector.Synonyms = []string{"TYPE"}
		}
		display.Options = append(display.Options, selector)
	}
	forms := []*Form{define, alter, remove, display}
	for _, form := range forms {
		form.Kinds = f.kinds
	}
	return forms
}

// CodeChannels is EMCUE CHANNELS, which answers with a report.Channels.
const CodeChannels = 100_070

func channelActionForms() []*Form {
	const channel = attr.Sender
	sequence := &attr.Definition{ID: mq.MQIACH_MSG_SEQUENCE_NUMBER, Keyword: "SEQNUM", Type: attr.Integer, Numeric: true, Min: 1, Max: 999_999_999}
	dataLength := &attr.Definition{ID: mq.MQIACH_DATA_COUNT, Keyword: "DATALEN", Type: attr.Integer, Numeric: true, Min: 16, Max: 32768}
	connection := channel.Attribute(mq.MQCACH_CONNECTION_NAME)
	forms := []*Form{
		about("START", channel, mq.MQCMD_START_CHANNEL, "AMQ8018I: Start IBM MQ channel accepted.", ignoreState, channel.Selector()),
		about("STOP", channel, mq.MQCMD_STOP_CHANNEL, "AMQ8019I: Stop IBM MQ channel accepted.", ignoreState, channel.Selector(),
			connection, attr.ClientConn.Attribute(mq.MQCA_Q_MGR_NAME),
			choice(mq.MQIACF_MODE, "MODE", attr.Word{Text: "QUIESCE", Value: mq.MQMODE_QUIESCE}, attr.Word{Text: "FORCE", Value: mq.MQMODE_FORCE},
				attr.Word{Text: "TERMINATE", Value: mq.MQMODE_TERMINATE}),
			choice(mq.MQIACH_CHANNEL_STATUS, "STATUS", attr.Word{Text: "STOPPED", Value: mq.MQCHS_STOPPED}, attr.Word{Text: "INACTIVE", Value: mq.MQCHS_INACTIVE})),
		about("PING", channel, mq.MQCMD_PING_CHANNEL, "AMQ8020I: Ping IBM MQ channel complete.", dataLength),
		about("RESET", channel, mq.MQCMD_RESET_CHANNEL, "AMQ8023I: IBM MQ channel reset.", sequence),
		about("RESOLVE", channel, mq.MQCMD_RESOLVE_CHANNEL, "AMQ8025I: IBM MQ channel resolved.",
			choice(mq.MQIACH_IN_DOUBT, "ACTION", attr.Word{Text: "COMMIT", Value: mq.MQIDO_COMMIT}, attr.Word{Text: "BACKOUT", Value: mq.MQIDO_BACKOUT})),
	}
	for _, form := range forms {
		form.Kinds = attr.ClassChannel.Kinds()
	}
	const status = attr.ChannelStatus
	display := about("DISPLAY", status, mq.MQCMD_INQUIRE_CHANNEL_STATUS, "AMQ8417I: Display Channel Status details.", all,
		status.Attribute(mq.MQIACH_CHANNEL_INSTANCE_TYPE), status.Attribute(mq.MQCACH_CONNECTION_NAME), status.Attribute(mq.MQCACH_XMIT_Q_NAME),
		widened(status, mq.MQIACH_CHANNEL_TYPE, attr.Word{Text: "ALL", Value: mq.MQCHT_ALL}))
	display.Brief = true
	display.Groups = map[string][]string{"MONITOR": {"COMPRATE", "COMPTIME", "EXITTIME", "MONCHL", "NETTIME", "XBATCHSZ", "XQTIME"}}
	display.Untracked = strings.Fields("AMQPKA KAINT PORT STATCHL TPROOT USECLTID XQMSGSA")
	initQ := attr.QLocal.Attribute(mq.MQCA_INITIATION_Q_NAME)
	return append(forms, display, &Form{Verb: "EMCUE", Object: "CHANNELS", Code: CodeChannels}, &Form{
		Verb: "START", Object: "CHINIT", Code: mq.MQCMD_START_CHANNEL_INIT, Options: []*attr.Definition{initQ}, Done: "AMQ8024I: IBM MQ channel initiator started.",
	})
}

// runningForms start, stop and show listeners and services.
func runningForms() []*Form {
	start := about("START", attr.TCPListener, mq.MQCMD_START_CHANNEL_LISTENER, "AMQ8021I: Request to start IBM MQ listener accepted.", ignoreState)
	stop := about("STOP", attr.TCPListener, mq.MQCMD_STOP_CHANNEL_LISTENER, "AMQ8706I: Request to stop IBM MQ Listener accepted.", ignoreState)
	start.DefaultName, stop.DefaultName = attr.TCPListener.DefaultObject(), attr.TCPListener.DefaultObject()
	start.Kinds, stop.Kinds = attr.ClassListener.Kinds(), attr.ClassListener.Kinds()
	listeners := about("DISPLAY", attr.ListenerStatus, mq.MQCMD_INQUIRE_LISTENER_STATUS, "AMQ8631I: Display listener status details.", all)
	listeners.Untracked = strings.Fields("ADAPTER LOCLNAME NTBNAMES SESSIONS SOCKET TPNAME")
	return []*Form{
		start, stop, listeners,
		about("START", attr.Service, mq.MQCMD_START_SERVICE, "AMQ8733I: Request to start Service accepted.", ignoreState),
		about("STOP", attr.Service, mq.MQCMD_STOP_SERVICE, "AMQ8732I: Request to stop Service accepted.", ignoreState),
		about("DISPLAY", attr.ServiceStatus, mq.MQCMD_INQUIRE_SERVICE_STATUS, "AMQ8632I: Display service status details.", all),
	}
}
