package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// bothEnds has a triggered sender, FIX.OUT, and a receiver, FIX.IN. Release f6293f0 wrote the dormant fixture from it,
// and then started the sender and put one message on FIX.REMOTE.
const bothEnds = `ALTER QMGR CHAD(ENABLED)
DEFINE QLOCAL(FIX.XMIT) USAGE(XMITQ) TRIGGER TRIGDATA(FIX.OUT) INITQ(SYSTEM.CHANNEL.INITQ)
DEFINE QREMOTE(FIX.REMOTE) RNAME(FIX.FAR) RQMNAME(PARTNER) XMITQ(FIX.XMIT)
DEFINE CHANNEL(FIX.OUT) CHLTYPE(SDR) XMITQ(FIX.XMIT) CONNAME('127.0.0.1(1)')
DEFINE CHANNEL(FIX.IN) CHLTYPE(RCVR)
`

// saying runs a command that may fail, and looks for want in its response.
func saying(q *engine.QueueManager, command, want string) error {
	out, err := q.MQSC(command)
	if said := strings.Join(strings.Fields(fmt.Sprint(strings.Replace(out, command, "", 1), " ", err)), " "); !strings.Contains(said, want) {
		return fmt.Errorf("%s gave %s, want %s", command, said, want)
	}
	return nil
}

// fixturePartner starts the other ends of bothEnds, and a sender FIX.NEW that has none, and points all the senders at their partners.
func (r *rig) fixturePartner() *engine.QueueManager {
	connName := func(address string) string { return strings.Replace(address, ":", "(", 1) + ")" }
	_, port, _ := strings.Cut(testkit.FreeAddress(r.t), ":")
	partner, err := engine.Start(engine.Options{Name: "PARTNER", Listen: []string{"127.0.0.1:0"}, Setup: []engine.Script{{Text: []byte(`
DEFINE QLOCAL(FIX.FAR)
DEFINE QLOCAL(X) USAGE(XMITQ)
DEFINE CHANNEL(FIX.OUT) CHLTYPE(RCVR)
DEFINE CHANNEL(FIX.IN) CHLTYPE(SDR) XMITQ(X) CONNAME('127.0.0.1(` + port + `)')
DEFINE CHANNEL(FIX.NEW) CHLTYPE(SDR) LIKE(FIX.IN)`)}}})
	testkit.Must(r.t, err)
	r.t.Cleanup(func() { testkit.Must(r.t, partner.Stop()) })
	r.mqsc("DEFINE LISTENER(FIX) TRPTYPE(TCP) IPADDR('127.0.0.1') PORT(" + port + ")\nSTART LISTENER(FIX)")
	r.mqsc("ALTER CHANNEL(FIX.OUT) CHLTYPE(SDR) CONNAME('" + connName(partner.Addresses()[0]) + "')")
	return partner
}

func checkDormantFixture(r *rig) {
	partner := r.fixturePartner()
	const dormant = "ran no message channels"
	r.mqsc("ALTER CHANNEL(FIX.IN) CHLTYPE(RCVR) DESCR('altering is not enough')")
	testkit.Must(r.t, saying(r.qmgr, "DISPLAY CHSTATUS(FIX.OUT)", "STATUS(STOPPED)"))
	testkit.Must(r.t, saying(r.qmgr, "DISPLAY CHSTATUS(FIX.IN)", dormant))
	testkit.Must(r.t, saying(r.qmgr, "DISPLAY QLOCAL(SYSTEM.CHANNEL.INITQ) IPPROCS", "IPPROCS(0)"))
	testkit.Must(r.t, saying(r.qmgr, "PING CHANNEL(FIX.OUT)", dormant))
	testkit.Must(r.t, saying(partner, "PING CHANNEL(FIX.IN)", dormant))
	testkit.Must(r.t, saying(partner, "PING CHANNEL(FIX.NEW)", dormant))

	r.mqsc("DEFINE CHANNEL(FIX.IN) CHLTYPE(RCVR) REPLACE\nSTART CHANNEL(SYSTEM.AUTO.RECEIVER)\nSTART CHANNEL(FIX.OUT)")
	testkit.Must(r.t, saying(partner, "PING CHANNEL(FIX.IN)", "AMQ8020I"))
	testkit.Must(r.t, saying(partner, "PING CHANNEL(FIX.NEW)", "AMQ8020I"))
	testkit.Eventually(r.t, func() error { return saying(partner, "DISPLAY QLOCAL(FIX.FAR) CURDEPTH", "CURDEPTH(1)") })
}

func TestTheChannelsOfAnOldBackupAreDormantToo(t *testing.T) {
	old := fixture{dir: "testdata/format1-dormant"}.copy(t)
	checkDormantFixture(start(t, restoredInMemory(t, "", backupOf(t, old)), ""))
}

// fillMarksFixture writes channels that are not dormant, of which one has turned off its queue's trigger.
func fillMarksFixture(t *testing.T, dir string) {
	r := start(t, disk.At(dir), bothEnds+"STOP CHANNEL(FIX.OUT)")
	testkit.Must(t, r.qmgr.Stop())
}

func checkMarksFixture(r *rig) {
	partner := r.fixturePartner()
	testkit.Must(r.t, saying(partner, "PING CHANNEL(FIX.IN)", "AMQ8020I"))
	testkit.Must(r.t, saying(r.qmgr, "DISPLAY QLOCAL(FIX.XMIT) TRIGGER", "NOTRIGGER"))
	r.mqsc("START CHANNEL(FIX.OUT)")
	testkit.Eventually(r.t, func() error { return saying(r.qmgr, "DISPLAY QLOCAL(FIX.XMIT) TRIGGER", " TRIGGER") })
}
