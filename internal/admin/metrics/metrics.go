// Package metrics holds the figures that a queue manager counts.
package metrics

import "time"

// Flow counts messages, and the bytes of their bodies.
type Flow struct{ Messages, Bytes int64 }

// Flows splits a flow by persistence.
type Flows struct{ Persistent, NonPersistent Flow }

// Messages counts both kinds.
func (f *Flows) Messages() int64 { return f.Persistent.Messages + f.NonPersistent.Messages }

// Bytes counts both kinds.
func (f *Flows) Bytes() int64 { return f.Persistent.Bytes + f.NonPersistent.Bytes }

func (f *Flows) add(other *Flows, times int64) {
	f.Persistent.Messages += times * other.Persistent.Messages
	f.Persistent.Bytes += times * other.Persistent.Bytes
	f.NonPersistent.Messages += times * other.NonPersistent.Messages
	f.NonPersistent.Bytes += times * other.NonPersistent.Bytes
}

// Traffic is what has passed through queues. Work that was backed out is included.
type Traffic struct {
	Put, Got Flows
	Expired  int64
}

// Add adds a multiple of other.
func (t *Traffic) Add(other *Traffic, times int64) {
	t.Put.add(&other.Put, times)
	t.Got.add(&other.Got, times)
	t.Expired += times * other.Expired
}

// Unknown is a figure that is left out.
const Unknown = -1

// Since returns the whole seconds from then to now, or Unknown if then is zero in Go's terms or in Unix's.
func Since(then, now time.Time) int64 {
	if then.IsZero() || then.UnixNano() == 0 {
		return Unknown
	}
	return max(0, int64(now.Sub(then).Seconds()))
}

// Snapshot is a queue manager at about one moment. Times are in seconds, unless they say otherwise.
type Snapshot struct {
	QMgr          QMgr
	Discards      []Discards
	Queues        []Queue
	Topics        []Topic
	Subscriptions []Subscription
	Channels      []Channel
}

// QMgr is the queue manager's own figures.
type QMgr struct {
	Name, Description, Host                                         string
	Status, CommandServer, Uptime, Connections, Listeners, Services int64
	Publications, Copies                                            int64
	// MemoryBudget and MemoryUsed are in bytes.
	MemoryBudget, MemoryUsed int64
	Traffic
}

// Discards counts the messages of one kind that no queue would take.
type Discards struct {
	Kind  string
	Count int64
}

// Queue is a local queue's.
type Queue struct {
	Name, Description, Cluster                                string
	Usage, Depth, MaxDepth, Inputs, Outputs, Uncommitted, Age int64
	SincePut, SinceGet                                        int64
	// RecentWait and LongerWait are in microseconds.
	RecentWait, LongerWait int64
	Traffic
}

// Topic is a topic string's. Published and Received are sums over its present publishers and subscribers.
type Topic struct {
	String                                                                      string
	Publishers, Subscribers, Published, Received, SincePublished, SinceReceived int64
}

// Subscription is a subscription's.
type Subscription struct {
	Name, ID, Topic           string
	Type, Received, SinceLast int64
}

// Channel is one instance's, or a stopped channel's.
type Channel struct {
	Name, Description, Connection, Job, Cipher, Partner              string
	Type, Status, Substate, Protocol, Started, SinceLast             int64
	Instances, MaxInstances, MaxPerClient, Batches                   int64
	Messages, BytesSent, BytesReceived, BuffersSent, BuffersReceived int64
}
