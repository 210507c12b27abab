package reconnect

import (
	"bytes"
	"context"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// attempt is one try at connecting and restoring. It has a goroutine of its own, so that it still
// gets to the end for a program whose waits are cancelled sooner than a connect takes.
type attempt struct {
	done atomic.Bool

	// These are set once it is done.
	result   mq.Result
	link     link.Link
	qmgrName string
	culprit  *handle
	release  func() bool
}

func (l *Link) startAttempt() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended.Failed() {
		return
	}
	o, a, redial := l.outage, &attempt{}, l.redial
	o.attempt = a
	l.attempts++
	finish := func(result mq.Result) {
		l.mu.Lock()
		defer l.mu.Unlock()
		a.result = result
		a.done.Store(true)
		l.wakeWaiter()
	}
	go panics.Guard(func() { finish(l.try(redial, o, a)) }, func() {
		finish(l.end(mq.Fail(mq.MQRC_CONNECTION_BROKEN, "the library panicked while reconnecting; EMCUE_LOG shows where")))
	})()
}

func (l *Link) try(redial dialer, o *outage, a *attempt) (result mq.Result) {
	a.link, a.qmgrName, result = redial(l.life, o.resume)
	if result.Failed() {
		return result
	}
	// Until a call adopts the connection, this is all that closes it when the link ends.
	a.release = context.AfterFunc(l.life, panics.Guard(a.link.Abandon, nil))
	// The fate is used at once, because the queue manager forgets it at the first call that restores a handle.
	if settle := o.settle; settle != nil {
		o.settle = nil
		if o.resume.Unsent {
			o.resume.Fate = link.FateNotRun
		}
		settle(o.resume)
	}
	if result = l.checkIdentity(a); !result.Failed() {
		a.culprit, result = l.handles.restore(a.link)
	}
	if result.Reason == mq.MQRC_CONNECTION_BROKEN {
		o.resume = dial.AfterBreak(a.link)
	}
	if result.Failed() {
		a.release()
		a.link.Abandon()
	}
	return result
}

// identity tells queue managers apart. id is blank if the user may not inquire on the queue manager.
type identity struct{ name, id string }

func (l *Link) checkIdentity(a *attempt) mq.Result {
	if l.policy.Mode != mq.MQRCN_Q_MGR {
		return mq.OK
	}
	found := identity{name: a.qmgrName}
	if l.first.id != "" {
		var result mq.Result
		found.id, result = inquireQMID(a.link)
		if result.Failed() {
			return result
		}
	}
	if found != l.first {
		return mq.Failf(mq.MQRC_RECONNECT_QMID_MISMATCH,
			"the connection was to queue manager %q with QMID %q, and %q with QMID %q now answers; MQCNO_RECONNECT accepts any",
			l.first.name, l.first.id, found.name, found.id)
	}
	return mq.OK
}

func inquireQMID(link link.Link) (string, mq.Result) {
	inquiry, result := inquireOn(link, mq.OD{ObjectType: mq.MQOT_Q_MGR}, mq.MQCA_Q_MGR_IDENTIFIER)
	if result.Reason == mq.MQRC_NOT_AUTHORIZED {
		return "", mq.OK
	}
	return mq.Trim(inquiry.Chars), result
}

// inquireOn opens an object, reads one number or name, and closes it.
func inquireOn(conn link.Link, od mq.OD, selector int32) (link.AttributesCall, mq.Result) {
	open := link.OpenCall{OD: od, Options: mq.MQOO_INQUIRE}
	if result := conn.Open(&open); result.Failed() {
		return link.AttributesCall{}, result
	}
	inquiry := link.AttributesCall{Handle: open.Handle, Selectors: []int32{selector}, IntRoom: 1, CharRoom: mq.MQ_Q_MGR_IDENTIFIER_LENGTH}
	if result := conn.Inquire(&inquiry); result.Failed() {
		return inquiry, result
	}
	inquiry.Chars = bytes.Clone(inquiry.Chars) // out of the link's buffer
	return inquiry, conn.Close(&link.CloseCall{Handle: open.Handle})
}
