// Package runmqtrm is the trigger monitor: it reads an initiation queue and starts the programs that its messages name.
package runmqtrm

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/mqi"
)

const usage = `Usage: runmqtrm [-m QMgrName] [-q InitiationQName]
  -m  The queue manager. Without it, the default one
  -q  The initiation queue. Without it, SYSTEM.DEFAULT.INITIATION.QUEUE
`

const (
	statusInterrupted = 10
	statusNotRun      = 20
)

type monitor struct {
	// qmgr is the name to connect with, and resolvedQMgr that of the queue manager that it reaches.
	qmgr, resolvedQMgr, initQ string

	stdin          io.Reader
	stdout, stderr io.Writer
	// background holds a token for each program that is running in the background.
	background chan struct{}
}

// Main runs the command, given the arguments after its name, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	m := &monitor{stdin: stdin, stdout: stdout, stderr: stderr, background: make(chan struct{}, maxBackground)}
	if err := m.parse(args); errors.Is(err, flag.ErrHelp) {
		m.print(usage)
		return 0
	} else if err != nil {
		m.complain(fmt.Errorf("%w\n%s", err, strings.TrimSpace(usage)))
		return statusNotRun
	}
	ctx, stop := tool.Interruptible(os.Interrupt, syscall.SIGTERM)
	defer stop()
	connection, err := m.connect()
	if err != nil {
		m.complain(err)
		return statusNotRun
	}
	defer func() { _, _ = connection.Back(), connection.Disc() }() // a message that was not dealt with stays on its queue
	od := mqi.NewMQOD()
	od.Version, od.ObjectName = mqi.MQOD_VERSION_3, m.initQ
	queue, err := connection.Open(od, mqi.MQOO_INPUT_AS_Q_DEF|mqi.MQOO_FAIL_IF_QUIESCING)
	if err != nil {
		m.complain(fmt.Errorf("queue %q: %w", m.initQ, err))
		return statusNotRun
	}
	m.resolvedQMgr = od.ResolvedQMgrName
	m.say("IBM MQ trigger monitor started.")
	defer m.say("IBM MQ trigger monitor ended.")
	for err == nil && ctx.Err() == nil {
		err = m.serveOne(ctx, &connection, queue)
	}
	if ctx.Err() != nil || errors.Is(err, mqi.Reason(mqi.MQRC_Q_MGR_QUIESCING)) || errors.Is(err, mqi.Reason(mqi.MQRC_Q_MGR_STOPPING)) {
		return 0
	}
	m.complain(err)
	return statusInterrupted
}

func (m *monitor) parse(args []string) error {
	flags := flag.NewFlagSet("runmqtrm", flag.ContinueOnError)
	flags.StringVar(&m.qmgr, "m", "", "")
	flags.StringVar(&m.initQ, "q", "SYSTEM.DEFAULT.INITIATION.QUEUE", "")
	return ibm.ParseFlags(flags, args)
}

func (m *monitor) connect() (mqi.MQQueueManager, error) {
	cno := mqi.NewMQCNO()
	cno.ApplName, cno.Options = "runmqtrm", mqi.MQCNO_HANDLE_SHARE_BLOCK|mqi.MQCNO_LOCAL_BINDING
	return mqi.Connx(m.qmgr, cno)
}

// serveOne waits for a message and acts on it. An error ends the monitor.
func (m *monitor) serveOne(ctx context.Context, connection *mqi.MQQueueManager, queue mqi.MQObject) error {
	m.print(strings.Repeat("_", 50) + "\n")
	m.say("Waiting for a trigger message")
	gmo := mqi.NewMQGMO()
	gmo.Options = mqi.MQGMO_WAIT | mqi.MQGMO_SYNCPOINT | mqi.MQGMO_FAIL_IF_QUIESCING | mqi.MQGMO_PROPERTIES_FORCE_MQRFH2
	gmo.WaitInterval = mqi.MQWI_UNLIMITED
	message, err := queue.Receive(ctx, nil, gmo)
	if message.MD == nil {
		return err
	}
	trigger, ok := header.ReadTrigger(message.Data, message.MD.Encoding)
	switch {
	case !ok:
		return m.reject(connection, message, mqi.MQFB_TM_ERROR, "the message is not an MQTM; put only trigger messages on the initiation queue")
	case trigger.ApplType != mqi.MQAT_UNIX:
		return m.reject(connection, message, mqi.MQFB_APPL_TYPE_ERROR, fmt.Sprintf("queue %q needs a PROCESS with APPLTYPE(UNIX)", trigger.QName))
	case trigger.ApplID == "":
		return m.reject(connection, message, mqi.MQFB_APPL_CANNOT_BE_STARTED, fmt.Sprintf("process %q needs an APPLICID", trigger.ProcessName))
	}
	// The program may run for long, and must not be started again if the monitor ends meanwhile.
	if err := connection.Cmit(); err != nil {
		return err
	}
	m.launch(ctx, &trigger, message)
	return nil
}

// print ignores errors: programs must be started even when there is nowhere to write.
func (m *monitor) print(text string) { _, _ = io.WriteString(m.stdout, text) }

func (m *monitor) say(text string) { m.print(time.Now().Format("01/02/06  15:04:05 : ") + text + "\n") }

func (m *monitor) complain(err error) {
	text := err.Error()
	if refusal, ok := errors.AsType[*mqi.MQReturn](err); ok {
		text += "\n" + refusal.Why()
	}
	_, _ = io.WriteString(m.stderr, "runmqtrm: "+text+"\n") // as for print
}
