package main

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/host/capacity"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

var embedded struct {
	starting sync.Mutex
	qmgr     atomic.Pointer[engine.QueueManager]
	panicked atomic.Bool
}

var errEmbeddedPanicked = mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE,
	"the embedded queue manager has ended after a panic, and its messages are gone; start the program again")

// startEmbedded serves EMCUE_EMBEDDED=1. The first connect names the queue manager, which lasts as long as the process.
func startEmbedded(name string) mq.Result {
	if (cHost{}).Getenv("EMCUE_EMBEDDED") != "1" {
		return mq.OK
	}
	embedded.starting.Lock()
	defer embedded.starting.Unlock()
	switch qmgr := embedded.qmgr.Load(); {
	case embedded.panicked.Load() && (qmgr == nil || name == "" || name == qmgr.Name()):
		channel.LogConnect(cHost{}, name, errEmbeddedPanicked)
		return errEmbeddedPanicked
	case qmgr != nil:
		return mq.OK
	}
	name = cmp.Or(name, "QM1")
	if !mq.ValidName(name) {
		return mq.Failf(mq.MQRC_Q_MGR_NAME_ERROR, "%q cannot name a queue manager", name)
	}
	capacity.Getenv = cHost{}.Getenv
	qmgr, err := engine.Start(engine.Options{Name: name, Default: true, DeveloperObjects: true, AllowFaults: true})
	if err != nil {
		return mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, err.Error())
	}
	capacity.Pace()
	embedded.qmgr.Store(qmgr)
	return mq.OK
}

// endEmbedded ends the queue manager after a panic in it, as the panic would have ended one in its own process.
// No other takes its place, since a program would take that one's empty queues for its own.
func endEmbedded() {
	if embedded.panicked.Swap(true) {
		return
	}
	client.BreakInProcess()
	if qmgr := embedded.qmgr.Load(); qmgr != nil {
		go panics.Guard(func() { _ = qmgr.Stop() }, nil)() // for its listeners; the cause is already logged
	}
}
