package qmgr

import "github.com/emcue-mq/emcue/internal/mq"

// Connections is what commands can see of, and do to, the queue manager's connections.
type Connections interface {
	// List returns the connections, oldest first.
	List() []Connection
	// Stop breaks a connection and backs out its work.
	Stop(id mq.ID) mq.Result
	Quiescing() bool
	// AskToReconnect makes the end of the queue manager tell clients that they may reconnect.
	AskToReconnect()
}

// Network is what commands can see of, and do to, the queue manager's listeners and channels.
type Network interface {
	// RefreshTLS reads the key repository again.
	RefreshTLS() mq.Result
}

// Connection is a connection at one moment. Its times are in Unix nanoseconds, or 0.
type Connection struct {
	ID      mq.ID
	User    string
	Program string
	PID     int
	Options int32
	// Description is set for the queue manager's own connections.
	Description string
	UnitBegan   int64
	Handles     []Handle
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
