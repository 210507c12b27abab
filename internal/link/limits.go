package link

import "github.com/emcue-mq/emcue/internal/mq"

const (
	// DescriptorRoom is what a call may hold beside its message.
	DescriptorRoom = 1 << 20
	// MaxPayload is the length of the longest call or reply, once it is encoded.
	MaxPayload = mq.MaxMessageLength + DescriptorRoom
	// MaxProperties bounds the properties of one message.
	MaxProperties = 1 << 16
	// MaxRows bounds the rows of a command's reply. MaxPayload is usually reached first.
	MaxRows = 1 << 22
	// MaxRowItems bounds the attributes of a row, and the items of each attribute.
	MaxRowItems = 1024
	// MaxClientIDLength is the longest client id, in bytes.
	MaxClientIDLength = 1024
	// MaxDelay is the longest delivery delay, in milliseconds: 36,500 days.
	MaxDelay = 36500 * 24 * 60 * 60 * 1000
)

// FitsReply reports whether a frame can carry the outputs. A message that was taken and then did not fit would be lost.
func (call *GetCall) FitsReply() bool {
	return len(call.Properties) <= MaxProperties && len(call.Data) <= call.RoomInReply()
}

// RoomInReply returns the most data that a frame can carry beside the get's properties.
func (call *GetCall) RoomInReply() int {
	const descriptors, perProperty = 512 << 10, 20 // beyond what PropertiesLength counts
	return MaxPayload - descriptors - mq.PropertiesLength(call.Properties) - perProperty*len(call.Properties)
}

// CheckChannelLength applies a channel's MAXMSGL to a message.
func CheckChannelLength(length int, limit int32) mq.Result {
	if length > int(limit) {
		return mq.Failf(mq.MQRC_DATA_LENGTH_ERROR,
			"the message has %d bytes and the channel carries %d; raise MAXMSGL on the server-connection channel, and MaxMsgLength at the client", length, limit)
	}
	return mq.OK
}

// ShortFrame is the longest frame that a Budget does not count.
const ShortFrame = 32 << 10

// Budget counts one connection's buffers against its queue manager's memory.
type Budget interface {
	// Receive adds a frame that is about to be read, unless there is no room.
	Receive(bytes int) mq.Result
	// Writing replaces the count, before a long reply is written.
	Writing(bytes int)
	// Idle replaces the count between calls, and reports whether there is room to keep buffers of that size.
	Idle(bytes int) (spare bool)
}
