package mqi

import (
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Put puts a message on the queue, or publishes it on the topic.
func (o MQObject) Put(md *MQMD, pmo *MQPMO, buffer []byte) error {
	if !o.usable() {
		return outcome("MQPUT", errNotOpen)
	}
	return outcome("MQPUT", o.qm.put(md, pmo, buffer, func(md *mq.MD, pmo *mq.PMO) mq.Result {
		return client.Put(client.AnyThread, o.qm.hconn, o.hobj, md, pmo, client.ArrayOf(buffer))
	}))
}

// Put1 opens an object, puts one message and closes it.
func (qm *MQQueueManager) Put1(od *MQOD, md *MQMD, pmo *MQPMO, buffer []byte) error {
	if result := od.check(); result.Failed() {
		return outcome("MQPUT1", result)
	}
	return outcome("MQPUT1", qm.put(md, pmo, buffer, func(md *mq.MD, pmo *mq.PMO) mq.Result {
		object := od.encode()
		defer od.copyFrom(&object)
		return client.Put1(client.AnyThread, qm.handle(), &object, md, pmo, client.ArrayOf(buffer))
	}))
}

// put does what Put and Put1 share, around the call itself.
func (qm *MQQueueManager) put(md *MQMD, pmo *MQPMO, buffer []byte, call func(*mq.MD, *mq.PMO) mq.Result) mq.Result {
	if result := md.check(); result.Failed() {
		return result
	}
	if pmo == nil {
		return nilStructure(MQRC_PMO_ERROR, "MQPMO")
	}
	forHooks := pmo.OtelOpts
	if hooks.PutTraceBefore != nil {
		hooks.PutTraceBefore(forHooks, qm, md, pmo, buffer)
	}
	descriptor, options := md.encode(), pmo.encode()
	result := call(&descriptor, &options)
	md.decode(&descriptor)
	pmo.copyFrom(&options)
	if hooks.PutTraceAfter != nil {
		hooks.PutTraceAfter(forHooks, qm, pmo)
	}
	return result
}

var defaultPMO = mq.DefaultPMO()

func (pmo *MQPMO) encode() (out mq.PMO) {
	pmo.copyTo(&out)
	out.StrucID, out.Options = defaultPMO.StrucID, pmo.Options|MQPMO_FAIL_IF_QUIESCING
	if out.OriginalMsgHandle != mq.MQHM_NONE || out.NewMsgHandle != mq.MQHM_NONE {
		out.Version = max(pmo.Version, MQPMO_VERSION_3)
	}
	return out
}
