package main

import (
	"flag"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

var workloadSeed = flag.Uint64("workload-seed", 1, "the seed of the random work under a cap")

func TestEveryKindOfWriteIsAccountedForUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const capped = "ulimit -d 262144"
	serve := func() *process {
		server := s.start(after(capped, s.command("emcue", "serve")))
		server.wantLine("queue manager QM1 is ready")
		go server.discardOutput()
		return server
	}
	server := serve()
	w := s.newWorkload(*workloadSeed)
	w.persistentPercent = 25
	w.run(2500)
	w.wantShortage()
	w.audit()
	log := testkit.Value(os.ReadFile(s.qm1().ErrorLog()))(s)
	if w.discarded["report"] == 0 || !strings.Contains(string(log), "A report for queue 'W.REPORTS' was discarded, with reason 2056") {
		t.Errorf("%d reports were discarded, and the log holds:\n%s", w.discarded["report"], log)
	}

	server.signal(syscall.SIGKILL)
	server.wantEnd("signal: killed")
	serve()
	w.restarted()
	w.audit()
	w.run(300)
	w.audit()
	w.empty()
}
