package command

import (
	"github.com/emcue-mq/emcue/engine/internal/observe/trace"
	"github.com/emcue-mq/emcue/internal/admin/activity"
	"github.com/emcue-mq/emcue/internal/mq"
)

func startTrace(r *request) (any, mq.Result) {
	id, result := r.manager.Trace.Start(trace.Filter{
		Program: r.Options["PROGRAM"].Text(), Channel: r.Options["CHANNEL"].Text(), PID: int(r.Options["PID"].Int()),
	})
	r.manager.Connections.SettleWaits()
	return activity.Batch{QueueManager: r.manager.Name(), ID: id}, result
}

func readTrace(r *request) (any, mq.Result) {
	batch := r.manager.Trace.Read(r.Options["ID"].Int())
	batch.QueueManager, batch.Ending = r.manager.Name(), r.manager.Connections.Quiescing()
	return batch, mq.OK
}

func stopTrace(r *request) mq.Result {
	r.manager.Trace.Stop(r.Options["ID"].Int())
	return mq.OK
}

func alterQMgr(r *request) mq.Result {
	defer r.manager.Trace.Refresh()
	r.spareSecurity()
	if result := alterObject(r); result.Failed() {
		return result
	}
	return r.joinParent()
}
