package mca

import (
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Cause says why a conversation ended, or was refused. The values cross the network, so a new one goes last.
type Cause int

// The causes.
const (
	// Broken is a connection that failed or was closed.
	Broken Cause = iota + 1
	// Silent is a peer that sent nothing for too long.
	Silent
	// Garbled is a peer that does not keep to the protocol.
	Garbled
	// Idle is the end of DISCINT.
	Idle
	// Stopped follows Quiesce, or the end of the context.
	Stopped
	// OutOfSequence comes with Sent and Expected.
	OutOfSequence
	// WrapDiffers is two values of SEQWRAP, which are in Sent for the calling end and Expected for the other.
	WrapDiffers
	// Undeliverable is a message that could be neither delivered nor disposed of. It stays on the transmission queue.
	Undeliverable
	// InDoubtElsewhere is a batch in doubt with Other, which is not the queue manager that answered.
	InDoubtElsewhere
	// QueueUnusable is a transmission queue that cannot be opened or read.
	QueueUnusable
	// NoRoom is a full disk, or a spent memory budget.
	NoRoom
	// Adopted is a receiving end whose sender has connected again.
	Adopted
	// NoChannel refuses a name that is not defined.
	NoChannel
	// WrongType refuses a channel that cannot be the caller's partner.
	WrongType
	// Unavailable refuses a channel that is stopped, or has no room for another instance.
	Unavailable
	// InUse refuses a sending channel that is running already.
	InUse
	// NotAdmitted refuses a peer for who it is.
	NotAdmitted
	// Quiescing is a queue manager that is ending.
	Quiescing
	// TLSMismatch refuses a peer whose TLS does not suit the channel.
	TLSMismatch
	// Unreachable is a CONNAME at which nothing takes the connection.
	Unreachable
	// UnknownHost is a CONNAME whose host name cannot be resolved.
	UnknownHost
	// BadAddress is a CONNAME or LOCLADDR that is blank, malformed or unusable.
	BadAddress
	// BeyondLoopback is a CONNAME that a throwaway queue manager may not dial.
	BeyondLoopback
	// HandshakeFailed is a TLS handshake that failed, or a key repository that cannot be used. Reason tells them apart.
	HandshakeFailed
	// PeerNameMismatch is a certificate that does not match SSLPEER.
	PeerNameMismatch
	// NoCertificate refuses a caller that sent none, to a channel that needs one.
	NoCertificate
	// HasExit is a channel with an exit, which emcue cannot run.
	HasExit
	// NotTCP is a channel with another TRPTYPE.
	NotTCP
	// Dormant is a channel that an earlier release stored, and that has been neither started nor defined since.
	Dormant
	// TooManyChannels is a queue manager at MaxChannels or MaxActiveChannels.
	TooManyChannels
)

// Ending is how a conversation ended.
type Ending struct {
	Cause Cause
	// Remote is set if the other end found the cause, and said so.
	Remote bool
	// Why names the cause in words. If Remote is set, it is the peer's text.
	Why string
	// Reason is the MQRC_ code of a call that failed, and Queue is the queue that it was for.
	Reason int32
	Queue  string
	// Sent and Expected are sequence numbers.
	Sent, Expected int64
	// Other is the name of a queue manager.
	Other string
}

func (e *Ending) Error() string { return e.Why }

func ending(cause Cause, format string, args ...any) *Ending {
	return &Ending{Cause: cause, Why: fmt.Sprintf(format, args...)}
}

func failed(cause Cause, qName string, result mq.Result) *Ending {
	return &Ending{Cause: cause, Why: result.Why, Reason: result.Reason, Queue: qName}
}
