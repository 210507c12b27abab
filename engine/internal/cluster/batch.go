package cluster

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/engine/internal/uow"
)

// batch is messages that have been taken from the transmission queue and numbered. Committing its unit removes them.
type batch struct {
	heading
	unit  *uow.Unit
	items []transfer.Item
	// strays were put on the queue by a program, and are not sent.
	strays []*message.Message
	bytes  int64
}

func (b *batch) add(index int64, e *queue.Entry) {
	b.unit.Got(e)
	b.bytes += transfer.Length(e)
	if e.Scope < message.OutboundPut {
		b.strays = append(b.strays, e.Message)
	} else {
		b.items = append(b.items, transfer.Item{Index: index, Entry: e})
	}
}

// giveBack returns the messages to their queue. b may be nil.
func (b *batch) giveBack() {
	if b != nil {
		b.unit.Cancel()
	}
}

// encode returns a sender's stored state, which begins with the heading of the batch in doubt, or else of the next.
func (s *sender) encode() []byte {
	if s.inDoubt == nil {
		return s.next.appendTo(nil)
	}
	return transfer.AppendItems(s.inDoubt.appendTo(nil), s.inDoubt.items)
}

// load takes the batch in doubt again, during start-up, so that it is sent under the same numbers.
func (s *sender) load(stored []byte) error {
	if stored == nil {
		return nil
	}
	journal := s.cluster.Env.Journal
	b := &batch{unit: journal.Immediate()}
	if err := b.fields().read(stored); err != nil {
		return err
	}
	items, err := transfer.Retake(stored, journal, s.input)
	if err != nil {
		return err
	}
	for _, item := range items {
		b.add(item.Index, item.Entry)
	}
	s.next = heading{fromQMID: s.cluster.qmid, toQMID: b.toQMID, epoch: random(), first: b.end()}
	if b.count > 0 {
		s.inDoubt = b
	}
	return nil
}
