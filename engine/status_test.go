package engine_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// shows checks that a command's response has each of the cells, or lacks those that start with "!".
func (r *rig) shows(command string, cells ...string) string {
	r.t.Helper()
	out := r.mqsc(command)
	_, response, _ := strings.Cut(out, "\n")
	for _, cell := range cells {
		if text, absent := strings.CutPrefix(cell, "!"); strings.Contains(response, text) == absent {
			r.t.Errorf("want %s in\n%s", cell, out)
		}
	}
	return response
}

func (r *rig) refuses(command, id string) {
	r.t.Helper()
	if _, err := r.qmgr.MQSC(command); err == nil || !strings.Contains(err.Error(), id) {
		r.t.Errorf("%s: %v, want %s", command, err, id)
	}
}

func TestQueueStatus(t *testing.T) {
	r := start(t, nil, "DEFINE QLOCAL(Q)\nDEFINE QLOCAL(WATCHED) MONQ(HIGH)\nDEFINE QALIAS(A) TARGET(Q)")
	r.refuses("DISPLAY QSTATUS(Q) TYPE(HANDLE)", "AMQ8565")
	r.refuses("DISPLAY QSTATUS(A)", "AMQ8151E")
	q := r.open("A")
	for _, name := range []string{"Q", "Q", "WATCHED"} {
		r.put(queueOD(name), "x", 0)
	}
	_, _, err := get(q, mqi.MQGMO_SYNCPOINT, 0)
	testkit.Must(t, err)
	r.shows("DISPLAY QSTATUS(Q)", "AMQ8450I", "TYPE(QUEUE)", "CURDEPTH(1)", "IPPROCS(1)", "OPPROCS(1)", "UNCOM(YES)", "MONQ(OFF)", "LPUTDATE( )", "QTIME( , )")
	r.shows("DISPLAY QSTATUS(WATCHED) MONITOR", "MONQ(HIGH)", "LPUTDATE(2", "LGETDATE( )", "!MSGAGE( )", "!CURDEPTH")
	r.shows("DISPLAY QS(Q) TYPE(HANDLE) ALL", "INPUT(SHARED)", "OUTPUT(YES)", "BROWSE(NO)", "APPLTAG(engine.test)", "APPLTYPE(USER)")
	r.shows("DISPLAY QSTATUS(*) OPENTYPE(OUTPUT)", "QUEUE(Q)", "!WATCHED")
	r.shows("DISPLAY QSTATUS(*) WHERE(UNCOM NE NO)", "QUEUE(Q)", "!WATCHED")
	r.shows("RESET QSTATS(Q)", "MSGSIN(2)", "MSGSOUT(1)", "HIQDEPTH(2)")
	r.shows("RESET QSTATS(Q)", "MSGSIN(0)", "MSGSOUT(0)", "HIQDEPTH(1)")
}

func TestTopicAndSubscriptionStatus(t *testing.T) { // ADM-008 to ADM-011, RET-017
	r := start(t, nil, "DEFINE TOPIC(SPORT) TOPICSTR('sport') DEFPRTY(4)\nDEFINE SUB(IDLE) TOPICSTR('sport/ski/alpine') DESTCLAS(MANAGED)")
	r.subscribe("all", "sport/#", mqi.MQSO_CREATE)
	publisher, err := r.conn.Open(topicOD("sport/ski/alpine"), mqi.MQOO_OUTPUT)
	testkit.Must(t, err)
	pmo := mqi.NewMQPMO()
	pmo.Options = mqi.MQPMO_RETAIN
	testkit.Must(t, publisher.Put(mqi.NewMQMD(), pmo, nil))

	r.shows("DISPLAY TPSTATUS('sport/ski/alpine')", "ADMIN( )", "DEFPRTY(4)", "NPMSGDLV(ALLAVAIL)", "RETAINED(YES)", "PUBCOUNT(1)", "SUBCOUNT(2)")
	r.shows("DISPLAY TPSTATUS('sport/+') SUBCOUNT", "TOPICSTR(sport/ski)", "SUBCOUNT(1)", "!alpine")
	r.shows("DISPLAY TPSTATUS('#') ADMIN", "ADMIN(SYSTEM.BASE.TOPIC)", "ADMIN(SPORT)", "!$SYS/MQ")
	r.shows("DISPLAY TPSTATUS('$SYS/MQ/#') ADMIN", "ADMIN(SYSTEM.ADMIN.TOPIC)")
	r.shows("DISPLAY TPSTATUS('sport/ski/alpine') TYPE(SUB)", "DURABLE(YES)", "DURABLE(NO)", "NUMMSGS(1)")
	r.shows("DISPLAY TPSTATUS('sport/#') TYPE(PUB)", "NUMPUBS(1)", "ACTCONN(414D5143")
	r.refuses("DISPLAY TPSTATUS(SPORT)", "AMQ8472E")
	r.shows("DISPLAY SBSTATUS(IDLE)", "NUMMSGS(1)", "ACTCONN(0000", "TOPICSTR(sport/ski/alpine)")
	r.shows("DISPLAY SBSTATUS(*) DURABLE(NO) ACTCONN", "SUB(all)", "ACTCONN(414D5143", "!IDLE")
	r.shows("DISPLAY PUBSUB ALL", "TYPE(LOCAL)", "STATUS(ACTIVE)", "SUBCOUNT(3)")
	r.mqsc("CLEAR TOPICSTR('sport/ski/alpine') CLTRTYPE(RETAINED)")
	r.shows("DISPLAY TPSTATUS('sport/ski/alpine') RETAINED", "RETAINED(NO)")
}

func TestStoppingAConnection(t *testing.T) {
	r := start(t, nil, "DEFINE QLOCAL(Q)")
	r.put(queueOD("Q"), "uncommitted", mqi.MQPMO_SYNCPOINT)
	q := r.open("Q")
	waited := make(chan error)
	go func() {
		_, _, err := get(q, 0, mqi.MQWI_UNLIMITED)
		waited <- err
	}()
	awaitCondition(t, "the get waits", func() bool {
		return strings.Contains(r.mqsc("DISPLAY QSTATUS(Q) TYPE(HANDLE) HSTATE"), "HSTATE(ACTIVE)")
	})
	r.shows("DISPLAY QMSTATUS ALL", "STATUS(RUNNING)", "CONNS(3)", "CMDSERV(RUNNING)", "ARCHSZ(0)", "MEDIASZ(0)", "RECSZ(0)", "REUSESZ(0)")
	r.shows("DISPLAY CONN(*) TYPE(HANDLE) WHERE(OBJNAME EQ Q) ALL", "OPENOPTS(MQOO_INPUT_SHARED,MQOO_OUTPUT", "!COMMAND.QUEUE")
	shown := r.shows("DISPLAY CONN(*) WHERE(UOWSTATE EQ ACTIVE) APPLTAG", "APPLTAG(engine.test)", "!amqpcsea")
	id := regexp.MustCompile(`\bCONN\([0-9A-F]{16}\)`).FindString(shown)
	r.refuses("STOP CONN(*)", "AMQ8461E")
	r.shows("STOP "+id, "AMQ8457I")
	r.mqsc("DELETE QLOCAL(Q)\nPING QMGR") // its handle has gone, and its put has been backed out
	if err := <-waited; !errors.Is(err, mqi.ErrConnectionBroken) {
		t.Errorf("the waiting get returned %v", err)
	}
	r.refuses("DISPLAY "+id, "AMQ8461E")
}
