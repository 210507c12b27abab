// These tests of the MQAI need a queue manager. The others are beside its code.
package bag_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/client/bag"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/mqi/mqitest"
)

func connect(t *testing.T) (qm *mqitest.QueueManager, hconn mq.Hconn) {
	qm = mqitest.Start(t)
	cno := mq.CNO{Version: mq.MQCNO_VERSION_1, Options: mq.MQCNO_HANDLE_SHARE_BLOCK}
	ok(t, client.Connect(dial.GoHost{}, client.AnyThread, qm.Name(), &cno, &hconn))
	t.Cleanup(func() { client.Abandon(hconn) })
	return qm, hconn
}

func open(t *testing.T, hconn mq.Hconn, name string, options int32) (hobj mq.Hobj) {
	t.Helper()
	ok(t, client.Open(client.AnyThread, hconn, &mq.OD{Version: 1, ObjectType: mq.MQOT_Q, ObjectName: name}, options, &hobj))
	return hobj
}

func pcfDescriptor() *mq.MD {
	md := mq.DefaultMD()
	mq.Pad(md.Format[:], mq.MQFMT_PCF)
	return &md
}

func TestLargeMessagesCrossAQueue(t *testing.T) {
	_, hconn := connect(t)
	q := open(t, hconn, "DEV.QUEUE.1", mq.MQOO_OUTPUT|mq.MQOO_INPUT_SHARED|mq.MQOO_BROWSE)
	sent, got := create(t, 0), create(t, 0)
	get := func(options int32, into bag.Handle) mq.Result {
		gmo := mq.DefaultGMO()
		gmo.Options = options
		return bag.Get(client.AnyThread, hconn, q, new(mq.DefaultMD()), &gmo, into)
	}
	sizes := []int32{1, 3 << 20, 100_000}
	for _, size := range sizes {
		ok(t, bag.Set(sent, 1, mq.MQIND_ALL, text(strings.Repeat("x", int(size)))))
		ok(t, bag.Put(client.AnyThread, hconn, q, pcfDescriptor(), new(mq.DefaultPMO()), sent))
	}
	want(t, get(mq.MQGMO_ACCEPT_TRUNCATED_MSG, got), mq.MQRC_OPTIONS_ERROR)
	want(t, get(0, create(t, mq.MQCBO_GROUP_BAG)), mq.MQRC_BAG_WRONG_TYPE)
	for _, options := range []int32{mq.MQGMO_BROWSE_NEXT, mq.MQGMO_CONVERT} {
		for _, size := range sizes {
			ok(t, get(options, got))
			var length, ccsid int32
			want(t, bag.Query{Bag: got, Selector: 1}.Text(mq.MQITEM_STRING, bag.TextOutputs{Length: &length, CCSID: &ccsid}), mq.MQRC_STRING_TRUNCATED)
			if length != size || ccsid != 1208 {
				t.Errorf("options %d: got %d bytes in CCSID %d, want %d in 1208", options, length, ccsid, size)
			}
		}
	}

	foreign := pcfDescriptor()
	foreign.Encoding = mq.MQENC_NORMAL
	want(t, bag.Put(client.AnyThread, hconn, q, foreign, new(mq.DefaultPMO()), sent), mq.MQRC_ENCODING_NOT_SUPPORTED)
	ok(t, client.Put(client.AnyThread, hconn, q, new(mq.DefaultMD()), new(mq.DefaultPMO()), client.ArrayOf([]byte("not PCF"))))
	want(t, get(mq.MQGMO_SYNCPOINT, got), mq.MQRC_FORMAT_NOT_SUPPORTED)
	ok(t, client.Backout(client.AnyThread, hconn))
	ok(t, get(0, mq.MQHB_NONE))
	want(t, get(0, got), mq.MQRC_NO_MSG_AVAILABLE)
}

func ping(t *testing.T, hconn mq.Hconn) bag.Execution {
	return bag.Execution{Hconn: hconn, Command: mq.MQCMD_PING_Q_MGR, OptionsBag: create(t, 0), AdminBag: create(t, mq.MQCBO_ADMIN_BAG), ResponseBag: create(t, 0)}
}

func TestExecuteLeavesNothingBehind(t *testing.T) {
	qm, hconn := connect(t)
	e := ping(t, hconn)
	e.Command = mq.MQCMD_INQUIRE_Q
	ok(t, bag.Add(e.AdminBag, mq.MQCA_Q_NAME, text("DEV.QUEUE.*")))
	before := liveBags(t)
	for range 300 { // more than MAXHANDS
		ok(t, bag.Execute(e))
	}
	if nested := liveBags(t) - before; nested != 3 {
		t.Errorf("there are %d nested bags, want the last 3", nested)
	}
	if queues := qm.MQSC(t, "DISPLAY QLOCAL(*)"); strings.Contains(queues, "MQAI") {
		t.Errorf("a reply queue is left:\n%s", queues)
	}
	want(t, bag.ToBuffer(mq.MQHB_NONE, e.ResponseBag, client.Array[byte]{}, new(int32)), mq.MQRC_NESTED_BAG_NOT_SUPPORTED)
	ok(t, bag.Delete(&e.ResponseBag))
	if left := liveBags(t) - before; left != -1 {
		t.Errorf("deleting the response bag changed the number of bags by %d", left)
	}
}

func TestExecuteWithTheProgramsQueues(t *testing.T) {
	qm, hconn := connect(t)
	e := ping(t, hconn)
	e.AdminQ = open(t, hconn, "SYSTEM.ADMIN.COMMAND.QUEUE", mq.MQOO_OUTPUT)
	e.ResponseQ = open(t, hconn, "DEV.QUEUE.1", mq.MQOO_INPUT_SHARED|mq.MQOO_INQUIRE|mq.MQOO_OUTPUT)
	ok(t, client.Put(client.AnyThread, hconn, e.ResponseQ, new(mq.DefaultMD()), new(mq.DefaultPMO()), client.ArrayOf([]byte("not a reply"))))
	ok(t, bag.Execute(e))

	e.AdminQ = open(t, hconn, "DEV.QUEUE.2", mq.MQOO_OUTPUT)
	ok(t, bag.Add(e.OptionsBag, mq.MQIACF_WAIT_INTERVAL, integer(0)))
	if result := bag.Execute(e); !result.Failed() || result.Reason != mq.MQRC_NO_MSG_AVAILABLE || count(t, e.ResponseBag, mq.MQHA_BAG_HANDLE) != 0 {
		t.Errorf("with no reply: %v", result)
	}

	e.Command, e.AdminQ, e.OptionsBag = mq.MQCMD_INQUIRE_Q, mq.MQHO_NONE, mq.MQHB_NONE
	ok(t, bag.Add(e.AdminBag, mq.MQCA_Q_NAME, text("DEV.QUEUE.*")))
	qm.Inject(t, mqitest.Fault{Verb: "MQGET", Queue: "DEV.QUEUE.1", Skip: 1, Reason: mq.MQRC_NO_MSG_AVAILABLE})
	if result := bag.Execute(e); result.CompCode != mq.MQCC_WARNING || count(t, e.ResponseBag, mq.MQHA_BAG_HANDLE) != 1 {
		t.Errorf("with no last reply: %v", result)
	}
}

func TestExecuteRefusals(t *testing.T) {
	qm, hconn := connect(t)
	e := ping(t, hconn)
	ok(t, bag.Add(e.OptionsBag, mq.MQIACF_WAIT_INTERVAL, integer(-2)))
	want(t, bag.Execute(e), mq.MQRC_WAIT_INTERVAL_ERROR)
	ok(t, bag.Clear(e.OptionsBag))
	ok(t, bag.Add(e.OptionsBag, 1, integer(0)))
	want(t, bag.Execute(e), mq.MQRC_OPTIONS_ERROR)

	e = ping(t, hconn)
	e.AdminBag = create(t, mq.MQCBO_USER_BAG)
	want(t, bag.Execute(e), mq.MQRC_COMMAND_TYPE_ERROR)

	e = ping(t, hconn)
	ok(t, bag.Add(e.OptionsBag, mq.MQIACF_WAIT_INTERVAL, integer(0)))
	qm.MQSC(t, "ALTER QLOCAL(SYSTEM.ADMIN.COMMAND.QUEUE) GET(DISABLED)")
	// The command server closes its queue once it sees the change.
	for deadline := time.Now().Add(time.Minute); bag.Execute(e).Reason != mq.MQRC_CMD_SERVER_NOT_AVAILABLE; runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatal("a stopped command server never gave 2322")
		}
	}
}

func TestAMessageThatGrowsWhenConvertedFillsABag(t *testing.T) {
	_, hconn := connect(t)
	q := open(t, hconn, "DEV.QUEUE.1", mq.MQOO_OUTPUT|mq.MQOO_INPUT_SHARED|mq.MQOO_BROWSE)
	sent, got := create(t, 0), create(t, 0)
	const firstRoom = 16 << 10                     // as in internal/client/bag
	sizes := []int{firstRoom - 100, 3 * firstRoom} // one fits the first buffer until it is converted, and one never does
	for _, size := range sizes {
		ok(t, bag.Set(sent, 1, mq.MQIND_ALL, text(strings.Repeat("\xe9", size))))
		md := pcfDescriptor()
		md.CodedCharSetID = 819
		ok(t, bag.Put(client.AnyThread, hconn, q, md, new(mq.DefaultPMO()), sent))
	}
	for _, options := range []int32{mq.MQGMO_BROWSE_NEXT, mq.MQGMO_NO_SYNCPOINT} {
		for _, size := range sizes {
			md, gmo, buffer := mq.DefaultMD(), mq.DefaultGMO(), make([]byte, 2*size)
			gmo.Options = options | mq.MQGMO_CONVERT
			ok(t, bag.Get(client.AnyThread, hconn, q, &md, &gmo, got))
			var length, ccsid int32
			ok(t, bag.Query{Bag: got, Selector: 1}.Text(mq.MQITEM_STRING, bag.TextOutputs{Buffer: client.ArrayOf(buffer), Length: &length, CCSID: &ccsid}))
			if string(buffer[:length]) != strings.Repeat("é", size) || ccsid != 1208 || md.CodedCharSetID != 1208 {
				t.Errorf("options %d, %d characters: got %d bytes in CCSID %d, and an MQMD with %d", options, size, length, ccsid, md.CodedCharSetID)
			}
		}
	}
}
