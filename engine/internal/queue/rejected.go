package queue

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/mq"
)

// rejected remembers how far into each rank a reader has refused every available entry, by its selector or
// for being marked. So a backlog that is for other readers is tested once, and not at every get.
type rejected struct {
	reader       *Reader
	selector     *selector.Selector
	unmarkedOnly bool

	upTo [MaxRank + 1]position
	// until is when the first co-operative mark among those entries wears off, or zero.
	until time.Time
}

// rejectedFor returns the reader's record for a request, or nil if it needs none. The queue keeps it true until the reader closes.
func (r *Reader) rejectedFor(request *Request) *rejected {
	fresh := rejected{reader: r, selector: request.Match.Selector, unmarkedOnly: request.Options&mq.MQGMO_UNMARKED_BROWSE_MSG != 0}
	slot := &r.unselected
	if fresh.unmarkedOnly {
		slot = &r.marked
	} else if fresh.selector == nil {
		return nil
	}
	if *slot == nil {
		*slot = &rejected{}
		r.queue.readers.rejected = append(r.queue.readers.rejected, *slot)
	}
	known := *slot
	if known.reader == nil || known.selector != fresh.selector || !known.until.IsZero() && !r.queue.env.Now().Before(known.until) {
		*known = fresh
	}
	return known
}

func (r *rejected) accepts(e *Entry) bool {
	if r.unmarkedOnly {
		if marked, until := r.reader.markOn(e); marked {
			if !until.IsZero() && (r.until.IsZero() || until.Before(r.until)) {
				r.until = until
			}
			return false
		}
	}
	return e.selectedBy(r.selector)
}

// skip returns the first of all the available entries, from e on, that the reader may accept. r may be nil.
func (r *rejected) skip(all *tree, e *Entry) *Entry {
	for r != nil && e != nil {
		upTo := &r.upTo[e.position.rank()]
		if e.position <= *upTo {
			e = all.after(byPosition, *upTo)
			continue
		}
		before := neighbour(byPosition, e, left)
		leavesGap := before != nil && before.position.rank() == e.position.rank() && before.position > *upTo
		if leavesGap || r.accepts(e) {
			break
		}
		*upTo, e = e.position, neighbour(byPosition, e, right)
	}
	return e
}

// reconsider follows an entry's arrival, or a change to its marks. A late commit or a backout puts it among those already refused.
func (q *Queue) reconsider(e *Entry) {
	for _, r := range q.readers.rejected {
		if upTo := &r.upTo[e.position.rank()]; e.position <= *upTo && r.accepts(e) {
			*upTo = e.position - 1
		}
	}
}
