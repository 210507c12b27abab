package command

// This file has the commands that inject faults and advance the clock.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/internal/admin/fault"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

var errNoFaults = mq.Fail(mq.MQRC_FUNCTION_NOT_SUPPORTED,
	"this queue manager does not allow faults; use a throwaway one from emcue run or mqitest, or start it with emcue serve --allow-faults")

// aboutFaults makes the handler of a command that answers with faults.
func aboutFaults(do func(*request) ([]fault.Fault, mq.Result)) handler {
	return answering(func(r *request) (any, mq.Result) {
		if r.manager.Faults == nil {
			return nil, errNoFaults
		}
		faults, result := do(r)
		return fault.List{QueueManager: r.manager.Name(), Faults: faults}, result
	})
}

func addFault(r *request) ([]fault.Fault, mq.Result) {
	f, err := r.fault()
	if err != nil {
		return nil, mq.Fail(mq.MQRCCF_ATTR_VALUE_ERROR, err.Error())
	}
	f, result := r.manager.Faults.Add(f)
	r.manager.Connections.SettleWaits()
	return []fault.Fault{f}, result
}

func (r *request) fault() (f fault.Fault, err error) {
	text := func(keyword string) string { return r.Options[keyword].Text() }
	f = fault.Fault{
		Verb: text("VERB"), Queue: text("QUEUE"), Topic: text("TOPIC"), Program: text("PROGRAM"), Break: strings.ToLower(text("BREAK")),
		Channel: text("CHANNEL"), Stop: r.Options["STOP"].Int() == 1,
		Skip: int(r.Options["SKIP"].Int()), Count: int(cmp.Or(r.Options["COUNT"].Int(), 1)),
	}
	f.Delay, err = parseDuration(cmp.Or(text("DELAY"), "0"))
	if err == nil && text("REASON") != "" {
		f.Reason, err = fault.ParseReason(text("REASON"))
	}
	if err == nil {
		err = f.Check()
	}
	if err == nil && f.Channel != "" && !strings.ContainsAny(f.Channel, "*?") {
		err = r.checkFaultsReach(f.Channel)
	}
	return f, err
}

// checkFaultsReach refuses a fault that no batch would ever meet.
func (r *request) checkFaultsReach(name string) error {
	channel := r.manager.Lookup(attr.ClassChannel, name)
	if r.sendsInCluster(name) {
		return nil
	}
	if channel == nil {
		return fmt.Errorf("%s has no channel %s; add the fault on the queue manager that sends", r.manager.Name(), name)
	}
	switch channel.Int(mq.MQIACH_CHANNEL_TYPE) {
	case mq.MQCHT_SENDER, mq.MQCHT_SERVER, mq.MQCHT_CLUSSDR:
		return nil
	case mq.MQCHT_RECEIVER, mq.MQCHT_REQUESTER, mq.MQCHT_CLUSRCVR:
		if r.manager.Joined != nil {
			return nil
		}
		return fmt.Errorf("%s only receives; add the fault on the queue manager that sends", name)
	}
	return fmt.Errorf("%s carries clients' calls and not batches; choose those by their verb", name)
}

// sendsInCluster recognises a cluster-sender that has no definition, and is named after another member's receiver.
func (r *request) sendsInCluster(channel string) bool {
	return r.manager.Cluster != nil && slices.ContainsFunc(r.manager.Cluster.Members(), func(m cluster.Member) bool {
		return !m.Self && slices.ContainsFunc(m.Places, func(p cluster.Place) bool { return p.Channel.Name() == channel })
	})
}

func listFaults(r *request) ([]fault.Fault, mq.Result) { return r.manager.Faults.List(), mq.OK }

func deleteFault(r *request) ([]fault.Fault, mq.Result) {
	return r.manager.Faults.Remove(r.Options["ID"].Int()), mq.OK
}

// parseDuration ignores case, since MQSC raises that of text without quotes.
func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(strings.ToLower(text))
	if err != nil {
		return 0, errors.New("write a length of time with its unit, such as 250ms, 30s or 2h")
	}
	return duration, nil
}

// advanceClock returns once whatever has expired is gone and has been reported, and whatever is due has been delivered.
func advanceClock(r *request) mq.Result {
	if r.manager.Clock == nil {
		return mq.Fail(mq.MQRC_FUNCTION_NOT_SUPPORTED, "only the clock of a throwaway queue manager can be advanced; use emcue run or mqitest")
	}
	by, err := parseDuration(r.Options["ADVANCE"].Text())
	if err != nil {
		return mq.Fail(mq.MQRCCF_ATTR_VALUE_ERROR, "ADVANCE: "+err.Error())
	}
	result := r.manager.Clock.Advance(by)
	if result.Failed() {
		return result
	}
	r.manager.Sweep()
	for _, other := range r.manager.Joined {
		if other != r.manager && !other.Connections.Ending() {
			other.Sweep()
		}
	}
	return mq.OK
}
