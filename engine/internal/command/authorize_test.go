package command_test

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	annConnects   = "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('ann') AUTHADD(CONNECT)\n"
	notAuthorized = "AMQ8135E"
)

// wellFormed returns commands of a form that get as far as the authority check: for a missing, an existing and a generic name.
func wellFormed(form *admin.Form) (commands []string) {
	names, suffix := []string{""}, ""
	if form.Name != nil {
		names = []string{"('X')"}
		if len(form.Kinds) > 0 && form.Kinds[0].DefaultObject() != "" {
			names = append(names, "('"+form.Kinds[0].DefaultObject()+"')")
		}
		if form.Shows {
			names = append(names, "(*)")
		}
	}
	if form.Sets && len(form.Kinds) > 1 {
		selector := form.Kinds[0].Selector()
		word, _ := selector.WordFor(selector.Default.Int())
		suffix = " " + selector.Keyword + "(" + word + ")"
	}
	for _, name := range names {
		commands = append(commands, form.String()+name+suffix)
	}
	return commands
}

func TestEveryCommandRefusesAUserWhoCanOnlyConnect(t *testing.T) {
	q := enginetest.Start(t, annConnects)
	before := q.MQSC("EMCUE DUMP")
	for _, form := range admin.Forms {
		if form.Code == admin.CodeRun { // it is tried around each of the others
			continue
		}
		if form.Code == admin.CodeNotes {
			q.MQSC("DEFINE QLOCAL(UNSEEN) STATQ(ON)")
			if response := q.MQSCAs("ann", form.String()); !strings.Contains(response, `"hidden": 1`) || strings.Contains(response, "STATQ") {
				t.Errorf("%s: %s", form, response)
			}
			q.MQSC("DELETE QLOCAL(UNSEEN) AUTHREC(YES)")
			continue
		}
		if form.Code == admin.CodeChannels {
			q.MQSC("DEFINE CHANNEL(UNSEEN) CHLTYPE(RCVR)\nSTOP CHANNEL(UNSEEN)")
			if response := q.MQSCAs("ann", form.String()); !strings.Contains(response, `"instances": []`) || !strings.Contains(q.MQSC(form.String()), "UNSEEN") {
				t.Errorf("%s: %s", form, response)
			}
			q.MQSC("DELETE CHANNEL(UNSEEN)")
			continue
		}
		if form.Code == admin.CodeDepths {
			if response := q.MQSCAs("ann", form.String()); !strings.Contains(response, `"queues": []`) {
				t.Errorf("%s: %s", form, response)
			}
			continue
		}
		for _, text := range wellFormed(form) {
			if response := q.MQSCAs("ann", text); !strings.HasPrefix(response, notAuthorized) {
				t.Errorf("%s: %s", text, response)
			}
			if response := q.MQSCAs("ann", "EMCUE RUN COMMAND("+mqsc.Quote(text)+")"); !strings.Contains(response, notAuthorized) {
				t.Errorf("%s, within EMCUE RUN: %s", text, response)
			}
		}
	}
	if q.MQSC("EMCUE DUMP") != before {
		t.Error("the refused commands changed something")
	}
}

func TestCommandsFollowTheirGrants(t *testing.T) { // OAM-015
	q := enginetest.Start(t, annConnects+"DEFINE QLOCAL(MINE.1)\nDEFINE QLOCAL(THEIRS)\nDEFINE TOPIC(T) TOPICSTR('t')\nDEFINE QLOCAL(MINE.2) STREAMQ(THEIRS)")
	for _, step := range []struct{ grant, command, want, unwanted string }{
		{"PROFILE('MINE.*') OBJTYPE(QUEUE) AUTHADD(DSP)", "DISPLAY QLOCAL(*)", "QUEUE(MINE.1)", "THEIRS"},
		{"", "DISPLAY QSTATUS(*)", "QUEUE(MINE.1)", "THEIRS"},
		{"", "DISPLAY QLOCAL(THEIR*)", notAuthorized, "THEIRS"},
		{"", "DISPLAY QLOCAL(MI*) WHERE(CURDEPTH GT 0)", "AMQ8147E", notAuthorized},
		{"", "DISPLAY QSTATUS(*) TYPE(HANDLE)", "no such handle", notAuthorized},
		{"", "RESET QSTATS(*)", notAuthorized, "MINE.1"},
		{"", "ALTER QLOCAL(MINE.1) DESCR(X)", notAuthorized, "AMQ8008I"},
		{"PROFILE('MINE.*') OBJTYPE(QUEUE) AUTHADD(CHG)", "ALTER QLOCAL(MINE.1) DESCR(X)", "AMQ8008I", notAuthorized},
		{"", "ALTER QLOCAL(MINE.1) STREAMQ(THEIRS)", notAuthorized, "AMQ8008I"},
		{"", "DEFINE QLOCAL(MINE.1) LIKE(MINE.2) REPLACE", notAuthorized, "AMQ8006I"},
		{"", "DEFINE QLOCAL(MINE.1) LIKE(MINE.2) STREAMQ(' ') REPLACE", "AMQ8006I", notAuthorized},
		{"PROFILE('@class') OBJTYPE(QUEUE) AUTHADD(CRT)", "DEFINE QLOCAL(NEW) LIKE(THEIRS)", notAuthorized, "AMQ8006I"},
		{"", "DEFINE QLOCAL(THEIRS) LIKE(MINE.1) REPLACE", notAuthorized, "AMQ8006I"},
		{"", "DEFINE QLOCAL(NEW) LIKE(MINE.1)", "AMQ8006I", notAuthorized},
		{"", "CLEAR QLOCAL(NEW)", "AMQ8022I", notAuthorized},
		{"PROFILE(T) OBJTYPE(TOPIC) AUTHADD(CTRL)", "DEFINE SUB(S) TOPICSTR('t/#') DEST(THEIRS)", notAuthorized, "AMQ8094I"},
		{"", "DEFINE SUB(S) TOPICSTR('#') DEST(NEW)", notAuthorized, "AMQ8094I"},
		{"", "DEFINE SUB(S) TOPICSTR('t/#') DEST(NEW) SUBUSER('owner')", notAuthorized, "AMQ8094I"},
		{"", "DEFINE SUB(S) TOPICSTR('t/#') DEST(NEW)", "AMQ8094I", notAuthorized},
		{"", "ALTER SUB(S) DEST(THEIRS)", notAuthorized, "AMQ8098I"},
		{"PROFILE(T) OBJTYPE(TOPIC) AUTHADD(CLR)", "CLEAR TOPICSTR('#') CLRTYPE(RETAINED)", notAuthorized, "AMQ8476I"},
		{"", "CLEAR TOPICSTR('t/#') CLRTYPE(RETAINED)", "AMQ8476I", notAuthorized},
		{"OBJTYPE(QMGR) AUTHADD(DSP)", "DISPLAY APSTATUS(NOBODY)", "no application", notAuthorized},
		{"", "REFRESH QMGR TYPE(PROXYSUB)", notAuthorized, "AMQ8724I"},
		{"OBJTYPE(QMGR) AUTHADD(CHG)", "REFRESH QMGR TYPE(PROXYSUB)", "AMQ8724I", notAuthorized},
		{"OBJTYPE(QMGR) AUTHADD(ALL)", "SET AUTHREC PROFILE(THEIRS) OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(GET)", notAuthorized, "AMQ8862I"},
		{"", "DELETE QLOCAL(NEW)", "AMQ8007I", notAuthorized},
	} {
		if step.grant != "" {
			q.MQSC("SET AUTHREC PRINCIPAL('ann') " + step.grant)
		}
		if response := q.MQSCAs("ann", step.command); !strings.Contains(response, step.want) || strings.Contains(response, step.unwanted) {
			t.Errorf("%s: %s", step.command, response)
		}
	}
}

func TestACommandMessageRunsAsItsRealSender(t *testing.T) {
	q := enginetest.Start(t, annConnects+`
DEFINE QLOCAL(REPLIES)
DEFINE QLOCAL(PRIVATE)
SET AUTHREC PRINCIPAL('ann') OBJTYPE(QMGR) AUTHADD(SETALL)
SET AUTHREC PRINCIPAL('ann') OBJTYPE(QUEUE) PROFILE(SYSTEM.ADMIN.COMMAND.QUEUE) AUTHADD(PUT,SETALL)
SET AUTHREC PRINCIPAL('ann') OBJTYPE(QUEUE) PROFILE(REPLIES) AUTHADD(PUT,GET)
DEFINE SUB(BAIT) TOPICSTR('t') DEST(SYSTEM.ADMIN.COMMAND.QUEUE)`)
	request := (&pcf.Message{
		Type: mq.MQCFT_COMMAND, Version: 1, Command: mq.MQCMD_CREATE_Q, MsgSeqNumber: 1, Control: mq.MQCFC_LAST,
		Parameters: []pcf.Parameter{pcf.String(mq.MQCA_Q_NAME, "MADE"), pcf.Int(mq.MQIA_Q_TYPE, mq.MQQT_LOCAL)},
	}).Encode(mq.MQENC_NATIVE)
	send := func(conn *mqi.MQQueueManager, od *mqi.MQOD, replyTo string) {
		md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
		md.Format, md.ReplyToQ, md.UserIdentifier, pmo.Options = mqi.MQFMT_ADMIN, replyTo, enginetest.Owner, mqi.MQPMO_SET_ALL_CONTEXT
		if err := conn.Put1(od, md, pmo, request); err != nil {
			t.Fatal(err)
		}
	}
	topic, commands, replies := mqi.NewMQOD(), mqi.NewMQOD(), mqi.NewMQOD()
	topic.ObjectType, topic.ObjectString, commands.ObjectName, replies.ObjectName = mqi.MQOT_TOPIC, "t", "SYSTEM.ADMIN.COMMAND.QUEUE", "REPLIES"
	ann := q.Connect("ann")
	send(q.Connect(enginetest.Owner), topic, "REPLIES")
	send(ann, commands, "PRIVATE")
	send(ann, commands, "REPLIES")

	queue, err := ann.Open(replies, mqi.MQOO_INPUT_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	reply, err := queue.Receive(t.Context(), nil, nil)
	if header, _ := mqi.ReadPCFHeader(reply.Data); err != nil || header.Reason != mqi.MQRC_NOT_AUTHORIZED {
		t.Errorf("the first reply is %+v, %v", header, err)
	}
	if q.Lookup(attr.ClassQueue, "MADE") != nil || q.Lookup(attr.ClassQueue, "PRIVATE").Int(mq.MQIA_CURRENT_Q_DEPTH) != 0 {
		t.Error("a command ran, or a reply reached a queue that its sender may not use")
	}
}

func TestAFilterBetraysNothingOfAHiddenObject(t *testing.T) {
	q := enginetest.Start(t, annConnects+`
DEFINE QLOCAL(SECRET) DESCR('merger')
SET AUTHREC PRINCIPAL('ann') OBJTYPE(QUEUE) PROFILE('**') AUTHADD(DSP)
SET AUTHREC PRINCIPAL('ann') OBJTYPE(QUEUE) PROFILE(SECRET) AUTHADD(NONE)`)
	right, wrong := q.MQSCAs("ann", "DISPLAY QLOCAL(SEC*) WHERE(DESCR LK 'm*')"), q.MQSCAs("ann", "DISPLAY QLOCAL(SEC*) WHERE(DESCR LK 'x*')")
	if right != wrong || !strings.Contains(right, "AMQ8147E") {
		t.Errorf("a right guess gets %q, and a wrong one %q", right, wrong)
	}
}
