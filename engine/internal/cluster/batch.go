package cluster

import (
	"encoding/binary"
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// batch is messages that have been taken from the transmission queue and numbered. Committing its unit removes them.
type batch struct {
	heading
	unit  *uow.Unit
	items []item
	// strays were put on the queue by a program, and are not sent.
	strays []*message.Message
	bytes  int64
}

type item struct {
	index int64
	entry *queue.Entry
}

func (b *batch) add(index int64, e *queue.Entry) {
	b.unit.Got(e)
	b.bytes += int64(mq.MQMD_LENGTH_2 + len(e.Body.Data) + e.PropertiesLength())
	if e.Scope < message.OutboundPut {
		b.strays = append(b.strays, e.Message)
	} else {
		b.items = append(b.items, item{index, e})
	}
}

// giveBack returns the messages to their queue. b may be nil.
func (b *batch) giveBack() {
	if b != nil {
		b.unit.Cancel()
	}
}

// A sender's stored state is the heading of the batch in doubt, or else of the next. These fields follow for each message in doubt,
// since with NPMCLASS(HIGH) a non-persistent one outlasts a restart too.
const (
	tagItemIndex store.Tag = iota + 32
	tagItemToken
)

func (s *sender) encode() []byte {
	if s.inDoubt == nil {
		return s.next.appendTo(nil)
	}
	b := s.inDoubt.appendTo(nil)
	for _, item := range s.inDoubt.items {
		token := item.entry.Token()
		b = b.Int(tagItemIndex, item.index).Bytes(tagItemToken, token[:])
	}
	return b
}

// load takes the batch in doubt again, during start-up, so that it is sent under the same numbers.
func (s *sender) load(stored []byte) error {
	if stored == nil {
		return nil
	}
	journal := s.cluster.Env.Journal
	b, index := &batch{unit: journal.Immediate()}, int64(0)
	wanted := b.fields()
	wanted[tagItemIndex] = &index
	wanted[tagItemToken] = func(token store.Field) error {
		if len(token) != 16 {
			return errors.New("a message's token is cut short")
		}
		// If the message has gone, no new one may get its token while this record names it.
		journal.Sequence.Seen(binary.BigEndian.Uint64(token[8:]) << 8 >> 8)
		e, result := s.input.Take(queue.Match{Match: mq.Match{Token: [16]byte(token)}})
		if e != nil {
			b.add(index, e)
		}
		return failure(result)
	}
	if err := wanted.read(stored); err != nil {
		return err
	}
	s.next = heading{fromQMID: s.cluster.qmid, toQMID: b.toQMID, epoch: random(), first: b.end()}
	if b.count > 0 {
		s.inDoubt = b
	}
	return nil
}
