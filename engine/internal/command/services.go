package command

import (
	"cmp"
	"os"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

func defineListener(r *request) mq.Result {
	if r.kind() != attr.TCPListener {
		r.Doubts = append(r.Doubts, unsettled.WindowsListener)
	}
	return defineObject(r)
}

func startListener(r *request) mq.Result {
	result := r.manager.Network.StartListener(r.Name)
	// IBM accepts the request whatever comes of it. A script goes on here too if its clients have the port that it wanted.
	if result.Reason == mq.MQRCCF_LISTENER_STARTED {
		r.note = result.Why
		return mq.OK
	}
	if !result.Failed() && r.manager.Joined != nil {
		r.note = "it " + qmgr.OpensNoPort
	}
	return r.ignoringState(result)
}

func stopListener(r *request) mq.Result {
	return r.ignoringState(r.manager.Network.StopListener(r.Name))
}

func deleteListener(r *request) mq.Result {
	result := deleteObject(r)
	if result.Reason == mq.MQRC_OBJECT_IN_USE {
		result.Why = r.Name + " is running; stop it first"
	}
	return result
}

// defaultBacklog is what IBM shows for BACKLOG(0).
const defaultBacklog = 100

func displayListenerStatus(r *request) ([]*attr.Object, mq.Result) {
	var statuses []*attr.Object
	for _, l := range r.manager.Network.Listeners() {
		host, d := l.Address.Addr().String(), l.Definition
		if l.Address.Addr().IsUnspecified() {
			host = "*"
		}
		statuses = append(statuses, attr.New(attr.ListenerStatus, d.Name()).With(append(
			moment(l.Started, mq.MQCACH_LISTENER_START_DATE, mq.MQCACH_LISTENER_START_TIME, dotted),
			count(mq.MQIACF_PROCESS_ID, os.Getpid()), d.Get(mq.MQCACH_LISTENER_DESC), d.Get(mq.MQIACH_LISTENER_CONTROL),
			attr.Text(mq.MQCACH_IP_ADDRESS, host), attr.Int(mq.MQIACH_PORT, int32(l.Address.Port())),
			attr.Int(mq.MQIACH_BACKLOG, cmp.Or(d.Int(mq.MQIACH_BACKLOG), defaultBacklog)))...))
	}
	// The manual has 3250 for this, but monitors test for the 2085 that real queue managers give.
	return r.chosenOr(statuses, mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "only a running listener has a status; START LISTENER starts one"))
}

func startService(r *request) mq.Result { return r.onService(r.manager.Services.Start) }

func stopService(r *request) mq.Result { return r.onService(r.manager.Services.Stop) }

func (r *request) onService(do func(*attr.Object) mq.Result) mq.Result {
	definition := r.manager.Lookup(attr.ClassService, r.Name)
	if definition == nil {
		return r.unknown()
	}
	return r.ignoringState(do(definition))
}

func deleteService(r *request) mq.Result {
	if r.manager.Services.Running(r.Name) {
		return mq.Failf(mq.MQRC_OBJECT_IN_USE, "%s is running; stop it first", r.Name)
	}
	return deleteObject(r)
}

func displayServiceStatus(r *request) ([]*attr.Object, mq.Result) {
	return r.chosenOr(r.manager.Services.Statuses(),
		mq.Fail(mq.MQRCCF_SERV_STATUS_NOT_FOUND, "only a running service with SERVTYPE(SERVER) has a status"))
}
