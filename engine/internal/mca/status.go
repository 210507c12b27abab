package mca

import "time"

// LUWID identifies a batch.
type LUWID uint64

// Position is how far a channel has got. Its fields are CHSTATUS's INDOUBT, LSTSEQNO, LSTLUWID, CURSEQNO, CURLUWID and CURMSGS.
type Position struct {
	InDoubt         bool
	LastSequence    int64
	LastLUWID       LUWID
	CurrentSequence int64
	CurrentLUWID    LUWID
	CurrentMessages int
}

// Saved is what one end of a channel remembers of one partner.
type Saved struct {
	Channel string
	Sending bool
	// XmitQ is empty at a receiving end.
	XmitQ, RemoteQMgr, ConnName string
	Position
	// ResetSequence is the number that RESET CHANNEL has given and the partner has not yet been told, or 0.
	ResetSequence int64
}

// Status is a conversation's counts at one moment.
type Status struct {
	Position
	// Substate is an MQCHSSTATE_ value.
	Substate int32
	// Paused is set during message retry.
	Paused                                                 bool
	Messages, Batches                                      int64
	BytesSent, BytesReceived, BuffersSent, BuffersReceived int64
	// LastMessage is zero until there has been one.
	LastMessage time.Time
	// These are XBATCHSZ, NETTIME and XQTIME: averages over a short and a longer run. The times are in microseconds.
	BatchSize, NetTime, QueueTime [2]int64
}
