package admin

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Form is one verb with one type of object.
type Form struct {
	Verb, Object string
	// Code says what to do: an MQCMD value, or one of ours. Forms that differ only in their kinds share it.
	Code int32
	// Kinds are the types of object that the command is about.
	Kinds []attr.Kind
	// Name describes what stands in brackets after the object word. It is nil if nothing does.
	Name *attr.Definition
	// NameOr is an option that can identify the object in place of its name.
	NameOr string
	// NameOptional lets MQSC leave the name out. PCF then has none.
	NameOptional bool
	// DefaultName, if set, stands in for a name that is left out.
	DefaultName string
	// Sets and Shows say that the attributes of Kinds are parameters: with values, or without.
	Sets, Shows bool
	Options     []*attr.Definition
	// Groups are words that ask a DISPLAY for several attributes.
	Groups map[string][]string
	// Untracked are IBM's status fields that emcue has no value for. A DISPLAY that names one shows it blank.
	Untracked []string
	// Unfiltered are the attributes that MQSC's WHERE cannot test.
	Unfiltered []string
	// Brief says that a DISPLAY which names no attribute gives the identifying ones, even of one object.
	Brief bool
	// Done is the message for success. A DISPLAY repeats it for each object.
	Done string
}

// String returns the form as MQSC spells it.
func (f *Form) String() string { return f.Verb + " " + f.Object }

// Option returns the option that an upper-case MQSC word names, or nil.
func (f *Form) Option(word string) *attr.Definition {
	for _, option := range f.Options {
		if option.Named(word) {
			return option
		}
	}
	return nil
}

// Attribute returns the attribute of any of the form's kinds that an upper-case MQSC word names, or nil.
func (f *Form) Attribute(word string) *attr.Definition {
	for _, kind := range f.Kinds {
		if row := kind.Keyword(word); row != nil {
			return row
		}
	}
	return nil
}

// CodeEnd is EMCUE END. The codes of emcue's own commands lie far above IBM's.
const CodeEnd = 100_001

// CodeDisplayClustered is DISPLAY QCLUSTER and TCLUSTER, for which PCF has a queue or topic type.
const CodeDisplayClustered = 100_050

// Forms is every command that emcue has. It is read-only.
var Forms = slices.Concat(queueForms(), topicForms(), subForms(), objectForms(), clusterForms(), qmgrForms(), reportForms(), viewForms(), webForms(), testingForms(), statusForms(), authorityForms(), userForms(), channelRuleForms())

func flag(id int32, keyword string) *attr.Definition {
	return &attr.Definition{ID: id, Keyword: keyword, Type: attr.Integer, Bare: true,
		Words: []attr.Word{{Text: "NO" + keyword}, {Text: keyword, Value: 1}}}
}

func choice(id int32, keyword string, words ...attr.Word) *attr.Definition {
	return &attr.Definition{ID: id, Keyword: keyword, Type: attr.Integer, Words: words}
}

// widened returns an attribute as the option of a DISPLAY, which has more words than an object can have.
func widened(kind attr.Kind, id int32, words ...attr.Word) *attr.Definition {
	option := *kind.Attribute(id)
	option.Words = append(words, option.Words...)
	return &option
}

func genericName(id int32, keyword string) *attr.Definition {
	return &attr.Definition{ID: id, Keyword: keyword, Type: attr.String, Width: mq.MQ_OBJECT_NAME_LENGTH}
}

func like(id int32, kind attr.Kind) *attr.Definition {
	option := *kind.NameAttribute()
	option.ID, option.Keyword = id, "LIKE"
	return &option
}

var (
	no, yes = attr.Word{Text: "NO"}, attr.Word{Text: "YES", Value: 1}

	replace     = flag(mq.MQIACF_REPLACE, "REPLACE")
	force       = flag(mq.MQIACF_FORCE, "FORCE")
	all         = flag(mq.MQIACF_ALL, "ALL")
	ignoreState = choice(mq.MQIACF_IGNORE_STATE, "IGNSTATE", no, yes)
	authRecords = choice(mq.MQIACF_REMOVE_AUTHREC, "AUTHREC", no, yes)
)

// about returns the start of a form about one named object.
func about(verb string, kind attr.Kind, code int32, done string, options ...*attr.Definition) *Form {
	return &Form{
		Verb: verb, Object: kind.String(), Code: code, Kinds: []attr.Kind{kind}, Name: kind.NameAttribute(),
		Sets: verb == "DEFINE" || verb == "ALTER", Shows: verb == "DISPLAY", Options: options, Done: done,
	}
}

func queueForms() (forms []*Form) {
	display := func(kind attr.Kind) *Form {
		form := about("DISPLAY", kind, mq.MQCMD_INQUIRE_Q, "AMQ8409I: Display Queue details.", all,
			genericName(mq.MQCA_CLUSTER_NAME, "CLUSTER"), genericName(mq.MQCA_CLUSTER_NAMELIST, "CLUSNL"),
			attr.QAlias.Attribute(mq.MQIA_BASE_TYPE), flag(mq.MQIACF_CLUSTER_INFO, "CLUSINFO"))
		form.Untracked = clusterQueueFields
		return form
	}
	kinds := attr.ClassQueue.Kinds()
	for _, kind := range kinds {
		remove := about("DELETE", kind, mq.MQCMD_DELETE_Q, "AMQ8007I: IBM MQ queue deleted.", ignoreState, authRecords)
		if kind == attr.QLocal {
			remove.Options = append(remove.Options, flag(mq.MQIACF_PURGE, "PURGE"))
		}
		forms = append(forms, remove, display(kind),
			about("DEFINE", kind, mq.MQCMD_CREATE_Q, "AMQ8006I: IBM MQ queue created.", like(mq.MQCACF_FROM_Q_NAME, kind), replace, force),
			about("ALTER", kind, mq.MQCMD_CHANGE_Q, "AMQ8008I: IBM MQ queue changed.", force))
	}
	anyQueue := display(attr.QLocal)
	anyQueue.Object, anyQueue.Kinds, anyQueue.Untracked = "QUEUE", append(slices.Clone(kinds), attr.ClusterQueue), nil
	anyQueue.Options = append(anyQueue.Options, widened(attr.QLocal, mq.MQIA_Q_TYPE, attr.Word{Text: "ALL", Value: mq.MQQT_ALL}))
	return append(forms, anyQueue, about("CLEAR", attr.QLocal, mq.MQCMD_CLEAR_Q, "AMQ8022I: IBM MQ queue cleared."))
}

func topicForms() []*Form {
	const topic = attr.Topic
	clearType := choice(mq.MQIACF_CLEAR_TYPE, "CLRTYPE", attr.Word{Text: "RETAINED", Value: mq.MQCLRT_RETAINED})
	clearType.Synonyms = []string{"CLTRTYPE"}
	display := about("DISPLAY", topic, mq.MQCMD_INQUIRE_TOPIC, "AMQ8633I: Display topic details.", all,
		widened(topic, mq.MQIA_TOPIC_TYPE, attr.Word{Text: "ALL", Value: mq.MQTOPT_ALL}), genericName(mq.MQCA_CLUSTER_NAME, "CLUSTER"), flag(mq.MQIACF_CLUSTER_INFO, "CLUSINFO"))
	display.Kinds = append(display.Kinds, attr.ClusterTopic)
	return []*Form{
		about("DEFINE", topic, mq.MQCMD_CREATE_TOPIC, "AMQ8690I: IBM MQ topic created.",
			like(mq.MQCACF_FROM_TOPIC_NAME, topic), replace, choice(mq.MQIA_TOPIC_TYPE, "TYPE", attr.Word{Text: "LOCAL", Value: mq.MQTOPT_LOCAL})),
		about("ALTER", topic, mq.MQCMD_CHANGE_TOPIC, "AMQ8691I: IBM MQ topic changed.", choice(mq.MQIA_TOPIC_TYPE, "TYPE", attr.Word{Text: "LOCAL", Value: mq.MQTOPT_LOCAL})),
		about("DELETE", topic, mq.MQCMD_DELETE_TOPIC, "AMQ8692I: IBM MQ topic deleted.", ignoreState, authRecords),
		display,
		{
			Verb: "CLEAR", Object: "TOPICSTR", Code: mq.MQCMD_CLEAR_TOPIC_STRING, Name: topic.Attribute(mq.MQCA_TOPIC_STRING),
			Options: []*attr.Definition{
				clearType,
				choice(mq.MQIACF_CLEAR_SCOPE, "SCOPE", attr.Word{Text: "LOCAL", Value: mq.MQCLRS_LOCAL}),
			},
			Done: "AMQ8476I: IBM MQ topic string cleared.",
		},
	}
}

func subForms() []*Form {
	const sub = attr.Sub
	id := sub.Attribute(mq.MQBACF_SUB_ID)
	forms := []*Form{
		about("ALTER", sub, mq.MQCMD_CHANGE_SUBSCRIPTION, "AMQ8098I: IBM MQ subscription changed.", id),
		about("DELETE", sub, mq.MQCMD_DELETE_SUBSCRIPTION, "AMQ8095I: IBM MQ subscription deleted.", id, ignoreState),
		about("DISPLAY", sub, mq.MQCMD_INQUIRE_SUBSCRIPTION, "AMQ8096I: IBM MQ subscription inquired.", id, all,
			flag(mq.MQIACF_SUB_SUMMARY, "SUMMARY"), sub.Attribute(mq.MQIA_DISPLAY_TYPE),
			widened(sub, mq.MQIACF_DURABLE_SUBSCRIPTION, attr.Word{Text: "ALL", Value: mq.MQSUB_DURABLE_ALL}),
			widened(sub, mq.MQIACF_SUB_TYPE, attr.Word{Text: "USER", Value: mq.MQSUBTYPE_USER}, attr.Word{Text: "ALL", Value: mq.MQSUBTYPE_ALL})),
	}
	for _, form := range forms {
		form.NameOr = id.Keyword
	}
	return append(forms,
		about("DEFINE", sub, mq.MQCMD_CREATE_SUBSCRIPTION, "AMQ8094I: IBM MQ subscription created.", like(mq.MQCACF_FROM_SUB_NAME, sub), replace))
}

func qmgrForms() []*Form {
	alter := about("ALTER", attr.QMgr, mq.MQCMD_CHANGE_Q_MGR, "AMQ8005I: IBM MQ queue manager changed.", force)
	display := about("DISPLAY", attr.QMgr, mq.MQCMD_INQUIRE_Q_MGR, "AMQ8408I: Display Queue Manager details.", all)
	alter.Name, display.Name = nil, nil
	display.Groups = map[string][]string{
		"CHINIT":  {"CERTLABL", "CHAD", "CHADEV", "CHADEXIT", "CHLAUTH", "CHLEV", "DEFXMITQ", "IPADDRV", "MONCHL", "REVDNS", "SCHINIT", "SSLCRLNL", "SSLEV", "SSLFIPS", "SSLKEYR", "SSLRKEYC"},
		"CLUSTER": {"CHADEXIT", "CLWLDATA", "CLWLEXIT", "CLWLLEN", "CLWLMRUC", "CLWLUSEQ", "DEFCLXQ", "MONACLS", "QMID", "REPOS", "REPOSNL"},
		"EVENT":   {"AUTHOREV", "CHADEV", "CHLEV", "CMDEV", "CONFIGEV", "INHIBTEV", "LOCALEV", "LOGGEREV", "PERFMEV", "REMOTEEV", "SSLEV", "STRSTPEV"},
		"PUBSUB":  {"PARENT", "PSCLUS", "PSMODE", "PSNPMSG", "PSNPRES", "PSRTYCNT", "PSSYNCPT", "TREELIFE"},
		"SYSTEM":  {"CCSID", "CMDLEVEL", "COMMANDQ", "CONNAUTH", "DEADQ", "DESCR", "MAXHANDS", "MAXMSGL", "MAXPROPL", "MAXPRTY", "MAXUMSGS", "PLATFORM", "SYNCPT", "TRIGINT", "VERSION"},
	}
	return []*Form{alter, display, refreshForm(), resetForm(), dumpForm, {
		Verb: "EMCUE", Object: "END", Code: CodeEnd, Done: "The queue manager has been asked to end.",
		Options: []*attr.Definition{choice(mq.MQIACF_MODE, "MODE", attr.Word{Text: "QUIESCE", Value: EndQuiesce}, attr.Word{Text: "IMMEDIATE", Value: EndImmediate}, attr.Word{Text: "PREEMPTIVE", Value: EndPreemptive}),
			choice(mq.MQIACH_DEF_RECONNECT, "RECONNECT", no, yes)},
	}}
}

func refreshForm() *Form {
	word := func(text string, value int32) attr.Word { return attr.Word{Text: text, Value: value} }
	return &Form{
		Verb: "REFRESH", Object: "QMGR", Code: mq.MQCMD_REFRESH_Q_MGR, Done: "AMQ8724I: Refresh IBM MQ Queue Manager accepted.",
		Options: []*attr.Definition{
			choice(mq.MQIACF_REFRESH_TYPE, "TYPE", word("CONFIGEV", mq.MQRT_CONFIGURATION), word("EXPIRY", mq.MQRT_EXPIRY), word("PROXYSUB", mq.MQRT_PROXYSUB)),
			choice(mq.MQIACF_OBJECT_TYPE, "OBJECT", word("ALL", mq.MQOT_ALL), word("AUTHINFO", mq.MQOT_AUTH_INFO), word("AUTHREC", mq.MQOT_AUTH_REC),
				word("CHANNEL", mq.MQOT_CHANNEL), word("CHLAUTH", mq.MQOT_CHLAUTH), word("COMMINFO", mq.MQOT_COMM_INFO), word("LISTENER", mq.MQOT_LISTENER),
				word("NAMELIST", mq.MQOT_NAMELIST), word("PROCESS", mq.MQOT_PROCESS), word("QALIAS", mq.MQOT_ALIAS_Q), word("QLOCAL", mq.MQOT_LOCAL_Q),
				word("QMGR", mq.MQOT_Q_MGR), word("QMODEL", mq.MQOT_MODEL_Q), word("QREMOTE", mq.MQOT_REMOTE_Q), word("QUEUE", mq.MQOT_Q),
				word("SERVICE", mq.MQOT_SERVICE), word("TOPIC", mq.MQOT_TOPIC)),
			genericName(mq.MQCACF_OBJECT_NAME, "NAME"),
			{ID: mq.MQIACF_REFRESH_INTERVAL, Keyword: "INCLINT", Type: attr.Integer, Numeric: true, Max: 999_999},
		},
	}
}

func resetForm() *Form {
	word := func(text string, value int32) attr.Word { return attr.Word{Text: text, Value: value} }
	return &Form{
		Verb: "RESET", Object: "QMGR", Code: mq.MQCMD_RESET_Q_MGR, Done: "AMQ8649I: Reset IBM MQ Queue Manager accepted.",
		Options: []*attr.Definition{
			choice(mq.MQIACF_ACTION, "TYPE", word("PUBSUB", mq.MQACT_PUBSUB), word("STATISTICS", mq.MQACT_COLLECT_STATISTICS),
				word("ADVANCELOG", mq.MQACT_ADVANCE_LOG), word("ARCHLOG", mq.MQACT_ARCHIVE_LOG), word("REDUCELOG", mq.MQACT_REDUCE_LOG)),
			genericName(mq.MQCACF_CHILD_Q_MGR_NAME, "CHILD"), genericName(mq.MQCACF_PARENT_Q_MGR_NAME, "PARENT"),
			genericName(mq.MQCACF_ARCHIVE_LOG_EXTENT_NAME, "ARCHIVED"),
		},
	}
}

// The values of the MODE of EMCUE END.
const (
	EndQuiesce = iota
	EndImmediate
	EndPreemptive
)
