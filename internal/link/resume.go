package link

// Fate is what became of the call that was in progress when a connection broke. The values are part of the protocol.
type Fate int32

// The fates.
const (
	// FateUnknown is all that a queue manager can say once it has restarted, or if it is another one.
	FateUnknown Fate = iota
	// FateNotRun means that the call had no effect, and never will, or was a get whose message has been restored.
	FateNotRun
	// FateRan means that the call finished, and only its reply was lost. What it did under syncpoint has been backed out.
	FateRan
)

// Break describes a connection over the network that has ended. Give it to the next as ChannelCall.Resume.
type Break struct {
	// Deliberate is set if the queue manager ended the connection, and did not ask its client to reconnect.
	Deliberate bool
	// Unsent is set if the client found the break before it sent the call, which therefore cannot have run.
	Unsent bool
	Fate   Fate

	// Token names the connection, and CallID its last call.
	Token  ResumeToken
	CallID uint32
	// Reply is the payload that was lost, if Fate is FateRan.
	Reply []byte
}

// ResumeToken is a secret that only a connection's two ends know.
type ResumeToken [16]byte

// Delivery is a message that a get has removed, and that the queue manager still keeps.
// One of Confirm, Restore and GiveUp is called once, on any goroutine, perhaps after the connection has ended.
type Delivery interface {
	// Confirm lets the message go, because the client has it.
	Confirm()
	// Restore returns the message to its place, as if the get had not run.
	Restore()
	// GiveUp lets the message go, though nobody knows whether the client has it.
	GiveUp()
	// Bytes is the length of the message.
	Bytes() int
	// HasReports reports whether Confirm will show any reports of delivery.
	HasReports() bool
}
