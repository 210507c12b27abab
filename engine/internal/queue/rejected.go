package queue

import (
	"slices"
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
	// holes are the exceptions, in order: entries that came or changed after the reader had passed their places.
	holes []position
	// until is when the first co-operative mark among the refused entries wears off, or zero.
	until time.Time
}

// maxHoles bounds what a reader costs between its gets. With more, it forgets what it refused behind them.
const maxHoles = 256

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

// refuses is false if the selector's verdict is not known yet.
func (r *rejected) refuses(e *Entry, s *search) bool {
	if r.unmarkedOnly {
		if marked, until := r.reader.markOn(e); marked {
			if !until.IsZero() && (r.until.IsZero() || until.Before(r.until)) {
				r.until = until
			}
			return true
		}
	}
	if s.verdict(e, r.selector) != refused {
		return false
	}
	delete(s.verdicts, e) // this record takes it over
	return true
}

// skip returns the first of all the available entries, from e on, that the reader may accept. r may be nil.
func (r *rejected) skip(all *tree, e *Entry, s *search) *Entry {
	for r != nil && e != nil {
		upTo := &r.upTo[e.position.rank()]
		if e.position <= *upTo {
			if hole := r.firstHole(all, e.position, *upTo, s); hole != nil {
				return hole
			}
			e = all.after(byPosition, *upTo)
			continue
		}
		before := neighbour(byPosition, e, left)
		leavesGap := before != nil && before.position.rank() == e.position.rank() && before.position > *upTo
		if leavesGap || !r.refuses(e, s) {
			break
		}
		*upTo, e = e.position, neighbour(byPosition, e, right)
	}
	return e
}

// firstHole returns the first entry in a range of holes that the reader may accept, and closes the holes before it.
func (r *rejected) firstHole(all *tree, from, to position, s *search) (open *Entry) {
	start, _ := slices.BinarySearch(r.holes, from)
	end := start
	for ; end < len(r.holes) && r.holes[end] <= to; end++ {
		if e := all.at(r.holes[end]); e != nil && !r.refuses(e, s) {
			open = e
			break
		}
	}
	if start == 0 {
		r.holes = r.holes[end:]
	} else {
		r.holes = slices.Delete(r.holes, start, end)
	}
	return open
}

// reconsider follows an entry's arrival, or a change to its marks. A late commit or a backout puts it among those already refused.
func (q *Queue) reconsider(e *Entry) {
	for _, r := range q.readers.rejected {
		if e.position > r.upTo[e.position.rank()] {
			continue
		}
		if at, found := slices.BinarySearch(r.holes, e.position); !found {
			r.holes = slices.Insert(r.holes, at, e.position)
		}
		if len(r.holes) > maxHoles && !r.reader.searching { // a get that kept losing its place might never end
			r.rewind()
		}
	}
}

func (r *rejected) rewind() {
	for _, p := range r.holes {
		r.upTo[p.rank()] = min(r.upTo[p.rank()], p-1)
	}
	r.holes = nil
}
