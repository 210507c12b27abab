package qmgr

import (
	"net/netip"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Connections is what commands can see of, and do to, the queue manager's connections.
type Connections interface {
	// List returns the connections, oldest first.
	List() []Connection
	// Stop breaks a connection and backs out its work.
	Stop(id mq.ID) mq.Result
	Quiescing() bool
	// Ending reports whether the queue manager has begun to end, in any way.
	Ending() bool
	// WakeWaits makes the gets that are waiting look for new faults and traces. It never blocks.
	WakeWaits()
	// SettleWaits returns once the gets that were waiting have met the faults and traces begun so far.
	SettleWaits()
	// AskToReconnect makes the end of the queue manager tell clients that they may reconnect.
	AskToReconnect()
}

// Network is what commands can see of, and do to, the queue manager's listeners and channels.
type Network interface {
	// RefreshTLS reads the key repository again.
	RefreshTLS() mq.Result
	StartListener(name string) mq.Result
	// StopListener leaves the listener's connections as they are.
	StopListener(name string) mq.Result
	// Listeners returns those that are running, in name order.
	Listeners() []Listener
	StartChannel(*catalog.Object) mq.Result
	StopChannel(*catalog.Object, ChannelStop) mq.Result
}

// Listener is a running listener, with the definition that it had when it started.
type Listener struct {
	Definition *attr.Object
	Address    netip.AddrPort
	Started    time.Time
}

// ChannelStop is how to stop a channel.
type ChannelStop struct {
	// Force breaks connections without asking them to end first.
	Force bool
	// Inactive lets clients connect again without a START CHANNEL.
	Inactive bool
	// From, if set, chooses instances by their clients' addresses. The channel's own state then stays as it is.
	From func(netip.AddrPort) bool
	// ConnName and QMgrName, if set, choose the instances of a message channel in the same way.
	ConnName, QMgrName string
	// Begun, if set, is called for a message channel once there is known to be something to stop, and before any wait for it.
	Begun func()
}

// Channel is how a client on the network is connected. It never changes.
type Channel struct {
	Name    string
	Peer    *link.NetworkPeer
	Started time.Time
	// These are what both ends agreed on.
	Heartbeat, MaxMsgLength, SharedConversations int32
}

// Connection is a connection at one moment. Its times are in Unix nanoseconds, or 0.
type Connection struct {
	ID      mq.ID
	User    string
	Program string
	PID     int
	Options int32
	// ClientID is that of a JMS connection.
	ClientID string
	// Description is set for the queue manager's own connections.
	Description string
	UnitBegan   int64
	Handles     []Handle
	// Channel is nil for a local connection. AskedToEnd is set while STOP CHANNEL waits for the client.
	Channel    *Channel
	AskedToEnd bool
	// MessageChannel and ConnName are set for an end of a message channel.
	MessageChannel, ConnName string
}

// Handle is an open object or subscription.
type Handle struct {
	ObjectType int32
	ObjectName string
	Options    int32
	Waiting    bool

	// Queue is the local queue that the handle leads to, if any.
	Queue     string
	Exclusive bool

	// Topic is set for a publisher.
	Topic                         string
	Publications, LastPublication int64

	// Subscription is set for an Hsub.
	Subscription mq.ID
}
