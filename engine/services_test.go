package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func awaitCondition(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestServicesRunNothingUnlessSwitchedOn(t *testing.T) {
	t.Setenv("EMCUE_RUN_SERVICES", "")
	output := filepath.Join(t.TempDir(), "out") // it is made before the program starts
	r := start(t, nil, fmt.Sprintf("def service(s) control(qmgr) startcmd('true') stopcmd('true') stdout('%s')", output))
	r.refuses("start service(s)", "EMCUE_RUN_SERVICES=1")
	r.refuses("stop service(s)", "EMCUE_RUN_SERVICES=1")
	testkit.Must(t, r.qmgr.Stop())
	if _, err := os.Stat(output); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("a program was started: %v", err)
	}
}

func TestAServiceGetsItsArgumentsWithoutAShell(t *testing.T) {
	t.Setenv("EMCUE_RUN_SERVICES", "1")
	t.Setenv("PLACE", t.TempDir())
	r := start(t, nil, `def service(s) control(startonly) startcmd('printf') startarg('[%s] +QMNAME+ "a  b" $HOME;x') stdout('+PLACE+/out')`)
	awaitCondition(t, "the output", func() bool {
		got, _ := os.ReadFile(filepath.Join(os.Getenv("PLACE"), "out"))
		return string(got) == "[QM1][a  b][$HOME;x]"
	})
	r.refuses("stop service(s)", "AMQ8739E")
	r.refuses("alter service(s) startarg(+no_such_name+)\nstart service(s)", "+NO_SUCH_NAME+ has no value")
	r.refuses("alter service(s) startarg(' ') startcmd('/no/such')\nstart service(s)", "AMQ8734E")
	r.refuses("start service(system.default.service)", "AMQ8740E")
}

func TestAServerStartsAndStops(t *testing.T) {
	t.Setenv("EMCUE_RUN_SERVICES", "1")
	r := start(t, nil, `def service(s) control(qmgr) servtype(server) startcmd('sleep') startarg(600) stopcmd('sh') stoparg('-c "kill +MQ_SERVER_PID+"')`)
	r.refuses("start service(s)", "AMQ8737W")
	r.refuses("delete service(s)", "AMQ8148E")
	r.mqsc("start service(s) ignstate(yes)\nstop service(s)")
	awaitCondition(t, "the server to end", func() bool {
		_, err := r.qmgr.MQSC("dis svstatus(s)")
		return err != nil
	})
	r.refuses("stop service(s)", "AMQ8738W")

	status := r.mqsc("alter service(s) stopcmd(' ')\nstart service(s)\ndis svstatus(*)")
	pid, err := strconv.Atoi(regexp.MustCompile(` PID\((\d+)\)`).FindStringSubmatch(status)[1])
	testkit.Must(t, err)
	testkit.Must(t, syscall.Kill(pid, 0))
	testkit.Must(t, r.qmgr.Stop())
	if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("the server outlived its queue manager: %v", err)
	}
}
