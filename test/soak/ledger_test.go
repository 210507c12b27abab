//go:build postgres

package soak

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
	"github.com/emcue-mq/emcue/test/internal/support"
)

const ledgerObjects = "DEFINE QLOCAL(LEDGER) DEFPSIST(YES) MAXDEPTH(999999999)\n"

// ledger is a client with default settings that lets the library reconnect. It commits numbers, and notes what it was told of each.
type ledger struct {
	t     *testing.T
	conn  mqi.MQQueueManager
	queue mqi.MQObject
	stop  context.CancelFunc
	ended chan error

	// worked is when the latest commit that succeeded began.
	worked atomic.Pointer[time.Time]
	// told has each number's reason code. It belongs to the writer until that has ended.
	told []int32
}

func startLedger(t *testing.T, addresses string) *ledger {
	cno, cd, od := mqi.NewMQCNO(), mqi.NewMQCD(), mqi.NewMQOD()
	cd.ChannelName, cd.ConnectionName, od.ObjectName = "APP", addresses, "LEDGER"
	cno.ClientConn, cno.Options = cd, mqi.MQCNO_CLIENT_BINDING|mqi.MQCNO_RECONNECT_Q_MGR
	l := &ledger{t: t, ended: make(chan error, 1)}
	var err error
	if l.conn, err = mqi.Connx("QM1", cno); err == nil {
		l.queue, err = l.conn.Open(od, mqi.MQOO_OUTPUT|mqi.MQOO_INPUT_SHARED)
	}
	testkit.Must(t, err)
	var ctx context.Context
	ctx, l.stop = context.WithCancel(t.Context())
	go func() { l.ended <- l.write(ctx) }()
	return l
}

func (l *ledger) write(ctx context.Context) error {
	for ctx.Err() == nil {
		began, pmo := time.Now(), mqi.NewMQPMO()
		pmo.Options = mqi.MQPMO_SYNCPOINT
		err := l.queue.Put(mqi.NewMQMD(), pmo, []byte(strconv.Itoa(len(l.told))))
		if err == nil {
			err = l.conn.Cmit()
		}
		reason := support.Reason(err)
		l.told = append(l.told, reason)
		switch reason {
		case mqi.MQRC_NONE:
			l.worked.Store(&began)
		case mqi.MQRC_BACKED_OUT, mqi.MQRC_CALL_INTERRUPTED:
			if err := l.conn.Back(); err != nil {
				return err
			}
		default:
			return err
		}
	}
	return nil
}

// awaitWork returns once a unit of work that began after since has been committed.
func (l *ledger) awaitWork(since time.Time) {
	l.t.Helper()
	testkit.Eventually(l.t, func() error {
		if len(l.ended) > 0 {
			l.t.Fatalf("the reconnecting client gave up: %v", <-l.ended)
		}
		if worked := l.worked.Load(); worked == nil || worked.Before(since) {
			return errors.New("the reconnecting client is not working")
		}
		return nil
	})
}

// check wants, in order, each number that was committed, none that was backed out, and at most once one whose fate was unknown.
func (l *ledger) check() error {
	l.stop()
	if err := <-l.ended; err != nil {
		return err
	}
	gmo, buffer := mqi.NewMQGMO(), make([]byte, 20)
	gmo.Options = mqi.MQGMO_SYNCPOINT
	next := func() (string, error) {
		length, err := l.queue.Get(mqi.NewMQMD(), gmo, buffer)
		if support.Reason(err) == mqi.MQRC_NO_MSG_AVAILABLE {
			return "nothing", nil
		}
		return string(buffer[:max(0, length)]), err
	}
	got, err := next()
	for number, reason := range l.told {
		switch there := got == strconv.Itoa(number); {
		case err != nil:
			return err
		case there && reason == mqi.MQRC_BACKED_OUT, !there && reason == mqi.MQRC_NONE:
			return fmt.Errorf("the commit of %d gave reason %d, and the queue has %s in its place", number, reason, got)
		case there:
			got, err = next()
		}
	}
	if err == nil && got != "nothing" {
		err = fmt.Errorf("%s is on the queue twice, or out of order", got)
	}
	return errors.Join(err, l.conn.Disc())
}
