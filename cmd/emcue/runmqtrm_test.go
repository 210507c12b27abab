package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// triggerSite has a queue manager whose queue Q triggers the process P, and a connection to it.
type triggerSite struct {
	*site
	conn mqi.MQQueueManager
}

func newTriggerSite(t *testing.T) *triggerSite {
	s := &triggerSite{site: newSite(t)}
	t.Setenv("EMCUE_DATA", string(s.root))
	s.serve()
	s.define("DEFINE QLOCAL(Q) TRIGGER TRIGTYPE(EVERY) INITQ(SYSTEM.DEFAULT.INITIATION.QUEUE) PROCESS(P)\nDEFINE QLOCAL(DEAD)\nALTER QMGR DEADQ(DEAD)")
	var err error
	s.conn, err = mqi.Conn("QM1")
	s.check(err)
	t.Cleanup(func() { _ = s.conn.Disc() }) // some tests end the queue manager
	return s
}

func (s *triggerSite) define(script string) string {
	s.Helper()
	return s.run("runmqsc", "-e", "-f", s.write("script.mqsc", script), "QM1")
}

func (s *triggerSite) put(name, body string) {
	s.Helper()
	od, md := mqi.NewMQOD(), mqi.NewMQMD()
	od.ObjectName, md.Persistence = name, mqi.MQPER_PERSISTENT
	s.check(s.conn.Put1(od, md, mqi.NewMQPMO(), []byte(body)))
}

func (s *triggerSite) monitor() *process {
	s.Helper()
	command := s.command("runmqtrm", "-m", "QM1")
	command.Dir = s.tmp
	p := s.start(command)
	p.wantLine(" : IBM MQ trigger monitor started.")
	wantWaiting(p)
	return p
}

func wantWaiting(monitor *process) {
	monitor.site.Helper()
	monitor.wantLine("__________")
	monitor.wantLine(" : Waiting for a trigger message")
}

func (s *triggerSite) wantDeadLetter(reason int32, start string) {
	s.Helper()
	od, gmo := mqi.NewMQOD(), mqi.NewMQGMO()
	od.ObjectName, gmo.Options, gmo.WaitInterval = "DEAD", mqi.MQGMO_WAIT, int32(patience.Milliseconds())
	dead := testkit.Value(s.conn.Open(od, mqi.MQOO_INPUT_SHARED))(s)
	message := testkit.Value(dead.Receive(s.Context(), nil, gmo))(s)
	found, length, err := mqi.GetHeader(message.MD, message.Data)
	s.check(err)
	if dlh, ok := found.(*mqi.MQDLH); !ok || dlh.Reason != reason || !strings.HasPrefix(string(message.Data[length:]), start) {
		s.Fatalf("the dead letter is %+v and %q, want reason %d and %q", found, message.Data[length:], reason, start)
	}
}

func TestRunmqtrmPassesTheMQTMC2AsText_TRIG002(t *testing.T) {
	const applicID, envData, data = `printf "[%s]\n"`, `one "and two"`, "'; touch a; ' $(touch b) `touch c` \"; touch d; \" *"
	s := newTriggerSite(t)
	s.define(fmt.Sprintf("DEFINE PROCESS(P) APPLICID('%s') ENVRDATA('%s') USERDATA('%s')\nALTER QLOCAL(Q) TRIGDATA('%[3]s')",
		applicID, envData, strings.ReplaceAll(data, "'", "''")))
	monitor := s.monitor()
	s.put("Q", "work")
	monitor.wantLine(applicID + " 'TMC    2Q   ")
	monitor.wantLine(fmt.Sprintf("[TMC    2%-48s%-48s%-64s    %-256s%-128s%-128s%-48s]", "Q", "P", data, applicID, envData, data, "QM1"))
	monitor.wantLine("[one]")
	monitor.wantLine("[and two]")
	monitor.wantLine(" : End of application trigger.")
	wantWaiting(monitor)
	if made, err := filepath.Glob(filepath.Join(s.tmp, "?")); err != nil || made != nil {
		t.Errorf("the shell ran the data, and made %q (%v)", made, err)
	}
	monitor.signal(syscall.SIGINT)
	monitor.wantLine(" : IBM MQ trigger monitor ended.")
	monitor.wantEnd("exit status 0")
}

func TestRunmqtrmAndAProgramThatRunsOn(t *testing.T) {
	for _, envData := range []string{"", "&"} {
		s := newTriggerSite(t)
		gate := filepath.Join(s.tmp, "gate")
		s.check(syscall.Mkfifo(gate, 0o600))
		held, err := os.OpenFile(gate, os.O_RDWR, 0)
		s.check(err)
		t.Cleanup(func() { _ = held.Close() }) // releases the program if the test fails
		s.define("DEFINE PROCESS(P) APPLICID('exec <gate; echo running; read line; echo $line; :') ENVRDATA('" + envData + "')")
		monitor := s.monitor()
		s.put("Q", "work")
		for running, free := false, envData == ""; !running || !free; {
			if !monitor.output.Scan() {
				t.Fatalf("with ENVRDATA %q, running is %v and the monitor free %v", envData, running, free)
			}
			running, free = running || monitor.output.Text() == "running", free || strings.Contains(monitor.output.Text(), "Waiting")
		}
		monitor.signal(syscall.SIGTERM)
		monitor.wantLine("trigger monitor ended.")
		monitor.wantEnd("exit status 0")
		_, err = held.WriteString("outlived\n")
		s.check(err)
		monitor.wantLine("outlived")
	}
}

func TestRunmqtrmDeadLettersWhatItCannotStartOrRead(t *testing.T) {
	s := newTriggerSite(t)
	monitor := s.monitor()
	for attributes, reason := range map[string]int32{
		"APPLICID('./missing')":               mqi.MQFB_APPL_CANNOT_BE_STARTED,
		"APPLICID('./missing') ENVRDATA('&')": mqi.MQFB_APPL_CANNOT_BE_STARTED,
		"APPLICID(' ')":                       mqi.MQFB_APPL_CANNOT_BE_STARTED,
		"APPLICID('true') APPLTYPE(65536)":    mqi.MQFB_APPL_TYPE_ERROR,
	} {
		s.define("DEFINE PROCESS(P) REPLACE " + attributes)
		s.put("Q", "work")
		s.wantDeadLetter(reason, "TM  ")
	}
	s.put("SYSTEM.DEFAULT.INITIATION.QUEUE", "stray")
	s.wantDeadLetter(mqi.MQFB_TM_ERROR, "stray")

	s.define("ALTER QMGR DEADQ(' ')")
	s.put("SYSTEM.DEFAULT.INITIATION.QUEUE", "stray")
	monitor.wantEnd("exit status 10")
	if shown := s.define("DISPLAY QLOCAL(SYSTEM.DEFAULT.INITIATION.QUEUE) CURDEPTH"); !strings.Contains(shown, "CURDEPTH(1)") {
		t.Errorf("a persistent message with nowhere to go was lost:\n%s", shown)
	}
}

func TestRunmqtrmExitStatuses(t *testing.T) {
	s := newTriggerSite(t)
	for _, args := range [][]string{{"-x"}, {"-m", "NONE"}, {"-q", "NONE"}} {
		s.start(s.command("runmqtrm", args...)).wantEnd("exit status 20")
	}
	monitor := s.monitor()
	s.run("endmqm", "QM1")
	monitor.wantEnd("exit status 0")
}

func TestDepthTriggerStaysOffAfterACrash(t *testing.T) {
	s := newTriggerSite(t)
	s.define("DEFINE PROCESS(P) APPLICID('true')\nALTER QLOCAL(Q) TRIGTYPE(DEPTH)")
	monitor := s.monitor()
	s.put("Q", "work")
	monitor.wantLine("true 'TMC ")
	s.check(errors.Join(s.conn.Disc(), s.qm1().Kill()))
	monitor.wantEnd("exit status 10")
	s.serve()
	if shown := s.define("DISPLAY QLOCAL(Q) TRIGGER"); !strings.Contains(shown, "NOTRIGGER") {
		t.Errorf("triggering is on again:\n%s", shown)
	}
}
