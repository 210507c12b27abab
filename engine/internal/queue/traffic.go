package queue

import (
	"sync"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// traffic is counted from the start, and never reset.
type traffic struct {
	metrics.Traffic
	// shared is the part that Env's sum has. It is added only on request, so that busy queues share no memory.
	shared metrics.Traffic
}

type trafficSum struct {
	mu sync.Mutex
	metrics.Traffic
}

func countIn(flows *metrics.Flows, e *Entry) {
	flow := &flows.NonPersistent
	if e.MD.Persistence == mq.MQPER_PERSISTENT {
		flow = &flows.Persistent
	}
	flow.Messages++
	flow.Bytes += int64(e.Length())
}

// Traffic returns the queue's counts, and brings those of Env.Traffic up to date with them.
func (q *Queue) Traffic() metrics.Traffic {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.shareTraffic()
	return q.traffic.Traffic
}

func (q *Queue) shareTraffic() {
	sum := &q.env.traffic
	sum.mu.Lock()
	defer sum.mu.Unlock()
	sum.Add(&q.traffic.Traffic, 1)
	sum.Add(&q.traffic.shared, -1)
	q.traffic.shared = q.traffic.Traffic
}

// Traffic returns the sum of what each queue had counted when it was last asked, or was deleted.
func (env *Env) Traffic() metrics.Traffic {
	env.traffic.mu.Lock()
	defer env.traffic.mu.Unlock()
	return env.traffic.Traffic
}
