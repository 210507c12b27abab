// Package liveness tells a queue manager that is frozen from one that is only busy, for the probes, dspmq and doctor.
//
// Only silence counts against a queue manager. A refusal, such as one for want of connections or memory, is an answer,
// and so is a socket that is not open yet or any more: a restart would cure none of those.
package liveness

import (
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// Patience is how long a queue manager has to answer. It leaves a probe time to say why before a limit of five seconds ends it.
const Patience = 4 * time.Second

// A process must be stopped at every look for suspensionGrace, since tracers and processor limiters stop one for moments.
const suspensionGrace, suspensionPoll = 500 * time.Millisecond, 5 * time.Millisecond

// Within returns the answer of ask, unless that takes longer than Patience. ask is then left running.
func Within[T any](ask func() T) (answer T, inTime bool) {
	answers := make(chan T, 1)
	go func() { answers <- ask() }()
	select {
	case answer = <-answers:
		return answer, true
	case <-time.After(Patience):
		return answer, false
	}
}

// Exercise runs a command that needs the catalog and no disk, and disconnects. What is answered does not matter.
func Exercise(conn link.Link) {
	conn.Command(&link.CommandCall{Text: "DISPLAY QMGR CMDLEVEL"})
	conn.Disconnect()
}

// Frozen is the error for a queue manager that does nothing.
type Frozen struct{ Cause, Fix string }

func (f *Frozen) Error() string { return f.Cause + "; " + f.Fix }

// Check returns nil unless a process holds the queue manager, or stands by to, and is frozen.
func Check(q home.QMgr, program string) *Frozen {
	if frozen := suspension(q); frozen != nil {
		return frozen
	}
	// In any other state a socket is not this process's, and may be that of a paused instance which it replaces.
	status, pid := q.Status()
	if status != home.Running && status != home.Quiescing {
		return nil
	}
	if _, inTime := Within(func() mq.Result { return knock(q, program) }); inTime {
		return nil
	}
	if _, holder := q.Status(); holder != pid { // another instance has taken over
		return nil
	}
	return &Frozen{
		fmt.Sprintf("queue manager %s did not answer within %v: its process, %d, is paused, stuck or starved of processor time", q.Name, Patience, pid),
		fmt.Sprintf("resume it if it is paused, or end it with endmqm -p %s and start it again; %s may say more", q.Name, q.ErrorLog()),
	}
}

// suspension also finds out a process that has no socket to be asked on, such as a standby.
func suspension(q home.QMgr) *Frozen {
	status, pid := q.Status()
	for deadline := time.Now().Add(suspensionGrace); q.Suspended(pid); time.Sleep(suspensionPoll) {
		if time.Now().Before(deadline) {
			continue
		}
		end := "endmqm -p " + q.Name
		if status == home.Standby {
			end = fmt.Sprint("kill -KILL ", pid)
		}
		return &Frozen{
			fmt.Sprintf("queue manager %s is suspended: a signal or a debugger has stopped its process, %d", q.Name, pid),
			fmt.Sprintf("resume it with kill -CONT %d, or end it with %s", pid, end),
		}
	}
	return nil
}

// noSuchName is a name that no queue manager can have.
const noSuchName = "?"

func knock(q home.QMgr, program string) mq.Result {
	call := link.ConnectCall{QMgrName: q.Name, ApplName: program, Control: true}
	if !q.RunByCaller() {
		// A wrong name is refused before the user is looked at, so a probe leaves no authority failure in the log.
		call.QMgrName = noSuchName
	}
	link, result := dial.Local(dial.GoHost{}, q.Socket(), q.Name, &call)
	if !result.Failed() {
		Exercise(link)
	}
	return result
}
