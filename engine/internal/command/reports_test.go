package command_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/mqi"
)

func answerTo[T any](t *testing.T, q *enginetest.QMgr, command string) (answer T) {
	t.Helper()
	response := q.MQSCAs(enginetest.Owner, command)
	if err := json.Unmarshal([]byte(response), &answer); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, response)
	}
	return answer
}

// attempt really makes the call that a forecast is about, and returns the reason of the first failure.
func attempt(q *enginetest.QMgr, user, action, target string) int32 {
	conn, err := q.TryConnect(user)
	if err == nil {
		err = errors.Join(act(&conn, action, target), conn.Disc())
	}
	if failure, failed := errors.AsType[*mqi.MQReturn](err); failed && failure.MQRC != mqi.MQRC_NO_MSG_AVAILABLE {
		return failure.MQRC
	}
	return mqi.MQRC_NONE
}

func act(conn *mqi.MQQueueManager, action, target string) error {
	od, options := mqi.NewMQOD(), mqi.MQOO_OUTPUT
	od.ObjectName = target
	switch action {
	case "sub":
		sd := mqi.NewMQSD()
		sd.Options, sd.ObjectString = mqi.MQSO_CREATE|mqi.MQSO_MANAGED, target
		_, err := conn.Sub(sd, &mqi.MQObject{})
		return err
	case "pub":
		od.ObjectType, od.ObjectName, od.ObjectString = mqi.MQOT_TOPIC, "", target
	case "get":
		options = mqi.MQOO_INPUT_AS_Q_DEF
	}
	object, err := conn.Open(od, options)
	if err != nil {
		return err
	}
	if action == "get" {
		_, err = object.Get(mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, 10))
		return err
	}
	return object.Put(mqi.NewMQMD(), mqi.NewMQPMO(), []byte("x"))
}

func TestAForecastAgreesWithTheCallAndItsFixCuresIt(t *testing.T) {
	q := enginetest.Start(t, `
DEFINE TOPIC(T) TOPICSTR('t')
DEFINE TOPIC(SHUT) TOPICSTR('shut') PUB(DISABLED) SUB(DISABLED)
DEFINE QLOCAL(Q)
DEFINE QLOCAL(OFF) PUT(DISABLED) GET(DISABLED)
DEFINE QMODEL(MODEL)
DEFINE QALIAS(TO.Q) TARGET(Q)
DEFINE QALIAS(TO.T) TARGET(T) TARGTYPE(TOPIC)
DEFINE QALIAS(TO.SHUT) TARGET(SHUT) TARGTYPE(TOPIC)
DEFINE QALIAS(TO.NOTHING) TARGET(MISSING)
DEFINE QLOCAL(FAR) USAGE(XMITQ)
DEFINE QREMOTE(REMOTE) RNAME(X) RQMNAME(FAR)`)
	queues := []string{"Q", "OFF", "MODEL", "TO.Q", "TO.T", "TO.SHUT", "TO.NOTHING", "REMOTE", "MISSING"}
	topics := []string{"t", "t/u", "t/#", "#", "shut/x", "$SYS/MQ/x", " blank", "it's \"odd\"\n\x1b[2J", "trailing ", "bad\xff"}
	seen := map[int32]bool{}
	for i, action := range []string{"put", "get", "pub", "sub"} {
		for j, target := range [][]string{queues, topics}[i/2] {
			user := fmt.Sprint("o'", action, j)
			agreed := func(user string) report.Forecast {
				f := answerTo[report.Forecast](t, q, fmt.Sprintf("EMCUE WHY USER(%s) ACTION(%s) TARGET(%s)", mqsc.Quote(user), action, mqsc.Quote(target)))
				if got := attempt(q, user, action, target); got != f.Reason || f.Allowed != (got == 0) {
					t.Fatalf("%s %s %q gave %d, and the forecast was %+v", user, action, target, got, f)
				}
				seen[f.Reason] = true
				return f
			}
			unconnected := agreed(user)
			q.MQSC(unconnected.Fix.MQSC[0])
			agreed(user)
			q.MQSC(strings.Join(unconnected.Fix.MQSC[1:], "\n"))
			if fixed, best := agreed(user), agreed(enginetest.Owner); fixed.Reason != best.Reason || fixed.Fix != nil {
				t.Errorf("%s %q after %q: %+v", action, target, unconnected.Fix.MQSC, fixed)
			}
		}
	}
	for _, reason := range []int32{0, mqi.MQRC_NOT_AUTHORIZED, mqi.MQRC_UNKNOWN_OBJECT_NAME, mqi.MQRC_PUT_INHIBITED, mqi.MQRC_OPTION_NOT_VALID_FOR_TYPE} {
		if !seen[reason] {
			t.Errorf("no call gave %d", reason)
		}
	}
}

func TestTheFixOfAnOldRefusalSuitsThePresent(t *testing.T) {
	q := enginetest.Start(t, annConnects)
	attempt(q, "ann", "sub", "a/b")
	attempt(q, "ann", "sub", "a.b") // whose topic object would be given the same name
	q.MQSC(strings.Join(answerTo[report.Refusals](t, q, "EMCUE WHY").Refusals[0].Fix.MQSC, "\n"))
	refusals := answerTo[report.Refusals](t, q, "EMCUE WHY").Refusals
	if r := refusals[0]; r.Topic != "a.b" || !r.AllowedNow || r.Fix != nil || refusals[1].AllowedNow {
		t.Fatalf("%+v", refusals)
	}
	q.MQSC(strings.Join(refusals[1].Fix.MQSC, "\n"))
	if reason := attempt(q, "ann", "sub", "a/b"); reason != 0 {
		t.Errorf("after %q: %d", refusals[1].Fix.MQSC, reason)
	}
}

func TestTheTreeKeepsBranchesTogetherAndBoundsEmptyLevels(t *testing.T) {
	deep := "a/deep" + strings.Repeat("/", 10_000)
	q := enginetest.Start(t, "DEFINE TOPIC(DEEP) TOPICSTR('"+deep+"')\nDEFINE TOPIC(DOT) TOPICSTR('a/deep.x')")
	nodes := answerTo[report.Topics](t, q, "EMCUE TOPICS BRANCH('a') USER('ann')").Nodes
	if len(nodes) != 34 {
		t.Fatalf("there are %d nodes", len(nodes))
	}
	last := nodes[32:]
	if got := []any{last[0].Object, last[0].Depth, last[1].Object, last[1].Depth}; !slices.Equal(got, []any{"DEEP", 32, "DOT", 1}) {
		t.Errorf("the last nodes are %v", got)
	}
}

func TestTheTreeShowsPublishersAndRetainedPublications(t *testing.T) {
	q := enginetest.Start(t, "")
	od, pmo := mqi.NewMQOD(), mqi.NewMQPMO()
	od.ObjectType, od.ObjectString, pmo.Options = mqi.MQOT_TOPIC, "price/fruit", mqi.MQPMO_RETAIN
	object, err := q.Connect(enginetest.Owner).Open(od, mqi.MQOO_OUTPUT)
	if err == nil {
		err = object.Put(mqi.NewMQMD(), pmo, []byte("x"))
	}
	if err != nil {
		t.Fatal(err)
	}
	nodes := answerTo[report.Topics](t, q, "EMCUE TOPICS BRANCH('price')").Nodes
	if len(nodes) != 2 || nodes[0].Retained || nodes[0].Publishers != 0 || !nodes[1].Retained || nodes[1].Publishers != 1 {
		t.Errorf("%+v", nodes)
	}
}
