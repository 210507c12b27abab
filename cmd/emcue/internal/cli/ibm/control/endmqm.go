package control

import (
	"errors"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// End is endmqm.
var End = command{
	name:  "endmqm",
	usage: "endmqm [-z] [-c | -w | -i | -p] [-r | -s | -x] QMgrName",
	flags: map[string]flagRule{
		"z": {}, "c": {}, "w": {}, "i": {}, "p": {},
		"r": {}, "s": {}, "x": {},
	},
	maxNames: 1,
	misuse:   ibm.BadParameter,
	run:      end,
}

const (
	// preemptivePatience is how long -p gives a queue manager to end by itself.
	preemptivePatience = 5 * time.Second
	// reminderInterval is how often a waiting endmqm says that it still waits.
	reminderInterval = 5 * time.Second
)

// endings holds what each mode flag does to an active queue manager.
var endings = map[string]func(call *invocation, q home.QMgr, pid int) error{
	"c": func(call *invocation, q home.QMgr, _ int) error {
		if err := call.requestEnd(q, "QUIESCE"); err != nil {
			return err
		}
		call.say("Quiesce request accepted. The queue manager will stop when all outstanding work\nis complete.")
		return nil
	},
	"w": func(call *invocation, q home.QMgr, pid int) error {
		return endAndWait(call, q, pid, "QUIESCE", "Waiting for queue manager '%s' to end.")
	},
	"i": func(call *invocation, q home.QMgr, pid int) error {
		return endAndWait(call, q, pid, "IMMEDIATE", "IBM MQ queue manager '%s' ending.")
	},
	"p": preempt,
}

func end(call *invocation) error {
	mode := ""
	for _, given := range call.flags {
		if endings[given.name] == nil {
			continue
		}
		if mode != "" && mode != given.name {
			return call.misused("-%s and -%s exclude each other", mode, given.name)
		}
		mode = given.name
	}
	if mode == "" {
		mode = "c"
	}
	if call.has("x") && call.has("s") {
		return call.misused("-s and -x exclude each other")
	}
	_, q, err := call.existing()
	if err != nil {
		return err
	}
	status, pid := q.Status()
	if !status.Active() {
		return ibm.NotAvailable.Because(nil)
	}
	switch {
	case call.has("x"):
		return endStandbys(call, q)
	case status == home.Standby:
		return ibm.StandbyNotEnded.Because(errors.New("the instance here is a standby; end it with -x, and the active one on its own machine"))
	case call.has("s") && !q.InDatabase():
		call.note("there is no standby instance to switch to, so -s acts as -r")
	case !call.has("s") && q.InDatabase():
		call.note("this ends one instance, and any standby takes over; to stop the queue manager altogether, first end those with endmqm -x")
	}
	return endings[mode](call, q, pid)
}

func endAndWait(call *invocation, q home.QMgr, pid int, mode, reminder string) error {
	if err := call.requestEnd(q, mode); err != nil {
		return err
	}
	for ended := false; !ended; ended = q.AwaitEnd(pid, reminderInterval) {
		call.say(reminder, q.Name)
	}
	if status, _ := q.Status(); status == home.EndedUnexpectedly {
		return fmt.Errorf("%s has ended, but not cleanly, and may have lost non-persistent messages; see %s", q.Name, q.ErrorLog())
	}
	call.say("IBM MQ queue manager '%s' ended.", q.Name)
	return nil
}

func preempt(call *invocation, q home.QMgr, pid int) error {
	// A queue manager that hangs never answers, so the request must not hold up the clock.
	answer := make(chan error, 1)
	go func() { answer <- call.requestEnd(q, "PREEMPTIVE") }()
	deadline := time.Now().Add(preemptivePatience)
	select {
	case err := <-answer:
		if err != nil && ibm.Classify(err).Refusal == ibm.NotAuthorized {
			return err
		}
	case <-time.After(preemptivePatience):
	}
	call.say("IBM MQ queue manager '%s' ending.", q.Name)
	if !q.AwaitEnd(pid, time.Until(deadline)) {
		call.note("%s did not end within %v, so its process is being killed", q.Name, preemptivePatience)
		if err := q.Kill(); err != nil {
			return err
		}
	}
	call.say("IBM MQ queue manager '%s' ended.", q.Name)
	return nil
}

// requestEnd returns once the queue manager has accepted the request.
func (call *invocation) requestEnd(q home.QMgr, mode string) error {
	qmgr, err := dialControl(q, "endmqm")
	if err != nil {
		return err
	}
	defer qmgr.close()
	request := "EMCUE END MODE(" + mode + ")"
	if call.has("r") || call.has("s") {
		request += " RECONNECT(YES)"
	}
	_, err = qmgr.run(request)
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}
