package wire

// The protocol. It is kept for ever, and every number in it is little-endian.
//
// The client sends a greeting and the server answers with its own. Both then speak the
// highest version that the two ranges share, or hang up if there is none.
//
//	0                               8        10       12
//	+-------------------------------+--------+--------+
//	| "EMCUE\r\n\x00"               | oldest | newest |
//	+-------------------------------+--------+--------+
//
// Frames follow, and the first is a call of verbConnect.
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

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	magic          = "EMCUE\r\n\x00"
	greetingLength = len(magic) + 4
	headerLength   = 12

	// maxConnectPayload bounds what a peer can make the server hold before it has been admitted.
	maxConnectPayload = 32 << 10
	// descriptorRoom is what a frame may hold beside its message.
	descriptorRoom = 1 << 20
	maxPayload     = mq.MaxMessageLength + descriptorRoom
	// maxKeptBuffer is the largest buffer that a connection keeps between calls.
	maxKeptBuffer = 512 << 10
)

var errMalformed = errors.New("a frame is malformed")

type frameKind uint8

const (
	kindCall frameKind = iota + 1
	kindReply
	// kindOneWay is a put that gets no reply.
	kindOneWay
	// kindCancel ends the wait of the call with its id, which is still answered. It has no payload.
	kindCancel
	// kindNotice has a Notice in the place of its verb. A client skips those that it does not know,
	// and sends only NoticeHeartbeat.
	kindNotice
	// kindAcknowledgement follows the reply to the get with its id, if that reply asks for it. It has no payload or reply.
	kindAcknowledgement
)

// flagCancellable marks a call that a cancel frame may follow, so that other calls do not pay for one.
// Unknown flags are ignored.
const flagCancellable = 1

type verb uint16

const (
	verbConnect verb = iota + 1
	verbDisconnect
	verbOpen
	verbClose
	verbPut
	verbGet
	verbSubscribe
	verbRequestPublications
	verbInquire
	verbSet
	verbCommit
	verbBackout
	verbCommand

	verbStat  verb = 24
	verbBegin verb = 25
)

type header struct {
	length uint32
	kind   frameKind
	flags  uint8
	verb   verb
	id     uint32
}

func (h header) appendTo(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(b, h.length)
	b = append(b, byte(h.kind), h.flags)
	b = binary.LittleEndian.AppendUint16(b, uint16(h.verb))
	return binary.LittleEndian.AppendUint32(b, h.id)
}

func parseHeader(b []byte) header {
	return header{
		length: binary.LittleEndian.Uint32(b), kind: frameKind(b[4]), flags: b[5],
		verb: verb(binary.LittleEndian.Uint16(b[6:])), id: binary.LittleEndian.Uint32(b[8:]),
	}
}

// versions is the range of protocol versions that one end speaks.
type versions struct{ oldest, newest uint16 }

var ourVersions = versions{1, 1}

func (v versions) greeting() []byte {
	b := binary.LittleEndian.AppendUint16([]byte(magic), v.oldest)
	return binary.LittleEndian.AppendUint16(b, v.newest)
}

// checkGreeting returns an error unless the peer shares a version with this release.
func checkGreeting(b []byte) error {
	if err := checkStart(b); err != nil {
		return err
	}
	theirs := versions{binary.LittleEndian.Uint16(b[len(magic):]), binary.LittleEndian.Uint16(b[len(magic)+2:])}
	if max(theirs.oldest, ourVersions.oldest) > min(theirs.newest, ourVersions.newest) {
		return fmt.Errorf("the other end speaks protocol versions %d to %d and this one %d to %d; upgrade the older emcue",
			theirs.oldest, theirs.newest, ourVersions.oldest, ourVersions.newest)
	}
	return nil
}
