package engine_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const stagingQueue = "SYSTEM.DDELAY.LOCAL.QUEUE"

// delayer is a rig with a link of its own, since only the protocol has a delay.
type delayer struct {
	*rig
	link link.Link
}

func (r *rig) delayer() *delayer {
	conn, result := link.Lookup(r.qmgr.Name()).Connect(&link.ConnectCall{ApplName: "sender"}, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
	if result.Failed() {
		r.t.Fatal(result)
	}
	return &delayer{r, conn}
}

// startDelayer starts a queue manager whose clock can be advanced, and which has the queue Q.
func startDelayer(t *testing.T, mqsc string) *delayer {
	return listen(t, engine.Options{AllowFaults: true}, "DEFINE QLOCAL(Q)\n"+mqsc).delayer()
}

func (d *delayer) advance(by time.Duration) { d.mqsc(fmt.Sprintf("EMCUE CLOCK ADVANCE('%v')", by)) }

// delayed returns a persistent MQPUT1 to a queue, or to a topic if the name is in lower case.
func delayed(name, body string, delay time.Duration) *link.PutCall {
	call := &link.PutCall{OD: &mq.OD{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_Q, ObjectName: name}, MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}
	if name != strings.ToUpper(name) {
		call.OD.ObjectType, call.OD.ObjectName, call.OD.ObjectString.Text = mq.MQOT_TOPIC, "", name
	}
	call.MD.Version, call.MD.Persistence, call.Body, call.Delay = mq.MQMD_VERSION_2, mq.MQPER_PERSISTENT, []byte(body), delay.Milliseconds()
	return call
}

func (d *delayer) must(result mq.Result) {
	if d.t.Helper(); result != mq.OK {
		d.t.Fatal(result)
	}
}

func (d *delayer) send(name, body string, delay time.Duration) {
	d.t.Helper()
	d.must(d.link.Put(delayed(name, body, delay)))
}

func (d *delayer) depthIs(name string, want int) {
	d.t.Helper()
	if out := d.mqsc("DISPLAY QLOCAL(" + name + ") CURDEPTH"); !strings.Contains(out, fmt.Sprintf("CURDEPTH(%d)", want)) {
		d.t.Fatalf("want a depth of %d in %s", want, out)
	}
}

func (d *delayer) next(object mqi.MQObject) (*mqi.MQMD, string) {
	d.t.Helper()
	md, body, err := get(object, 0, 20_000)
	if md == nil {
		d.t.Fatalf("nothing came to %s (%v)", object.Name, err)
	}
	return md, body
}

func TestADelayedMessageComesWhenItIsDueAsItWasPut(t *testing.T) {
	d := startDelayer(t, "DEFINE QLOCAL(REPORTS)")
	q, reports, call := d.open("Q"), d.open("REPORTS"), delayed("Q", "later", time.Hour)
	call.MD.Expiry, call.MD.Priority, call.MD.Report, call.MD.ReplyToQ = 3*36000, 7, mq.MQRO_COA|mq.MQRO_COD, mq.NewName("REPORTS")
	d.must(d.link.Put(call))
	d.advance(59 * time.Minute)
	d.depthIs("Q", 0)
	d.depthIs("REPORTS", 0)
	d.advance(time.Minute)
	d.depthIs(stagingQueue, 0)
	d.depthIs("REPORTS", 1)
	md, body := d.next(q)
	if body != "later" || mq.ID(md.MsgId) != call.MD.MsgID || md.PutTime != string(call.MD.PutTime[:]) || md.PutApplName != "sender" ||
		md.Priority != 7 || md.BackoutCount != 0 || md.Expiry > 2*36000 || md.Expiry < 36000 {
		t.Errorf("got %q with %+v, after putting %+v", body, md, call.MD)
	}
	for _, want := range []int32{mq.MQFB_COA, mq.MQFB_COD} {
		if md, _ := d.next(reports); md.Feedback != want {
			t.Errorf("got a report with feedback %d, want %d", md.Feedback, want)
		}
	}
}

func TestAShorterDelayWakesTheProcessorEarlier(t *testing.T) {
	d := startDelayer(t, "")
	d.send("Q", "tomorrow", 24*time.Hour)
	const delay = 20 * time.Millisecond
	began := time.Now()
	d.send("Q", "soon", delay)
	if _, body := d.next(d.open("Q")); body != "soon" || time.Since(began) < delay {
		t.Errorf("got %q after %v", body, time.Since(began))
	}
}

func TestDelayedMessagesComeInOrderOfDueTimeAndThenOfPut(t *testing.T) {
	d := startDelayer(t, "")
	random, want := rand.New(rand.NewPCG(1, 2)), []string{}
	for i := range 1000 {
		hours := random.IntN(9) + 1
		want = append(want, fmt.Sprintf("%d-%03d", hours, i))
		d.send("Q", want[i], time.Duration(hours)*time.Hour)
	}
	slices.Sort(want)
	d.advance(4 * time.Hour)
	d.advance(5 * time.Hour)
	d.expect(d.open("Q"), strings.Join(want, " "))
}

func TestADelayCountsFromThePutAndWaitsForTheCommit(t *testing.T) {
	d := startDelayer(t, "")
	for _, end := range []func() mq.Result{d.link.Backout, d.link.Commit} {
		call := delayed("Q", "work", time.Hour)
		call.PMO.Options = mq.MQPMO_SYNCPOINT
		d.must(d.link.Put(call))
		d.advance(2 * time.Hour)
		d.depthIs("Q", 0)
		d.must(end())
	}
	d.next(d.open("Q"))
	d.depthIs(stagingQueue, 0)
	d.depthIs("Q", 0)
}

func TestADelayedPutIsCheckedAtOnce(t *testing.T) {
	d := startDelayer(t, `DEFINE QLOCAL(SHORT) MAXMSGL(2)
		DEFINE QLOCAL(SHUT) PUT(DISABLED)
		DEFINE QLOCAL(FAR) USAGE(XMITQ) MAXMSGL(100)
		DEFINE QREMOTE(REMOTE) RNAME(Q) RQMNAME(FAR)`)
	d.subscribe("", "news", mqi.MQSO_CREATE)
	d.subscribe("", "news", mqi.MQSO_CREATE)
	for _, c := range []struct {
		mqsc, name string
		change     func(*link.PutCall)
		reason     int32
		why        string
	}{
		{name: "NOWHERE", reason: mq.MQRC_UNKNOWN_OBJECT_NAME},
		{name: "SHORT", reason: mq.MQRC_MSG_TOO_BIG_FOR_Q},
		{name: "REMOTE", reason: mq.MQRC_MSG_TOO_BIG_FOR_Q},
		{name: "SHUT", reason: mq.MQRC_PUT_INHIBITED},
		{name: "Q", change: func(c *link.PutCall) { c.Delay = -1 }, reason: mq.MQRC_PMO_ERROR},
		{name: "Q", change: func(c *link.PutCall) { c.Delay = link.MaxDelay + 1 }, reason: mq.MQRC_PMO_ERROR},
		{name: "Q", change: func(c *link.PutCall) { c.MD.Expiry = 35999 }, reason: mq.MQRC_EXPIRY_ERROR},
		{name: "news", change: func(c *link.PutCall) { c.PMO.Options = mq.MQPMO_RETAIN }, reason: mq.MQRC_OPTIONS_ERROR},
		{mqsc: "ALTER QLOCAL(%s) MAXDEPTH(1)", name: "news", reason: mq.MQRC_Q_FULL, why: stagingQueue},
		{mqsc: "ALTER QLOCAL(%s) MAXDEPTH(0)", name: "Q", reason: mq.MQRC_Q_FULL, why: stagingQueue},
		{mqsc: "ALTER QLOCAL(%s) MAXMSGL(2)", name: "Q", reason: mq.MQRC_MSG_TOO_BIG_FOR_Q, why: stagingQueue},
		{mqsc: "ALTER QLOCAL(%s) PUT(DISABLED)", name: "Q", reason: mq.MQRC_PUT_INHIBITED, why: stagingQueue},
		{mqsc: "DELETE QLOCAL(%s)", name: "Q", reason: mq.MQRC_UNKNOWN_OBJECT_NAME, why: stagingQueue}, // which shows that it was empty
		{mqsc: "DEFINE QALIAS(%s) TARGET(Q)", name: "Q", reason: mq.MQRC_Q_TYPE_ERROR, why: stagingQueue},
	} {
		if c.mqsc != "" {
			d.mqsc(fmt.Sprintf(c.mqsc, stagingQueue))
		}
		call := delayed(c.name, "body", time.Hour)
		if c.change != nil {
			c.change(call)
		}
		gives(t, d.link.Put(call), c.reason, c.why)
	}
}

func TestADelayedPutNeedsAuthorityOnlyToItsQueueAndOnlyAtThePut(t *testing.T) {
	s := listen(t, engine.Options{AllowFaults: true}, "DEFINE QLOCAL(Q)")
	d, app := s.delayer(), s.client(onChannel("C"))
	gives(t, app.Put(delayed("Q", "forbidden", time.Hour)), mq.MQRC_NOT_AUTHORIZED, "")
	gives(t, app.Put(delayed("DEV.QUEUE.1", "allowed", time.Hour)), mq.MQRC_NONE, "")
	gives(t, app.Put(delayed("DEV.QUEUE.1", "now", 0)), mq.MQRC_NONE, "")
	d.mqsc("SET AUTHREC PROFILE('DEV.**') OBJTYPE(QUEUE) PRINCIPAL('app') AUTHRMV(PUT)")
	d.advance(time.Hour)
	d.expect(d.open("DEV.QUEUE.1"), "now allowed")
}

func TestADelayReachesEveryKindOfQueue(t *testing.T) {
	d := startDelayer(t, `DEFINE QALIAS(ALIAS) TARGET(Q)
		DEFINE QLOCAL(FAR) USAGE(XMITQ)
		DEFINE QREMOTE(REMOTE) RNAME(THERE) RQMNAME(FAR)
		DEFINE QLOCAL(SHORT) MAXMSGL(16)
		DEFINE TOPIC(NEWS) TOPICSTR('news')
		DEFINE QALIAS(TO.NEWS) TARGET(NEWS) TARGTYPE(TOPIC)`)
	subscriber, _ := d.subscribe("", "news", mqi.MQSO_CREATE)
	d.send("ALIAS", "aliased", time.Hour)
	d.send("REMOTE", "remote", time.Hour)
	d.send("TO.NEWS", "published", time.Hour)
	segmented, list := delayed("SHORT", "sixteen-in-first+rest", time.Hour), delayed("", "listed", time.Hour)
	segmented.MD.MsgFlags = mq.MQMF_SEGMENTATION_ALLOWED
	list.OD.RecsPresent, list.OD.Objects = 2, []mq.ObjectRecord{{ObjectName: "Q"}, {ObjectName: "SHORT"}}
	d.must(d.link.Put(segmented))
	d.must(d.link.Put(list))
	d.depthIs(stagingQueue, 7)
	d.advance(time.Hour)
	d.expect(d.open("Q"), "aliased listed")
	d.depthIs("SHORT", 3)
	if _, body := d.next(d.open("SHORT")); !strings.HasSuffix(body, "sixteen-in-first") { // behind its MQMDE
		t.Errorf("the first segment is %q", body)
	}
	d.expect(subscriber, "published")
	if md, body := d.next(d.open("FAR")); md.Format != strings.TrimSpace(mq.MQFMT_XMIT_Q_HEADER) || !strings.Contains(body, "THERE") || !strings.HasSuffix(body, "remote") {
		t.Errorf("the transmission queue has %q in the format %s", body, md.Format)
	}
}

func TestADelayedMessageEndsWithItsTemporaryQueue(t *testing.T) {
	d := startDelayer(t, "")
	create := func() mq.Hobj {
		od := mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "SYSTEM.DEFAULT.MODEL.QUEUE", DynamicQName: "TEMP"}
		call := &link.OpenCall{OD: od, Options: mq.MQOO_OUTPUT}
		d.must(d.link.Open(call))
		return call.Handle
	}
	put := func(handle mq.Hobj, persistence int32) mq.Result {
		call := delayed("", "reply", time.Hour)
		call.OD, call.Handle, call.MD.Persistence = nil, handle, persistence
		return d.link.Put(call)
	}
	first := create()
	gives(t, put(first, mq.MQPER_PERSISTENT), mq.MQRC_PERSISTENT_NOT_ALLOWED, "")
	d.must(put(first, mq.MQPER_NOT_PERSISTENT))
	d.must(d.link.Close(&link.CloseCall{Handle: first}))
	d.must(put(create(), mq.MQPER_NOT_PERSISTENT))
	d.advance(time.Hour)
	d.depthIs("TEMP", 1)
	d.depthIs(stagingQueue, 0)
	d.depthIs("DEV.DEAD.LETTER.QUEUE", 0)
}

func TestADelayedPublicationIsForTheSubscriptionsThatExistWhenItIsSent(t *testing.T) {
	d := startDelayer(t, "")
	early, _ := d.subscribe("", "news", mqi.MQSO_CREATE)
	_, leaving := d.subscribe("", "news", mqi.MQSO_CREATE)
	d.send("news", "first", time.Hour)
	testkit.Must(t, leaving.Close(0))
	late, _ := d.subscribe("", "news", mqi.MQSO_CREATE)
	d.send("news", "second", 2*time.Hour)
	d.expect(early, "")
	d.advance(2 * time.Hour)
	d.expect(early, "first second")
	d.expect(late, "second")
	d.depthIs(stagingQueue, 0)
	d.depthIs("DEV.DEAD.LETTER.QUEUE", 0)
}

func TestNoLocalHoldsForADelayedPublication(t *testing.T) {
	s := listen(t, engine.Options{AllowFaults: true}, "")
	connect := onChannel("C")
	connect.Family[0] = 1
	d, own := s.delayer(), s.client(connect)
	sub := &link.SubscribeCall{SD: mq.SD{
		Version: mq.MQSD_VERSION_1, Options: mq.MQSO_CREATE | mq.MQSO_MANAGED, NoLocal: true, ObjectString: mq.VarString{Text: "dev/news"},
		SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
	}}
	d.must(own.Subscribe(sub))
	d.must(own.Put(delayed("dev/news", "own", time.Hour)))
	d.send("dev/news", "another's", 2*time.Hour)
	d.advance(2 * time.Hour)
	call := &link.GetCall{Handle: sub.Destination, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: 100}
	call.GMO.Options = mq.MQGMO_NO_PROPERTIES
	if d.must(own.Get(t.Context(), call)); string(call.Data) != "another's" {
		t.Errorf("got %q", call.Data)
	}
}

func TestAMessageThatExpiresBeforeItIsMovedIsReportedAndNotDelivered(t *testing.T) {
	d := startDelayer(t, "DEFINE QLOCAL(REPORTS)")
	call := delayed("Q", "stale", time.Hour)
	call.MD.Expiry, call.MD.Report, call.MD.ReplyToQ = 36000, mq.MQRO_EXPIRATION|mq.MQRO_COA, mq.NewName("REPORTS")
	d.must(d.link.Put(call))
	d.advance(time.Hour)
	d.depthIs("Q", 0)
	d.depthIs("REPORTS", 1)
	if md, _ := d.next(d.open("REPORTS")); md.Feedback != mq.MQFB_EXPIRATION {
		t.Errorf("got a report with feedback %d", md.Feedback)
	}
}

func TestOnlyWhatTheQueueManagerStagedIsDelivered(t *testing.T) {
	d := startDelayer(t, "")
	d.send("Q", "forged", time.Hour)
	staging := d.open(stagingQueue)
	md, body := d.next(staging)
	testkit.Must(t, staging.Put(md, mqi.NewMQPMO(), []byte(body)))
	d.send("Q", "real", time.Hour)
	d.advance(time.Hour)
	d.expect(d.open("Q"), "real")
	d.expect(staging, "forged")
}

func TestAStagedMessageThatIsGotAndBackedOutIsStillDelivered(t *testing.T) {
	d := startDelayer(t, "")
	d.send("Q", "body", time.Hour)
	_, _, err := get(d.open(stagingQueue), mqi.MQGMO_SYNCPOINT, 0)
	testkit.Must(t, err)
	d.advance(time.Hour)
	d.depthIs("Q", 0)
	testkit.Must(t, d.conn.Back())
	d.next(d.open("Q"))
}

func TestTheStagingQueueCanBeClearedDeletedAndPaused(t *testing.T) {
	d := startDelayer(t, "")
	for _, script := range []string{"CLEAR QLOCAL(%s)", "DELETE QLOCAL(%s) PURGE\nDEFINE QLOCAL(%[1]s)"} {
		for range 100 {
			d.send("Q", "dropped", time.Hour)
		}
		d.mqsc(fmt.Sprintf(script, stagingQueue))
		d.send("Q", "kept", time.Hour)
		d.mqsc("ALTER QLOCAL(" + stagingQueue + ") GET(DISABLED)")
		d.advance(time.Hour)
		d.depthIs("Q", 0)
		d.mqsc("ALTER QLOCAL(" + stagingQueue + ") GET(ENABLED)")
		d.advance(0)
		d.expect(d.open("Q"), "kept")
	}
}
