package env

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// maxLead keeps every deadline within the years that Unix nanoseconds can count.
const maxLead = 100 * 365 * 24 * time.Hour

// Clock runs at the speed of another, and can be put ahead of it.
type Clock struct {
	base func() time.Time
	lead atomic.Int64

	mu sync.Mutex
	// alarms holds the deadline of each timer that Env.At has set.
	alarms map[*time.Timer]time.Time
}

// NewClock returns a clock that agrees with base.
func NewClock(base func() time.Time) *Clock {
	return &Clock{base: base, alarms: map[*time.Timer]time.Time{}}
}

// Now returns the time.
func (c *Clock) Now() time.Time {
	if lead := c.lead.Load(); lead != 0 {
		return c.base().Add(time.Duration(lead))
	}
	return c.base()
}

// Advance moves the clock on.
func (c *Clock) Advance(by time.Duration) mq.Result {
	for {
		lead := c.lead.Load()
		if by < 0 || by > maxLead-time.Duration(lead) {
			return mq.Fail(mq.MQRCCF_ATTR_VALUE_ERROR, "the clock only goes forward, and by at most 100 years in all")
		}
		if c.lead.CompareAndSwap(lead, lead+int64(by)) {
			c.resetAlarms()
			return mq.OK
		}
	}
}
