package control_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/command"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/session"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// reach runs a script against a fake network, and returns the responses and what was looked up and dialled.
func reach(t *testing.T, config qmgr.Config, dryRun bool, script string) (responses, reached string) {
	config.Name = "QM"
	manager := testkit.Value(qmgr.Open(config))(t)
	commands := command.New(manager)
	service := session.NewService(manager, commands)
	var log syncBuffer
	service.Channels.FakeNetwork(func(what string) { _, _ = fmt.Fprint(&log, what, " ") })
	service.Network.DryRun = dryRun
	responses, _ = commands.RunScript(manager.Owner, "script", []byte("DEFINE QLOCAL(X) USAGE(XMITQ)\n"+script), func(error) {})
	service.Close()
	testkit.Must(t, manager.Close(qmgr.EndImmediate))
	return responses, strings.TrimSpace(log.String())
}

func pinging(attributes string) string {
	return "DEFINE CHANNEL(C) CHLTYPE(SDR) XMITQ(X) " + attributes + "\nPING CHANNEL(C)\n"
}

const everywhere = "CONNAME('mq.example.test, 192.0.2.9(1), ::ffff:192.0.2.9(2), 127.0.0.1.example.test(3), localhost(4), ::1(5), 127.9.9.9(6)')"

func TestAThrowawayQueueManagerStaysOnLoopback(t *testing.T) {
	responses, reached := reach(t, qmgr.Config{}, false, pinging(everywhere))
	if want := "127.0.0.1:4 [::1]:4 [::1]:5 127.9.9.9:6"; reached != want {
		t.Errorf("it reached %s, want %s", reached, want)
	}
	testkit.Must(t, lacking(responses, []string{"never leave this machine"}))
	if _, reached = reach(t, qmgr.Config{}, false, pinging("CONNAME(localhost) LOCLADDR('mq.example.test')")); reached != "" {
		t.Errorf("LOCLADDR reached %s", reached)
	}
}

func TestADryRunReachesNothing(t *testing.T) {
	responses, reached := reach(t, qmgr.Config{}, true, pinging(everywhere)+"START CHANNEL(C)\nDISPLAY CHSTATUS(C)")
	testkit.Must(t, lacking(responses, []string{"STATUS(STARTING)"}))
	if reached != "" {
		t.Errorf("it reached %s", reached)
	}
}

func TestAStoredQueueManagerDialsEachAddressInTheOrderOfIPADDRV(t *testing.T) {
	config := qmgr.Config{Store: testkit.Value(store.Open(disk.At(t.TempDir())))(t)}
	_, reached := reach(t, config, false, pinging("CONNAME('mq.example.test')")+"ALTER QMGR IPADDRV(IPV6)\nPING CHANNEL(C)")
	if want := "mq.example.test 192.0.2.1:1414 [2001:db8::1]:1414 mq.example.test [2001:db8::1]:1414 192.0.2.1:1414"; reached != want {
		t.Errorf("it reached %s, want %s", reached, want)
	}
}
