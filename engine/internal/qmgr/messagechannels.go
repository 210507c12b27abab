package qmgr

import (
	"crypto/tls"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// MessageChannels is what commands can see of, and do to, the senders, receivers, servers and requesters.
type MessageChannels interface {
	// Start does not wait for the channel to run. It fails with MQRCCF_CHANNEL_IN_USE if the channel is active.
	// A warning says why a channel that was started cannot run.
	Start(*catalog.Object) mq.Result
	// Stop fails with MQRCCF_CHANNEL_NOT_ACTIVE if it has nothing to do. With Force it returns once the channel has ended.
	Stop(*catalog.Object, ChannelStop) mq.Result
	// Ping returns nil if length bytes have come back from the partner.
	Ping(o *catalog.Object, length int) *mca.Ending
	// Current returns the instances that are not INACTIVE, in order of name. A stopped channel has one.
	Current() []ChannelStatus
	// Defined follows a DEFINE of the channel, with or without REPLACE.
	Defined(*catalog.Object) mq.Result
	// Delete runs remove, which takes the channel out of the catalog, unless the channel is active or in doubt.
	Delete(o *catalog.Object, remove func() mq.Result) mq.Result
	// StartInitiator is START CHINIT. A blank name means SYSTEM.CHANNEL.INITQ.
	StartInitiator(initQ string) mq.Result
	// InitiatorRunning reports whether trigger messages on SYSTEM.CHANNEL.INITQ start channels.
	InitiatorRunning() bool
	// Triggered names the channel, if any, that an initiator would be asked to start by the put of a message with this priority.
	Triggered(xmitQ *catalog.Object, priority int32) string
}

// ChannelStatus is an instance of a message channel at one moment.
type ChannelStatus struct {
	// Definition is the channel's as it was when the instance last tried to start.
	Definition *attr.Object
	// State is an MQCHS_ value. Substate, which is in Status, is set before there is a conversation too.
	State int32
	mca.Status
	// Job tells the instances of one start of the queue manager apart.
	Job     uint64
	Started time.Time
	// ConnName is the partner's address, or CONNAME until there is one. LocalAddress is blank until then.
	ConnName, LocalAddress string
	// Called is set at the end that made the connection.
	Called bool
	// Peer and Terms are zero until the two ends have agreed.
	Peer  mca.Hello
	Terms mca.Terms
	// TLS is nil on a plain connection.
	TLS *tls.ConnectionState
	// User is the one with whose authority a receiving end puts.
	User                              string
	ShortRetriesLeft, LongRetriesLeft int32
	// NextRetry is set while the state is RETRYING.
	NextRetry     time.Time
	StopRequested bool
	// Failure is why a channel is RETRYING or STOPPED. It is nil after STOP CHANNEL.
	Failure *mca.Ending
}
