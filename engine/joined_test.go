package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// joinedOptions takes names and scripts in turn.
func joinedOptions(namesAndScripts ...string) (all []engine.Options) {
	for i := 0; i < len(namesAndScripts); i += 2 {
		script := engine.Script{Name: "script", Text: []byte(namesAndScripts[i+1])}
		all = append(all, engine.Options{Name: namesAndScripts[i], AllowFaults: true, Setup: []engine.Script{script}})
	}
	return all
}

func startJoined(t *testing.T, namesAndScripts ...string) []*engine.QueueManager {
	t.Helper()
	all := testkit.Value(engine.StartJoined(joinedOptions(namesAndScripts...)...))(t)
	for _, q := range all {
		t.Cleanup(func() { testkit.Must(t, q.Stop()) })
	}
	return all
}

// sendFrom puts a message on a queue or, if that is blank, publishes it.
func sendFrom(t *testing.T, q *engine.QueueManager, queue, topic string) error {
	t.Helper()
	conn := testkit.Value(mqi.Conn(q.Name()))(t)
	defer func() { testkit.Must(t, conn.Disc()) }()
	od, pmo := mqi.NewMQOD(), mqi.NewMQPMO()
	od.ObjectName, od.ObjectString, pmo.Options = queue, topic, mqi.MQPMO_NO_SYNCPOINT
	if queue == "" {
		od.ObjectType = mqi.MQOT_TOPIC
	}
	return conn.Put1(od, mqi.NewMQMD(), pmo, []byte("hello"))
}

func awaitOneMessage(t *testing.T, q *engine.QueueManager, queue string) {
	t.Helper()
	testkit.Eventually(t, func() error {
		if shown, err := q.MQSC("DISPLAY QLOCAL(" + queue + ") CURDEPTH"); err != nil || !strings.Contains(shown, "CURDEPTH(1)") {
			return fmt.Errorf("%s: %w\n%s", q.Name(), err, shown)
		}
		return nil
	})
}

func TestASenderChoosesAmongReceiversOfOneName(t *testing.T) {
	const receiver = "DEFINE QLOCAL(Q)\nDEFINE CHANNEL(IN) CHLTYPE(RCVR)\nDEFINE QREMOTE(ANY) RQMNAME(%s)\nDEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(%d)"
	for _, c := range []struct{ clue, xmitq, remoteQMgr, connName string }{
		{"transmission queue", "J_C", "ANY", "x.invalid"},
		{"remote definition", "OUT", "J_C", "x.invalid"},
		{"port", "OUT", "ANY", "${HOST}(1415)"},
		{"host", "OUT", "ANY", "j_c.invalid(9)"},
		{"", "OUT", "ANY", "x.invalid(9)"},
	} {
		t.Run(c.clue, func(t *testing.T) {
			all := startJoined(t, "J_A", fmt.Sprintf("DEFINE QLOCAL(%[1]s) USAGE(XMITQ)\nDEFINE QREMOTE(Q) RNAME(Q) RQMNAME(%[2]s) XMITQ(%[1]s)\n"+
				"DEFINE CHANNEL(IN) CHLTYPE(SDR) XMITQ(%[1]s) CONNAME('%[3]s')\nSTART CHANNEL(IN)", c.xmitq, c.remoteQMgr, c.connName),
				"J_B", fmt.Sprintf(receiver, "J_B", 1414), "J_C", fmt.Sprintf(receiver, "J_C", 1415))
			testkit.Must(t, sendFrom(t, all[0], "Q", ""))
			if c.clue != "" {
				awaitOneMessage(t, all[2], "Q")
			} else if found := engine.Stranded(all...); len(found) != 1 || !strings.Contains(found[0], "J_B, J_C each have a channel named IN") {
				t.Errorf("got %q", found)
			}
		})
	}
}

func clusterMember(name string) string {
	return fmt.Sprintf("ALTER QMGR REPOS(SHOP)\nDEFINE CHANNEL(TO.%s) CHLTYPE(CLUSRCVR) CONNAME('x.invalid(1414)') CLUSTER(SHOP)\n", name)
}

func TestJoinedQueueManagersKnowTheirClusterFromTheStart(t *testing.T) {
	all := startJoined(t,
		"J_A", clusterMember("J_A")+"DEFINE QLOCAL(NEWS)\nDEFINE SUB(S) TOPICOBJ(T) DEST(NEWS)", // T is in a later script
		"J_B", clusterMember("J_B")+"DEFINE TOPIC(T) TOPICSTR('t') CLUSTER(SHOP)\nDEFINE QLOCAL(WORK) CLUSTER(SHOP)",
		"J_C", "")
	testkit.Must(t, sendFrom(t, all[0], "WORK", ""))
	testkit.Must(t, sendFrom(t, all[1], "", "t"))
	awaitOneMessage(t, all[1], "WORK")
	awaitOneMessage(t, all[0], "NEWS")

	if err := sendFrom(t, all[2], "WORK", ""); err == nil {
		t.Error("a queue manager with no cluster definitions reached a cluster queue")
	}
	testkit.Value(all[2].MQSC(clusterMember("J_C")))(t)
	testkit.Value(all[1].MQSC("CLEAR QLOCAL(WORK)"))(t)
	testkit.Eventually(t, func() error { return sendFrom(t, all[2], "WORK", "") })
	awaitOneMessage(t, all[1], "WORK")
}

func TestJoinedQueueManagersKnowTheirHierarchyFromTheStart(t *testing.T) {
	towards := func(from, to string) string {
		return fmt.Sprintf("DEFINE QLOCAL(%[2]s) USAGE(XMITQ)\nDEFINE CHANNEL(%[1]s.%[2]s) CHLTYPE(SDR) CONNAME('x.invalid') XMITQ(%[2]s)\n"+
			"START CHANNEL(%[1]s.%[2]s)\nDEFINE CHANNEL(%[2]s.%[1]s) CHLTYPE(RCVR)\n", from, to)
	}
	all := startJoined(t,
		"J_A", towards("J_A", "J_B")+"ALTER QMGR PARENT(J_B)\nDEFINE QLOCAL(NEWS)\nDEFINE SUB(S) TOPICSTR('t') DEST(NEWS)",
		"J_B", towards("J_B", "J_A")+towards("J_B", "J_C"),
		"J_C", towards("J_C", "J_B")+"ALTER QMGR PARENT(J_B)")
	testkit.Must(t, sendFrom(t, all[2], "", "t"))
	awaitOneMessage(t, all[0], "NEWS")
}

func TestFaultsReachAClusterChannel(t *testing.T) {
	all := startJoined(t, "J_A", clusterMember("J_A"), "J_B", clusterMember("J_B")+"DEFINE QLOCAL(WORK) CLUSTER(SHOP)")
	testkit.Value(all[0].MQSC("EMCUE ADDFAULT CHANNEL(TO.J_B) STOP(YES)"))(t)
	testkit.Value(all[1].MQSC("EMCUE ADDFAULT CHANNEL(TO.J_B) BREAK(AFTER)"))(t)
	testkit.Must(t, sendFrom(t, all[0], "WORK", ""))
	if found := engine.Stranded(all...); len(found) != 1 || !strings.Contains(found[0], "channel TO.J_B is stopped") {
		t.Errorf("got %q", found)
	}
	testkit.Value(all[0].MQSC("START CHANNEL(TO.J_B)"))(t)
	testkit.Eventually(t, func() error {
		if found := engine.Stranded(all...); found != nil {
			return fmt.Errorf("%q", found)
		}
		return nil
	})
	awaitOneMessage(t, all[1], "WORK")
	if pending := testkit.Value(all[1].MQSC("EMCUE FAULTS"))(t); strings.Contains(pending, "TO.J_B") {
		t.Errorf("the cut was never made:\n%s", pending)
	}
}

func TestAScriptCanPingAQueueManagerThatComesLater(t *testing.T) {
	startJoined(t, "J_A", "DEFINE QLOCAL(X) USAGE(XMITQ)\nDEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('x.invalid') XMITQ(X)\nPING CHANNEL(C)",
		"J_B", "DEFINE CHANNEL(C) CHLTYPE(RCVR)")
}

func TestNoneStartsUnlessAllDo(t *testing.T) {
	for want, options := range map[string][]engine.Options{
		"queue manager J_B: script:2: ": joinedOptions("J_A", "", "J_B", "DEFINE QLOCAL(A)\nDEFINE QLOCAL(A)", "J_C", "DEFINE QLOCAL(A)"),
		"queue manager J_A: script:1: ": joinedOptions("J_A", "DELETE QLOCAL(A)", "J_B", "DELETE QLOCAL(A)"),
		"are named J_A":                 joinedOptions("J_A", "", "J_A", ""),
		"from 1 to 100":                 nil,
	} {
		if _, err := engine.StartJoined(options...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if _, err := mqi.Conn("J_A"); err == nil {
			t.Errorf("J_A is running after %q", want)
		}
	}
}

func TestAFaultThatNoBatchCouldMeetIsRefused(t *testing.T) {
	q := testkit.Value(engine.Start(joinedOptions("J_A", "DEFINE CHANNEL(R) CHLTYPE(RCVR)\nDEFINE CHANNEL(S) CHLTYPE(SVRCONN)")[0]))(t)
	defer func() { testkit.Must(t, q.Stop()) }()
	for parameters, want := range map[string]string{
		"CHANNEL(R) STOP(YES)": "only receives", "CHANNEL(S) STOP(YES)": "clients' calls", "CHANNEL(X) STOP(YES)": "has no channel X",
		"CHANNEL(R)": "something to do", "CHANNEL(R) VERB(PUT) STOP(YES)": "takes no verb", "VERB(PUT) STOP(YES)": "only a channel",
		"CHANNEL(R) STOP(YES) BREAK(AFTER)": "give one of them", "CHANNEL('*') BREAK(SOON)": "before or after",
	} {
		if _, err := q.MQSC("EMCUE ADDFAULT " + parameters); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", parameters, err, want)
		}
	}
}
