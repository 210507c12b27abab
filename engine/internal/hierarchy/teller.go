package hierarchy

import (
	"crypto/sha256"
	"fmt"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file tells relatives what this queue manager wants, and tells them again until they answer.

const (
	// The pause before a card is repeated doubles from the first of these to the second.
	firstPause, longestPause = time.Second, time.Minute
	// silentAfter is the pause at which the lack of an answer is reported.
	silentAfter = 4 * firstPause
	// A card waits while the last may still be on the transmission queue, so that a stopped channel does not fill it.
	// It looks every heldPoll, and waits at most longestHold, which is also how long a repeated card lives.
	heldPoll, longestHold = 50 * time.Millisecond, 10 * time.Minute
	// restFactor keeps the gathering of interests, which reads every subscription, to a small share of the time.
	restFactor = 8
)

// telling is how far a relative has been told.
type telling struct {
	// due asks for a card even if nothing has changed.
	due, wantsCard bool
	// told is the digest of the last card's content, and number is its number.
	told   [sha256.Size]byte
	number int64
	// pause is 0 while that card is acknowledged.
	pause            time.Duration
	sentAt, repeatAt time.Time
	// fault is why the last card could not be put, at that version of the catalog.
	fault        mq.Result
	faultVersion uint64
}

func (t *telling) refresh() { t.due, t.wantsCard = true, true }

func (t *telling) isSilent() bool { return t.pause >= silentAfter }

func (t *telling) acknowledge(number int64) {
	if number == t.number {
		t.pause, t.wantsCard = 0, t.wantsCard && t.due
	} else if t.pause == 0 { // an old card has come late, perhaps from the dead-letter queue, and has replaced the last
		t.due = true
	}
}

func (r *relation) silence(own string) string {
	return fmt.Sprintf("it has not answered. See that channels run both ways between %s and %s, that both have PSMODE(ENABLED), and that each receiver "+
		"has an MCAUSER which may put to %s", own, r.name, pubsub.InterBrokerQueue)
}

// teller is the sending side of Run.
type teller struct {
	*Hierarchy
	// wakeAt is when a card is next held or repeated, and restUntil is the earliest time for the next round.
	wakeAt, restUntil time.Time
}

// step sends what is due, and returns when to call it again, unless something changes sooner.
func (t *teller) step() time.Time {
	began := time.Now()
	if !t.stale.Load() && (t.wakeAt.IsZero() || began.Before(t.wakeAt)) {
		return t.wakeAt
	}
	if began.Before(t.restUntil) {
		return t.restUntil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.stale.Store(false)
	t.wakeAt = time.Time{}
	if !t.enabled() {
		return t.wakeAt
	}
	began = time.Now()
	demand := t.Broker.Demand()
	t.restUntil = began.Add(restFactor * time.Since(began))
	opened := drain(&t.opened)
	for _, r := range t.relations {
		if r.state < refused {
			t.wakeAt = earlier(t.wakeAt, t.tell(r, demand, opened))
		}
	}
	return t.wakeAt
}

func drain(queues *sync.Map) map[*catalog.Object]bool {
	all := map[*catalog.Object]bool{}
	for o := range queues.Range {
		queues.Delete(o)
		all[o.(*catalog.Object)] = true
	}
	return all
}

// tell sends a relative its card or its leave, if it needs one, and returns when to look again.
func (t *teller) tell(r *relation, demand *pubsub.Demand, opened map[*catalog.Object]bool) time.Time {
	now := time.Now()
	xmitq, result := t.wayTo(r.name)
	if result.Failed() {
		t.fail(r, result)
		return time.Time{} // only a change of definitions can help
	}
	if opened[xmitq] && r.pause == 0 {
		r.due = true
	} else if opened[xmitq] {
		r.repeatAt = earlier(r.repeatAt, now.Add(firstPause))
	}
	n := t.noteFor(r, demand)
	digest := sha256.Sum256(n.encode())
	isNew, awaited := r.due || digest != r.told, r.pause != 0
	overdue := awaited && !now.Before(r.repeatAt)
	if overdue {
		t.lengthenPause(r, now)
	}
	switch held := awaited && xmitq.Queue.Status().Depth > 0 && now.Sub(r.sentAt) < longestHold; {
	case held && isNew:
		return now.Add(heldPoll)
	case !isNew && !awaited:
		return time.Time{}
	case held, !isNew && !overdue:
		return r.repeatAt
	}
	n.number, n.wantsCard = t.next(), r.wantsCard
	if result := t.sendCard(r, n, !isNew); result.Failed() {
		t.fail(r, result)
		return now.Add(firstPause)
	}
	r.due, r.told, r.number, r.sentAt, r.fault = false, digest, n.number, now, mq.OK
	if !awaited {
		r.pause, r.repeatAt = firstPause, now.Add(firstPause)
	}
	return r.repeatAt
}

func (t *teller) lengthenPause(r *relation, now time.Time) {
	wasSilent := r.isSilent()
	r.pause = min(2*r.pause, longestPause)
	r.repeatAt = now.Add(r.pause)
	if r.isSilent() && !wasSilent {
		t.Log.HierarchyUnreachable(r.role.String(), r.name, r.silence(t.Env.Name))
	}
}

func (t *teller) fail(r *relation, result mq.Result) {
	if result.Reason != r.fault.Reason {
		t.Log.HierarchyUnreachable(r.role.String(), r.name, result.Why)
	}
	r.due, r.fault, r.faultVersion = true, result, t.Catalog.Version()
}

func (t *teller) noteFor(r *relation, demand *pubsub.Demand) *note {
	if r.state == stopping {
		return &note{kind: kindLeave}
	}
	n := &note{kind: kindCard, epoch: r.ours, interests: demand.From(r.name)}
	if r.role == child {
		n.answers, n.ancestors = r.theirs, t.ancestors()
	}
	length := 0
	for _, interest := range n.interests {
		length += len(interest.Topic)
	}
	if len(n.interests) > maxInterests || length > maxInterestBytes {
		n.interests = everything
	}
	return n
}

var everything = []pubsub.Interest{{Topic: "#"}}

// sendCard commits a card or a leave. A repeat asks to be discarded, so that a far end which refuses them keeps only the first.
func (t *teller) sendCard(r *relation, n *note, isRepeat bool) mq.Result {
	if r.state == unannounced {
		if result := t.save(r, stored{state: starting, ours: r.ours}); result.Failed() {
			return result
		}
	}
	e, unit := t.messageTo(r.relative, n), t.Env.Journal.Immediate()
	if isRepeat {
		e.MD.Report, e.MD.Expiry = mq.MQRO_DISCARD_MSG, int32(longestHold/(100*time.Millisecond))
		e.Expires = message.Deadline(t.Env.Now(), e.MD.Expiry)
	}
	if result := t.put(unit, r.name, e); result.Failed() {
		return result
	}
	return unit.Commit()
}

// messageTo returns a note as a persistent message.
func (h *Hierarchy) messageTo(to relative, n *note) *queue.Entry {
	n.from = relative{to.role.opposite(), h.Env.Name}
	e := h.Router.Generate(mq.MQMT_DATAGRAM)
	e.Sender, e.MD.Persistence = h.owner(), mq.MQPER_PERSISTENT
	copy(e.MD.Format[:], Format)
	mq.Pad(e.MD.UserIdentifier[:], e.Sender.User) // for a receiver with PUTAUT(CTX)
	e.SetData(n.encode())
	return e
}

func (h *Hierarchy) put(unit *uow.Unit, qmgrName string, e *queue.Entry) mq.Result {
	way, result := h.Router.Resolve(qmgrName, pubsub.InterBrokerQueue)
	if result.Failed() {
		return result
	}
	defer way.Release()
	return way.Deliver(unit, e)
}

// wayTo returns the transmission queue that leads to a relative.
func (h *Hierarchy) wayTo(name string) (*catalog.Object, mq.Result) {
	way, result := h.Router.Resolve(name, pubsub.InterBrokerQueue)
	if result.Failed() {
		result.Why += fmt.Sprintf(". Run DEFINE QLOCAL('%s') USAGE(XMITQ), or define a queue manager alias of that name, and give it a sender channel", name)
		return nil, result
	}
	defer way.Release()
	if !way.Remote {
		return nil, mq.Failf(mq.MQRC_UNKNOWN_REMOTE_Q_MGR, "%s is an alias of this queue manager; give that QREMOTE another RQMNAME", name)
	}
	return way.Local, way.Check(mq.MQIA_INHIBIT_PUT)
}
