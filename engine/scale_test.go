package engine_test

import (
	"fmt"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// costs is what each step of a piece of work took. Processor time leaves out the disk's, and most of what other programs add.
type costs map[string]float64

func processorSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	testkit.Must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

func (c costs) time(b *testing.B, step string, work func()) {
	runtime.GC()
	before := processorSeconds(b)
	work()
	c[step] += processorSeconds(b) - before
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// tenfold reports, for each step, its cost at ten times the size over its cost at the usual one. Linear growth gives 10.
func tenfold(b *testing.B, usual int, work func(b *testing.B, size int, spent costs)) {
	small, large := costs{}, costs{}
	for b.Loop() {
		work(b, usual, small)
		work(b, 10*usual, large)
	}
	for step := range small {
		b.ReportMetric(large[step]/small[step], step+"-ratio")
	}
	b.Logf("seconds and bytes in %d runs at the large size: %v", b.N, large)
}

// eachPersistence gives work a way to open Q for its gets. For persistent messages that follows a restart,
// or only the small size would find them still in memory.
func eachPersistence(b *testing.B, usual int, work func(b *testing.B, r *rig, reopen func() mqi.MQObject, persistence int32, size int, spent costs)) {
	for persistence, name := range []string{"non-persistent", "persistent"} {
		b.Run(name, func(b *testing.B) {
			tenfold(b, usual, func(b *testing.B, size int, spent costs) {
				folder := b.TempDir()
				r := start(b, disk.At(folder), unbounded)
				work(b, r, func() mqi.MQObject {
					if int32(persistence) == mqi.MQPER_PERSISTENT {
						testkit.Must(b, r.qmgr.Stop())
						*r = *start(b, disk.At(folder), "")
					}
					return r.open("Q")
				}, int32(persistence), size, spent)
				testkit.Must(b, r.qmgr.Stop())
			})
		})
	}
}

func BenchmarkTenfoldMessage(b *testing.B) {
	eachPersistence(b, 4<<20, func(b *testing.B, r *rig, reopen func() mqi.MQObject, persistence int32, size int, spent costs) {
		const count = 10
		queue, buffer := r.open("Q"), make([]byte, size)
		before := liveBytes()
		spent.time(b, "put", func() {
			for range count {
				md := mqi.NewMQMD()
				md.Persistence = persistence
				testkit.Must(b, queue.Put(md, mqi.NewMQPMO(), buffer))
			}
		})
		spent["memory"] += liveBytes() - before
		queue = reopen()
		spent.time(b, "get", func() {
			for range count {
				_, err := queue.Get(mqi.NewMQMD(), mqi.NewMQGMO(), buffer)
				testkit.Must(b, err)
			}
		})
	})
}

func BenchmarkTenfoldUnit(b *testing.B) {
	eachPersistence(b, 10_000, func(b *testing.B, r *rig, reopen func() mqi.MQObject, persistence int32, size int, spent costs) {
		queue, buffer, pmo, gmo := r.open("Q"), make([]byte, 2048), mqi.NewMQPMO(), mqi.NewMQGMO()
		pmo.Options, gmo.Options = mqi.MQPMO_SYNCPOINT, mqi.MQGMO_SYNCPOINT
		put := func() {
			for range size {
				md := mqi.NewMQMD()
				md.Persistence = persistence
				testkit.Must(b, queue.Put(md, pmo, buffer))
			}
		}
		get := func() {
			for range size {
				_, err := queue.Get(mqi.NewMQMD(), gmo, buffer)
				testkit.Must(b, err)
			}
		}
		commit, backout := func() { testkit.Must(b, r.conn.Cmit()) }, func() { testkit.Must(b, r.conn.Back()) }
		before := liveBytes()
		spent.time(b, "put", put)
		spent["memory"] += liveBytes() - before
		spent.time(b, "backout-puts", backout)
		put()
		spent.time(b, "commit-puts", commit)
		queue = reopen()
		spent.time(b, "get", get)
		spent.time(b, "backout-gets", backout)
		get()
		spent.time(b, "commit-gets", commit)
	})
}

func BenchmarkTenfoldQueues(b *testing.B) {
	tenfold(b, 5000, func(b *testing.B, size int, spent costs) {
		var script strings.Builder
		for n := range size {
			fmt.Fprintf(&script, "DEFINE QLOCAL(APP.%05d)\n", n)
		}
		folder := b.TempDir()
		r := start(b, disk.At(folder), "")
		before := liveBytes()
		spent.time(b, "define", func() { r.mqsc(script.String()) })
		spent["memory"] += liveBytes() - before
		testkit.Must(b, r.qmgr.Stop())
		spent.time(b, "restart", func() { r = start(b, disk.At(folder), "") })
		spent.time(b, "display", func() {
			if shown := strings.Count(r.mqsc("DISPLAY QLOCAL(APP.*) ALL"), "QUEUE(APP."); shown != size {
				b.Fatalf("%d queues are shown of %d", shown, size)
			}
		})
		spent.time(b, "sweep", func() { engine.Sweep(r.qmgr) })
		testkit.Must(b, r.qmgr.Stop())
	})
}

func BenchmarkTenfoldSubscriptions(b *testing.B) {
	tenfold(b, 10_000, func(b *testing.B, size int, spent costs) {
		r := start(b, nil, unbounded)
		before := liveBytes()
		spent.time(b, "subscribe", func() {
			for n := range size {
				_, err := r.trySubscribe(fmt.Sprint("prices/", n%100, "/", n))
				testkit.Must(b, err)
			}
		})
		spent["memory"] += liveBytes() - before
		spent.time(b, "disconnect", func() { testkit.Must(b, r.conn.Disc()) })
		testkit.Must(b, r.qmgr.Stop())
	})
}
