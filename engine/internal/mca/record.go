package mca

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// partner is the other end of a channel. qmgrName is empty in the record that holds a reset until the channel first runs.
type partner struct {
	sending  bool
	qmgrName string
}

// record is what one end of a channel stores about one partner.
type record struct {
	agents  *Agents
	channel string
	partner

	// writing is held across each commit, so that the store gets the states in order.
	writing sync.Mutex
	// state is what the store has, and encoded is its bytes.
	state   state
	encoded []byte
	// replaces is the record from which this one has taken over a reset.
	replaces *record

	holder *Conversation
	// items are the messages in doubt. They belong to the holder, or else to a command.
	items []transfer.Item
}

type state struct {
	stored          bool
	xmitQ, connName string
	// generation tells one record of a receiver's from a later one for the same sender. The sender's record has the same.
	generation int64
	// last is the last batch that the receiver committed, or the part of it that it did, and sequence is its last number.
	last     batch
	sequence int64
	// doubt has no messages unless it is in doubt. wrap is SEQWRAP when it was numbered.
	doubt batch
	wrap  int64
	// reset is the number that the next conversation starts with, or 0.
	reset int64
}

// batch is count numbered messages.
type batch struct{ luwid, count int64 }

// after returns the number that comes count after a sequence number. Numbers run from 1 to wrap, and 0 comes before the first.
func after(sequence, count, wrap int64) int64 {
	if count == 0 {
		return sequence
	}
	return (sequence+count-1)%wrap + 1
}

// next returns the number of the next message.
func (s *state) next(wrap int64) int64 { return cmp.Or(s.reset, after(s.sequence, 1, wrap)) }

// settle ends the doubt, given how many of the batch's messages arrived.
func (s *state) settle(arrived int64) {
	if arrived > 0 {
		s.last, s.sequence = batch{s.doubt.luwid, arrived}, after(s.sequence, arrived, s.wrap)
	}
	s.doubt = batch{}
}

func (s *state) position() Position {
	return Position{
		InDoubt: s.doubt.count > 0, LastSequence: s.sequence, LastLUWID: LUWID(s.last.luwid), CurrentMessages: int(s.doubt.count),
		CurrentSequence: after(s.sequence, s.doubt.count, s.wrap), CurrentLUWID: LUWID(cmp.Or(s.doubt.luwid, s.last.luwid)),
	}
}

// A key in store.Transfers is one of these bytes, the channel's name, a blank and the partner's name.
const (
	sendingKey   = "s"
	receivingKey = "r"
)

const (
	tagXmitQ store.Tag = iota + 1
	tagConnName
	tagGeneration
	tagLastLUWID
	tagLastCount
	tagSequence
	tagDoubtLUWID
	tagDoubtCount
	tagWrap
	tagReset
)

func (r *record) key() []byte {
	kind := receivingKey
	if r.sending {
		kind = sendingKey
	}
	return []byte(kind + r.channel + " " + r.qmgrName)
}

func (s *state) encode() store.Builder {
	return make(store.Builder, 0, 256).Text(tagXmitQ, s.xmitQ).Text(tagConnName, s.connName).Int(tagGeneration, s.generation).
		Int(tagLastLUWID, s.last.luwid).Int(tagLastCount, s.last.count).Int(tagSequence, s.sequence).
		Int(tagDoubtLUWID, s.doubt.luwid).Int(tagDoubtCount, s.doubt.count).Int(tagWrap, s.wrap).Int(tagReset, s.reset)
}

func (a *Agents) decodeRecord(key, value []byte) (*record, error) {
	start, qmgrName, found := strings.Cut(string(key), " ")
	if !found || len(start) < 2 {
		return nil, fmt.Errorf("it has the key %q", key)
	}
	r := &record{agents: a, channel: start[1:], partner: partner{start[:1] == sendingKey, qmgrName}, encoded: bytes.Clone(value)}
	s := &r.state
	s.stored = true
	err := transfer.Fields{
		tagXmitQ: &s.xmitQ, tagConnName: &s.connName, tagGeneration: &s.generation, tagLastLUWID: &s.last.luwid, tagLastCount: &s.last.count,
		tagSequence: &s.sequence, tagDoubtLUWID: &s.doubt.luwid, tagDoubtCount: &s.doubt.count, tagWrap: &s.wrap, tagReset: &s.reset,
	}.Read(value)
	if err == nil && s.doubt.count != 0 && s.wrap < 1 {
		err = fmt.Errorf("%q has a batch with no SEQWRAP", key)
	}
	return r, err
}

func (r *record) read() (state, *Conversation) {
	r.agents.mu.Lock()
	defer r.agents.mu.Unlock()
	return r.state, r.holder
}

// commit stores a change of state with the rest of a unit's work. change may replace r.items.
func (r *record) commit(unit *uow.Unit, change func(*state)) mq.Result {
	r.writing.Lock()
	defer r.writing.Unlock()
	s, _ := r.read()
	items := r.items
	change(&s)
	s.stored = true
	encoded := transfer.AppendItems(s.encode(), r.items)
	unit.AddRecords(func(changes *store.Batch) {
		changes.Set(store.Transfers, r.key(), encoded)
		if r.replaces != nil {
			changes.Delete(store.Transfers, r.replaces.key())
		}
	})
	if result := unit.Commit(); result.Failed() {
		r.items = items // since a reset may store them before they have been taken again
		return result
	}
	if r.replaces != nil {
		r.agents.drop(r.replaces)
	}
	r.agents.mu.Lock()
	defer r.agents.mu.Unlock()
	r.state, r.encoded, r.replaces = s, encoded, nil
	return mq.OK
}

// resolve ends the doubt. from, which may be nil, is told of the messages that leave.
func (r *record) resolve(arrived int64, from *agent.Input) mq.Result {
	return r.advance(arrived, from, nil, func(*state) {})
}

// advance is one commit that ends the doubt, and puts the next batch in doubt. If it fails, the next batch's messages have been given back.
func (r *record) advance(arrived int64, from *agent.Input, next []transfer.Item, number func(*state)) mq.Result {
	journal := r.agents.env.Journal
	unit := journal.Immediate()
	var unsent []transfer.Item
	for _, item := range r.items {
		switch {
		case item.Index >= arrived:
			unsent = append(unsent, item)
		case from != nil:
			from.Remove(unit, item.Entry)
		default:
			unit.Got(item.Entry)
		}
	}
	result := r.commit(unit, func(s *state) {
		s.settle(arrived)
		number(s)
		r.items = next
	})
	giveBack(journal, unsent)
	if result.Failed() { // the unit has been undone, and the store still has the earlier batch in doubt
		giveBack(journal, next)
		_ = r.retake() // it fails only if the store has, which ends the queue manager
	}
	return result
}

// retake takes the messages that the store has in doubt.
func (r *record) retake() (err error) {
	r.writing.Lock()
	defer r.writing.Unlock()
	var from *agent.Input
	if s, _ := r.read(); s.doubt.count > 0 {
		// The queue can have been deleted only if the messages were not persistent, and have gone with a restart.
		if from, _ = r.agents.connect().Open(s.xmitQ, false); from != nil {
			defer from.Close()
		}
	}
	r.items, err = transfer.Retake(r.encoded, r.agents.env.Journal, from)
	for _, item := range r.items {
		item.Entry.Shed()
	}
	return err
}

func giveBack(journal *uow.Journal, items []transfer.Item) {
	unit := journal.Immediate()
	for _, item := range items {
		unit.Got(item.Entry)
	}
	unit.Cancel()
}
