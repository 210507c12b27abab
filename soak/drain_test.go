package soak

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/mqi"
)

var depth = flag.Int("depth", 8000, "how many messages make a deep queue")

const (
	deepMessageLength = 8 << 10
	deepUnit          = 100
)

func TestADrainedQueueGivesBackDiskAndMemory(t *testing.T) {
	s := startServer(t, "DEFINE QLOCAL(DEEP) MAXDEPTH(999999999) DEFPSIST(YES)")
	t.Setenv("EMCUE_DATA", s.dataDir)
	conn, err := mqi.Conn("")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Disc() }() // the queue manager is killed next
	od := mqi.NewMQOD()
	od.ObjectName = "DEEP"
	queue, err := conn.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	inUnits := func(call func() error) {
		for i := 1; i <= *depth; i++ {
			err := call()
			if err == nil && (i%deepUnit == 0 || i == *depth) {
				err = conn.Cmit()
			}
			if err != nil {
				t.Fatalf("message %d: %v", i, err)
			}
		}
	}

	pid := fmt.Sprint(s.process.Process.Pid)
	// The store keeps its cache and write buffers.
	memory := gauge{"resident bytes", func() int64 { return anonymousMemory(t, pid) }, 32 << 20}
	l := measure(append(diskGauges(t, s.dataDir), memory, gauge{"descriptors", func() int64 { return descriptors(t, pid) }, 8})...)

	body, noise := make([]byte, deepMessageLength), rand.NewChaCha8([32]byte{})
	inUnits(func() error {
		_, _ = noise.Read(body) // it never fails, and the store cannot compress it
		pmo := mqi.NewMQPMO()
		pmo.Options = mqi.MQPMO_SYNCPOINT
		return queue.Put(mqi.NewMQMD(), pmo, body)
	})
	if raised := fmt.Sprint(l.raised()); !strings.Contains(raised, memory.name) || !strings.Contains(raised, "other bytes on disk") {
		t.Fatalf("the queue is too shallow to show anything: %v", l)
	}
	t.Logf("with %d messages%v", *depth, l)

	inUnits(func() error {
		gmo := mqi.NewMQGMO()
		gmo.Options = mqi.MQGMO_SYNCPOINT
		_, err := queue.Get(mqi.NewMQMD(), gmo, body)
		return err
	})
	eventually(t, l.raised)
	t.Logf("drained%v", l)
}

func anonymousMemory(t *testing.T, pid string) int64 {
	_, rest, _ := strings.Cut(readFile(t, "/proc/"+pid+"/status"), "RssAnon:")
	var kilobytes int64
	if _, err := fmt.Sscan(rest, &kilobytes); err != nil {
		t.Fatal(err)
	}
	return kilobytes << 10
}
