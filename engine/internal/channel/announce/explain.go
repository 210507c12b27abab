package announce

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"syscall"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Subject is the channel that a message is about.
type Subject struct{ Channel, Host, XmitQ string }

// Explanation words an ending for an operator.
type Explanation struct {
	// Message is IBM's id and first line, on which scripts match.
	Message    string
	Cause, Fix string
	// Reason is the MQRCCF_ code of a command that fails so.
	Reason int32
}

// wording has <channel>, <host>, <queue> and <expected> in place of their values.
type wording struct {
	message string
	reason  int32
	fix     string
}

const (
	seeFarLog     = "See the error log of the queue manager at <host>."
	checkTLS      = "Compare SSLCIPH, SSLPEER, CERTLABL and the key repositories at both ends. See docs/reference/tls.md."
	thenStart     = ", and run START CHANNEL('<channel>')."
	unavailable   = "AMQ9558E: The remote channel '<channel>' on host '<host>' is not currently available."
	notEnabled    = "AMQ9534E: Channel '<channel>' is currently not enabled."
	noHost        = "AMQ9202E: Remote host '<host>' not available, retry later."
	closed        = "AMQ9209E: Connection to host '<host>' for channel '<channel>' closed."
	notConfirmed  = "AMQ9506E: Message receipt confirmation failed."
	checkTheirLog = "Check that the other queue manager is running, and see its error log."
)

// found words the causes that this end finds, and those that read the same at both.
var found = map[mca.Cause]wording{
	mca.Broken:  {closed, mq.MQRCCF_CONNECTION_CLOSED, checkTheirLog},
	mca.Adopted: {closed, mq.MQRCCF_CONNECTION_CLOSED, "None, unless two senders share the names of this channel and of their queue manager."},
	mca.Silent:  {"AMQ9259E: Connection timed out from host '<host>'.", mq.MQRCCF_RECEIVE_FAILED, "Check the network, and that the other queue manager is not suspended."},
	mca.Garbled: {"AMQ9207E: The data received from host '<host>' on channel '<channel>' is not valid.", mq.MQRCCF_RECEIVED_DATA_ERROR,
		"Check that the other end is an emcue queue manager. emcue does not speak IBM's protocol."},
	mca.Idle:    {"AMQ9545I: Disconnect interval expired.", mq.MQRCCF_CHANNEL_CLOSED, "To start the channel with the next message, trigger <queue>. DISCINT(0) keeps it running."},
	mca.Stopped: {"AMQ9528W: User requested channel '<channel>' to be stopped.", mq.MQRCCF_CHANNEL_CLOSED, "START CHANNEL('<channel>') starts it again."},
	mca.OutOfSequence: {"AMQ9526E: Message sequence number error for channel '<channel>'.", mq.MQRCCF_BIND_FAILED,
		"Find out which end was deleted, restored or reset, since messages may have been lost or may come again. " +
			"Then, at the sending end, run RESET CHANNEL('<channel>') SEQNUM(<expected>)" + thenStart},
	mca.WrapDiffers:   {"AMQ9505E: Channel sequence number wrap values are different.", mq.MQRCCF_BIND_FAILED, "Give both ends the same SEQWRAP" + thenStart},
	mca.Undeliverable: {"AMQ9511E: Messages cannot be put to a queue.", mq.MQRCCF_MQPUT_FAILED, "Correct the cause, or give the queue manager a DEADQ. The message stays on the transmission queue."},
	mca.InDoubtElsewhere: {"AMQ9507E: Channel '<channel>' is currently in-doubt.", mq.MQRCCF_CHANNEL_INDOUBT,
		"Put CONNAME back, so that the channel settles its batch. If that queue manager has gone for good, use RESOLVE CHANNEL('<channel>')."},
	mca.QueueUnusable: {"AMQ9509E: Program cannot open queue manager object.", mq.MQRCCF_MQOPEN_FAILED, "Check that <queue> is a local queue with USAGE(XMITQ), which nothing else has open for input."},
	mca.NoRoom:        {"AMQ9540E: Commit failed.", mq.MQRCCF_COMMIT_FAILED, "Free some disk space or memory. No message has been lost."},
	mca.NoChannel:     {"AMQ9519E: Channel '<channel>' not found.", mq.MQRCCF_CHANNEL_NOT_FOUND, "Define the channel, or correct its name at the other end. The two names must be the same."},
	mca.WrongType:     {"AMQ9502E: Type of channel not suitable for action requested.", mq.MQRCCF_CHANNEL_TYPE_ERROR, "Pair a SDR or SVR with a RCVR or RQSTR."},
	mca.Unavailable:   {notEnabled, mq.MQRCCF_CHANNEL_DISABLED, "If it is STOPPED, run START CHANNEL('<channel>')."},
	mca.Dormant:       {notEnabled, mq.MQRCCF_CHANNEL_DISABLED, "Check the definition and who may connect to it" + thenStart},
	mca.InUse:         {"AMQ9514E: Channel '<channel>' is in use.", mq.MQRCCF_CHANNEL_IN_USE, "See DISPLAY CHSTATUS('<channel>'). STOP CHANNEL ends it."},
	mca.NotAdmitted:   {"AMQ9777E: Channel was blocked", mq.MQRCCF_BIND_FAILED, "Run emcue why. See docs/reference/channel-security.md."},
	mca.Quiescing:     {"AMQ9542W: Queue manager is ending.", mq.MQRC_Q_MGR_QUIESCING, "None."},
	mca.Unreachable:   {noHost, mq.MQRCCF_HOST_NOT_AVAILABLE, "Check CONNAME, and that the other queue manager and its listener are running."},
	mca.BeyondLoopback: {noHost, mq.MQRCCF_HOST_NOT_AVAILABLE,
		"Add the other queue manager to the run, as with emcue run --qmgr NAME=FILE, or give CONNAME a loopback address."},
	mca.UnknownHost:      {"AMQ9203E: A configuration error for TCP/IP occurred.", mq.MQRCCF_CONFIGURATION_ERROR, "Correct the host's name in CONNAME."},
	mca.BadAddress:       {"AMQ9213E: A communications error for TCP/IP occurred.", mq.MQRCCF_CONFIGURATION_ERROR, "Correct CONNAME or LOCLADDR. Each is written as host(port)."},
	mca.NotTCP:           {"AMQ9221E: Communications protocol not supported.", mq.MQRCCF_CONFIGURATION_ERROR, "Use TRPTYPE(TCP)" + thenStart},
	mca.HasExit:          {"AMQ9535E: User exit not valid.", mq.MQRCCF_USER_EXIT_NOT_AVAILABLE, "Put TLS or CHLAUTH records in the exit's place, clear the attribute" + thenStart},
	mca.TooManyChannels:  {"AMQ9513E: Maximum number of channels reached.", mq.MQRCCF_CHANNEL_CLOSED, "Stop other channels, or raise the limit in qm.ini and restart."},
	mca.HandshakeFailed:  {"AMQ9665E: SSL connection closed by remote end of channel '<channel>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
	mca.TLSMismatch:      {"AMQ9631E: The CipherSpec negotiated during the SSL handshake does not match the required CipherSpec for channel '<channel>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
	mca.PeerNameMismatch: {"AMQ9636E: SSL distinguished name does not match peer name, channel '<channel>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
	mca.NoCertificate:    {"AMQ9637E: During handshake, the remote partner sent no certificate.", mq.MQRCCF_BIND_FAILED, checkTLS},
}

// told words the causes that the other end finds. Any that is not here makes the remote channel unavailable.
var told = map[mca.Cause]wording{
	mca.Idle:          found[mca.Idle],
	mca.OutOfSequence: found[mca.OutOfSequence],
	mca.WrapDiffers:   found[mca.WrapDiffers],
	mca.Garbled:       {"AMQ9523E: Remote host detected a protocol error.", mq.MQRCCF_RECEIVED_DATA_ERROR, seeFarLog},
	mca.Undeliverable: {notConfirmed, mq.MQRCCF_MQPUT_FAILED, seeFarLog + " The message stays on the transmission queue."},
	mca.NoRoom:        {notConfirmed, mq.MQRCCF_COMMIT_FAILED, seeFarLog},
	mca.NoChannel: {"AMQ9520E: Channel not defined remotely.", mq.MQRCCF_UNKNOWN_REMOTE_CHANNEL,
		"Define a channel named '<channel>' at <host>, or correct CONNAME."},
	mca.WrongType:        {"AMQ9547E: Type of remote channel not suitable for action requested.", mq.MQRCCF_REMOTE_CHL_TYPE_ERROR, found[mca.WrongType].fix},
	mca.Quiescing:        {"AMQ9525W: Remote queue manager is ending.", mq.MQRCCF_REMOTE_QM_TERMINATING, "Start it again."},
	mca.TLSMismatch:      {"AMQ9641E: Remote CipherSpec error for channel '<channel>' to host '<host>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
	mca.PeerNameMismatch: {"AMQ9643E: Remote SSL peer name error for channel '<channel>' on host '<host>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
	mca.NoCertificate:    {"AMQ9642E: No SSL or TLS certificate for channel '<channel>'.", mq.MQRCCF_BIND_FAILED, checkTLS},
}

// byReason words the failed calls that have messages of their own.
var byReason = map[int32]wording{
	mq.MQRC_GET_INHIBITED:        {"AMQ9549E: Transmission Queue '<queue>' inhibited for MQGET.", mq.MQRCCF_MQGET_FAILED, "Run ALTER QLOCAL('<queue>') GET(ENABLED)" + thenStart},
	mq.MQRC_XMIT_Q_USAGE_ERROR:   {"AMQ9531E: Transmission queue specification error.", mq.MQRCCF_NOT_XMIT_Q, "Run ALTER QLOCAL('<queue>') USAGE(XMITQ)" + thenStart},
	mq.MQRC_KEY_REPOSITORY_ERROR: {"AMQ9660E: SSL key repository: password incorrect or, stash file absent or unusable.", mq.MQRCCF_CONFIGURATION_ERROR, checkTLS},
}

func wordingOf(why *mca.Ending) wording {
	if w, has := told[why.Cause]; has && why.Remote {
		return w
	}
	if why.Remote {
		return wording{unavailable, mq.MQRCCF_REMOTE_QM_UNAVAILABLE, seeFarLog + " If the channel is STOPPED there, run START CHANNEL('<channel>') there."}
	}
	if w, has := byReason[why.Reason]; has {
		return w
	}
	w := found[why.Cause]
	if why.Cause == mca.Broken && strings.Contains(why.Why, syscall.ECONNRESET.Error()) {
		w.message, w.reason = "AMQ9208E: Error on receive from host '<host>'.", mq.MQRCCF_RECEIVE_FAILED
	}
	return w
}

// socketEnds matches the addresses in Go's network errors. Their ports would make each repeat of an entry different.
var socketEnds = regexp.MustCompile(` tcp[46]? \S+->\S+:`)

// Explain gives IBM's message for an ending, with its cause and its fix.
func Explain(s Subject, why *mca.Ending) Explanation {
	w := wordingOf(why)
	fill := strings.NewReplacer("<channel>", s.Channel, "<host>", s.Host, "<queue>", cmp.Or(why.Queue, s.XmitQ, "its transmission queue"),
		"<expected>", fmt.Sprint(why.Expected))
	cause := socketEnds.ReplaceAllString(why.Why, ":")
	switch {
	case why.Cause == mca.OutOfSequence: // monitors read the two numbers from these words
		cause = fmt.Sprintf("A message with sequence number %d has been sent when sequence number %d was expected.", why.Sent, why.Expected)
	case why.Remote:
		cause = "The other end says: " + cause + "."
	default:
		cause = "The cause: " + cause + "."
	}
	if why.Reason != 0 {
		cause += fmt.Sprintf(" The reason code is %d (%s).", why.Reason, mq.NameOf("MQRC", why.Reason))
	}
	return Explanation{Message: fill.Replace(w.message), Cause: cause, Fix: fill.Replace(w.fix), Reason: w.reason}
}
