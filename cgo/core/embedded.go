package main

import (
	"cmp"
	"sync"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/capacity"
	"github.com/emcue-mq/emcue/internal/heap"
	"github.com/emcue-mq/emcue/internal/mq"
)

var embedded struct {
	sync.Mutex
	running bool
}

// startEmbedded serves EMCUE_EMBEDDED=1. The first connect names the queue manager, which lasts as long as the process.
func startEmbedded(name string) mq.Result {
	if (cHost{}).Getenv("EMCUE_EMBEDDED") != "1" {
		return mq.OK
	}
	embedded.Lock()
	defer embedded.Unlock()
	if embedded.running {
		return mq.OK
	}
	if name = cmp.Or(name, "QM1"); !mq.ValidName(name) {
		return mq.Failf(mq.MQRC_Q_MGR_NAME_ERROR, "%q cannot name a queue manager", name)
	}
	capacity.Getenv = cHost{}.Getenv
	if _, err := engine.Start(engine.Options{Name: name, Default: true, DeveloperObjects: true, AllowFaults: true}); err != nil {
		return mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, err.Error())
	}
	heap.Pace()
	embedded.running = true
	return mq.OK
}
