//go:build postgres

package soak

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

// instance is an emcue serve on PostgreSQL, which it reaches through a relay of its own.
type instance struct {
	server
	relay              *postgrestest.Relay
	url, address, http string
}

func newInstance(t *testing.T, relay *postgrestest.Relay, url, dataDir string) *instance {
	i := &instance{
		server: server{t: t, bin: filepath.Join(testkit.Prefix(t), "bin"), dataDir: dataDir},
		relay:  relay, url: url, address: testkit.FreeAddress(t), http: testkit.FreeAddress(t),
	}
	i.launch()
	return i
}

func (i *instance) launch() {
	command := exec.Command(filepath.Join(i.bin, "emcue"), "serve", "--listen", i.address, "--http", i.http)
	command.Env = append(i.local(), "EMCUE_STORE="+i.url)
	i.Start(i.t, command)
}

func (i *instance) signal(signal syscall.Signal) {
	testkit.Must(i.t, i.Command.Process.Signal(signal))
}

// readiness is the answer of the readiness route.
func (i *instance) readiness() string {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: testkit.Patience}
	response, err := client.Get("http://" + i.http + "/readyz")
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body) // a short one matches nothing
	return fmt.Sprint(response.StatusCode, " ", strings.Join(strings.Fields(string(body)), ""))
}

const ready, standingBy = `200 {"status":"running"}`, `503 {"status":"standby"}`

func (i *instance) await(want string) {
	i.t.Helper()
	testkit.Eventually(i.t, func() error {
		if i.HasEnded() {
			i.t.Fatalf("the instance at %s has ended with %v", i.address, i.Command.ProcessState)
		}
		if got := i.readiness(); got != want {
			return fmt.Errorf("the instance at %s answers %s, want %s", i.address, got, want)
		}
		return nil
	})
}

func (i *instance) sockets() (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", i.Command.Process.Pid)) // the pattern is sound
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") { // it may just have closed
			count++
		}
	}
	return count
}
