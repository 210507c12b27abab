package cluster

import (
	"errors"
	"fmt"
	"net"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// A batch closes once it has maxBatchMessages, or fullBatchBytes.
	maxBatchMessages = 1000
	fullBatchBytes   = 384 << 10
	// maxBatchBytes has room for the longest message, were it all properties.
	maxBatchBytes = 256 << 20
	// frameOverhead is more than a frame needs besides its part of the batch.
	frameOverhead = 256
	maxNumber     = 1 << 62
)

var errNoName = errors.New("it is from no queue manager's name")

// heading identifies a batch. It stays the same however often the batch is sent. One with no messages only says which number is next.
type heading struct {
	fromQMID, toQMID string
	// Numbers run on from one start to the next, but a restored queue manager would use them again. An epoch is never used again.
	epoch        int64
	first, count int64
}

func (h *heading) end() int64 { return h.first + h.count }

// frame is a part of a batch. A restart loses the non-persistent messages, so the parts of different attempts do not fit together.
type frame struct {
	heading
	attempt, offset, total int64
	data                   []byte
}

const (
	tagFromQMID store.Tag = iota + 1
	tagToQMID
	tagEpoch
	tagFirst
	tagCount
	tagAttempt
	tagOffset
	tagTotal
	tagData
)

func (h *heading) appendTo(b store.Builder) store.Builder {
	return b.Text(tagFromQMID, h.fromQMID).Text(tagToQMID, h.toQMID).Int(tagEpoch, h.epoch).Int(tagFirst, h.first).Int(tagCount, h.count)
}

func (h *heading) fields() fields {
	return fields{tagFromQMID: &h.fromQMID, tagToQMID: &h.toQMID, tagEpoch: &h.epoch, tagFirst: &h.first, tagCount: &h.count}
}

func (f *frame) encode() []byte {
	return f.appendTo(envelope(frameOverhead+len(f.data))).Int(tagAttempt, f.attempt).Int(tagOffset, f.offset).Int(tagTotal, f.total).Bytes(tagData, f.data)
}

func decodeFrame(data []byte) (*frame, error) {
	f := &frame{}
	wanted := f.fields()
	wanted[tagAttempt], wanted[tagOffset], wanted[tagTotal], wanted[tagData] = &f.attempt, &f.offset, &f.total, &f.data
	if err := wanted.open(data); err != nil {
		return nil, err
	}
	if f.epoch == 0 || f.first < 1 || f.first > maxNumber || f.count < 0 || f.count > maxBatchMessages || len(f.fromQMID) > mq.MQ_Q_MGR_IDENTIFIER_LENGTH ||
		f.total < 0 || f.total > maxBatchBytes || f.offset < 0 || f.offset > f.total-int64(len(f.data)) {
		return nil, errors.New("its numbers are out of range")
	}
	return f, nil
}

// appendMessage adds a message to a batch, which is a run of envelopes.
func appendMessage(parts net.Buffers, index int64, m *message.Message) net.Buffers {
	e := transfer.Envelope{Message: m, Index: index, User: m.Sender.User}
	if m.Sender.UID == message.ClusterUID { // or it would get what the next member has granted to this one's user of that name
		e.Home, e.User, _ = strings.Cut(e.User, memberSeparator)
	}
	return e.AppendTo(parts)
}

// Everything that members exchange is a version byte and then a record, and is kept for ever. A reader skips the fields that it does not know,
// so a later release adds fields freely. It may send a higher version, or a new kind of message, only to a member whose card says that it reads it.
const protocolVersion = 1

func envelope(capacity int) store.Builder {
	return append(make(store.Builder, 0, capacity), protocolVersion)
}

// fields reads a record.
type fields transfer.Fields

func (wanted fields) read(data []byte) error { return transfer.Fields(wanted).Read(data) }

func (wanted fields) open(data []byte) error {
	switch {
	case len(data) == 0:
		return errors.New("it is empty")
	case data[0] != protocolVersion:
		return fmt.Errorf("it has version %d, and this release reads version %d", data[0], protocolVersion)
	}
	return wanted.read(data[1:])
}
