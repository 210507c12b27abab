package serve_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/golang/mock/gomock"
	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

const memoryLength = 256 + 64<<10

func countMappings(t *testing.T) int {
	maps, err := os.ReadFile("/proc/self/maps")
	testkit.Must(t, err)
	return strings.Count(string(maps), "memfd:emcue")
}

// offer connects by hand with memory of a test's own making, and reports whether the server took it.
func (f *fixture) offer(length int64, seals int) (conn *net.UnixConn, memory []byte, end *serverEnd, accepted bool) {
	t := f.t
	fd, err := unix.MemfdCreate("test", unix.MFD_ALLOW_SEALING)
	testkit.Must(t, err)
	defer func() { testkit.Must(t, unix.Close(fd)) }()
	testkit.Must(t, unix.Ftruncate(fd, length))
	_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, seals)
	testkit.Must(t, err)
	memory, err = unix.Mmap(fd, 0, int(length), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	testkit.Must(t, err)
	conn, err = net.DialUnix("unix", nil, &net.UnixAddr{Name: f.path})
	testkit.Must(t, err)
	t.Cleanup(func() { _, _ = conn.Close(), unix.Munmap(memory) })
	end = f.expectConnection()
	spin.RaceRelease()
	_, _, err = conn.WriteMsgUnix(append([]byte(greeting), rawHeader(0, call, connect)...), unix.UnixRights(fd), nil)
	testkit.Must(t, err)
	start := make([]byte, len(greeting)+12)
	_, err = io.ReadFull(conn, start)
	testkit.Must(t, err)
	reply := make([]byte, binary.LittleEndian.Uint32(start[len(greeting):]))
	_, err = io.ReadFull(conn, reply)
	testkit.Must(t, err)
	return conn, memory, end, reply[len(reply)-1] == 1
}

func TestAConnectionUsesMemoryAndGivesItBack(t *testing.T) {
	f := serveSocket(t)
	before := countMappings(t)
	link, end := f.connect()
	if got := countMappings(t) - before; got != 2 {
		t.Errorf("the two ends have %d mappings", got)
	}
	link.Abandon()
	receive(t, end.abandoned)
	if testkit.Must(t, f.server.Close()); countMappings(t) != before {
		t.Error("a mapping is left")
	}
}

func TestMemoryThatCouldFaultIsRefusedAndTheSocketServes(t *testing.T) {
	f := serveSocket(t)
	for name, offered := range map[string]struct {
		length int64
		seals  int
	}{"can shrink": {memoryLength, unix.F_SEAL_GROW}, "too short": {4096, unix.F_SEAL_SHRINK}} {
		conn, _, end, accepted := f.offer(offered.length, offered.seals)
		if accepted {
			t.Fatalf("memory that is %s was accepted", name)
		}
		end.Commit()
		peer := rawPeer{t, conn}
		peer.send(rawHeader(0, call, commit))
		peer.wantReply(commit, 0)
	}
}

func TestAClientThatScribblesHarmsOnlyItself(t *testing.T) {
	f := serveSocket(t)
	bystander, itsEnd := f.connect()
	random := rand.NewChaCha8([32]byte{})
	for round := range 20 {
		conn, memory, end, accepted := f.offer(memoryLength, unix.F_SEAL_SHRINK)
		if !accepted {
			t.Fatal("sound memory was refused")
		}
		deadline := time.Now().Add(time.Minute)
		for step, ended := 1, false; !ended; step++ {
			if time.Now().After(deadline) {
				t.Fatal("the server has read rubbish for a minute")
			}
			// Every other round starts with a believable count, so that the rubbish is read as frames.
			if _, _ = random.Read(memory[4*(round%2):]); round%2 == 1 {
				binary.LittleEndian.PutUint32(memory, uint32(100*step*step))
			}
			runtime.Gosched()
			_, err := conn.Write([]byte{0})
			ended = err != nil
		}
		receive(t, end.abandoned)
		itsEnd.Commit()
		wantReason(t, bystander.Commit(), 0, "")
	}
}

func TestAClientThatStopsReadingDelaysNobody(t *testing.T) {
	f := serveSocket(t)
	conn, memory, end, _ := f.offer(memoryLength, unix.F_SEAL_SHRINK)
	answered := make(chan struct{})
	end.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
		call.Data = bytes.Repeat([]byte{1}, 1<<20)
		close(answered)
		return mq.OK
	})
	binary.LittleEndian.PutUint32(memory, uint32(copy(memory[256:], rawGet(t))))
	_, err := conn.Write([]byte{0})
	testkit.Must(t, err)
	receive(t, answered)
	bystander, itsEnd := f.connect()
	itsEnd.Commit()
	wantReason(t, bystander.Commit(), 0, "")
	testkit.Must(t, conn.Close())
	receive(t, end.abandoned)
}

func TestACallThatBlocksDelaysNobody(t *testing.T) {
	f := serveSocket(t)
	started, proceed := make(chan struct{}), make(chan struct{})
	var results []<-chan mq.Result
	for i := range 2 * runtime.GOMAXPROCS(0) { // more than there are pollers; half say that they will block
		link, end := f.connect()
		end.Commit().DoAndReturn(func() mq.Result {
			if i%2 == 0 {
				end.peer.Load().Blocking()
			}
			started <- struct{}{}
			<-proceed
			return mq.OK
		})
		results = append(results, inBackground(link.Commit))
		receive(t, started)
	}
	close(proceed)
	for _, result := range results {
		wantReason(t, receive(t, result), 0, "")
	}
}
