package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// BenchmarkRun measures what emcue run adds to a command. The target is under 150 ms.
func BenchmarkRun(b *testing.B) {
	b.Run("true", func(b *testing.B) {
		s := newSite(b)
		for b.Loop() {
			s.check(exec.Command("true").Run())
		}
	})
	b.Run("emcue run -- true", func(b *testing.B) {
		s := newSite(b)
		for b.Loop() {
			s.run("emcue", "run", "--", "true")
		}
	})
}

// BenchmarkRunJoined measures a whole run of the gateway sample's three queue managers. The target is under 100 ms.
func BenchmarkRunJoined(b *testing.B) {
	s, args := newSite(b), []string{"run"}
	for _, name := range []string{"GW", "NORTH", "SOUTH"} {
		args = append(args, "--qmgr", name+"="+filepath.Join(testkit.Repository(b), "samples/gateway", strings.ToLower(name)+".mqsc"))
	}
	for b.Loop() {
		s.run("emcue", append(args, "--", "true")...)
	}
}

// BenchmarkIdleServe reports the most memory that a new queue manager holds once it is ready. The target is under 40 MB.
func BenchmarkIdleServe(b *testing.B) {
	most := 0.0
	for b.Loop() {
		s := newSite(b)
		server := s.serve()
		var kilobytes float64
		_, err := fmt.Sscan(s.processField(server.Process.Pid, "VmRSS"), &kilobytes)
		s.check(err)
		most = max(most, kilobytes*1024/1e6)
		server.signal(syscall.SIGTERM)
		server.wantEnd("exit status 0")
	}
	b.ReportMetric(most, "resident-MB")
}

// BenchmarkDefine loads 10,000 queues through runmqsc into a queue manager on disk. The target is under 5 s.
func BenchmarkDefine(b *testing.B) {
	const queues = 10_000
	var script strings.Builder
	for n := range queues {
		fmt.Fprintf(&script, "DEFINE QLOCAL(APP.%05d) DESCR('Queue %[1]d') MAXDEPTH(20000)\n", n)
	}
	seconds := map[string]float64{}
	timed := func(what string, work func()) {
		start := time.Now()
		work()
		seconds[what] += time.Since(start).Seconds()
	}
	for b.Loop() {
		s := newSite(b)
		s.run("crtmqm", "QM1")
		s.run("strmqm", "QM1")
		timed("bare", func() { s.syncedWrites(queues) })
		timed("define", func() { s.runmqsc(script.String()) })
		s.check(s.qm1().Kill()) // what was acknowledged must be there without a clean end
		timed("restart", func() { s.run("strmqm", "QM1") })
		timed("display", func() {
			if shown := strings.Count(s.runmqsc("DISPLAY QLOCAL(*) ALL"), "QUEUE(APP."); shown != queues {
				b.Fatalf("%d queues are left of %d", shown, queues)
			}
		})
	}
	for what, total := range seconds {
		b.ReportMetric(total/float64(b.N), what+"-s")
	}
	b.ReportMetric(seconds["define"]/seconds["bare"], "define/bare")
}

// syncedWrites appends records of about the size of a stored queue, and syncs each.
func (s *site) syncedWrites(count int) {
	file := testkit.Value(os.Create(filepath.Join(s.tmp, "bare")))(s)
	record := make([]byte, 512)
	for range count {
		_, err := file.Write(record)
		s.check(err)
		s.check(syscall.Fdatasync(int(file.Fd())))
	}
	s.check(file.Close())
}
