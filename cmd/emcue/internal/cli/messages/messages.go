// Package messages is emcue put, get, browse, pub, sub, queues and dlq, and the completion of names in a shell.
package messages

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm/mqrc"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// Commands returns the commands, in the order for help.
func Commands() []*cobra.Command {
	return tool.Answering(putCommand(), getCommand(), browseCommand(), pubCommand(), subCommand(), queuesCommand(), dlqCommand())
}

// connect gives a command the flags that choose a queue manager, and runs action on a connection to it.
func connect(command *cobra.Command, action func(s *session, args []string) error) *cobra.Command {
	var flags tool.Flags
	flags.AddTo(command)
	command.RunE = connecting(&flags, action)
	return command
}

func connecting(flags *tool.Flags, action func(s *session, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		s, err := newSession(command, flags)
		if err != nil {
			return err
		}
		defer s.end()
		return action(s, args)
	}
}

// interruptible returns a context that a signal ends. A second signal ends the process.
func interruptible() (context.Context, func()) {
	signals := []os.Signal{syscall.SIGTERM, syscall.SIGINT}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	return tool.Interruptible(signals...)
}

// note writes a line to standard error.
func (s *session) note(format string, args ...any) {
	tool.Note(s.command, fmt.Sprintf(format, args...))
}

// chat is note for what only a person at a terminal wants to read.
func (s *session) chat(format string, args ...any) {
	if tool.IsTerminal(s.command.ErrOrStderr()) {
		s.note(format, args...)
	}
}

// refusal is a failed call.
type refusal struct {
	mq.Result
	attempt string
}

// refused returns nil unless the call failed. The attempt completes "cannot".
func refused(result mq.Result, attempt string) error {
	if !result.Failed() {
		return nil
	}
	return &refusal{result, attempt}
}

// fixes are for the reasons whose explanation from the queue manager has no fix in it.
var fixes = map[int32]string{
	mq.MQRC_UNKNOWN_OBJECT_NAME:   "emcue queues lists the queues, and DEFINE QLOCAL(name) in runmqsc makes one.",
	mq.MQRC_Q_FULL:                mqrc.Advice(mq.MQRC_Q_FULL),
	mq.MQRC_MSG_TOO_BIG_FOR_Q:     mqrc.Advice(mq.MQRC_MSG_TOO_BIG_FOR_Q),
	mq.MQRC_MSG_TOO_BIG_FOR_Q_MGR: mqrc.Advice(mq.MQRC_MSG_TOO_BIG_FOR_Q_MGR),
	mq.MQRC_OBJECT_IN_USE:         mqrc.Advice(mq.MQRC_OBJECT_IN_USE),
	mq.MQRC_NO_SUBSCRIPTION:       "Give a topic to create it. emcue subs lists those that exist.",
	mq.MQRC_SUBSCRIPTION_IN_USE:   mqrc.Advice(mq.MQRC_SUBSCRIPTION_IN_USE),
}

func (r *refusal) cause() string {
	return fmt.Sprintf("cannot %s: %s: %s", r.attempt, reasonText(r.Reason), text.Line(r.Why))
}

func (r *refusal) Error() string {
	if fix := fixes[r.Reason]; fix != "" {
		return r.cause() + "\n" + fix
	}
	return r.cause()
}

// reasonOf returns the reason code of a refusal, and otherwise 0.
func reasonOf(err error) int32 {
	if r, is := errors.AsType[*refusal](err); is {
		return r.Reason
	}
	return 0
}

// reasonName also knows feedback codes, which a dead-letter header may hold.
func reasonName(reason int32) string {
	for _, group := range []string{"MQRC", "MQFB", "MQRCCF"} {
		if name := mq.NameOf(group, reason); name != "" {
			return name
		}
	}
	return ""
}

func reasonText(reason int32) string {
	if name := reasonName(reason); name != "" {
		return fmt.Sprintf("%d %s", reason, name)
	}
	return fmt.Sprint(reason)
}
