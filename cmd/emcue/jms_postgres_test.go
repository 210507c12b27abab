//go:build postgres

package main

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

func TestJMSSubscriptionsOutliveAKillOnPostgres(t *testing.T) {
	s, database := newSite(t), postgrestest.Start(t, "fsync = off", nil)
	url := database.URL(database.Address, database.NewDatabase(t))
	s.killWithJMSSubscriptions(func() *process {
		command := s.command("emcue", "serve")
		command.Env = append(command.Env, "EMCUE_STORE="+url)
		server := s.start(command)
		for server.output.Scan() && !strings.Contains(server.output.Text(), "is ready") { // after the warning about fsync
		}
		return server
	})
}
