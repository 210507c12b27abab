package mca

import (
	"errors"
	"strings"
	"unicode"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// Verb is in the header of a calling end's first frame, where a client has Connect.
const Verb protocol.Code = 64

// The other frames. A code is never changed or used again, and a release may send a new one only to a peer whose hello says that it reads it.
const (
	answerFrame protocol.Code = Verb + 1 + iota
	endFrame
	positionFrame
	startFrame
	startedFrame
	messageFrame
	commitFrame
	committedFrame
	heartbeatFrame
	probeFrame
	echoFrame
	quiesceFrame
	readyFrame
)

const (
	// maxControlPayload bounds every frame but a message. It has room for the longest DATALEN.
	maxControlPayload = 32 << 10
	maxWhyLength      = 1000
)

// A message frame's flags.
const (
	// flagFast marks a message that has no number.
	flagFast = 1 << iota
	// flagOvertakes marks a fast message that must not wait for the numbered ones before it, since their batch may stay open.
	flagOvertakes
)

// mark is the payload of the frames that speak of batches and numbers. Each uses some of the fields.
type mark struct {
	batch
	generation, next int64
	reset            bool
}

const (
	tagMarkLUWID store.Tag = iota + 1
	tagMarkCount
	tagMarkGeneration
	tagMarkNext
	tagMarkReset
)

func (m mark) encode() []byte {
	return store.Builder{}.Int(tagMarkLUWID, m.luwid).Int(tagMarkCount, m.count).Int(tagMarkGeneration, m.generation).
		Int(tagMarkNext, m.next).Int(tagMarkReset, transfer.OneIf(m.reset))
}

func decodeMark(payload []byte) (m mark, err error) {
	err = transfer.Fields{
		tagMarkLUWID: &m.luwid, tagMarkCount: &m.count, tagMarkGeneration: &m.generation, tagMarkNext: &m.next, tagMarkReset: &m.reset,
	}.Read(payload)
	if err == nil && (m.count < 0 || m.count > maxBatchSize || m.next < 0 || m.next > maxSeqWrap) {
		err = errors.New("its numbers are out of range")
	}
	return m, err
}

const (
	tagEndCause store.Tag = iota + 1
	tagEndWhy
	tagEndReason
	tagEndQueue
	tagEndSent
	tagEndExpected
	tagEndOther
)

func (e *Ending) encode() []byte {
	return store.Builder{}.Int(tagEndCause, int64(e.Cause)).Text(tagEndWhy, printable(e.Why)).Int(tagEndReason, int64(e.Reason)).
		Text(tagEndQueue, e.Queue).Int(tagEndSent, e.Sent).Int(tagEndExpected, e.Expected).Text(tagEndOther, e.Other)
}

func decodeEnding(payload []byte) *Ending {
	e, cause := &Ending{Remote: true}, int32(0)
	err := transfer.Fields{
		tagEndCause: &cause, tagEndWhy: &e.Why, tagEndReason: &e.Reason, tagEndQueue: &e.Queue,
		tagEndSent: &e.Sent, tagEndExpected: &e.Expected, tagEndOther: &e.Other,
	}.Read(payload)
	if err != nil || cause < 1 {
		return garbled("an end with no cause")
	}
	e.Cause, e.Why, e.Queue, e.Other = Cause(cause), printable(e.Why), printable(e.Queue), printable(e.Other)
	return e
}

// printable keeps a peer's text to one short line, since it goes in the log.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text[:min(len(text), maxWhyLength)])
}

func garbled(what string, args ...any) *Ending {
	return ending(Garbled, "the other end does not keep to emcue's channel protocol: it sent "+what, args...)
}
