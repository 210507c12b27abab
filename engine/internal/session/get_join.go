package session

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// joining is how a first segment and those after it make one message.
type joining struct {
	// segments are the later ones that are part of it.
	segments []*queue.Entry
	length   int
	warning  mq.Result
}

// planJoin needs no body. It stops, with a warning, at a segment that is encoded differently or would make the message too long.
func planJoin(first *queue.Entry, later []*queue.Entry) joining {
	j := joining{length: first.Length()}
	for i, e := range later {
		end := startOf(e, j.length) + e.Length()
		switch {
		case e.MD.CodedCharSetID != first.MD.CodedCharSetID:
			j.warning = mq.Warn(mq.MQRC_INCONSISTENT_CCSIDS, "the next segment has another CodedCharSetId; get the rest without MQGMO_COMPLETE_MSG")
		case e.MD.Encoding != first.MD.Encoding:
			j.warning = mq.Warn(mq.MQRC_INCONSISTENT_ENCODINGS, "the next segment has another Encoding; get the rest without MQGMO_COMPLETE_MSG")
		case end > mq.MaxMessageLength:
			j.warning = mq.Warn(mq.MQRC_INCOMPLETE_MSG, "at most 100 MiB are joined at a time; get the rest without MQGMO_COMPLETE_MSG")
		}
		if j.warning != mq.OK {
			break
		}
		j.segments, j.length = later[:i+1], end
	}
	return j
}

// within returns the later segments that hold a part of the message's first bytes.
func (j *joining) within(first *queue.Entry, bytes int) []*queue.Entry {
	if bytes >= j.length {
		return j.segments
	}
	end := first.Length()
	for i, e := range j.segments {
		start := startOf(e, end)
		if start >= bytes {
			return j.segments[:i]
		}
		end = start + e.Length()
	}
	return j.segments
}

// join returns the message's first bytes, and makes md, which is the first segment's, describe the whole.
func (j *joining) join(md *mq.MD, first *queue.Entry, bytes int) []byte {
	data := make([]byte, min(bytes, j.length))
	end := copy(data, first.Body.Data)
	for _, e := range j.within(first, bytes) {
		start := startOf(e, end)
		end = start + copy(data[start:], e.Body.Data)
	}
	for _, e := range j.segments {
		md.MsgFlags = e.MD.MsgFlags
		md.OriginalLength += e.MD.OriginalLength
	}
	if !mq.MoreSegments(md.MsgFlags) {
		md.MsgFlags &^= segmentFlags
		if md.MsgType != mq.MQMT_REPORT {
			md.OriginalLength = mq.MQOL_UNDEFINED
		}
	}
	return data
}

// startOf returns where a segment's data goes in a message joined as far as length.
// A report may hold only the start of each segment, so zeros fill the gaps.
func startOf(segment *queue.Entry, length int) int {
	if segment.Length() == 0 {
		return length
	}
	return max(length, int(segment.MD.Offset))
}

// Needs implements queue.Joiner.
func (r *receiver) Needs(first *queue.Entry, later []*queue.Entry) int {
	j := planJoin(first, later)
	return len(j.within(first, r.bytesNeeded(first, &j)))
}

// bytesNeeded returns how much of a joined message the get uses. A small buffer must not cost the memory of a long message.
func (r *receiver) bytesNeeded(first *queue.Entry, j *joining) int {
	options, room := r.call.GMO.Options, int(r.call.Room)
	asksForReport := func(e *queue.Entry) bool { return route.Delivery.Asked(e.Message) }
	if options&mq.MQGMO_ACCEPT_TRUNCATED_MSG != 0 && options&queue.BrowseOptions == 0 &&
		(r.keepsWhole || asksForReport(first) || slices.ContainsFunc(j.segments, asksForReport)) {
		return j.length
	}
	if !header.Starts(&first.MD.Format) {
		return room
	}
	if _, result := header.Split(header.Of(&first.MD), first.Body.Data); result.Failed() { // they go on in the next segment
		return j.length
	}
	return room + first.Length() // headers may be taken out
}
