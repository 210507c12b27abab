// Package protocol turns the calls of a Link into frames, and back. It is kept for ever, and every number in it is little-endian.
//
// The client sends a greeting and the server answers with its own. Both then speak the
// highest version that the two ranges share, or hang up if there is none.
//
//	0                               8        10       12
//	+-------------------------------+--------+--------+
//	| "EMCUE\r\n\x00"               | oldest | newest |
//	+-------------------------------+--------+--------+
//
// Frames follow, and the first is a call of Connect.
//
//	0                4      5       6        8                12
//	+----------------+------+-------+--------+----------------+---------
//	| payload length | kind | flags | verb   | request id     | payload
//	+----------------+------+-------+--------+----------------+---------
//
// A call's payload is its inputs. A reply repeats the call's verb and id, and its payload is the result
// and then the outputs. Between a call and its reply the client may send only cancel frames and heartbeats.
// On TCP, all of this may run inside TLS.
// codec.go gives the encoding of a field, and fields.go each payload's fields.
package protocol

import (
	"encoding/binary"
	"errors"

	"github.com/emcue-mq/emcue/internal/wire"
)

const (
	magic          = "EMCUE\r\n\x00"
	greetingLength = len(magic) + 4
	HeaderLength   = 12

	// MaxConnectPayload bounds what a peer can make the server hold before it has been admitted.
	MaxConnectPayload = 32 << 10
	// MaxKeptBuffer is the largest buffer that a connection keeps between calls.
	MaxKeptBuffer = 512 << 10
)

var ErrMalformed = errors.New("a frame is malformed")

type Kind uint8

const (
	KindCall Kind = iota + 1
	KindReply
	// KindOneWay is a put that gets no reply.
	KindOneWay
	// KindCancel ends the wait of the call with its id, which is still answered. It has no payload.
	KindCancel
	// KindNotice has a Notice in the place of its verb. A client skips those that it does not know,
	// and sends only NoticeHeartbeat.
	KindNotice
	// KindAcknowledgement follows the reply to the get with its id, if that reply asks for it. It has no payload or reply.
	KindAcknowledgement
)

// FlagCancellable marks a call that a cancel frame may follow, so that other calls do not pay for one.
// Unknown flags are ignored.
const FlagCancellable = 1

type Header struct {
	Length uint32
	Kind   Kind
	Flags  uint8
	Verb   Code
	ID     uint32
}

func (h Header) AppendTo(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, h.Length)
	b = append(b, byte(h.Kind), h.Flags)
	b = binary.LittleEndian.AppendUint16(b, uint16(h.Verb))
	return binary.LittleEndian.AppendUint32(b, h.ID)
}

func ParseHeader(b []byte) Header {
	return Header{
		Length: binary.LittleEndian.Uint32(b), Kind: Kind(b[4]), Flags: b[5],
		Verb: Code(binary.LittleEndian.Uint16(b[6:])), ID: binary.LittleEndian.Uint32(b[8:]),
	}
}

// CallLimit is the longest payload of a call. A local connection has no channel.
func CallLimit(c *wire.ChannelCall) int {
	if c == nil {
		return wire.MaxPayload
	}
	return min(wire.MaxPayload, int(c.MaxMsgLength)+wire.DescriptorRoom)
}
