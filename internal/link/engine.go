package link

import (
	"crypto/tls"
	"net/netip"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Engine is a queue manager, as a transport sees it.
type Engine interface {
	Connect(call *ConnectCall, peer Peer) (Link, mq.Result)
}

// Ending is implemented by an Engine that can say whether it has begun to end.
type Ending interface {
	Ending() bool
}

// ConnectCall is what a client says of itself. None of it is trusted.
type ConnectCall struct {
	QMgrName string
	Options  int32
	// ApplName is the name from the MQCNO, or else the program's base name.
	ApplName    string
	Credentials *mq.CSP
	// Control marks the connection of a command such as endmqm. It can only run commands, is accepted
	// while the queue manager quiesces, and does not keep it from ending.
	Control bool
	// Channel is set for a connection over the network.
	Channel *ChannelCall
	// Tool marks one of emcue's own tools, which no injected fault hits.
	Tool bool
	// Capabilities is set by the transport: to what the client has, and then to what both ends have.
	Capabilities Capabilities
	// Family is a random id that the connections of one JMS connection share. It is zero for any other.
	Family mq.ID
	// ClientID is the JMS client id, which one family at a time may hold.
	ClientID string
	// ApplType may be MQAT_JAVA, as the PutApplType of the connection's messages. Any other means MQAT_UNIX.
	ApplType int32

	// Outputs.
	ResolvedQMgrName string
	ConnectionID     mq.ID
	CCSID            int32
	// Budget may be set for a Peer that is Buffered. It stays with the server.
	Budget Budget
	// SharedMemory says that the server has accepted the memory that a local client offered.
	SharedMemory bool
}

// Capabilities is a set of features that not every release has. A peer from before they were exchanged has none.
// The values are part of the protocol.
type Capabilities uint32

// The capabilities.
const (
	// CapabilityAcknowledgedGets lets a client that can reconnect acknowledge each message that it gets outside syncpoint.
	CapabilityAcknowledgedGets Capabilities = 1 << iota
	// CapabilityTypedReplies adds a reason code to a command's reply, and rows if they are asked for.
	CapabilityTypedReplies
	// CapabilityConversion lets a get ask the queue manager to carry out MQGMO_CONVERT.
	CapabilityConversion
	// CapabilityDeliveryDelay lets a put have a delay.
	CapabilityDeliveryDelay
	// CapabilityJMS adds families, client ids, and the subscriptions of JMS.
	CapabilityJMS

	// AllCapabilities is what this release has.
	AllCapabilities Capabilities = 1<<iota - 1
)

// ChannelCall is the client's end of a channel.
type ChannelCall struct {
	Name string
	// User is the user whom the client claims to run as.
	User string
	// These are what the client asks for. The engine replaces them with what both ends agree on.
	// Heartbeat is in seconds, and 0 means none.
	Heartbeat, MaxMsgLength, SharedConversations int32
	// FailoverMillis is an output: how long this instance may be silent before another takes over, or 0 if there can be none.
	FailoverMillis int32
	// Resumable asks the queue manager to remember how the connection's last call ended, for a later Resume.
	Resumable bool
	// Resume, if set, is the connection that this one replaces. The queue manager ends that one first,
	// and a successful connect fills in the fate of its last call.
	Resume *Break

	// Token is an output. It names this connection to a later Resume.
	Token ResumeToken
}

// Peer is what the transport knows of a client.
type Peer struct {
	// UID and PID come from the kernel. They are -1 and 0 for a client on the network.
	UID, PID int
	// Network is nil for a client on this machine's own socket or in this process.
	Network *NetworkPeer
	// Web is set for a client of the web server in this process.
	Web *WebPeer
	// Buffered is set if calls and their replies are copied through frames.
	Buffered bool
	// Parker is how this connection's calls wait.
	Parker Parker
	// Notify, if not nil, tells the client something it did not ask for. It never blocks.
	Notify func(Notice)
	// Blocking, if not nil, should be called by a call that is about to wait for a disk, so that other connections need not.
	Blocking func()
	// Gone, if not nil, asks the kernel whether the client has hung up or been killed. Any goroutine may call it.
	Gone func() bool
}

// NetworkPeer is what the transport knows of a client that came through a listener.
type NetworkPeer struct {
	Address, LocalAddress netip.AddrPort
	// TLS is nil on a plain connection.
	TLS *tls.ConnectionState
	// Traffic is counted for as long as the connection lasts.
	Traffic Traffic
}

// Traffic counts what has crossed a connection. Any goroutine may read it.
type Traffic struct {
	BytesSent, BytesReceived, FramesSent, FramesReceived, Calls atomic.Int64
	// LastCall is in Unix nanoseconds, or 0.
	LastCall atomic.Int64
}

// Notice is news that the queue manager sends unasked. The values are part of the protocol.
type Notice uint8

// The notices.
const (
	// NoticeHeartbeat shows that its sender is alive.
	NoticeHeartbeat Notice = iota
	// NoticeQuiescing asks the program to finish and disconnect.
	NoticeQuiescing
	// NoticeEnded says that the queue manager has ended the connection. The transport closes
	// once it has delivered the reply to a call in progress.
	NoticeEnded
	// NoticeReconnect is NoticeEnded, except that a client that can reconnect should.
	NoticeReconnect
)

// WebPeer is somebody who has come through the web server in the queue manager's own process. It never crosses a socket.
type WebPeer struct {
	Address netip.Addr
	// Owner is set for whoever has shown the owner's token. The fields below then do not count.
	Owner bool
	// User is proved by Stamp if that is set, and otherwise by Password.
	User, Password string
	// Stamp stands for the user's password until that is changed. A sign-in sets it, and a refused one clears it.
	Stamp string
	// RunAs, if set, is the user whose authority the connection has.
	RunAs string
}
