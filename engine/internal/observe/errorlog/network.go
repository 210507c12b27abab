package errorlog

import (
	"fmt"
	"net/netip"
	"os"

	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file holds the entries about listeners and channels. A peer is named without its port, so that its repeats are alike.

// ListenerStarted records that a listener accepts clients. Programs that start a container wait for this entry.
func (l *Log) ListenerStarted(name string, address netip.AddrPort) {
	l.add(entry{
		id: "AMQ5026I", text: fmt.Sprintf("The listener %s has started. ProcessId(%d).", quoted(name), os.Getpid()),
		explanation: fmt.Sprintf("It listens on %s.", address), action: []string{"None."}, inserts: []string{name}, numbers: []int{os.Getpid()},
	}, false)
}

// ListenerEnded records that a listener has given up its port.
func (l *Log) ListenerEnded(name string) {
	l.add(entry{
		id: "AMQ5027I", text: fmt.Sprintf("The listener %s has ended. ProcessId(%d).", quoted(name), os.Getpid()),
		explanation: "It accepts no more clients.", action: []string{"None."}, inserts: []string{name}, numbers: []int{os.Getpid()},
	}, false)
}

// ListenerFailed records why a listener did not start.
func (l *Log) ListenerFailed(name string, result mq.Result) {
	l.add(entry{
		id: "AMQ9218E", text: "The listener " + quoted(name) + " could not start: " + result.Why + ".",
		explanation: "Clients cannot connect through it.", inserts: []string{name}, numbers: []int{int(result.Reason)},
		action: []string{"Correct the cause, and run START LISTENER."},
	}, true)
}

// Cause is why a channel refuses a client, as the id of IBM's message for it.
type Cause string

// The causes.
const (
	NoSuchChannel      Cause = "AMQ9519E"
	WrongChannelType   Cause = "AMQ9502E"
	ChannelIsStopped   Cause = "AMQ9534E"
	ExitNotRun         Cause = "AMQ9535E"
	TooManyInstances   Cause = "AMQ9489E"
	TooManyChannels    Cause = "AMQ9513E"
	TooManyFromClient  Cause = "AMQ9490E"
	CipherSpecMismatch Cause = "AMQ9631E"
	PeerNameMismatch   Cause = "AMQ9636E"
	NoCertificate      Cause = "AMQ9637E"
	WrongCertificate   Cause = "AMQ9673E"
)

// ChannelRefused records why a channel did not take a client.
func (l *Log) ChannelRefused(cause Cause, name string, from netip.Addr, result mq.Result) {
	l.add(entry{
		id: string(cause), text: fmt.Sprintf("Channel %s refused a client at '%s': %s.", quoted(name), from, result.Why),
		explanation: fmt.Sprintf("The client got reason %d.", result.Reason), inserts: []string{name, from.String()}, numbers: []int{int(result.Reason)},
		action: []string{"If the client should be let in, correct the cause. See docs/reference/channels.md."},
	}, true)
}

// ChannelStopped records a STOP CHANNEL.
func (l *Log) ChannelStopped(name string, instances int) {
	l.add(entry{
		id: "AMQ9528W", text: "User requested channel " + quoted(name) + " to be stopped.",
		explanation: fmt.Sprintf("The number of connections that this ends is %d.", instances), inserts: []string{name},
		action: []string{"If DISPLAY CHSTATUS shows it as STOPPED, START CHANNEL lets clients in again."},
	}, false)
}

// ChannelIdle records that DISCINT has ended a connection.
func (l *Log) ChannelIdle(name string, from netip.Addr, seconds int32) {
	l.add(entry{
		id: "AMQ9545I", text: "Disconnect interval expired.",
		explanation: fmt.Sprintf("A client at '%s' made no call on channel %s for %d seconds, so its connection was ended.", from, quoted(name), seconds),
		action:      []string{"If clients may be idle for so long, raise DISCINT, or set it to 0."}, inserts: []string{name, from.String()},
	}, true)
}

// PeerNotUnderstood records a peer that does not speak emcue's protocol.
func (l *Log) PeerNotUnderstood(from netip.Addr, why string) {
	l.add(entry{
		id: "AMQ9207E", text: fmt.Sprintf("The data received from host '%s' is not valid: %s.", from, why),
		explanation: "The connection was closed.", inserts: []string{from.String()},
		action: []string{"If it is an MQ program, give it emcue's library. Otherwise, check the port that it uses."},
	}, true)
}

// PeerSilent records a peer that took too long to say who it is.
func (l *Log) PeerSilent(from netip.Addr) {
	l.add(entry{
		id: "AMQ9259E", text: fmt.Sprintf("Connection timed out from host '%s'.", from),
		explanation: "It connected, and did not say in time who it is.", inserts: []string{from.String()},
		action: []string{"None, unless it is an MQ program: then check the network between the two."},
	}, true)
}

// HandshakeFailed records why TLS did not start.
func (l *Log) HandshakeFailed(from netip.Addr, why string) {
	l.add(entry{
		id: "AMQ9665E", text: fmt.Sprintf("A TLS connection from host '%s' was closed: %s.", from, why),
		explanation: "The client got no further than the handshake.", inserts: []string{from.String()},
		action: []string{"Check the key repositories and certificate labels at both ends. See docs/reference/tls.md."},
	}, true)
}

// TooManyRefused stands for a refusal that has no entry of its own.
func (l *Log) TooManyRefused() {
	l.add(entry{
		id: "AMQ9999E", text: "More peers are being refused than are logged.",
		explanation: "For the rest of this interval they are only counted.", action: []string{"See the entries above for their addresses."},
	}, true)
}

// NotAdmitted records a connection that was refused for who it is, or that a rule with WARN(YES) would have refused.
func (l *Log) NotAdmitted(a *report.Admission) {
	if l == nil {
		return
	}
	claim := "CLNTUSER(" + a.AssertedUser + ")"
	if a.PeerQMgr != "" {
		claim = "QMNAME(" + a.PeerQMgr + ")"
	}
	e := entry{explanation: a.Cause, inserts: []string{a.Channel, a.Address, claim}, action: admissionAction(a)}
	if a.Channel != "" {
		e.explanation = fmt.Sprintf("The connection to channel %s came from address %s, with %s. %s", quoted(a.Channel), quoted(a.Address), claim, a.Cause)
	} else if a.Kind == report.WrongPassword && a.Address != "" {
		e.explanation = fmt.Sprintf("The request came to the web server from address %s. %s", quoted(a.Address), a.Cause)
	}
	if a.Rule != "" {
		e.explanation += " The record: " + a.Rule
	}
	application := "Application " + quoted(a.Program)
	switch a.Kind {
	case report.BlockedAddress:
		e.id, e.text = blocking(a, "AMQ9775E", "AMQ9785W", "Connection from address "+quoted(a.Address), "")
	case report.BlockedUser:
		e.id, e.text = blocking(a, "AMQ9776E", "AMQ9786W", "Channel", " by userid")
		e.inserts[2] = "MCAUSER(" + a.User + ") " + e.inserts[2]
	case report.NoAccess:
		e.id, e.text = blocking(a, "AMQ9777E", "AMQ9787W", "Channel", "")
	case report.WrongPassword:
		e.id, e.text, e.inserts = "AMQ5534E", "User ID "+quoted(a.PasswordUser)+" authentication failed", []string{a.PasswordUser, a.Program}
	case report.MissingAdminPassword:
		e.id, e.text, e.inserts = "AMQ5540E", application+" did not supply a user ID and password", []string{a.Program, a.User}
	case report.MissingPassword:
		e.id, e.text, e.inserts = "AMQ5541E", application+" did not supply a user ID and password", []string{a.Program, a.User}
	default:
		e.id, e.text = "AMQ9557E", "Queue Manager User ID initialization failed for "+quoted(a.User)+"."
	}
	l.add(e, true)
	if a.Kind == report.WrongPassword {
		l.add(entry{
			id: "AMQ5542I", text: "The failed authentication check was caused by the queue manager CONNAUTH configuration.",
			explanation: "The AUTHINFO object that CONNAUTH names has passwords checked.", action: []string{"See the entry before this one."}, inserts: []string{a.PasswordUser},
		}, true)
	}
}

func blocking(a *report.Admission, refusalID, warningID, subject, manner string) (id, text string) {
	if a.Allowed {
		return warningID, subject + " would have been blocked" + manner
	}
	return refusalID, subject + " was blocked" + manner
}

func admissionAction(a *report.Admission) []string {
	lines := []string{"Run emcue why to see the latest refusals."}
	if a.Fix == nil {
		return lines
	}
	for _, command := range a.Fix.MQSC {
		lines = append(lines, "If the connection should be allowed, run in runmqsc:", "  "+command)
	}
	if a.Fix.Warning != "" {
		lines = append(lines, "Warning: "+a.Fix.Warning)
	}
	return lines
}

// AdmissionFlood stands for a refusal that is not recorded by itself, because there are too many. Its repeats are counted.
func (l *Log) AdmissionFlood() {
	l.add(entry{
		id: "AMQ9557E", text: "Too many connections are being refused for each to be recorded.",
		explanation: "A program may be guessing passwords, or retrying without a pause.",
		action:      []string{"Run emcue why to see their addresses. SET CHLAUTH('*') TYPE(BLOCKADDR) turns an address away."},
	}, true)
}
