package mqitest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/mqi/mqitest"
)

const (
	transmission = "DEFINE QLOCAL(BO) USAGE(XMITQ)\nDEFINE QREMOTE(ORDERS) RNAME(ORDERS) RQMNAME(BO) DEFPSIST(YES)\n"
	sender       = transmission + "DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('bo.invalid(1414)') XMITQ(BO) SHORTTMR(3600)\n"
	receiver     = "DEFINE QLOCAL(ORDERS)\nDEFINE CHANNEL(C) CHLTYPE(RCVR)\n"
	startSender  = "START CHANNEL(C)\n"
)

func startPair(t *testing.T) (gw, bo *mqitest.QueueManager) {
	gw = mqitest.Start(t, mqitest.WithName("GW"), mqitest.WithMQSC(sender+startSender), mqitest.WithJoined("BO", mqitest.WithMQSC(receiver)))
	return gw, gw.Joined(t, "BO")
}

func putOrder(t *testing.T, qm *mqitest.QueueManager, text string) {
	t.Helper()
	od, pmo := mqi.NewMQOD(), mqi.NewMQPMO()
	od.ObjectName, pmo.Options = "ORDERS", mqi.MQPMO_NO_SYNCPOINT
	testkit.Must(t, qm.Connect(t).Put1(od, mqi.NewMQMD(), pmo, []byte(text)))
}

// wantOrders gets the messages in order, and checks that the last is followed by none.
func wantOrders(t *testing.T, qm *mqitest.QueueManager, texts ...string) {
	t.Helper()
	od := mqi.NewMQOD()
	od.ObjectName = "ORDERS"
	orders := testkit.Value(qm.Connect(t).Open(od, mqi.MQOO_INPUT_SHARED))(t)
	for _, want := range texts {
		gmo, buffer := mqi.NewMQGMO(), make([]byte, 100)
		gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT, 30_000
		if got := string(buffer[:testkit.Value(orders.Get(mqi.NewMQMD(), gmo, buffer))(t)]); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	if shown := qm.MQSC(t, "DISPLAY QLOCAL(ORDERS) CURDEPTH"); !strings.Contains(shown, "CURDEPTH(0)") {
		t.Fatalf("more has arrived:\n%s", shown)
	}
}

func awaitShown(t *testing.T, qm *mqitest.QueueManager, command, want string) {
	t.Helper()
	testkit.Eventually(t, func() error {
		if shown := qm.MQSC(t, command); !strings.Contains(shown, want) {
			return fmt.Errorf("no %s in:\n%s", want, shown)
		}
		return nil
	})
}

func TestACutChannelDeliversOnceAndInOrder(t *testing.T) {
	for cut, arrived := range map[mqitest.Break]string{mqitest.Before: "CURDEPTH(0)", mqitest.After: "CURDEPTH(1)"} {
		t.Run(string(cut), func(t *testing.T) {
			gw, bo := startPair(t)
			bo.Inject(t, mqitest.Fault{Channel: "C", Break: cut}) // either end will do
			putOrder(t, gw, "one")
			awaitShown(t, gw, "DISPLAY CHSTATUS(C)", "STATUS(RETRYING)")
			awaitShown(t, gw, "DISPLAY CHSTATUS(C) INDOUBT", "INDOUBT(YES)")
			awaitShown(t, bo, "DISPLAY QLOCAL(ORDERS) CURDEPTH", arrived)
			putOrder(t, gw, "two")
			bo.AdvanceClock(t, time.Hour) // and either queue manager moves the clock of both
			wantOrders(t, bo, "one", "two")
		})
	}
}

func TestAFaultStopsAChannelUntilItIsStarted(t *testing.T) {
	gw, bo := startPair(t)
	gw.Inject(t, mqitest.Fault{Channel: "*", Stop: true, Skip: 1})
	putOrder(t, gw, "one")
	wantOrders(t, bo, "one")
	awaitShown(t, gw, "DISPLAY CHSTATUS(C) BATCHES", "BATCHES(1)")
	putOrder(t, gw, "two")
	awaitShown(t, gw, "DISPLAY CHSTATUS(C)", "STATUS(STOPPED)")
	wantOrders(t, bo)
	gw.MQSC(t, startSender)
	wantOrders(t, bo, "two")
}

func TestAFaultDelaysABatch(t *testing.T) {
	gw, bo := startPair(t)
	gw.Inject(t, mqitest.Fault{Channel: "C", Delay: time.Hour})
	putOrder(t, gw, "one")
	testkit.Eventually(t, func() error {
		if pending := gw.PendingFaults(t); pending > 0 {
			return fmt.Errorf("%d faults are pending", pending)
		}
		return nil
	})
	wantOrders(t, bo)
	gw.MQSC(t, "STOP CHANNEL(C) MODE(FORCE)\n"+startSender)
	wantOrders(t, bo, "one")
}

func TestStrandedMessagesFailAStrictTestAndSayWhy(t *testing.T) {
	for want, scripts := range map[string][]string{
		"no channel serves it":           {transmission, receiver},
		"C has not been started":         {sender, receiver},
		"C is stopped":                   {sender + startSender + "STOP CHANNEL(C) MODE(FORCE)", receiver},
		"the queue are disabled":         {sender + "ALTER QLOCAL(BO) GET(DISABLED)", receiver},
		"because no other queue manager": {sender + startSender, ""},
		"make it CHLTYPE(RCVR)":          {sender + startSender, "DEFINE CHANNEL(C) CHLTYPE(SVRCONN)"},
		"waits for its requester":        {transmission + "DEFINE CHANNEL(C) CHLTYPE(SVR) XMITQ(BO)", ""},
		"":                               {sender + startSender, receiver},
	} {
		var errors []string
		t.Run(want, func(t *testing.T) {
			putOrder(t, mqitest.Start(complaining{t, &errors},
				mqitest.WithStrict(), mqitest.WithMQSC(scripts[0]), mqitest.WithJoined("BO", mqitest.WithMQSC(scripts[1]))), "one")
		})
		if all := strings.Join(errors, "\n"); (all == "") != (want == "") || !strings.Contains(all, want) || want != "" && !strings.Contains(all, "1 message is stranded") {
			t.Errorf("got %q, want %q", errors, want)
		}
	}
}
