package main

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	fillingQueue  = "SYSTEM.DEFAULT.LOCAL.QUEUE"
	fillingLength = 100 << 10
)

// filling returns the nth of a series of bodies that cannot be compressed.
func filling(n int) string {
	var seed [32]byte
	binary.BigEndian.PutUint64(seed[:], uint64(n))
	body := make([]byte, fillingLength)
	_, _ = rand.NewChaCha8(seed).Read(body) // never fails
	return string(body)
}

// fill puts persistent messages until one fails, and returns how many did not.
func (c connection) fill() (count int, result mq.Result) {
	for ; ; count++ {
		result = c.tryPut(queue(fillingQueue), filling(count), mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
		if result.Failed() {
			return count, result
		}
	}
}

// drain gets what fill put, which must be whole and in order, and returns how many there were.
func (c connection) drain() (count int) {
	c.site.Helper()
	for from := c.openInput(fillingQueue); ; count++ {
		call := link.GetCall{Handle: from, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: fillingLength}
		if result := c.Get(context.Background(), &call); result.Failed() {
			c.site.wantReason(result, mq.MQRC_NO_MSG_AVAILABLE)
			c.close(from)
			return count
		}
		if string(call.Data) != filling(count) {
			c.site.Fatalf("message %d is missing or changed", count)
		}
	}
}

// fillUntilItStops returns how many puts were acknowledged. The server's last words must hold the given ones.
func (s *site) fillUntilItStops(server *process, c connection, words ...string) int {
	s.Helper()
	count, result := c.fill()
	s.wantReason(result, mq.MQRC_CONNECTION_BROKEN)
	output := server.rest()
	server.wantEnd("exit status 1")
	for _, want := range append(words, s.qm1().StoreDir()) {
		if !strings.Contains(output, want) {
			s.Errorf("the server did not say %q:\n%s", want, output)
		}
	}
	s.wantStatus(home.EndedUnexpectedly)
	return count
}

// wantFillingAfterRestart allows one more message than was acknowledged, because the put that failed is in doubt.
func (s *site) wantFillingAfterRestart(acknowledged int) {
	s.Helper()
	s.run("strmqm", "QM1")
	c := s.connect()
	if got := c.drain(); acknowledged == 0 || got != acknowledged && got != acknowledged+1 {
		s.Errorf("%d puts were acknowledged, and %d messages came back", acknowledged, got)
	}
	c.put(queue(fillingQueue), "working again", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
}

func TestAFileSizeLimitStopsTheServerWithItsFix(t *testing.T) {
	s := newSite(t)
	server := s.serve()
	s.check(unix.Prlimit(server.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 1 << 20, Max: 1 << 20}, nil))
	s.wantFillingAfterRestart(s.fillUntilItStops(server, s.connect(), "file too large", "ulimit -f"))
}
