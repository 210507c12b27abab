package reconnect

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

const (
	// soundAfter is how long a connection that has answered no call must last to start the delays afresh.
	soundAfter = 5 * time.Second
	// MQDISC allows this many more attempts, without delays and within this time, to learn how the last call ended.
	partingAttempts = 3
	partingTime     = 5 * time.Second
)

// outage is the time from a break until the handles are restored. It outlasts a call that is cancelled.
type outage struct {
	giveUpAt time.Time
	// nextAt is when the next attempt is due. It is zero until the listener has been told of that attempt.
	nextAt  time.Time
	attempt *attempt
	// last is why there is no connection.
	last mq.Result

	partingAttempts int
	partBy          time.Time

	// cutGet is a copy of the break, if that fell on a get outside syncpoint. It does not change.
	cutGet *link.Break
	// stopReleasing, if not nil, ends releaseInBackground.
	stopReleasing func()

	// These belong to the attempt, while there is one. resume is the latest connection that held handles.
	resume *link.Break
	// settle is called once, with the first fate that a queue manager gives.
	settle func(*link.Break)
}

// cut reports whether a call's result means that the connection has broken, and if so begins an outage.
func (l *Link) cut(result mq.Result) bool {
	if result.Reason != mq.MQRC_CONNECTION_BROKEN {
		l.attempts = 0
		return false
	}
	if time.Since(l.connectedAt) > soundAfter {
		l.attempts = 0
	}
	b := dial.AfterBreak(l.current)
	l.outage = &outage{
		giveUpAt: time.Now().Add(l.policy.Timeout), resume: b,
		last: mq.Fail(mq.MQRC_CONNECTION_BROKEN, "the connection to the queue manager has broken"),
	}
	l.unit.lose()
	l.mu.Lock()
	l.current, l.status.cause = nil, result
	l.mu.Unlock()
	if b.Deliberate {
		channel.Log(l.host, "not reconnecting to %q: %s", l.first.name, errDeliberate.Why)
		l.end(errDeliberate)
	}
	return true
}

var (
	errDeliberate = mq.Fail(mq.MQRC_CONNECTION_BROKEN,
		"the queue manager ended the connection on purpose, so it is not made again; endmqm -r asks clients to reconnect")
	errCancelled = mq.Fail(mq.MQRC_NO_MSG_AVAILABLE, "the wait was cancelled while the connection was being made again")
	errParted    = mq.Fail(mq.MQRC_CONNECTION_BROKEN, "the program disconnected while the connection was being made again")
)

// connected returns once there is a connection with every handle restored, the link has ended, or ctx has.
func (l *Link) connected(ctx context.Context) mq.Result {
	o := l.outage
	if o == nil {
		ended, _ := l.state()
		return ended
	}
	if o.stopReleasing != nil {
		o.stopReleasing()
	}
	// The wait goes through the host, so that a C program still gets its signals.
	parker := l.host.NewParker()
	l.setWaiter(parker)
	defer l.setWaiter(nil)
	defer context.AfterFunc(ctx, panics.Guard(parker.Unpark, nil))()
	for {
		ended, leaving := l.state()
		if leaving && o.partBy.IsZero() {
			o.partBy = time.Now().Add(partingTime)
		} else if !leaving {
			o.partBy, o.partingAttempts = time.Time{}, 0
		}
		switch a := o.attempt; {
		case a != nil && a.done.Load():
			o.attempt, o.nextAt = nil, time.Time{}
			l.conclude(a)
		case ended.Failed() && a != nil: // it may yet write to the call's structure
			parker.Park(time.Time{})
		case ended.Failed(), l.outage == nil:
			return ended
		case leaving && (time.Now().After(o.partBy) || a == nil && o.partingAttempts == partingAttempts):
			l.end(errParted)
		case ctx.Err() != nil:
			l.releaseInBackground(o)
			return errCancelled
		case a != nil:
			parker.Park(o.partBy)
		case leaving:
			o.partingAttempts++
			l.startAttempt()
		case o.nextAt.IsZero():
			l.schedule()
		case time.Now().Before(o.nextAt):
			parker.Park(o.nextAt)
		default:
			l.startAttempt()
		}
	}
}

func (l *Link) setWaiter(parker link.Parker) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiter = parker
}

// delay is the wait before the next attempt. The first has none, because most breaks are not the queue manager's.
func (l *Link) delay() time.Duration {
	if l.attempts == 0 {
		return 0
	}
	return max(0, min(l.delayAfter(l.attempts), time.Until(l.outage.giveUpAt)))
}

func (l *Link) delayAfter(attempts int) time.Duration {
	delay := l.policy.Delays[min(attempts, len(l.policy.Delays))-1]
	return delay.Base + rand.N(delay.Random+1)
}

func (l *Link) schedule() {
	o := l.outage
	milliseconds := l.listener(mq.Warn(mq.MQRC_RECONNECTING, o.last.Why), int32(l.delay().Milliseconds()))
	if milliseconds < 0 {
		l.fail(mq.Fail(mq.MQRC_RECONNECT_FAILED, "the event handler stopped the reconnection with MQRD_NO_RECONNECT"), o.last, nil)
		return
	}
	delay := time.Duration(milliseconds) * time.Millisecond
	o.nextAt = time.Now().Add(delay)
	channel.Log(l.host, "reconnecting to %q in %v, after %s", l.first.name, delay, describe(o.last))
}

// conclude acts on an attempt that has finished.
func (l *Link) conclude(a *attempt) {
	switch o := l.outage; {
	case !a.result.Failed():
		l.adopt(a)
	case o.resume.Deliberate:
		l.end(errDeliberate)
	case a.result.Reason == mq.MQRC_RECONNECT_QMID_MISMATCH:
		l.fail(a.result, a.result, nil)
	case !mayPass(a.result.Reason) && a.culprit != nil:
		l.fail(mq.Failf(mq.MQRC_RECONNECT_FAILED, "the connection was made again, but %s could not be restored: %s", a.culprit, describe(a.result)), a.result, a.culprit)
	case !mayPass(a.result.Reason):
		l.fail(mq.Failf(mq.MQRC_RECONNECT_FAILED, "the connection broke, and the next was refused: %s", describe(a.result)), a.result, nil)
	case !time.Now().Before(o.giveUpAt):
		l.fail(mq.Failf(mq.MQRC_RECONNECT_FAILED, "the connection broke, and was not made again within MQReconnectTimeout, %v: %s",
			l.policy.Timeout, describe(a.result)), a.result, nil)
	default:
		o.last = a.result
	}
}

// mayPass reports whether a later attempt could succeed with nobody changing the client or its rights.
func mayPass(reason int32) bool {
	switch reason {
	case mq.MQRC_CONNECTION_BROKEN, mq.MQRC_HOST_NOT_AVAILABLE, mq.MQRC_Q_MGR_NOT_AVAILABLE, mq.MQRC_Q_MGR_QUIESCING, mq.MQRC_Q_MGR_STOPPING,
		mq.MQRC_CHANNEL_NOT_AVAILABLE, mq.MQRC_MAX_CONNS_LIMIT_REACHED, mq.MQRC_RESOURCE_PROBLEM, mq.MQRC_STORAGE_NOT_AVAILABLE,
		mq.MQRC_Q_MGR_NAME_ERROR: // from another address of a list, while the right one is down
		return true
	}
	return false
}

func (l *Link) adopt(a *attempt) {
	a.release()
	l.mu.Lock()
	ended := l.ended.Failed()
	if !ended {
		l.current, l.status = a.link, status{qmgrName: a.qmgrName}
	}
	l.mu.Unlock()
	if ended {
		a.link.Abandon()
		return
	}
	l.outage, l.connectedAt = nil, time.Now()
	channel.Log(l.host, "reconnected to %q, with %d handles restored", a.qmgrName, len(l.handles.open))
	l.listener(mq.Result{Reason: mq.MQRC_RECONNECTED}, 0)
}

// fail ends the link with result, because of cause. culprit is the handle that could not be restored, if one could not.
func (l *Link) fail(result, cause mq.Result, culprit *handle) {
	if l.end(result) != result {
		return
	}
	l.mu.Lock()
	l.status.failure = failureStatus(cause, culprit)
	l.mu.Unlock()
	channel.Log(l.host, "gave up reconnecting to %q: %s", l.first.name, describe(result))
	l.listener(result, 0)
}

func describe(result mq.Result) string {
	return fmt.Sprintf("%d %s: %s", result.Reason, mq.NameOf("MQRC", result.Reason), result.Why)
}
