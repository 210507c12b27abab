package main

import (
	"io"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// runmqsc returns the output of a script that must succeed on QM1.
func (s *site) runmqsc(script string) string {
	s.Helper()
	return testkit.Run(s, testkit.WithInput(script, s.command("runmqsc", "QM1")), 0)
}

func TestDeletingAQueueThatHoldsMessagesCMD001(t *testing.T) {
	s := newSite(t)
	s.serve()
	c := s.connect()
	for _, name := range []string{"A", "B"} {
		c.mqsc("DEFINE QLOCAL(" + name + ")")
		c.put(queue(name), "held", mq.MQPER_PERSISTENT, mq.MQPMO_NO_SYNCPOINT)
	}
	command := s.command("runmqsc", "-e")
	command.Stdin = strings.NewReader("delete ql(a)\nclear ql(a)\ndelete ql(a)\ndelete ql(b) purge\n")
	run := s.start(command)
	run.wantEnd("exit status 10")
	var ids []string
	for line := range strings.Lines(run.rest()) {
		if strings.HasPrefix(line, "AMQ") {
			ids = append(ids, line[:8])
		}
	}
	if got := strings.Join(ids, " "); got != "AMQ8143E AMQ8022I AMQ8007I AMQ8007I" {
		t.Errorf("got %s", got)
	}
}

func TestRunmqscStopsWhenItsQueueManagerEnds(t *testing.T) {
	s := newSite(t)
	s.serve()
	command := s.command("runmqsc", "-e")
	input, err := command.StdinPipe()
	s.check(err)
	run := s.start(command)
	_, err = io.WriteString(input, "def ql(before)\n")
	s.check(err)
	for _, line := range []string{"emcue runmqsc", "Starting MQSC for queue manager QM1.", "", "", "AMQ8006I"} {
		run.wantLine(line)
	}
	s.run("endmqm", "-i", "QM1")
	_, err = io.WriteString(input, "def ql(lost)\ndef ql(unread)\n")
	s.check(err)
	run.wantLine("AMQ8145E")
	run.wantEnd("exit status 20")
	if rest := run.rest(); !strings.HasSuffix(rest, "2 MQSC commands read.\nNo commands have a syntax error.\nOne valid MQSC command could not be processed.\n") {
		t.Errorf("runmqsc ended with:\n%s", rest)
	}
	s.run("strmqm", "QM1")
	s.runmqsc("dis ql(before)")
}
