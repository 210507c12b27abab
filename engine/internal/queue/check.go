package queue

import (
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Require panics unless an invariant holds. A caller whose check is costly tests Checked first, so that other builds leave it out.
func Require(holds bool, invariant string, evidence ...int) {
	if !holds {
		panic(fmt.Sprintf("broken invariant: %s %v", invariant, slices.Clone(evidence))) // the copy spares the callers an allocation
	}
}

// checkNowAndThen checks a short queue each time, and a deep one so seldom that the cost stays linear.
func (q *Queue) checkNowAndThen() {
	const short = 32
	q.unchecked++
	if q.depth <= short || q.unchecked >= q.depth {
		q.unchecked = 0
		q.check()
	}
}

// check panics if the queue, which is locked, breaks an invariant.
func (q *Queue) check() {
	shown, unsettled := q.checkSet(&q.available, available, nil), 0
	for owner, own := range q.unsettled {
		unsettled += q.checkSet(own, reserved, owner)
	}
	Require(shown+unsettled <= q.depth && q.depth <= shown+q.inFlight,
		"the depth is the available entries and the reserved ones", q.depth, shown, unsettled, q.inFlight)
	ranked := 0
	for rank, count := range q.backlog.counts {
		Require(count >= 0 && (count > 0) == (q.backlog.occupied&(1<<rank) != 0), "a rank is occupied if it has entries", rank, count)
		ranked += count
	}
	Require(ranked == q.depth, "the ranks add up to the depth", ranked, q.depth)
	Require(q.backlog.bytes.Load() >= int64(q.depth)*entryBytes, "every entry's memory is counted", int(q.backlog.bytes.Load()), q.depth)
	q.checkWaiters()
}

// checkSet returns how many entries the set has.
func (q *Queue) checkSet(s *set, want state, owner *Owner) int {
	count := s.all.check(byPosition, func(e *Entry) {
		Require(e.queue == q && e.state == want && e.owner == owner, "an entry is in the set for its state", int(e.ID()), int(e.state))
		Require(e.form < paged || e.form == paged && e.Record != nil, "a message is in memory or in the store", int(e.ID()), int(e.form))
	})
	for o := byMsgID; o < orderings; o++ {
		indexed := 0
		for key, t := range s.indexes[o] {
			indexed += t.check(o, func(e *Entry) {
				Require(e.state == want && *indexKey(o, e) == key, "an entry is indexed by its own identifier", int(e.ID()), int(o))
			})
		}
		Require(s.indexes[o] == nil || indexed == count, "an index has every entry", int(o), indexed, count)
	}
	return count
}

// check visits a tree's entries, and returns how many there are.
func (t *tree) check(o ordering, visit func(*Entry)) (count int) {
	var last *Entry
	for e := t.first; e != nil; last, e = e, neighbour(o, e, right) {
		parent := e.links[o].parent
		Require(last == nil || last.position < e.position, "a tree is in order of position", int(e.ID()), int(o))
		Require(e == t.root || parent != nil && parent.links[o].child[side(parent, e)] == e && weight(parent) >= weight(e),
			"an entry hangs from a heavier one", int(e.ID()), int(o))
		visit(e)
		count++
	}
	Require(last == t.last && (last == nil) == (t.root == nil), "a tree knows its ends", int(o))
	return count
}

func (q *Queue) checkWaiters() {
	for i, request := range q.waiters {
		Require(request.Waiting() && !request.inHandoff && request.Found == nil, "a waiter has not been served")
		Require(i == 0 || q.waiters[i-1].precedence() <= request.precedence(), "waiters are in order of precedence")
		if request.Options&(BrowseOptions|WholeOptions|mq.MQGMO_UNMARKED_BROWSE_MSG) != 0 {
			continue
		}
		for e := q.available.all.first; e != nil; e = neighbour(byPosition, e, right) {
			known := request.Match.Selector == nil || e.form != paged
			Require(!known || !q.mayServe(e, request) || !request.reader.canSee(e, 0) || q.expired(e),
				"no get waits beside a message that it could have", int(e.ID()))
		}
	}
}

// checkUnsettled catches an entry that is settled twice, or in the wrong role.
func checkUnsettled(puts, gets []*Entry) {
	seen := map[*Entry]bool{}
	for _, e := range puts {
		Require(!seen[e] && (e.state == reserved || e.state == withdrawn), "a put is settled once", int(e.ID()), int(e.state))
		seen[e] = true
	}
	for _, e := range gets {
		Require(!seen[e] && (e.state == taken || e.state == removed), "a get is settled once", int(e.ID()), int(e.state))
		seen[e] = true
	}
}
