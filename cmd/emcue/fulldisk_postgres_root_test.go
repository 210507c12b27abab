//go:build root

package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

// smallTablespace is a folder on a disk of its own, which PostgreSQL's user owns.
func smallTablespace(s *site, megabytes int) string {
	dir, err := os.MkdirTemp("", "emcue-tablespace-") // another user cannot enter the test's own
	s.check(err)
	if err := unix.Mount("tmpfs", dir, "tmpfs", 0, fmt.Sprintf("size=%dm,uid=65534,mode=700", megabytes)); err != nil {
		s.Fatalf("cannot mount a small disk; run as root with CAP_SYS_ADMIN: %v", errors.Join(err, os.Remove(dir)))
	}
	s.Cleanup(func() { s.check(errors.Join(unix.Unmount(dir, unix.MNT_DETACH), os.Remove(dir))) })
	return dir
}

func TestADatabaseWhoseDiskIsFullRefusesPutsAndLetsQueuesDrain(t *testing.T) {
	s := newSite(t)
	tablespace := smallTablespace(s, 24)
	spare := filepath.Join(tablespace, "spare") // a vacuum needs a little room of its own
	s.check(os.WriteFile(spare, make([]byte, 1<<20), 0o600))
	database := postgrestest.Start(t, "fsync = off\nautovacuum = off", nil)
	database.Query(t, "postgres", "CREATE TABLESPACE small OWNER mq LOCATION '"+tablespace+"'")
	database.Query(t, "postgres", "CREATE DATABASE filled OWNER mq TABLESPACE small")
	serve := func() *process {
		command := s.command("emcue", "serve")
		command.Env = append(command.Env, "EMCUE_STORE="+database.URL(database.Address, "filled")+"?emcue_lease=1m")
		server := s.start(command)
		for server.output.Scan() && !strings.Contains(server.output.Text(), "is ready") { // after the warning about fsync
		}
		return server
	}
	server := serve()
	c := s.connect()
	c.mqsc("DEFINE QLOCAL(OTHER)")
	count, result := c.fill()
	s.wantReason(result, mq.MQRC_Q_SPACE_NOT_AVAILABLE)

	// For a second puts are refused at once. After that, only the commit can tell.
	from, long := c.openInput(fillingQueue), longFilling(0)
	c.wantNext(from, filling(0), mq.MQGMO_SYNCPOINT)
	s.eventually("a put is let into a unit of work", func() bool {
		return !c.tryPut(queue("OTHER"), long, mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT).Failed()
	})
	s.wantReason(c.Commit(), mq.MQRC_BACKED_OUT)
	c.wantMessages(c.openInput("OTHER"))
	c.wantNext(from, filling(0), mq.MQGMO_SYNCPOINT)
	s.wantReason(c.Backout(), mq.MQRC_NONE)

	server.signal(unix.SIGTERM)
	server.wantEnd("exit status 0")
	serve()
	c = s.connect()
	c.wantMessages(c.openInput("OTHER"))
	c.wantDrained(count)
	s.check(os.Remove(spare))
	database.Query(t, "filled", "VACUUM")
	c.wantRoomAgain()
}
