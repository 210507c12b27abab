package uow

import (
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Refused reports whether a write failed for want of disk space. Nothing has changed, and the queue manager goes on.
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

func (u *Unit) writeCommit() mq.Result {
	p, reason := forDefinition, int32(mq.MQRC_RESOURCE_PROBLEM)
	if len(u.participants) > 0 {
		p = forBacklog
	}
	if len(u.gets) == 0 && len(u.puts)+len(u.participants) > 0 {
		reason = mq.MQRC_Q_SPACE_NOT_AVAILABLE
	}
	return u.write(p, reason)
}

// apply writes messages that have been acknowledged already. Only the store itself can refuse them.
func (u *Unit) apply() mq.Result { return u.write(forAcknowledged, mq.MQRC_Q_SPACE_NOT_AVAILABLE) }

// applyBackoutCounts leaves the stored counts as they were if there is no room, since a backout cannot be refused.
func (u *Unit) applyBackoutCounts() mq.Result {
	if result := u.write(forRewrite, mq.MQRC_RESOURCE_PROBLEM); !Refused(result) {
		return result
	}
	return mq.OK
}

func (u *Unit) write(p purpose, reason int32) mq.Result {
	if u.BeforeSync != nil && u.journal.Durable() && !u.batch.Empty() {
		u.BeforeSync()
	}
	return u.journal.write(&u.batch, u.charged(), p, reason)
}

// write is the one way to the store. It charges whatever the batch adds beyond what has been charged for it.
// An empty batch may stand for a put that was promised to a get, so it too needs the lease.
func (j *Journal) write(batch *store.Batch, charged int64, p purpose, reason int32) mq.Result {
	if j.store == nil || batch.Empty() {
		return j.CheckLease()
	}
	cost, adds := batchCost(batch)
	var g grant
	var err error
	if cost > charged {
		if g, err = j.ledger.ask(cost-charged, func() purpose { return p }); err != nil {
			return j.refuse(reason, err)
		}
	}
	err = j.store.Apply(batch)
	j.ledger.end(g, err == nil)
	switch {
	case err == nil:
		return mq.OK
	case adds && errors.Is(err, store.ErrFull):
		j.ledger.noteFull(err)
		return j.refuse(reason, err)
	}
	return j.stop(err)
}

// batchCost leaves out the cluster's records. They are few, replace each other, and must be written for its queue to drain.
func batchCost(batch *store.Batch) (cost int64, adds bool) {
	for _, r := range batch.Records {
		if adds = adds || r.Value != nil; r.Value != nil && r.Table != store.Cluster {
			cost += int64(len(r.Key) + len(r.Value))
		}
	}
	for _, body := range batch.Bodies {
		cost += int64(len(body.Data))
	}
	return diskCopies * cost, adds || len(batch.Bodies) > 0
}

func (j *Journal) refuse(reason int32, cause error) mq.Result {
	if j.OnRefusal != nil {
		j.OnRefusal()
	}
	return mq.Fail(reason, cause.Error())
}
