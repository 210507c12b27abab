//go:build postgres

package main

import (
	"fmt"
	"testing"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

func TestSuitePassesOnPostgres(t *testing.T) {
	server := postgrestest.Start(t, "", nil)
	runner := install(t).runner("conformance")
	for transport, unmet := range map[string]string{local: scenario.NeedsClient, overTCP: scenario.NeedsLocal} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			i, database := install(t), server.NewDatabase(t)
			i.env = append(i.env, "EMCUE_STORE="+server.URL(server.Address, database)+"?emcue_lease=1m") // a slow machine must not lose the lease
			output := i.expect(agreed, i.command(runner, "run", "-emcue", i.prefix, "-transport", transport))
			contains(t, output, fmt.Sprintf("\n%d passed, 0 failed", playable(t, unmet)))
			if starts := server.Query(t, database, "SELECT epoch > 5 FROM emcue_qmgrs"); starts != "t" {
				t.Error("the queue manager was not in the database, or never restarted there")
			}
		})
	}
}
