package runmqtrm

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/text"
	"github.com/emcue-mq/emcue/mqi"
)

// maxBackground is how many programs may run in the background before the monitor waits for one to end.
const maxBackground = 1000

// The shell's exit statuses for a program that it could not start.
const (
	notExecutable = 126
	notFound      = 127
)

// launch runs a trigger's program. It leaves the program running if ctx ends first.
func (m *monitor) launch(ctx context.Context, trigger *header.Trigger, message mqi.Message) {
	argument := trigger.Characters(m.resolvedQMgr)
	m.print(text.Line(strings.TrimSpace(trigger.ApplID+" '"+strings.ReplaceAll(argument, "'", `'\''`)+"' "+trigger.EnvData)) + "\n")

	// The monitor does the work of a final & itself, because the shell would not tell of a failure to start.
	rest, inBackground := trigger.EnvData, strings.HasSuffix(trigger.EnvData, "&") && !strings.HasSuffix(trigger.EnvData, `\&`)
	if inBackground {
		rest = strings.TrimSuffix(rest, "&")
	}
	// APPLICID and ENVRDATA are shell text. The MQTMC2 is a parameter, which the shell never parses.
	command := exec.Command("/bin/sh", "-c", trigger.ApplID+` "$1" `+rest, "runmqtrm", argument)
	command.Stdout, command.Stderr = m.stdout, m.stderr
	if inBackground {
		command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // out of the reach of Ctrl-C
		select {
		case m.background <- struct{}{}:
		case <-ctx.Done(): // its message has been taken, so start it all the same
		}
	} else {
		command.Stdin = m.stdin
	}
	err, ended := command.Start(), make(chan struct{})
	go func() {
		defer close(ended)
		if err == nil {
			err = command.Wait()
		}
		m.programEnded(err, trigger, message)
		if inBackground {
			<-m.background
		}
	}()
	if !inBackground {
		select {
		case <-ended:
		case <-ctx.Done():
			return
		}
	}
	m.say("End of application trigger.")
}

func (m *monitor) programEnded(err error, trigger *header.Trigger, message mqi.Message) {
	if err == nil {
		return
	}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran && exit.ExitCode() != notExecutable && exit.ExitCode() != notFound {
		m.complain(fmt.Errorf("%q ended with %w", trigger.ApplID, err))
		return
	}
	m.say("Error starting triggered application.")
	cause := fmt.Sprintf("%q could not be started (%v); check the APPLICID of process %q", trigger.ApplID, err, trigger.ProcessName)
	connection, err := m.connect() // the monitor's own may be waiting for the next message
	if err == nil {
		err = errors.Join(m.reject(&connection, message, mqi.MQFB_APPL_CANNOT_BE_STARTED, cause), connection.Disc())
	}
	if err != nil {
		m.complain(fmt.Errorf("%s: %w", cause, err))
	}
}
