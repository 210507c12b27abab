package queue

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// WholeOptions are the MQGMO options under which a message counts only with the rest of its group or its segments.
const WholeOptions = mq.MQGMO_COMPLETE_MSG | mq.MQGMO_ALL_SEGMENTS_AVAILABLE | mq.MQGMO_ALL_MSGS_AVAILABLE

// ending is a group, with the flag of a last message or of a last segment.
type ending struct {
	groupID mq.ID
	flag    int32
}

// countEndings keeps count of the last parts on the queue, so that a group that is still arriving is never sorted.
func (q *Queue) countEndings(e *Entry, delta int) {
	for _, flag := range [...]int32{mq.MQMF_LAST_MSG_IN_GROUP, mq.MQMF_LAST_SEGMENT} {
		if e.MD.MsgFlags&flag == 0 {
			continue
		}
		if q.endings == nil {
			q.endings = map[ending]int{}
		}
		key := ending{e.MD.GroupID, flag}
		q.endings[key] += delta
		if q.endings[key] == 0 {
			delete(q.endings, key)
		}
	}
}

// neededEnding returns the flag of the last part that a get with these options needs besides e, or 0 if e counts alone.
func neededEnding(e *Entry, options int32) int32 {
	switch {
	case options&mq.MQGMO_ALL_MSGS_AVAILABLE != 0 && e.MD.MsgFlags&mq.MQMF_MSG_IN_GROUP != 0:
		return mq.MQMF_LAST_MSG_IN_GROUP
	case options&WholeOptions != 0 && e.MD.MsgFlags&mq.MQMF_SEGMENT != 0:
		return mq.MQMF_LAST_SEGMENT
	}
	return 0
}

// mayServe reports whether an entry's arrival can give a waiting request a message: itself, or one that it completes.
func (q *Queue) mayServe(e *Entry, request *Request) bool {
	if flag := neededEnding(e, request.Options); flag != 0 {
		return q.endings[ending{e.MD.GroupID, flag}] > 0
	}
	by := request.Match.Selector
	return request.Match.Matches(e) && (by == nil || e.form == paged || verdictOn(e.resident(), by) == selected)
}

func (q *Queue) isMember(m, of *Entry, request *Request) bool {
	return m.MD.GroupID == of.MD.GroupID && request.reader.canSee(m, 0) && !q.expired(m)
}

// members returns the entries of e's group that a request can see, in logical order, with duplicates in queue order.
func (q *Queue) members(e *Entry, request *Request) (members []*Entry) {
	sets := []*set{&q.available}
	if own := q.unsettled[request.Owner]; own != nil {
		sets = append(sets, own)
	}
	for _, s := range sets {
		group, o := s.candidates(&mq.Match{GroupID: e.MD.GroupID})
		for m := group.first; m != nil; m = neighbour(o, m, right) {
			if q.isMember(m, e, request) {
				members = append(members, m)
			}
		}
	}
	slices.SortStableFunc(members, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(a.MD.MsgSeqNumber, b.MD.MsgSeqNumber), cmp.Compare(a.MD.Offset, b.MD.Offset))
	})
	return members
}

// joinable reports whether two segments can be of one message. Reports are joined only with others of their Feedback.
func joinable(a, b *mq.MD) bool {
	if a.MsgType != mq.MQMT_REPORT && b.MsgType != mq.MQMT_REPORT {
		return true
	}
	return a.MsgType == b.MsgType && a.Feedback == b.Feedback
}

// segments returns the entries that make up one logical message of a sorted group, or nil if any is missing.
// If first is not nil, they are those that follow it and can be joined to it.
func segments(members []*Entry, seqNumber int32, first *Entry) (parts []*Entry) {
	at, _ := slices.BinarySearchFunc(members, seqNumber, func(m *Entry, n int32) int { return cmp.Compare(m.MD.MsgSeqNumber, n) })
	offset := int64(0)
	if first != nil {
		offset = int64(first.MD.OriginalLength)
	}
	for _, m := range members[at:] {
		if m.MD.MsgSeqNumber != seqNumber || int64(m.MD.Offset) > offset {
			break
		}
		if int64(m.MD.Offset) < offset || first != nil && (m == first || !joinable(&first.MD, &m.MD)) {
			continue
		}
		parts = append(parts, m)
		if !mq.MoreSegments(m.MD.MsgFlags) {
			return parts
		}
		offset += int64(m.MD.OriginalLength)
	}
	return nil
}

func wholeGroup(members []*Entry) bool {
	for seqNumber := int32(1); ; seqNumber++ {
		parts := segments(members, seqNumber, nil)
		if parts == nil || !mq.MoreMessages(parts[len(parts)-1].MD.MsgFlags) {
			return parts != nil
		}
	}
}

// wholeness applies WholeOptions during one search, and looks at each group only once.
type wholeness map[mq.ID]groupView

type groupView struct {
	members []*Entry
	whole   bool
}

func (w *wholeness) allows(q *Queue, e *Entry, request *Request) bool {
	flag, joins := neededEnding(e, request.Options), request.Options&mq.MQGMO_COMPLETE_MSG != 0
	switch {
	case flag == 0:
		return true
	case joins && e.MD.Offset != 0, q.endings[ending{e.MD.GroupID, flag}] == 0:
		return false
	case flag == mq.MQMF_LAST_MSG_IN_GROUP && !w.view(q, e, request).whole:
		return false
	case flag == mq.MQMF_LAST_MSG_IN_GROUP && !joins:
		return true
	case e.MD.Offset == 0 && (!mq.MoreSegments(e.MD.MsgFlags) || q.adjacentSegments(e, request) != nil):
		return true
	case joins:
		return segments(w.view(q, e, request).members, e.MD.MsgSeqNumber, e) != nil
	}
	return segments(w.view(q, e, request).members, e.MD.MsgSeqNumber, nil) != nil
}

func (w *wholeness) view(q *Queue, e *Entry, request *Request) groupView {
	view, seen := (*w)[e.MD.GroupID]
	if !seen {
		if *w == nil {
			*w = wholeness{}
		}
		view.members = q.members(e, request)
		view.whole = request.Options&mq.MQGMO_ALL_MSGS_AVAILABLE != 0 && wholeGroup(view.members)
		(*w)[e.MD.GroupID] = view
	}
	return view
}

// adjacentSegments returns the rest of a first segment's message, if it comes next in its group and in order.
// It nearly always does, which saves sorting a long group for each of its messages.
func (q *Queue) adjacentSegments(first *Entry, request *Request) []*Entry {
	if first.state != available {
		return nil
	}
	var following []*Entry
	_, o := q.available.candidates(&mq.Match{GroupID: first.MD.GroupID})
	for m := neighbour(o, first, right); m != nil && m.MD.MsgSeqNumber == first.MD.MsgSeqNumber && q.isMember(m, first, request); m = neighbour(o, m, right) {
		following = append(following, m)
		if !mq.MoreSegments(m.MD.MsgFlags) {
			break
		}
	}
	return segments(following, first.MD.MsgSeqNumber, first)
}

// laterSegments returns what MQGMO_COMPLETE_MSG joins to e.
func (q *Queue) laterSegments(e *Entry, request *Request) []*Entry {
	if request.Options&mq.MQGMO_COMPLETE_MSG == 0 || !mq.MoreSegments(e.MD.MsgFlags) || e.MD.Offset != 0 {
		return nil
	}
	if later := q.adjacentSegments(e, request); later != nil {
		return later
	}
	return segments(q.members(e, request), e.MD.MsgSeqNumber, e)
}
