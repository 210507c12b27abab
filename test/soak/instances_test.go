//go:build postgres

package soak

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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

	mu sync.Mutex // guards output
}

func newInstance(t *testing.T, relay *postgrestest.Relay, url, dataDir string) *instance {
	i := &instance{
		server: server{t: t, bin: filepath.Join(testkit.Prefix(t), "bin"), dataDir: dataDir},
		relay:  relay, url: url, address: testkit.FreeAddress(t), http: testkit.FreeAddress(t),
	}
	i.launch()
	t.Cleanup(func() {
		_ = i.process.Process.Kill() // it may have ended
		<-i.ended
		if t.Failed() {
			t.Logf("the instance at %s said:\n%s", i.address, &i.output)
		}
	})
	return i
}

func (i *instance) launch() {
	process, ended := exec.Command(filepath.Join(i.bin, "emcue"), "serve", "--listen", i.address, "--http", i.http), make(chan struct{})
	process.Env, process.SysProcAttr = append(i.local(), "EMCUE_STORE="+i.url), &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	stderr, err := process.StderrPipe()
	testkit.Must(i.t, errors.Join(err, process.Start()))
	i.process, i.ended = process, ended
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			i.mu.Lock()
			fmt.Fprintln(&i.output, lines.Text())
			i.mu.Unlock()
		}
		_ = process.Wait() // ProcessState keeps the outcome
	}()
}

func (i *instance) signal(signal syscall.Signal) {
	testkit.Must(i.t, i.process.Process.Signal(signal))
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
		select {
		case <-i.ended:
			i.t.Fatalf("the instance at %s has ended with %v", i.address, i.process.ProcessState)
		default:
		}
		if got := i.readiness(); got != want {
			return fmt.Errorf("the instance at %s answers %s, want %s", i.address, got, want)
		}
		return nil
	})
}

func (i *instance) sockets() (count int) {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", i.process.Process.Pid)) // the pattern is sound
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); strings.HasPrefix(target, "socket:") { // it may just have closed
			count++
		}
	}
	return count
}
