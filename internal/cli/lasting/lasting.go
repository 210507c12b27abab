// Package lasting runs a queue manager that keeps its data on disk, for serve, crtmqm and strmqm alike.
package lasting

import (
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/home"
)

// Start starts q in this process, on the store in its folder.
func Start(root home.Root, q home.QMgr, options engine.Options) (*engine.QueueManager, error) {
	options.Name, options.DataDir, options.Store = q.Name, string(root), disk.At(q.StoreDir())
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
	if grace > 0 {
		_, _ = qmgr.MQSC("EMCUE END MODE(QUIESCE) RECONNECT(YES)") // fails if it has ended, and Stop says how
		select {
		case <-stop:
		case <-qmgr.Done():
		case <-time.After(grace):
		}
	}
	return qmgr.Stop()
}
