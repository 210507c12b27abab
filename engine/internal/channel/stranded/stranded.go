// Package stranded finds the messages that are left on transmission queues, and says why they have not gone.
package stranded

import (
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// patience is how long messages that could move may stand still, and maxWait bounds the whole wait.
	patience = time.Second
	maxWait  = 10 * time.Second
	// The pause between two looks doubles from firstPause to maxPause.
	firstPause, maxPause = 100 * time.Microsecond, 20 * time.Millisecond
)

// Queue is a transmission queue that has messages.
type Queue struct {
	QMgr, Name string
	Messages   int
	obstacle
}

// obstacle is why messages wait, with the fix.
type obstacle struct {
	why string
	// passing is set if they may yet go by themselves.
	passing bool
}

func (q Queue) String() string {
	count := fmt.Sprintf("%d messages are", q.Messages)
	if q.Messages == 1 {
		count = "1 message is"
	}
	return fmt.Sprintf("%s stranded on the transmission queue %s of %s: %s", count, q.Name, q.QMgr, q.why)
}

// Drain waits while messages are on their way among some queue managers, or a hierarchy has news to pass on, and returns those that remain.
func Drain(managers []*qmgr.Manager) []Queue {
	began := time.Now()
	last, lastMoved := look(managers), began
	for pause := firstPause; ; pause = min(2*pause, maxPause) {
		// One look could miss a message that moves to a queue which it has passed. The next then counts more traffic.
		now := look(managers)
		if now.traffic != last.traffic {
			lastMoved = time.Now()
		}
		settled := now.traffic == last.traffic && !now.moving && !last.moving
		if settled || time.Since(lastMoved) > patience || time.Since(began) > maxWait {
			return now.queues
		}
		last = now
		time.Sleep(pause)
	}
}

// view is the queue managers at about one moment.
type view struct {
	queues []Queue
	moving bool
	// traffic changes whenever a message moves.
	traffic [2]int64
}

func look(managers []*qmgr.Manager) (v view) {
	for _, m := range managers {
		if m.Connections.Ending() {
			continue
		}
		v.moving = v.moving || !m.Hierarchy.Idle()
		running := map[string]qmgr.ChannelStatus{}
		for _, status := range m.Channels.Current() {
			running[status.Definition.Name()] = status
			v.traffic[0] += status.Messages
		}
		for _, o := range m.Catalog.List(attr.ClassQueue) {
			if o.Queue == nil || o.Definition().Int(mq.MQIA_USAGE) != mq.MQUS_TRANSMISSION {
				continue
			}
			if q := inspect(m, o, running); q.Messages > 0 {
				v.queues, v.moving = append(v.queues, q), v.moving || q.passing
				v.traffic[1] += int64(q.Messages)
			}
		}
	}
	return v
}

func inspect(m *qmgr.Manager, o *catalog.Object, running map[string]qmgr.ChannelStatus) Queue {
	o.Queue.DiscardExpired()
	d := o.Definition()
	q := Queue{QMgr: m.Name(), Name: d.Name(), Messages: waiting(m, o)}
	switch {
	case q.Messages == 0:
	case q.Name == catalog.ClusterTransmitQueue:
		q.obstacle = ofCluster(m, d)
	default:
		q.obstacle = ofChannels(m, d, running)
	}
	return q
}

// waiting corrects a queue's depth, which leaves out a channel's batch and counts the puts that a program has not committed.
func waiting(m *qmgr.Manager, o *catalog.Object) int {
	status := o.Queue.Status()
	if status.Uncommitted == 0 || status.Inputs > 0 {
		return status.Depth + status.Uncommitted
	}
	inDoubt := 0
	for _, saved := range m.MCA.Saved("") {
		if saved.InDoubt && saved.XmitQ == o.Definition().Name() {
			inDoubt += saved.CurrentMessages
		}
	}
	uncommittedPuts := status.Uncommitted - inDoubt
	return status.Depth - uncommittedPuts + inDoubt
}
