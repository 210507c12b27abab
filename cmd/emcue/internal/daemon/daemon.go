// Package daemon runs a queue manager that keeps its data on disk or in a database, for serve, crtmqm and strmqm alike.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// Start starts q in this process, by default on the store that its folder holds or names. It does not stand by.
func Start(root home.Root, q home.QMgr, options engine.Options) (_ *engine.QueueManager, err error) {
	if options.Store == nil {
		if options.Store, err = Store(q); err != nil {
			return nil, err
		}
	}
	options.Name, options.DataDir = q.Name, string(root)
	return engine.Start(options)
}

// StopSignals holds a request to stop.
type StopSignals chan os.Signal

// CatchStopSignals is called before Start, so that a signal during start-up also leads to an orderly stop.
func CatchStopSignals() StopSignals {
	stop := make(StopSignals, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(stop, syscall.SIGHUP)
	}
	signal.Ignore(syscall.SIGPIPE) // the queue manager outlives whoever reads its output
	return stop
}

// Await returns once the queue manager has ended, by signal, endmqm or failure. It returns the failure.
// With a grace period, a first signal quiesces it as endmqm -r does, until that time is up or a second one comes.
func (stop StopSignals) Await(qmgr *engine.QueueManager, grace time.Duration) error {
	select {
	case <-stop:
	case <-qmgr.Done():
	}
	stop.quiesce(qmgr, grace)
	return qmgr.Stop()
}

func (stop StopSignals) quiesce(qmgr *engine.QueueManager, grace time.Duration) {
	if grace > 0 {
		_, _ = qmgr.MQSC("EMCUE END MODE(QUIESCE) RECONNECT(YES)") // fails if it has ended, and Stop says how
		select {
		case <-stop:
		case <-qmgr.Done():
		case <-time.After(grace):
		}
	}
}

// during runs work, whose context ends at a signal, and reports whether one came.
func (stop StopSignals) during(work func(context.Context)) (stopped bool) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	select {
	case <-done:
		return false
	case <-stop:
		cancel()
		<-done
		return true
	}
}

const systemdPatience = 5 * time.Second

// TellSystemdReady lets the units that wait for this one start. It does nothing outside a unit of Type=notify.
func TellSystemdReady() error {
	address := os.Getenv("NOTIFY_SOCKET")
	if address == "" {
		return nil
	}
	socket, err := net.Dial("unixgram", address)
	if err == nil {
		_ = socket.SetWriteDeadline(time.Now().Add(systemdPatience)) // fails only on a closed socket
		_, err = socket.Write([]byte("READY=1\n"))
		err = errors.Join(err, socket.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot tell systemd that the queue manager is ready; outside systemd, unset NOTIFY_SOCKET: %w", err)
	}
	return nil
}
