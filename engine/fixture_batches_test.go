package engine_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// defineSender defines a remote queue, and a channel to it.
func defineSender(channel, qName string, to *engine.QueueManager) string {
	return fmt.Sprintf("DEFINE QLOCAL(%[1]s) USAGE(XMITQ) MAXDEPTH(999999)\nDEFINE QREMOTE(TO.%[2]s) RNAME(%[2]s) RQMNAME(%[1]s)\n"+
		"DEFINE CHANNEL(%[3]s) CHLTYPE(SDR) XMITQ(%[1]s) CONNAME('%[4]s)')\n", to.Name(), qName, channel, strings.Replace(to.Addresses()[0], ":", "(", 1))
}

func startListening(t testing.TB, name string, store *engine.Store) *rig {
	qmgr := testkit.Value(engine.Start(engine.Options{Name: name, Store: store, Listen: []string{"127.0.0.1:0"}}))(t)
	t.Cleanup(func() { _ = qmgr.Stop() }) // a test that cares has checked it
	return (&rig{t: t, qmgr: qmgr}).another()
}

func (r *rig) comesToShow(command string, cells ...string) {
	r.t.Helper()
	testkit.Eventually(r.t, func() error {
		shown, _ := r.qmgr.MQSC(command)
		for _, cell := range cells {
			if !strings.Contains(shown, cell) {
				return fmt.Errorf("%s is missing from\n%s", cell, shown)
			}
		}
		return nil
	})
}

// fillBatchesFixture writes a sender with a batch in doubt and a reset, and a receiver that has had two messages.
func fillBatchesFixture(t *testing.T, dir string) {
	r, other := startListening(t, "QM1", disk.At(dir)), startListening(t, "QM2", nil)
	engine.HookBatches(r.qmgr, func(_ context.Context, _ string, at mca.Point) error {
		if at == mca.BeforeConfirm {
			return errors.New("cut")
		}
		return nil
	})
	r.mqsc(defineSender("OUT", "Q", other.qmgr) + "ALTER CHANNEL(OUT) CHLTYPE(SDR) BATCHSZ(2) SHORTRTY(0) LONGRTY(0)\nDEFINE QLOCAL(Q)\nDEFINE CHANNEL(IN) CHLTYPE(RCVR)")
	other.mqsc(defineSender("IN", "Q", r.qmgr) + "DEFINE QLOCAL(Q)\nDEFINE CHANNEL(OUT) CHLTYPE(RCVR)\nSTART CHANNEL(IN)")
	for _, body := range []string{"one", "two"} {
		other.put(queueOD("TO.Q"), body, 0)
	}
	for _, body := range []string{"first", "second", "third"} {
		r.put(queueOD("TO.Q"), body, 0)
	}
	r.mqsc("START CHANNEL(OUT)")
	r.comesToShow("DISPLAY CHSTATUS(OUT)", "STATUS(STOPPED)")
	r.comesToShow("DISPLAY CHSTATUS(IN) SAVED ALL", "LSTSEQNO(2)")
	r.mqsc("RESET CHANNEL(OUT) SEQNUM(40)")
	testkit.Must(t, other.qmgr.Stop())
	testkit.Must(t, r.qmgr.Stop())
}

func checkBatchesFixture(r *rig) {
	r.comesToShow("DISPLAY CHSTATUS(IN) SAVED ALL", "LSTSEQNO(2)")
	r.expect(r.open("Q"), "one two")
	r.comesToShow("DISPLAY CHSTATUS(OUT) SAVED ALL", "INDOUBT(YES)", "CURMSGS(2)", "CURSEQNO(2)")
	r.comesToShow("DISPLAY QLOCAL(QM2) CURDEPTH", "CURDEPTH(1)")
	r.mqsc("RESOLVE CHANNEL(OUT) ACTION(BACKOUT)")

	other := startListening(r.t, "QM2", nil)
	other.mqsc("DEFINE QLOCAL(Q)\nDEFINE CHANNEL(OUT) CHLTYPE(RCVR)")
	r.mqsc("ALTER CHANNEL(OUT) CHLTYPE(SDR) CONNAME('" + strings.Replace(other.qmgr.Addresses()[0], ":", "(", 1) + ")')\nSTART CHANNEL(OUT)")
	other.comesToShow("DISPLAY CHSTATUS(OUT) SAVED ALL", "LSTSEQNO(42)")
	other.expect(other.open("Q"), "first second third")
}

func TestABackupCarriesABatchInDoubt(t *testing.T) {
	f := fixture{dir: "testdata/format1-batches", fill: fillBatchesFixture}
	checkBatchesFixture(start(t, restoredInMemory(t, "", backupOf(t, f.copy(t))), ""))
}
