package ctest

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestRunNamesTheFixForAClientOnlyProgramAndEachFixWorks(t *testing.T) {
	t.Parallel()
	prefix := testkit.Prefix(t)
	for _, each := range []struct {
		args        string
		fails, note bool
	}{
		{"-- amqsputc DEV.QUEUE.1", true, true},
		{"--listen 127.0.0.1:0 -- amqsputc DEV.QUEUE.1", false, false},
		{"-- env LD_PRELOAD=libmqm_r.so amqsputc DEV.QUEUE.1", false, false},
		{"--listen 127.0.0.1:0 -- amqsputc DEV.QUEUE.1 ABSENT", true, false},
		{"-- amqsput DEV.QUEUE.1 ABSENT", true, false},
	} {
		output, err := exec.Command(filepath.Join(prefix, "bin", "emcue"), strings.Fields("run "+each.args)...).CombinedOutput()
		noted := strings.Contains(string(output), "give emcue run --listen 127.0.0.1:0, or link it to libmqm_r.so")
		if (err != nil) != each.fails || noted != each.note {
			t.Errorf("%+v ended with %v:\n%s", each, err, output)
		}
	}
}
