package reconnect

import (
	"context"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// unitState is what the program has been told of its unit of work.
type unitState uint8

const (
	noUnit unitState = iota
	unitInProgress
	// unitLost was backed out by a break, and the program has yet to end it.
	unitLost
)

func (u *unitState) lose() {
	if *u == unitInProgress {
		*u = unitLost
	}
}

var errBackedOut = mq.Fail(mq.MQRC_BACKED_OUT,
	"the connection broke and was made again, which backed out the unit of work; end it with MQBACK, and do it again")

// Begin implements link.Link.
func (l *Link) Begin() mq.Result { return l.run(link.Link.Begin, nil) }

// Commit implements link.Link.
func (l *Link) Commit() mq.Result { return l.commitBy(link.Link.Commit) }

// commitBy makes a call that commits. It is made even for a lost unit, since the new connection has no work to commit.
func (l *Link) commitBy(verb func(link.Link) mq.Result) mq.Result {
	var unit unitState
	result := l.run(func(conn link.Link) mq.Result {
		unit = l.unit
		return verb(conn)
	}, func(b *link.Break) (mq.Result, bool) {
		switch {
		case b.Fate == link.FateRan:
			return verb(dial.Replay(b)), true
		case b.Fate == link.FateUnknown && unit == unitInProgress:
			return interrupted("the unit of work may or may not have been committed"), true
		}
		unit = l.unit
		return mq.OK, true
	})
	l.unit = noUnit
	if unit == unitLost && !result.Failed() {
		return errBackedOut
	}
	return result
}

// Backout implements link.Link.
func (l *Link) Backout() mq.Result {
	result := l.run(link.Link.Backout, nil)
	l.unit = noUnit
	return result
}

// Disconnect implements link.Link.
func (l *Link) Disconnect() mq.Result {
	defer l.Leaving()()
	defer l.Abandon()
	if l.outage != nil {
		l.connected(context.Background()) // so that a cancelled get's message is restored; a failure is met again below
	}
	for _, h := range l.handles.open {
		l.dropReplayed(h)
	}
	// The queue manager releases the handles, however the call ends.
	clear(l.handles.open)
	result := l.commitBy(link.Link.Disconnect)
	if result.Reason == mq.MQRC_BACKED_OUT {
		result.CompCode = mq.MQCC_WARNING
	}
	return result
}
