package mqi

import (
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// MQObject is an open queue, topic or other object, or a subscription.
type MQObject struct {
	hobj mq.Hobj
	qm   *MQQueueManager
	// Name is the object's name, or a topic's ObjectString.
	Name string
}

var errNotOpen = mq.Fail(MQRC_HOBJ_ERROR, "the MQObject did not come from an Open or Sub that succeeded, or has been closed")

// IsUsableHObj reports whether o was opened and has not been closed.
func IsUsableHObj(o MQObject) bool { return o.usable() }

func (o *MQObject) usable() bool { return o != nil && o.qm != nil && o.hobj != mq.MQHO_UNUSABLE_HOBJ }

// GetValue returns the number of the object handle.
func (o *MQObject) GetValue() int32 { return int32(o.hobj) }

// GetHConn returns the connection that the object was opened on.
func (o *MQObject) GetHConn() *MQQueueManager { return o.qm }

// Open opens an object. The options always gain MQOO_FAIL_IF_QUIESCING.
func (qm *MQQueueManager) Open(od *MQOD, options int32) (MQObject, error) {
	object := MQObject{hobj: mq.MQHO_UNUSABLE_HOBJ, qm: qm}
	if result := od.check(); result.Failed() {
		return object, outcome("MQOPEN", result)
	}
	object.Name = od.ObjectName
	descriptor := od.encode()
	result := client.Open(client.AnyThread, qm.handle(), &descriptor, options|MQOO_FAIL_IF_QUIESCING, &object.hobj)
	od.copyFrom(&descriptor)
	if err := outcome("MQOPEN", result); err != nil {
		return object, err
	}
	if hooks.Open != nil {
		hooks.Open(&object, od, options)
	}
	object.Name = od.ObjectName
	if od.ObjectType == MQOT_TOPIC {
		object.Name = od.ObjectString
	}
	return object, nil
}

// Close closes the object or subscription.
func (o *MQObject) Close(options int32) error {
	if !o.usable() {
		return outcome("MQCLOSE", errNotOpen)
	}
	hobj := o.hobj
	err := outcome("MQCLOSE", client.Close(client.AnyThread, o.qm.hconn, &o.hobj, options))
	if o.hobj != hobj {
		registrations.remove(o.qm.hconn, hobj)
	}
	if err == nil && hooks.Close != nil {
		hooks.Close(o)
	}
	return err
}

func (od *MQOD) check() mq.Result {
	switch {
	case od == nil:
		return nilStructure(MQRC_OD_ERROR, "MQOD")
	case len(od.AlternateSecurityId) < mq.MQ_SECURITY_ID_LENGTH:
		return wrongLength(MQRC_OD_ERROR, "AlternateSecurityId", len(od.AlternateSecurityId), mq.MQ_SECURITY_ID_LENGTH)
	}
	return mq.OK
}

func (od *MQOD) encode() (out mq.OD) {
	od.copyTo(&out)
	if od.ObjectString != "" || od.SelectionString != "" {
		out.Version = max(od.Version, MQOD_VERSION_4)
	}
	return out
}
