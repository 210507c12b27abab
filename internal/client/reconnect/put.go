package reconnect

import (
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func incompatible(option string) mq.Result {
	return mq.Failf(mq.MQRC_RECONNECT_INCOMPATIBLE,
		"%s needs a place in a group, which a break would lose; give the group's fields in the MQMD, or connect with MQCNO_RECONNECT_DISABLED", option)
}

// Put implements link.Link.
func (l *Link) Put(call *link.PutCall) mq.Result {
	if call.PMO.Options&mq.MQPMO_LOGICAL_ORDER != 0 && call.OD == nil {
		return incompatible("MQPMO_LOGICAL_ORDER")
	}
	asked, syncpoint := *call, call.PMO.Options&mq.MQPMO_SYNCPOINT != 0
	var od mq.OD
	if call.OD != nil {
		od = *call.OD
	}
	put := func(conn link.Link) mq.Result {
		if syncpoint && l.unit == unitLost {
			return errBackedOut
		}
		*call = asked
		if call.OD != nil {
			*call.OD = od
		}
		call.Handle, call.PMO.Context = l.handles.remote(asked.Handle), l.handles.remote(asked.PMO.Context)
		result := conn.Put(call)
		call.PMO.Context = asked.PMO.Context
		return result
	}
	if syncpoint {
		// Whatever a cut put did has been backed out, so it can be made again if it was the unit's first.
		result := l.run(put, nil)
		if !result.Failed() {
			l.unit = unitInProgress
		}
		return result
	}
	if call.MD.Persistence == mq.MQPER_NOT_PERSISTENT {
		return l.once(put, mq.OK)
	}
	return l.once(put, errPutInterrupted)
}

var errPutInterrupted = interrupted("the message may or may not have been put")
