// Package transfer has what message channels and the cluster share: numbered batches, and the envelope in which a message
// passes from one queue manager to another.
//
// Both deliver each message once by the same steps:
//
//  1. The sender takes messages from a transmission queue, numbers them, and stores which they are. The batch is then in doubt.
//  2. The receiver stores the number that it has reached, in the commit that delivers them.
//  3. The sender removes them, in the commit that stores that they are no longer in doubt.
//
// A sender that starts with a batch in doubt takes the same messages again, before anything else can.
package transfer

import (
	"encoding/binary"
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Item is a message that has been taken from a transmission queue and numbered.
type Item struct {
	// Index counts from the batch's first number.
	Index int64
	Entry *queue.Entry
}

// Length is what a message counts for in the size of a batch.
func Length(e *queue.Entry) int64 {
	return int64(mq.MQMD_LENGTH_2 + len(e.Body.Data) + e.PropertiesLength())
}

// A sender's record has these fields for each message in doubt, since with NPMCLASS(HIGH) a non-persistent one outlasts a restart too.
const (
	tagItemIndex store.Tag = iota + 32
	tagItemToken
)

// AppendItems adds the messages in doubt to a sender's record, whose own tags must be below 32.
func AppendItems(b store.Builder, items []Item) store.Builder {
	for _, item := range items {
		token := item.Entry.Token()
		b = b.Int(tagItemIndex, item.Index).Bytes(tagItemToken, token[:])
	}
	return b
}

// Retake takes the messages that a sender's record names, during start-up. It skips those that have gone, which is all if from is nil.
func Retake(record []byte, journal *uow.Journal, from *agent.Input) (items []Item, err error) {
	var index int64
	err = Fields{tagItemIndex: &index, tagItemToken: func(token store.Field) error {
		if len(token) != 16 {
			return errors.New("a message's token is cut short")
		}
		// If the message has gone, no new one may get its token while this record names it.
		journal.Sequence.Seen(binary.BigEndian.Uint64(token[8:]) << 8 >> 8)
		if from == nil {
			return nil
		}
		e, result := from.Take(queue.Match{Match: mq.Match{Token: [16]byte(token)}})
		if e != nil {
			items = append(items, Item{index, e})
		}
		if result.Failed() {
			return errors.New(result.Why)
		}
		return nil
	}}.Read(record)
	return items, err
}
