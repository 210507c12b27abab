package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

var depth = flag.Int("depth", shortDepth, "how many messages make a deep queue")

const (
	shortDepth        = 8000
	deepMessageLength = 8 << 10
	deepUnit          = 100
)

// deepQueue is a queue of a real queue manager, with the levels from before it was filled.
type deepQueue struct {
	levels
	t      *testing.T
	server *server
	conn   mqi.MQQueueManager
	queue  mqi.MQObject
}

func fillDeepQueue(t *testing.T, persistence int32, count int) *deepQueue {
	d := &deepQueue{t: t, server: startServer(t, "DEFINE QLOCAL(DEEP) MAXDEPTH(999999999)")}
	t.Setenv("EMCUE_DATA", d.server.dataDir)
	var err error
	if d.conn, err = mqi.Conn(""); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.conn.Disc() }) // the queue manager is killed next
	od := mqi.NewMQOD()
	od.ObjectName = "DEEP"
	if d.queue, err = d.conn.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED); err != nil {
		t.Fatal(err)
	}
	pid := fmt.Sprint(d.server.Command.Process.Pid)
	d.levels = measure(append(diskGauges(t, d.server.dataDir),
		gauge{"resident bytes", func() int64 { return anonymousMemory(t, pid) }, 32 << 20}, // the store keeps its cache and write buffers
		gauge{"descriptors", func() int64 { return descriptors(t, pid) }, 8})...)

	body, noise := make([]byte, deepMessageLength), rand.NewChaCha8([32]byte{})
	d.inUnits(count, func() error {
		_, _ = noise.Read(body) // it never fails, and the store cannot compress it
		md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
		md.Persistence, pmo.Options = persistence, mqi.MQPMO_SYNCPOINT
		return d.queue.Put(md, pmo, body)
	})
	t.Logf("with %d messages%v", count, d.levels)
	d.requireRaised("resident bytes")
	return d
}

func (d *deepQueue) requireRaised(name string) {
	if !strings.Contains(fmt.Sprint(d.raised()), name) {
		d.t.Fatalf("%s did not rise, so the queue is too shallow to show anything", name)
	}
}

func (d *deepQueue) inUnits(count int, call func() error) {
	for i := 1; i <= count; i++ {
		err := call()
		if err == nil && (i%deepUnit == 0 || i == count) {
			err = d.conn.Cmit()
		}
		if err != nil {
			d.t.Fatalf("message %d: %v", i, err)
		}
	}
}

func TestADrainedQueueGivesBackDiskAndMemory(t *testing.T) {
	d := fillDeepQueue(t, mqi.MQPER_PERSISTENT, *depth)
	d.requireRaised("other bytes on disk")
	body := make([]byte, deepMessageLength)
	d.inUnits(*depth, func() error {
		gmo := mqi.NewMQGMO()
		gmo.Options = mqi.MQGMO_SYNCPOINT
		_, err := d.queue.Get(mqi.NewMQMD(), gmo, body)
		return err
	})
	testkit.Eventually(t, d.raised)
	t.Logf("drained%v", d.levels)
}

// A CLEAR allocates next to nothing, so Go has no reason of its own to collect.
func TestAClearedQueueGivesBackMemory(t *testing.T) {
	d := fillDeepQueue(t, mqi.MQPER_NOT_PERSISTENT, shortDepth)
	testkit.Must(t, d.queue.Close(0))
	d.server.mqsc("CLEAR QLOCAL(DEEP)")
	testkit.Eventually(t, d.raised)
}

func anonymousMemory(t *testing.T, pid string) int64 {
	_, rest, _ := strings.Cut(testkit.ReadFile(t, "/proc/"+pid+"/status"), "RssAnon:")
	var kilobytes int64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		t.Fatal(err)
	}
	return kilobytes << 10
}
