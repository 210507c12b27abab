package mca

import "github.com/emcue-mq/emcue/internal/protocol"

// Verb is in the header of a calling end's first frame, where a client has Connect.
const Verb protocol.Code = 64

// Purpose says why an end has called. The values cross the network.
type Purpose int

// The purposes.
const (
	// ToSend is a sender's or a server's, and its partner is a receiver or a requester.
	ToSend Purpose = iota + 1
	// ToReceive is a requester's. A server then sends on the same connection, and a sender calls back.
	ToReceive
	// ToPing is PING CHANNEL's.
	ToPing
)

// Hello is what each end says of itself.
type Hello struct {
	// Purpose is the calling end's.
	Purpose Purpose
	Channel string
	// Type is an MQCHT_ value.
	Type int32
	// Release is in the form of RVERSION.
	QMgrName, QMID, Release string
	Terms
}

// Terms are the settings on which the two ends agree.
type Terms struct {
	BatchSize, MaxMsgLength, SeqWrap int32
	// Heartbeat is in seconds.
	Heartbeat int32
	// Fast is NPMSPEED(FAST).
	Fast bool
}
