package mqitest

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/fault"
)

// Fault chooses calls, and says what happens to them. It needs a Verb, and a Reason, a Delay or a Break.
// With a Channel instead of a Verb it chooses batches, and needs a Delay, a Break or Stop.
type Fault struct {
	// Verb is a name such as "MQPUT", which covers MQPUT1 too, or "MQCMIT", or "ANY".
	Verb string
	// Queue, if set, chooses calls on that queue, or on a name that leads to it. It may hold * and ?.
	Queue string
	// Topic, if set, chooses calls on that topic string. It may hold + and #.
	Topic string
	// Program, if set, chooses connections by their ApplName. It may hold * and ?.
	Program string
	// Skip is how many of those calls go through first.
	Skip int
	// Count is how many are then hit, or [Always]. Zero means one.
	Count int

	// Delay makes the call wait, before anything else happens to it.
	Delay time.Duration
	// Reason makes the call fail and have no effect. MQRC_BACKED_OUT also backs out the unit of work.
	Reason int32
	// Break ends the call's connection.
	Break Break

	// Channel chooses the batches of a message channel, in place of calls. It may hold * and ?.
	// A Break then cuts the channel Before or After the receiver's commit, and leaves the batch in doubt.
	Channel string
	// Stop stops the Channel before the batch, as STOP CHANNEL does.
	Stop bool
}

// Always is the Count of a fault that lasts until it is cleared.
const Always = fault.Always

// Break says when a [Fault] ends a connection. Either way the program gets MQRC_CONNECTION_BROKEN, or reconnects.
type Break string

const (
	// Before keeps the call from running, so an MQCMIT is backed out.
	Before Break = fault.Before
	// After lets the call run and loses its answer, so an MQCMIT has committed.
	After Break = fault.After
)

// Inject adds a fault, which lasts until it has hit its calls or t ends. It fails the test if the fault makes no sense.
//
//	qm.Inject(t, mqitest.Fault{Verb: "MQPUT", Queue: "ORDERS", Reason: mqi.MQRC_Q_FULL, Count: 3})
func (qm *QueueManager) Inject(t testing.TB, f Fault) {
	t.Helper()
	described := fault.Fault{
		Verb: f.Verb, Queue: f.Queue, Topic: f.Topic, Program: f.Program, Skip: f.Skip, Count: cmp.Or(f.Count, 1),
		Delay: f.Delay, Reason: f.Reason, Break: string(f.Break), Channel: f.Channel, Stop: f.Stop,
	}
	if err := described.Check(); err != nil {
		t.Fatalf("mqitest: %v", err)
	}
	id := qm.faults(t, described.AddCommand())[0].ID
	t.Cleanup(func() { _, _ = qm.running.MQSC(fault.RemoveCommand(id)) }) // it fails only if the queue manager has ended
}

// PendingFaults returns how many faults have calls left to hit. Zero shows that the code under test met them all.
func (qm *QueueManager) PendingFaults(t testing.TB) int {
	t.Helper()
	return len(qm.faults(t, fault.ListCommand))
}

// ClearFaults removes every fault. A call that is being delayed goes on waiting.
func (qm *QueueManager) ClearFaults(t testing.TB) {
	t.Helper()
	qm.faults(t, fault.ClearCommand)
}

func (qm *QueueManager) faults(t testing.TB, command string) []fault.Fault {
	t.Helper()
	_, response, _ := strings.Cut(qm.MQSC(t, command), "\n{") // the command is echoed first
	var answer fault.List
	if err := json.NewDecoder(strings.NewReader("{" + response)).Decode(&answer); err != nil {
		t.Fatalf("mqitest: the answer to %s cannot be read: %v", command, err)
	}
	return answer.Faults
}

// AdvanceClock moves on the clock of this queue manager and of those joined to it.
// By the time it returns, the messages, retained publications and
// subscriptions that have expired are gone, and their reports have been put. A get's WaitInterval still takes real time.
func (qm *QueueManager) AdvanceClock(t testing.TB, by time.Duration) {
	t.Helper()
	qm.MQSC(t, fault.AdvanceCommand(by))
}
