package arrival_test

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// The developer objects refuse every channel, so their record is removed.
const objects = `SET CHLAUTH('*') TYPE(ADDRESSMAP) ADDRESS('*') ACTION(REMOVE)
DEFINE QLOCAL(DLQ)
ALTER QMGR DEADQ(DLQ)
DEFINE QLOCAL(IN)
DEFINE QLOCAL(FAR) USAGE(XMITQ)
DEFINE CHANNEL(C) CHLTYPE(RCVR) MRRTY(0)
`

const commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"

// rig is the queue manager QM1, whose channel C is called by FAR.
type rig struct {
	*enginetest.QMgr
	t     *testing.T
	admin *mqi.MQQueueManager
	// change alters the peer before it is admitted.
	change func(*arrival.Peer)
	pause  func(time.Duration) bool
}

func start(t *testing.T, mqsc string) *rig {
	q := enginetest.Start(t, objects+mqsc)
	return &rig{QMgr: q, t: t, admin: q.Connect(enginetest.Owner)}
}

func (r *rig) peer() arrival.Peer {
	peer := arrival.Peer{
		Definition: r.Lookup(attr.ClassChannel, "C"), Hello: mca.Hello{QMgrName: "FAR", CCSID: 500}, Address: netip.MustParseAddr("192.0.2.1"), Called: true,
	}
	if r.change != nil {
		r.change(&peer)
	}
	return peer
}

func (r *rig) admit() *arrival.End {
	r.t.Helper()
	end, result := arrival.Admit(r.Manager, r.peer())
	if result.Failed() {
		r.t.Fatal(result)
	}
	return end
}

type option func(*mca.Transmission)

func reporting(options int32, qmgrName, qName string) option {
	return func(t *mca.Transmission) {
		t.MD.Report, t.MD.ReplyToQMgr, t.MD.ReplyToQ = options, mq.NewName(qmgrName), mq.NewName(qName)
	}
}

func formatted(format string) option {
	return func(t *mca.Transmission) { mq.Pad(t.MD.Format[:], format) }
}

func from(user string) option {
	return func(t *mca.Transmission) { mq.Pad(t.MD.UserIdentifier[:], user) }
}

func fast(t *mca.Transmission) { t.Fast, t.MD.Persistence = true, mq.MQPER_NOT_PERSISTENT }

// transmission makes a persistent message that claims to be from mqm. to is QUEUE or QUEUE@QMGR.
func transmission(to, body string, options ...option) *mca.Transmission {
	qName, qmgrName, named := strings.Cut(to, "@")
	if !named {
		qmgrName = "QM1"
	}
	t := &mca.Transmission{Message: &message.Message{MD: mq.DefaultMD(), Body: &message.Body{Data: []byte(body)}}, QMgrName: qmgrName, QName: qName}
	t.MD.Version, t.MD.Priority, t.MD.Persistence, t.MD.CodedCharSetID = mq.MQMD_VERSION_2, 0, mq.MQPER_PERSISTENT, 1208
	for _, apply := range append([]option{from("mqm"), formatted(mq.MQFMT_STRING)}, options...) {
		apply(t)
	}
	return t
}

// try delivers one message as a batch.
func (r *rig) try(to, body string, options ...option) mq.Result {
	r.t.Helper()
	unit := r.Env.Journal.Immediate()
	result := r.admit().Deliver(&mca.Delivery{Unit: unit, Pause: r.pause}, transmission(to, body, options...))
	if result.Failed() {
		unit.Cancel()
		return result
	}
	return unit.Commit()
}

func (r *rig) send(to, body string, options ...option) {
	r.t.Helper()
	if result := r.try(to, body, options...); result.Failed() {
		r.t.Fatal(result)
	}
}

func (r *rig) open(name string) mqi.MQObject {
	od := mqi.NewMQOD()
	od.ObjectName = name
	return testkit.Value(r.admin.Open(od, mqi.MQOO_INPUT_SHARED))(r.t)
}

// take empties a queue.
func (r *rig) take(name string) (messages []mqi.Message) {
	r.t.Helper()
	queue := r.open(name)
	defer func() { testkit.Must(r.t, queue.Close(0)) }()
	return r.takeFrom(queue)
}

func (r *rig) takeFrom(queue mqi.MQObject) (messages []mqi.Message) {
	for m, err := range queue.Messages(context.Background(), nil, mqi.NewMQGMO()) {
		testkit.Must(r.t, err)
		messages = append(messages, m)
	}
	return messages
}

// describe gives a dead letter's reason and address, an MQXQH's address, a report's feedback, and then the data.
func describe(m mqi.Message) (text string) {
	md, data := mq.DefaultMD(), m.Data
	mq.Pad(md.Format[:], m.MD.Format)
	md.CodedCharSetID, md.MsgType, md.Feedback = m.MD.CodedCharSetId, m.MD.MsgType, m.MD.Feedback
	if letter, rest, found := header.TakeDeadLetter(&md, data); found {
		text, data = fmt.Sprintf("dead %d for %s@%s: ", letter.Reason, letter.QName, letter.QMgrName), rest
	} else if inner, rest, found := header.Transmitted(&md, data); found {
		qName, qmgrName := header.TransmittedTo(data)
		text, md, data = fmt.Sprintf("for %s@%s: ", qName, qmgrName), inner, rest
	}
	if md.MsgType == mq.MQMT_REPORT {
		text += fmt.Sprintf("report %d: ", md.Feedback)
	}
	return text + string(data)
}

// expect empties a queue, which must hold just these.
func (r *rig) expect(name string, want ...string) {
	r.t.Helper()
	var got []string
	for _, m := range r.take(name) {
		got = append(got, describe(m))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		r.t.Errorf("%s has %q, want %q", name, got, want)
	}
}

// grant gives a user rights on a queue or, with no profile, on the queue manager.
func (r *rig) grant(user, profile, rights string) {
	object := "OBJTYPE(QMGR)"
	if profile != "" {
		object = "OBJTYPE(QUEUE) PROFILE('" + profile + "')"
	}
	r.MQSC(fmt.Sprintf("SET AUTHREC %s PRINCIPAL('%s') AUTHADD(%s)", object, user, rights))
}

// expectRefusal checks what emcue why has of the latest refused call.
func (r *rig) expectRefusal(want string) {
	r.t.Helper()
	got := ""
	if recent := r.Guard.Recent(); recent != nil {
		got = fmt.Sprintf("%s lacks %s on %s", recent[0].User, strings.Join(recent[0].Missing, ","), recent[0].Object)
	}
	if got != want {
		r.t.Errorf("the latest refusal is %q, want %q", got, want)
	}
}
