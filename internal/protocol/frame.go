// Package protocol turns the calls of a Link into frames, and back. docs/internals/protocol.md specifies the bytes,
// which are kept for ever. Its tables are generated from verbs.go, fields.go and the constants here.
//
// Each end sends a greeting, and then frames. Every number is little-endian.
//
//	0                4      5       6        8                12
//	+----------------+------+-------+--------+----------------+---------
//	| payload length | kind | flags | verb   | request id     | payload
//	+----------------+------+-------+--------+----------------+---------
//
// A call's payload is its inputs. A reply repeats the call's verb and id, and its payload is the result
// and then the outputs. codec.go gives the encoding of a field, and fields.go each payload's fields.
package protocol

//go:generate go test -run "TestTheSpecificationIsCurrent|TestTheJavaClassesAreCurrent" . -update

import (
	"encoding/binary"
	"errors"

	"github.com/emcue-mq/emcue/internal/link"
)

const (
	magic          = "EMCUE\r\n\x00"
	greetingLength = len(magic) + 4
	// HeaderLength is the length of a frame without its payload.
	HeaderLength = 12

	// MaxConnectPayload bounds the first call, and so what a peer can make the server hold before it is admitted.
	MaxConnectPayload = 32 << 10
	// MaxKeptBuffer is the largest buffer that a connection keeps between calls.
	MaxKeptBuffer = 512 << 10
)

// ErrMalformed reports bytes that no release would send.
var ErrMalformed = errors.New("a frame is malformed")

// Kind says what a frame is for.
type Kind uint8

// The kinds of frame.
const (
	// KindCall asks the queue manager to run a verb.
	KindCall Kind = iota + 1
	// KindReply answers the call with its id.
	KindReply
	// KindOneWay is a put that gets no reply.
	KindOneWay
	// KindCancel ends the wait of the call with its id, which is still answered. It has no payload.
	KindCancel
	// KindNotice has a notice in the place of its verb, and no payload.
	KindNotice
	// KindAcknowledgement follows the reply to the get with its id, if that reply asks for it. It has no payload or reply.
	KindAcknowledgement
)

// FlagCancellable marks a call that a cancel frame may follow, so that other calls do not pay for one.
// Unknown flags are ignored.
const FlagCancellable = 1

// Header begins every frame.
type Header struct {
	Length uint32
	Kind   Kind
	Flags  uint8
	Verb   Code
	ID     uint32
}

// AppendTo encodes the header.
func (h Header) AppendTo(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, h.Length)
	b = append(b, byte(h.Kind), h.Flags)
	b = binary.LittleEndian.AppendUint16(b, uint16(h.Verb))
	return binary.LittleEndian.AppendUint32(b, h.ID)
}

// ParseHeader decodes the first HeaderLength bytes of b.
func ParseHeader(b []byte) Header {
	return Header{
		Length: binary.LittleEndian.Uint32(b), Kind: Kind(b[4]), Flags: b[5],
		Verb: Code(binary.LittleEndian.Uint16(b[6:])), ID: binary.LittleEndian.Uint32(b[8:]),
	}
}

// CallLimit is the longest payload of a call. A local connection has no channel.
func CallLimit(c *link.ChannelCall) int {
	if c == nil {
		return link.MaxPayload
	}
	return min(link.MaxPayload, int(c.MaxMsgLength)+link.DescriptorRoom)
}
