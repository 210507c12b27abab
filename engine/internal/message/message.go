// Package message is a message as the queue manager holds it, with its identifiers, context and stored form.
package message

import (
	"slices"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Identity is an authenticated user. Unlike the MQMD's UserIdentifier, a sender cannot choose it.
type Identity struct {
	User string
	UID  int
	// Family is set only in the sender of a publication from JMS.
	Family Family
	// Anonymous is set if the message came in from a peer that had proved nothing, on a channel with no MCAUSER, and it names
	// that channel. It goes with the message to every queue manager, and keeps it to ordinary queues whoever User is.
	Anonymous string
}

// Passing returns the identity with which i passes on a message from an earlier sender, who may be nil.
func (i *Identity) Passing(earlier *Identity) *Identity {
	if earlier == nil || earlier.Anonymous == "" || i.Anonymous != "" {
		return i
	}
	marked := *i
	marked.Anonymous = earlier.Anonymous
	return &marked
}

// Family is a JMS connection, which has an MQ connection for each of its sessions.
type Family struct {
	ID       mq.ID
	ClientID string
}

const (
	// NoUID is the UID of a user who is nobody on this machine, such as a client on the network.
	NoUID = -1
	// ClusterUID is the UID of a user of another member of the cluster.
	ClusterUID = -1 << 31
	// ChannelUID is the UID of the MCAUSER of a message channel.
	ChannelUID = ClusterUID + 1
)

// Origin says how a message came to be on its queue. The values are part of the stored format.
type Origin uint8

// The origins.
const (
	// Put is a message that its sender addressed to the queue.
	Put Origin = iota
	// Published is a subscriber's copy of a publication.
	Published
	// Generated is a report, reply or event from the queue manager.
	Generated
)

// Scope is a message's part in a cluster. No program can set it. The values are part of the stored format.
type Scope uint8

// The scopes. Those after ScopeQMgr are for messages on the cluster's transmission queue.
const (
	ScopeAll Scope = iota
	// ScopeQMgr is a publication that no other member may get from this one.
	ScopeQMgr
	OutboundPut
	OutboundPublication
	OutboundRetained
	// OutboundCatchUp is a retained publication that is older than the member's interest in it.
	OutboundCatchUp
)

// Message is one message. Once it is on a queue, only MD.BackoutCount changes.
type Message struct {
	// MD is at version 2, with every default resolved.
	MD         mq.MD
	Body       *Body
	Properties []mq.Property
	Sender     *Identity
	// Expires is in Unix nanoseconds, or 0 for never.
	Expires int64
	// Prepaid is set on a message that takes the place of one which kept as much memory. However short that is,
	// a queue takes the message if it holds fewer bytes than this. The put clears it.
	Prepaid int64
	// Delay is set on a message that waits on the staging queue. CopyFrom leaves it out.
	Delay *Delay

	own    Body // saves an allocation when the body is not shared
	Origin Origin
	Scope  Scope
	// Hops counts the times that it has come from another queue manager. No program can see or set it.
	Hops uint8
	// holders counts the places on queues that keep the message in memory.
	holders atomic.Int32
}

// Body is a message's data. All the copies of a publication share one.
type Body struct {
	Data []byte
	// Stored is nil until the body is written to the store.
	Stored *StoredBody

	holders atomic.Int32 // messages that are held
}

// StoredBody is a body in the store. It stays in memory when the data does not.
type StoredBody struct {
	ID     uint64
	Length int32
	// Records counts the stored records that name the body.
	Records atomic.Int32
}

// Hold counts one more place that keeps the message in memory, or with -1 one fewer.
// It returns the change in bytes, which leaves out what others already keep.
func (m *Message) Hold(delta int32) (bytes int64) {
	changed := func(holders *atomic.Int32) bool { return holders.Add(delta) == max(delta, 0) }
	if !changed(&m.holders) {
		return 0
	}
	bytes = int64(unsafe.Sizeof(*m)) + m.PropertiesBytes()
	if m.Body != nil && changed(&m.Body.holders) {
		bytes += int64(cap(m.Body.Data))
	}
	return bytes * int64(delta)
}

// Bytes returns what the message would keep in memory if it shared nothing.
func (m *Message) Bytes() int64 {
	bytes := int64(unsafe.Sizeof(*m)) + m.PropertiesBytes()
	if m.Body != nil {
		bytes += int64(cap(m.Body.Data))
	}
	return bytes
}

// PropertiesBytes returns the part of that which is properties.
func (m *Message) PropertiesBytes() int64 {
	return int64(len(m.Properties))*int64(unsafe.Sizeof(mq.Property{})) + int64(m.PropertiesLength())
}

// SetData gives the message a body of its own. The message takes over data.
func (m *Message) SetData(data []byte) {
	m.own.Data = data
	m.Body = &m.own
}

// OwnsBody reports whether no other message can ever name this one's body.
func (m *Message) OwnsBody() bool { return m.Body == &m.own }

// CopyFrom makes m a copy of original that shares its body, which original must not own.
func (m *Message) CopyFrom(original *Message) {
	m.MD, m.Body, m.Properties = original.MD, original.Body, original.Properties
	m.Sender, m.Origin, m.Scope, m.Expires = original.Sender, original.Origin, original.Scope, original.Expires
	m.Prepaid, m.Hops = original.Prepaid, original.Hops
}

// Persistent reports whether the message should survive a restart.
func (m *Message) Persistent() bool { return m.MD.Persistence == mq.MQPER_PERSISTENT }

// expiryUnit is the unit of MQMD.Expiry and MQSD.SubExpiry.
const expiryUnit = int64(100 * time.Millisecond)

// Deadline turns an expiry in tenths of a second into the form of Message.Expires.
func Deadline(now time.Time, expiry int32) int64 {
	if expiry == mq.MQEI_UNLIMITED {
		return 0
	}
	return now.UnixNano() + int64(expiry)*expiryUnit
}

// CapExpiry applies a CAPEXPRY, which is no limit unless it is positive.
func (m *Message) CapExpiry(limit int32, now func() time.Time) {
	if limit <= 0 {
		return
	}
	if deadline := Deadline(now(), limit); m.Expires == 0 || deadline < m.Expires {
		m.MD.Expiry, m.Expires = limit, deadline
	}
}

// Passed reports whether a Deadline has come. It reads the clock only if there is one.
func Passed(deadline int64, now func() time.Time) bool {
	return deadline != 0 && deadline <= now().UnixNano()
}

// Remaining is the reverse of Deadline. It is never less than 1, unless unlimited.
func Remaining(deadline int64, now func() time.Time) int32 {
	if deadline == 0 {
		return mq.MQEI_UNLIMITED
	}
	return int32(min(max(1, (deadline-now().UnixNano()+expiryUnit-1)/expiryUnit), 1<<31-1))
}

// PropertiesLength is what the message's properties count for against MAXMSGL and MAXPROPL.
func (m *Message) PropertiesLength() int { return mq.PropertiesLength(m.Properties) }

// CloneProperties returns properties that share no bytes with the caller's.
func CloneProperties(properties []mq.Property) []mq.Property {
	if len(properties) == 0 {
		return nil
	}
	cloned := slices.Clone(properties)
	for i := range cloned {
		cloned[i].Value = slices.Clone(cloned[i].Value)
	}
	return cloned
}
