//go:build root

package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/mq"
)

var diskMegabytes = flag.Int("disk-mb", 64, "the size of the disk that messages fill")

// newSmallSite keeps its queue managers on a disk of their own.
func newSmallSite(t *testing.T, megabytes int) *site {
	s := newSite(t)
	s.check(os.Mkdir(string(s.root), 0o755))
	if err := unix.Mount("tmpfs", string(s.root), "tmpfs", 0, fmt.Sprintf("size=%dm", megabytes)); err != nil {
		t.Fatalf("cannot mount a small disk; run as root with CAP_SYS_ADMIN: %v", err)
	}
	t.Cleanup(func() { s.check(errors.Join(killQMgrs(s.root), unix.Unmount(string(s.root), unix.MNT_DETACH))) })
	return s
}

func TestMessagesThatFillTheDiskAreRefusedAndCanBeDrained(t *testing.T) {
	s := newSmallSite(t, *diskMegabytes)
	server := s.serve()
	c := s.connect()
	c.mqsc("ALTER QLOCAL(" + fillingQueue + ") MAXDEPTH(999999999)")
	count, result := c.fill()
	s.wantReason(result, mq.MQRC_Q_SPACE_NOT_AVAILABLE)
	t.Logf("after %d MB: %s", count*fillingLength>>20, result.Why)
	if count*fillingLength < *diskMegabytes<<20/8 {
		t.Errorf("only %d messages were let in", count)
	}
	server.signal(unix.SIGKILL)
	server.wantEnd("signal: killed")
	s.run("strmqm", "QM1")
	c = s.connect()
	if got := c.drain(); got != count {
		t.Fatalf("%d of %d messages came back", got, count)
	}
	s.eventually("the space has come back", func() bool {
		again, result := c.fill()
		s.wantReason(result, mq.MQRC_Q_SPACE_NOT_AVAILABLE)
		return c.drain() == again && again > count/2
	})
}

// takeAllRoom fills the disk as another program would, and returns that program's file.
func (s *site) takeAllRoom(name string, megabytes int) string {
	s.Helper()
	path := filepath.Join(string(s.root), name)
	if err := os.WriteFile(path, make([]byte, megabytes<<20), 0o600); !errors.Is(err, unix.ENOSPC) {
		s.Fatalf("filling the disk gave %v", err)
	}
	return path
}

func TestADiskThatOthersFillStopsTheServerUntilThereIsRoom(t *testing.T) {
	const megabytes = 32
	s := newSmallSite(t, megabytes)
	server := s.serve()
	c := s.connect()
	c.put(queue("SYSTEM.DEAD.LETTER.QUEUE"), "the disk is measured now, while it has room", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	s.check(os.RemoveAll(filepath.Join(s.qm1().StoreDir(), "BALLAST")))
	other := s.takeAllRoom("other", megabytes)
	count := s.fillUntilItStops(server, c, "no space left on device", "free some space")
	s.takeAllRoom("more", megabytes) // the server's end has freed its status
	output, err := s.command("strmqm", "QM1").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "no space left on device") || !strings.Contains(string(output), "free some space") {
		t.Errorf("on a full disk with no ballast strmqm gave %v:\n%s", err, output)
	}
	s.check(os.Remove(other))
	s.wantFillingAfterRestart(count)
}

func TestAQueueManagerStartsOnAFullDiskAndDrainingGivesTheSpaceBack(t *testing.T) {
	d := newSmallDisk(t)
	count := d.fillUp()
	d.kill()
	d.site.takeAllRoom("other", smallDiskMegabytes)
	d.start()
	d.site.wantReason(d.tryPut(queue(fillingQueue), filling(0), mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT), mq.MQRC_Q_SPACE_NOT_AVAILABLE)
	from := d.openInput(fillingQueue)
	for n := range count {
		d.wantNext(from, filling(n), mq.MQGMO_NO_SYNCPOINT)
		if n == count/2 {
			d.restart()
			from = d.openInput(fillingQueue)
		}
	}
	d.wantRoomAgain()
}
