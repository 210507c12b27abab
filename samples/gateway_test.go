package samples_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

const gatewayReplies = "an order for NORTH\nan order for SOUTH\n"

func TestTheGatewayRunsFromOneCommand(t *testing.T) {
	t.Parallel()
	run := exec.Command(filepath.Join(testkit.Prefix(t), "bin/emcue"),
		"run", "--strict", "--qmgr", "GW=gw.mqsc", "--qmgr", "NORTH=north.mqsc", "--qmgr", "SOUTH=south.mqsc", "--", "sh", "requests.sh")
	run.Dir = "gateway"
	testkit.Run(t, run, 0, gatewayReplies, "queue manager SOUTH: listener TCP opens no port")
}

func TestTheGatewayRunsAsThreeServers(t *testing.T) {
	t.Parallel()
	// The sample's ports may be in use on this machine.
	var ports []string
	for _, own := range []string{"14151", "14152", "14153"} {
		_, free, err := net.SplitHostPort(testkit.FreeAddress(t))
		testkit.Must(t, err)
		ports = append(ports, own, free)
	}
	folder, prefix := t.TempDir(), testkit.Prefix(t)
	for _, file := range testkit.Value(filepath.Glob("gateway/*"))(t) {
		text := strings.NewReplacer(ports...).Replace(testkit.ReadFile(t, file))
		testkit.Must(t, os.WriteFile(filepath.Join(folder, filepath.Base(file)), []byte(text), 0o600))
	}
	servers := exec.Command("sh", "-c", `eval "$("$0" env)" && sh servers.sh`, filepath.Join(prefix, "bin/emcue"))
	servers.Dir = folder
	testkit.Run(t, servers, 0, gatewayReplies)
}
