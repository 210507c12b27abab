package engine_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// inquiry is a command whose answer grows with the queue manager. It returns how many items the answer has.
type inquiry func(t testing.TB, q *enginetest.QMgr) int

// estate is a queue manager with many of something, and the inquiries that must find each of them once.
type estate struct {
	usual int
	// each is the MQSC for one item, whose number is %[1]d. once comes first.
	once, each string
	// connected gives each item a connection too, with a handle on its queue.
	connected bool
	inquiries map[string]inquiry
}

func (e estate) build(t testing.TB, size int) *enginetest.QMgr {
	var script strings.Builder
	script.WriteString("ALTER QMGR MAXUMSGS(999999999)\nDEFINE QLOCAL(REPLIES) MAXDEPTH(999999999)\n" + e.once + "\n")
	for n := range size {
		fmt.Fprintf(&script, e.each+"\n", n)
	}
	q := enginetest.Start(t, script.String())
	for n := 0; e.connected && n < size; n++ {
		_, err := q.Connect(enginetest.Owner).Open(queueOD(fmt.Sprint("APP.", n, ".Q")), mqi.MQOO_OUTPUT)
		testkit.Must(t, err)
	}
	return q
}

// displayAs counts a text in the response, as runmqsc would get it.
func displayAs(user, command, item string) inquiry {
	return func(_ testing.TB, q *enginetest.QMgr) int { return strings.Count(q.MQSCAs(user, command), item) }
}

func display(command, item string) inquiry { return displayAs(enginetest.Owner, command, item) }

// inquire goes through the command queue, and counts the replies.
func inquire(command int32, parameters ...pcf.Parameter) inquiry {
	return func(t testing.TB, q *enginetest.QMgr) (count int) {
		conn := q.Connect(enginetest.Owner)
		defer func() { testkit.Must(t, conn.Disc()) }()
		request := pcf.Message{
			Type: mq.MQCFT_COMMAND, Version: mq.MQCFH_VERSION_3, Command: command, MsgSeqNumber: 1, Control: mq.MQCFC_LAST, Parameters: parameters,
		}
		md := mqi.NewMQMD()
		md.Format, md.ReplyToQ = mqi.MQFMT_ADMIN, "REPLIES"
		testkit.Must(t, conn.Put1(queueOD("SYSTEM.ADMIN.COMMAND.QUEUE"), md, mqi.NewMQPMO(), request.Encode(mq.MQENC_NATIVE)))
		replies, err := conn.Open(queueOD("REPLIES"), mqi.MQOO_INPUT_SHARED)
		testkit.Must(t, err)
		gmo, buffer := mqi.NewMQGMO(), make([]byte, 1<<16)
		gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT, 600_000
		for last := false; !last; count++ {
			length, err := replies.Get(mqi.NewMQMD(), gmo, buffer)
			testkit.Must(t, err)
			header, _ := mqi.ReadPCFHeader(buffer[:length])
			last = header.Control == mqi.MQCFC_LAST
		}
		return count
	}
}

func audit(kind string) inquiry {
	return display("EMCUE AUDIT", `"kind": "`+kind+`"`)
}

// auditOf has, for each number, a queue with a profile that covers it and one that covers nothing.
func auditOf(profile, entity string) estate {
	grant := "\nSET AUTHREC PROFILE('" + profile + "') OBJTYPE(QUEUE) PRINCIPAL('" + entity + "') AUTHADD(DSP)"
	return estate{
		usual: 2000, each: "DEFINE QLOCAL(APP.%[1]d.Q)" + grant + strings.Replace(grant, "%[1]d", "%[1]dX", 1),
		inquiries: map[string]inquiry{"audit": audit(report.EmptyProfile)},
	}
}

const bulkUser = "ann"

var estates = map[string]estate{
	"profiles-by-start":  auditOf("APP.%[1]d.*", bulkUser),
	"profiles-by-middle": auditOf("*.%[1]d.?", bulkUser),
	"profiles-by-end":    auditOf("**.%[1]d.Q", bulkUser),
	"users":              auditOf("APP.%[1]d.**", "user%[1]d"),
	"records": {
		usual: 2000, each: "SET AUTHREC PROFILE('GONE.%[1]d') OBJTYPE(QUEUE) PRINCIPAL('user%[1]d') AUTHADD(GET)",
		inquiries: map[string]inquiry{
			"audit": audit(report.MissingObject),
			"mqsc":  display("DISPLAY AUTHREC OBJTYPE(QUEUE)", "PROFILE(GONE."),
		},
	},
	"grants": {
		usual: 2000, each: "DEFINE QLOCAL(APP.%[1]d.Q)\nSET AUTHREC PROFILE('APP.%[1]d.*') OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(DSP)",
		inquiries: map[string]inquiry{
			"mqsc":   displayAs(bulkUser, "DISPLAY QLOCAL(APP.*)", "QUEUE(APP."),
			"status": displayAs(bulkUser, "DISPLAY QSTATUS(APP.*)", "QUEUE(APP."),
		},
	},
	"queues": {
		usual: 2000, each: "DEFINE QLOCAL(APP.%[1]d.Q)",
		inquiries: map[string]inquiry{
			"names":      display("DISPLAY QLOCAL(APP.*)", "QUEUE(APP."),
			"all":        display("DISPLAY QLOCAL(APP.*) ALL", "QUEUE(APP."),
			"where":      display("DISPLAY QLOCAL(APP.*) WHERE(CURDEPTH EQ 0)", "QUEUE(APP."),
			"status":     display("DISPLAY QSTATUS(APP.*) ALL", "QUEUE(APP."),
			"pcf":        inquire(mq.MQCMD_INQUIRE_Q, pcf.String(mq.MQCA_Q_NAME, "APP.*")),
			"pcf-status": inquire(mq.MQCMD_INQUIRE_Q_STATUS, pcf.String(mq.MQCA_Q_NAME, "APP.*")),
			"pcf-where": inquire(mq.MQCMD_INQUIRE_Q, pcf.String(mq.MQCA_Q_NAME, "APP.*"),
				pcf.Parameter{Type: mq.MQCFT_INTEGER_FILTER, ID: mq.MQIA_CURRENT_Q_DEPTH, Operator: mq.MQCFOP_EQUAL, Ints: []int64{0}}),
		},
	},
	"topics": {
		usual: 2000, each: "DEFINE TOPIC(APP.%[1]d) TOPICSTR('app/%[1]d')",
		inquiries: map[string]inquiry{
			"all":    display("DISPLAY TOPIC(APP.*) ALL", "TOPIC(APP."),
			"where":  display("DISPLAY TOPIC(APP.*) WHERE(TOPICSTR LK 'app/*')", "TOPIC(APP."),
			"status": display("DISPLAY TPSTATUS('app/+')", "TOPICSTR(app/"),
			"pcf":    inquire(mq.MQCMD_INQUIRE_TOPIC, pcf.String(mq.MQCA_TOPIC_NAME, "APP.*")),
		},
	},
	"subscriptions": {
		usual: 2000, once: "DEFINE QLOCAL(Q)", each: "DEFINE SUB(APP.%[1]d) TOPICSTR('app/%[1]d') DEST(Q)",
		inquiries: map[string]inquiry{
			"all":    display("DISPLAY SUB(APP.*) ALL", " SUB(APP."),
			"where":  display("DISPLAY SUB(APP.*) WHERE(DEST EQ Q)", " SUB(APP."),
			"status": display("DISPLAY SBSTATUS(APP.*) ALL", " SUB(APP."),
			"pcf":    inquire(mq.MQCMD_INQUIRE_SUBSCRIPTION, pcf.String(mq.MQCACF_SUB_NAME, "APP.*")),
			"audit":  display("EMCUE AUDIT", `"name": "APP.`),
		},
	},
	"connections": {
		usual: 900, each: "DEFINE QLOCAL(APP.%[1]d.Q)", connected: true,
		inquiries: map[string]inquiry{
			"all":     display("DISPLAY CONN(*) TYPE(*) ALL", "OBJNAME(APP."),
			"where":   display("DISPLAY CONN(*) WHERE(OBJNAME LK APP.*)", " CONN("),
			"handles": display("DISPLAY QSTATUS(APP.*) TYPE(HANDLE) ALL", "QUEUE(APP."),
			"pcf": inquire(mq.MQCMD_INQUIRE_Q_STATUS, pcf.String(mq.MQCA_Q_NAME, "APP.*"),
				pcf.Int(mq.MQIACF_Q_STATUS_TYPE, mq.MQIACF_Q_HANDLE)),
		},
	},
	"channel-rules": {
		usual: 900, each: "SET CHLAUTH(APP.%[1]d) TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)",
		inquiries: map[string]inquiry{
			"all":   display("DISPLAY CHLAUTH(APP.*) ALL", "CHLAUTH(APP."),
			"where": display("DISPLAY CHLAUTH(APP.*) WHERE(USERSRC EQ NOACCESS)", "CHLAUTH(APP."),
			"pcf":   inquire(mq.MQCMD_INQUIRE_CHLAUTH_RECS, pcf.String(mq.MQCACH_CHANNEL_NAME, "APP.*")),
		},
	},
}

func (ask inquiry) want(t testing.TB, q *enginetest.QMgr, name string, size int) {
	if found := ask(t, q); found != size {
		t.Fatalf("%s finds %d of %d", name, found, size)
	}
}

// BenchmarkTenfoldInquiries repeats each inquiry until both sizes have shown as many items.
// Asked once, the small one would end before its garbage was collected, and so would not pay for it.
func BenchmarkTenfoldInquiries(b *testing.B) {
	for name, e := range estates {
		b.Run(name, func(b *testing.B) {
			tenfold(b, e.usual, func(b *testing.B, size int, spent costs) {
				own := &scope{TB: b}
				defer own.end()
				q, repeats := e.build(own, size), 10*e.usual/size
				for step, ask := range e.inquiries {
					least := math.Inf(1) // a busy machine only ever adds
					for range 3 {
						round := costs{}
						round.time(b, step, func() {
							for range repeats {
								ask.want(b, q, step, size)
							}
						})
						least = min(least, round[step])
					}
					spent[step] += least / float64(repeats)
				}
			})
		})
	}
}

// scope ends a queue manager before the next is built, whose collections would otherwise scan it.
type scope struct {
	testing.TB
	cleanups []func()
}

func (s *scope) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

func (s *scope) end() {
	for _, f := range s.cleanups {
		f()
	}
}

func TestADisplayAllocatesLittleBesidesItsResponse(t *testing.T) {
	const size = 1000
	q := estates["queues"].build(t, size)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	response := q.MQSCAs(enginetest.Owner, "DISPLAY QLOCAL(APP.*) ALL")
	runtime.ReadMemStats(&after)
	if bytes, times := after.TotalAlloc-before.TotalAlloc, after.Mallocs-before.Mallocs; bytes > 2*uint64(len(response)) || times > 10*size {
		t.Errorf("%d bytes about %d queues took %d bytes in %d allocations", len(response), size, bytes, times)
	}
}

func TestInquiriesAllocateInProportionToWhatTheyShow(t *testing.T) {
	const small, large = 40, 400
	for name, e := range estates {
		t.Run(name, func(t *testing.T) {
			few, many := e.build(t, small), e.build(t, large)
			for step, ask := range e.inquiries {
				before := testing.AllocsPerRun(1, func() { ask.want(t, few, step, small) })
				if after := testing.AllocsPerRun(1, func() { ask.want(t, many, step, large) }); after > 12*before {
					t.Errorf("%s allocates %.0f times for %d items, and %.0f times for %d", step, before, small, after, large)
				}
			}
		})
	}
}
