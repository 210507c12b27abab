// Package announce tells operators what becomes of message channels: in the error log, in events, and in the words of commands.
package announce

import (
	"fmt"
	"strings"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/observe/event"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Announcer is the control.Observer of one queue manager.
type Announcer struct {
	manager *qmgr.Manager
	quota   quota

	mu sync.Mutex
	// running holds the jobs that have raised Channel Started. Only they raise Channel Stopped.
	running map[uint64]bool
	// waiting holds the channels that have raised Channel Not Activated.
	waiting map[string]bool
}

// New returns the Announcer of a queue manager.
func New(m *qmgr.Manager) *Announcer {
	return &Announcer{manager: m, running: map[uint64]bool{}, waiting: map[string]bool{}}
}

// SubjectOf names an instance.
func SubjectOf(status *qmgr.ChannelStatus) Subject {
	return Subject{Channel: status.Definition.Name(), Host: status.ConnName, XmitQ: status.Definition.Text(mq.MQCACH_XMIT_Q_NAME)}
}

// Starting implements control.Observer.
func (a *Announcer) Starting(status qmgr.ChannelStatus) {
	name := status.Definition.Name()
	a.log(name, errorlog.ChannelEntry{
		Message: fmt.Sprintf("AMQ9002I: Channel '%s' is starting.", name), Explanation: "It runs once its two ends have agreed.", Action: "None.", Inserts: []string{name},
	})
}

// Started implements control.Observer.
func (a *Announcer) Started(status qmgr.ChannelStatus) {
	s := SubjectOf(&status)
	a.mu.Lock()
	waited := a.waiting[s.Channel]
	delete(a.waiting, s.Channel)
	a.running[status.Job] = true
	a.mu.Unlock()
	if waited {
		a.manager.Events.ChannelActivated(event.Channel(s), true)
	}
	a.manager.Events.ChannelStarted(event.Channel(s))
}

// Ended implements control.Observer.
func (a *Announcer) Ended(status qmgr.ChannelStatus, why *mca.Ending) {
	s, normal := SubjectOf(&status), isNormal(why, status.State)
	var cause errorlog.ChannelEntry
	if why != nil && (!normal || !why.Remote) {
		cause = entryFor(s, why)
		if !loggedElsewhere(why) {
			a.log(s.Channel, cause)
		}
		a.raiseTLSError(s, why)
	}
	a.log(s.Channel, closingEntry(s, status.State, normal, cause.Explanation))

	a.mu.Lock()
	ran := a.running[status.Job]
	delete(a.running, status.Job)
	beginsToWait := why != nil && why.Cause == mca.TooManyChannels && !why.Remote && !a.waiting[s.Channel]
	if beginsToWait {
		a.waiting[s.Channel] = true
	}
	a.mu.Unlock()
	if beginsToWait {
		a.manager.Events.ChannelActivated(event.Channel(s), false)
	}
	if ran {
		a.manager.Events.ChannelStopped(event.Channel(s), stopQualifier(status.State, normal), cause)
	}
}

// Refused implements control.Observer. The checks that refuse a caller raise their own events.
func (a *Announcer) Refused(channel, address string, why *mca.Ending) {
	s := Subject{Channel: strings.ToValidUTF8(channel[:min(len(channel), mq.MQ_CHANNEL_NAME_LENGTH)], ""), Host: address}
	if loggedElsewhere(why) {
		return
	}
	entry := entryFor(s, why)
	if address != "" {
		entry.Explanation = fmt.Sprintf("A queue manager at '%s' was refused channel '%s'. %s", address, s.Channel, entry.Explanation)
	}
	// Each cause has a quota of its own, so that a port scan does not hide a partner's mistake. No channel's name has a blank.
	group := fmt.Sprint("refused ", why.Cause)
	if why.Cause == mca.Dormant { // an upgrade names every one
		group = s.Channel
	}
	a.log(group, entry)
}

// isNormal is true of an end that somebody asked for. A sender whose partner was stopped goes on to retry, and that is not normal.
func isNormal(why *mca.Ending, state int32) bool {
	if why == nil || why.Cause == mca.Idle {
		return true
	}
	return (why.Cause == mca.Stopped || why.Cause == mca.Quiescing) && (!why.Remote || state != mq.MQCHS_RETRYING)
}

// loggedElsewhere is true of what STOP CHANNEL, admission and delivery write entries for.
func loggedElsewhere(why *mca.Ending) bool {
	return !why.Remote && (why.Cause == mca.Stopped || why.Cause == mca.NotAdmitted || why.Cause == mca.Undeliverable)
}

func entryFor(s Subject, why *mca.Ending) errorlog.ChannelEntry {
	words := Explain(s, why)
	entry := errorlog.ChannelEntry{Message: words.Message, Explanation: words.Cause, Action: words.Fix, Inserts: []string{s.Channel, s.Host}}
	if why.Queue != "" {
		entry.Inserts = append(entry.Inserts, why.Queue)
	}
	if why.Cause == mca.OutOfSequence || why.Cause == mca.WrapDiffers {
		entry.Numbers = []int{int(why.Sent), int(why.Expected)}
	} else if why.Reason != 0 {
		entry.Numbers = []int{int(why.Reason)}
	}
	return entry
}

var afterwards = map[int32]string{
	mq.MQCHS_RETRYING: "It will try again by itself. START CHANNEL makes it try at once.",
	mq.MQCHS_STOPPED:  "It is STOPPED until you run START CHANNEL.",
	mq.MQCHS_INACTIVE: "It is INACTIVE until a command, a trigger or its partner starts it.",
}

func closingEntry(s Subject, state int32, normal bool, cause string) errorlog.ChannelEntry {
	entry := errorlog.ChannelEntry{Action: afterwards[state], Inserts: []string{s.Channel, s.Host}}
	if normal {
		entry.Message, entry.Explanation = fmt.Sprintf("AMQ9001I: Channel '%s' ended normally.", s.Channel), fmt.Sprintf("Its partner was at '%s'.", s.Host)
	} else {
		entry.Message, entry.Explanation = fmt.Sprintf("AMQ9999E: Channel '%s' to host '%s' ended abnormally.", s.Channel, s.Host), cause
	}
	return entry
}

func stopQualifier(state int32, normal bool) int32 {
	switch {
	case state == mq.MQCHS_STOPPED:
		return mq.MQRQ_CHANNEL_STOPPED_DISABLED
	case normal:
		return mq.MQRQ_CHANNEL_STOPPED_OK
	case state == mq.MQCHS_RETRYING:
		return mq.MQRQ_CHANNEL_STOPPED_RETRY
	}
	return mq.MQRQ_CHANNEL_STOPPED_ERROR
}

var tlsQualifiers = map[mca.Cause]int32{
	mca.HandshakeFailed: mq.MQRQ_SSL_HANDSHAKE_ERROR, mca.TLSMismatch: mq.MQRQ_SSL_CIPHER_SPEC_ERROR,
	mca.PeerNameMismatch: mq.MQRQ_SSL_PEER_NAME_ERROR, mca.NoCertificate: mq.MQRQ_SSL_CLIENT_AUTH_ERROR,
}

func (a *Announcer) raiseTLSError(s Subject, why *mca.Ending) {
	if qualifier, is := tlsQualifiers[why.Cause]; is && !why.Remote {
		a.manager.Events.MessageChannelTLSFailed(event.Channel(s), qualifier)
	}
}
