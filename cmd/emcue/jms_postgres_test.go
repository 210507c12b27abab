//go:build postgres

package main

import (
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

// postgresServer returns a function that starts a queue manager, always on one new database.
func (s *site) postgresServer(t *testing.T) func() *process {
	database := postgrestest.Start(t, "fsync = off", nil)
	url := database.URL(database.Address, database.NewDatabase(t))
	return func() *process {
		command := s.command("emcue", "serve")
		command.Env = append(command.Env, "EMCUE_STORE="+url)
		server := s.start(command)
		for server.output.Scan() && !strings.Contains(server.output.Text(), "is ready") { // after the warning about fsync
		}
		return server
	}
}

func TestJMSSubscriptionsOutliveAKillOnPostgres(t *testing.T) {
	s := newSite(t)
	s.killWithJMSSubscriptions(s.postgresServer(t))
}

func TestDelayedMessagesOutliveAKillOnPostgres(t *testing.T) {
	const staging = "QLOCAL(SYSTEM.DDELAY.LOCAL.QUEUE)"
	s := newSite(t)
	serve := s.postgresServer(t)
	server, c := serve(), s.connectForJMS(1)
	c.mqsc("DEFINE QLOCAL(LATER)")
	c.mqsc("ALTER " + staging + " GET(DISABLED)")
	c.durableConsumer("shared", true)
	for _, to := range []*mq.OD{queue("LATER"), topic("news")} {
		call := link.PutCall{OD: to, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte("due"), Delay: 1}
		call.MD.Persistence = mq.MQPER_PERSISTENT
		s.wantReason(c.Put(&call), mq.MQRC_NONE)
	}
	// The first kill finds them waiting, and the second finds them moved.
	for range 2 {
		server.signal(syscall.SIGKILL)
		server.wantEnd("signal: killed")
		server, c = serve(), s.connectForJMS(1)
		c.mqsc("ALTER " + staging + " GET(ENABLED)")
		for _, from := range []mq.Hobj{c.openInput("LATER"), c.durableConsumer("shared", true)} {
			c.wantNextDue(from)
		}
		if depth := c.mqsc("DISPLAY " + staging + " CURDEPTH"); !strings.Contains(depth, "CURDEPTH(0)") {
			t.Fatal(depth)
		}
	}
}

// wantNextDue takes a queue's only message, under syncpoint.
func (c connection) wantNextDue(from mq.Hobj) {
	c.site.Helper()
	if body, result := c.get(from, mq.MQGMO_WAIT|mq.MQGMO_SYNCPOINT|mq.MQGMO_NO_PROPERTIES); body != "due" {
		c.site.Fatalf("got %q (%v)", body, result)
	}
	c.wantMessages(from)
}
