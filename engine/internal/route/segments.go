package route

import (
	"bytes"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// segmentUnit divides the length of every segment that the queue manager makes, but the last.
const segmentUnit = 16

// Segments splits a message that allows it, and is too long for the route's queue. It returns nil if the message must go whole.
func (r *Route) Segments(whole *message.Message, data []byte) (segments []*queue.Entry) {
	size, later := r.segmentSizes(whole, data)
	for at := 0; size > 0 && at < len(data); at, size = at+size, later {
		e := queue.NewEntry()
		e.CopyFrom(whole)
		e.Delay = whole.Delay
		e.SetData(bytes.Clone(data[at:min(at+size, len(data))]))
		md := &e.MD
		md.MsgFlags, md.Offset, md.OriginalLength = md.MsgFlags&^mq.MQMF_LAST_SEGMENT|mq.MQMF_SEGMENT, md.Offset+int32(at), int32(len(e.Body.Data))
		if at+size >= len(data) && !mq.MoreSegments(whole.MD.MsgFlags) {
			md.MsgFlags |= mq.MQMF_LAST_SEGMENT
		}
		if at > 0 {
			e.Properties = nil
		}
		segments = append(segments, e)
	}
	return segments
}

// segmentSizes returns how much data goes in a message's first segment and in each later one, or zeros if it must go whole.
func (r *Route) segmentSizes(whole *message.Message, data []byte) (first, later int) {
	if whole.MD.MsgFlags&mq.MQMF_SEGMENTATION_ALLOWED == 0 || r.Local == nil || len(data) > mq.MaxMessageLength {
		return 0, 0
	}
	room := min(r.Room(), mq.MaxMessageLength-whole.PropertiesLength())
	if len(data) <= room {
		return 0, 0
	}
	// The first holds every header and some data besides. Its properties take none of its room.
	description := header.Of(&whole.MD)
	properties := rfh2.PropertiesLength(description, data)
	later = room - room%segmentUnit
	if len(data)-properties <= room || later < segmentUnit || later+properties <= header.Length(description, data) {
		return 0, 0
	}
	return later + properties, later
}

// DeliverSegments is DeliverOrStage for what Segments returned. It puts all or none, and they count as one message.
func (r *Route) DeliverSegments(unit *uow.Unit, segments []*queue.Entry) mq.Result {
	start := unit.Savepoint()
	for i, e := range segments {
		before := unit.Savepoint()
		if result := r.DeliverOrStage(unit, e); result.Failed() {
			unit.UndoPuts(start)
			return result
		}
		if i > 0 {
			unit.Exempt(before)
		}
	}
	return mq.OK
}
