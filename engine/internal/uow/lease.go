package uow

import (
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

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
