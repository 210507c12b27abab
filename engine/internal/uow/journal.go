package uow

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// garbageDelay is how long records that nothing needs wait to be deleted together.
const garbageDelay = 200 * time.Millisecond

// BulkLength is the most messages in one batch of work that need not be atomic. A longer one would take more memory than its messages.
const BulkLength = 20_000

// Journal is the queue manager's way to its store, if it has one.
type Journal struct {
	// Sequence numbers what the journal stores.
	Sequence message.Sequence

	store     store.Store
	failed    func(error)
	onRefusal []func()
	// lease is nil unless instances share the store.
	lease store.Leased

	ledger ledger

	// Garbage can be deleted late because, if a crash comes first, the next start finds it again.
	mu       sync.Mutex
	garbage  store.Batch
	timer    *time.Timer
	closed   bool
	sweeping sync.Mutex // held while garbage is written, so that it is written in order
}

// NewJournal returns a journal on s, or one that keeps nothing if s is nil.
// failed is told of every failure of the store, and must stop the queue manager without waiting for it.
// onRefusal are told of each write that is refused for want of disk space, with no queue locked.
func NewJournal(s store.Store, failed func(error), onRefusal ...func()) *Journal {
	gauge, _ := s.(store.Gauge)
	lease, _ := s.(store.Leased)
	if lease != nil {
		lease.OnLoss(failed)
	}
	return &Journal{store: s, failed: failed, onRefusal: onRefusal, ledger: ledger{gauge: gauge}, lease: lease}
}

// Durable reports whether there is a store.
func (j *Journal) Durable() bool { return j.store != nil }

func (j *Journal) stop(err error) mq.Result {
	j.failed(err)
	// A batch may or may not have reached the disk, and only this reason leaves that open.
	return mq.Failf(mq.MQRC_CONNECTION_BROKEN, "the queue manager has stopped because its store failed: %v", err)
}

// addMessage adds a queued message to a batch.
func (j *Journal) addMessage(batch *store.Batch, e *queue.Entry) {
	j.Hold(batch, e.Body)
	e.Record, e.SoleRecord = e.Body.Stored, e.OwnsBody()
	batch.Set(store.Messages, store.Key(e.ID()), e.Encode())
}

// forgetRecords undoes addMessage, for those entries that have a record which the store does not.
func (j *Journal) forgetRecords(entries []*queue.Entry) {
	for _, e := range entries {
		if e.Record != nil {
			j.Release(e.Record)
			e.Record, e.SoleRecord = nil, false
		}
	}
}

// Hold counts one more record that names body, and adds the body to the batch if it is the first.
func (j *Journal) Hold(batch *store.Batch, body *message.Body) {
	if body.Stored == nil || body.Stored.Records.Add(1) == 1 {
		body.Stored = &message.StoredBody{ID: j.Sequence.Next(), Length: int32(len(body.Data))}
		body.Stored.Records.Store(1)
		batch.Bodies = append(batch.Bodies, store.Body{ID: body.Stored.ID, Data: body.Data})
	}
}

// Release undoes a Hold, once the record's deletion is durable or its batch has been refused. The last one drops the body.
func (j *Journal) Release(body *message.StoredBody) (dropped bool) {
	if body.Records.Add(-1) != 0 {
		return false
	}
	j.addGarbage(func() { j.garbage.DroppedBodies = append(j.garbage.DroppedBodies, body.ID) })
	return true
}

// Discard forgets messages that have expired, or whose queue has been deleted.
func (j *Journal) Discard(entries []*queue.Entry) {
	for _, e := range entries {
		if e.Record != nil {
			j.addGarbage(func() { j.garbage.Delete(store.Messages, store.Key(e.ID())) })
			j.ledger.repay(removalCost(e, j.Release(e.Record)))
		}
	}
}

// addGarbage runs add with mu held, and sees that a sweep will follow.
func (j *Journal) addGarbage(add func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	add()
	if j.timer == nil && !j.closed {
		j.timer = time.AfterFunc(garbageDelay, panics.GuardEngine(j.sweep))
	}
}

func (j *Journal) sweep() {
	j.sweeping.Lock()
	defer j.sweeping.Unlock()
	j.mu.Lock()
	garbage := j.garbage
	j.garbage, j.timer = store.Batch{}, nil
	j.mu.Unlock()
	// A body goes only with or after the last record that names it.
	for len(garbage.Records) > BulkLength {
		j.Apply(&store.Batch{Records: garbage.Records[:BulkLength]})
		garbage.Records = garbage.Records[BulkLength:]
	}
	for len(garbage.DroppedBodies) > BulkLength {
		j.Apply(&store.Batch{Records: garbage.Records, DroppedBodies: garbage.DroppedBodies[:BulkLength]})
		garbage.Records, garbage.DroppedBodies = nil, garbage.DroppedBodies[BulkLength:]
	}
	j.Apply(&garbage)
}

// Close writes what is left and closes the store. Nothing else may be using the journal.
func (j *Journal) Close() error {
	if j.store == nil {
		return nil
	}
	j.mu.Lock()
	j.closed = true
	if j.timer != nil {
		j.timer.Stop()
	}
	j.mu.Unlock()
	j.sweep()
	return j.store.Close()
}

// CheckLease fails once another instance may have taken the queue manager over. What is in memory may then be out of date,
// so every call asks, even one that the store would not see.
func (j *Journal) CheckLease() mq.Result {
	if j.lease != nil {
		if err := j.lease.CheckLease(); err != nil {
			return j.stop(err)
		}
	}
	return mq.OK
}

// LeaseLength is how long a silent instance has before another takes over, or 0 if there can be no other.
func (j *Journal) LeaseLength() time.Duration {
	if j.lease == nil {
		return 0
	}
	return j.lease.LeaseLength()
}

// Refused reports whether a write failed for want of disk space, or because a participant refused it.
// Nothing has changed, and the queue manager goes on.
func Refused(result mq.Result) bool {
	return result.Failed() && result.Reason != mq.MQRC_CONNECTION_BROKEN
}

// Apply makes a batch of definitions durable. Unless it only deletes, it may be Refused, with MQRC_RESOURCE_PROBLEM.
func (j *Journal) Apply(batch *store.Batch) mq.Result {
	return j.write(batch, 0, forDefinition, mq.MQRC_RESOURCE_PROBLEM)
}

// Rewrite is Apply for records that replace others of about their size. It is refused only when the disk is all but full.
func (j *Journal) Rewrite(batch *store.Batch) mq.Result {
	return j.write(batch, 0, forRewrite, mq.MQRC_RESOURCE_PROBLEM)
}

// write charges a batch for whatever it adds beyond what has been charged already, and applies it.
func (j *Journal) write(batch *store.Batch, charged int64, p purpose, reason int32) mq.Result {
	g, result := j.chargeBatch(batch, charged, p, reason)
	if result.Failed() {
		return result
	}
	result = j.apply(batch, reason)
	j.ledger.end(g, !result.Failed())
	return result
}

// chargeBatch leaves out the records of the cluster and the channels. They are few, replace each other, and must be written for their queues to drain.
func (j *Journal) chargeBatch(batch *store.Batch, charged int64, p purpose, reason int32) (grant, mq.Result) {
	var bytes int64
	for _, r := range batch.Records {
		if r.Value != nil && r.Table != store.Cluster && r.Table != store.Transfers {
			bytes += int64(len(r.Key) + len(r.Value))
		}
	}
	for _, body := range batch.Bodies {
		bytes += int64(len(body.Data))
	}
	if j.store == nil || diskCopies*bytes <= charged {
		return grant{}, mq.OK
	}
	return j.charge(diskCopies*bytes-charged, reason, func() purpose { return p })
}

func (j *Journal) charge(bytes int64, reason int32, purposeOf func() purpose) (grant, mq.Result) {
	g, err := j.ledger.ask(bytes, purposeOf)
	if err != nil {
		return g, j.refuse(reason, err)
	}
	return g, mq.OK
}

// apply is the one way to the store, once it is running. An empty batch may stand for a hand-off, so it too needs the lease.
func (j *Journal) apply(batch *store.Batch, reason int32) mq.Result {
	if j.store == nil || batch.Empty() {
		return j.CheckLease()
	}
	err := j.store.Apply(batch)
	if err == nil {
		return mq.OK
	}
	adds := len(batch.Bodies) > 0 || slices.ContainsFunc(batch.Records, func(r store.Record) bool { return r.Value != nil })
	if adds && errors.Is(err, store.ErrFull) {
		j.ledger.noteFull(err)
		return j.refuse(reason, err)
	}
	return j.stop(err)
}

func (j *Journal) refuse(reason int32, cause error) mq.Result {
	for _, tell := range j.onRefusal {
		tell()
	}
	return mq.Fail(reason, cause.Error())
}
