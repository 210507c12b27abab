package control

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/text"
)

// RunChannel is runmqchl. The queue manager runs the channel, and the command lasts as long as it does.
var RunChannel = command{
	name:   "runmqchl",
	usage:  "runmqchl -c ChannelName [-m QMgrName]",
	flags:  map[string]flagRule{"c": {takesValue: true}, "m": {takesValue: true}},
	misuse: ibm.BadOption,
	run:    failingWith20(runChannel),
}

// RunInitiator is runmqchi. The queue manager reads the initiation queue, and the command lasts until it is told to end.
var RunInitiator = command{
	name:   "runmqchi",
	usage:  "runmqchi [-q InitiationQName] [-m QMgrName]",
	flags:  map[string]flagRule{"q": {takesValue: true}, "m": {takesValue: true}},
	misuse: ibm.BadOption,
	run:    failingWith20(runInitiator),
}

// channelPoll is how often these commands look whether their work has ended.
const channelPoll = 100 * time.Millisecond

// failingWith20 gives every failure the one status that these two commands have for it.
func failingWith20(run func(*invocation) error) func(*invocation) error {
	return func(call *invocation) error {
		err := run(call)
		if err == nil {
			return nil
		}
		failure := ibm.Classify(err)
		failure.Status = ibm.BadOption.Status
		return failure
	}
}

// require runs a command, whose own message is the failure if it is refused.
func (c controlLink) require(command string) error {
	response, err := c.run(command)
	if err != nil && response != "" {
		return ibm.Failure{Refusal: ibm.Refusal{Message: mqsc.Cause(response)}}
	}
	return err
}

func runChannel(call *invocation) error {
	name, given := call.value("c")
	if !given {
		return call.misused("name the channel with -c")
	}
	stop := daemon.CatchStopSignals()
	qmgr, err := call.controlChosen()
	if err != nil {
		return err
	}
	defer qmgr.close()
	channel := " CHANNEL(" + mqsc.Quote(name) + ")"
	for _, kind := range qmgr.Values("DISPLAY"+channel+" CHLTYPE", "CHLTYPE") {
		if !slices.Contains([]string{"SDR", "SVR", "RQSTR", "CLNTCONN"}, kind) {
			return ibm.Refusal{Message: "AMQ9502E: Type of channel not suitable for action requested."}.Becausef("it runs a SDR, SVR or RQSTR, not a %s", kind)
		}
	}
	if err := qmgr.require("START" + channel); err != nil {
		return err
	}
	call.say("AMQ9002I: Channel '%s' is starting.", name)
	ran := false
	for tick := time.Tick(channelPoll); ; {
		instance, err := qmgr.channelInstance(name)
		switch ended := instance.Status == "INACTIVE" || instance.Status == "STOPPED"; {
		case err != nil && !errors.Is(err, errEnded):
			return err
		case instance.Message != "" && (ended || instance.Status == "RETRYING"):
			call.say("%s\n   %s\n   %s", text.Line(instance.Message), text.Line(instance.Cause), text.Line(instance.Fix))
			return endedAbnormally(name, "the channel is now "+instance.Status)
		case instance.Status == "INACTIVE" && !ran:
			return endedAbnormally(name, "the queue manager's error log says why it did not start")
		case ended || err != nil:
			call.say("AMQ9001I: Channel '%s' ended normally.", name)
			return nil
		}
		ran = ran || instance.Status == "RUNNING"
		select {
		case <-stop:
			if err := qmgr.require("STOP" + channel + " STATUS(INACTIVE) IGNSTATE(YES)"); err != nil {
				return err
			}
			ran = true
		case <-tick:
		}
	}
}

func endedAbnormally(name, more string) error {
	return ibm.Refusal{Message: fmt.Sprintf("AMQ9999E: Channel '%s' ended abnormally.", name)}.Because(errors.New(more))
}

func (c controlLink) channelInstance(name string) (report.ChannelInstance, error) {
	var answer report.Channels
	response, err := c.run("EMCUE CHANNELS")
	if err == nil {
		err = tool.Decode(response, &answer)
	}
	if err != nil {
		return report.ChannelInstance{}, err
	}
	if at := slices.IndexFunc(answer.Instances, func(i report.ChannelInstance) bool { return i.Name == name }); at >= 0 {
		return answer.Instances[at], nil
	}
	return report.ChannelInstance{Status: "INACTIVE"}, nil
}

func runInitiator(call *invocation) error {
	stop := daemon.CatchStopSignals()
	qmgr, err := call.controlChosen()
	if err != nil {
		return err
	}
	defer qmgr.close()
	start := "START CHINIT"
	if initQ, given := call.value("q"); given {
		start += " INITQ(" + mqsc.Quote(initQ) + ")"
	}
	if err := qmgr.require(start); err != nil {
		return err
	}
	call.say("AMQ8024I: IBM MQ channel initiator started.")
	for tick := time.Tick(listenerPoll); err == nil; {
		select {
		case <-stop:
			call.note("the queue manager goes on reading the initiation queue; GET(DISABLED) on the queue stops that")
			return nil
		case <-tick:
			_, err = qmgr.run("PING QMGR")
		}
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}
