package mqi

import (
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Sub creates, resumes or alters a subscription, and returns it. Publications go to queue, which is either open
// already or, with MQSO_MANAGED, is a zero MQObject that Sub fills in.
func (qm *MQQueueManager) Sub(sd *MQSD, queue *MQObject) (MQObject, error) {
	subscription := MQObject{qm: qm}
	if sd == nil {
		return subscription, outcome("MQSUB", nilStructure(MQRC_SD_ERROR, "MQSD"))
	}
	subscription.Name = sd.ObjectName + "[" + sd.ObjectString + "]"
	if result := sd.check(); result.Failed() {
		return subscription, outcome("MQSUB", result)
	}
	if queue == nil {
		return subscription, outcome("MQSUB", mq.Fail(MQRC_HOBJ_ERROR, "the queue is nil; with MQSO_MANAGED, pass the address of a zero MQObject"))
	}
	descriptor := sd.encode()
	err := outcome("MQSUB", client.Subscribe(client.AnyThread, qm.handle(), &descriptor, &queue.hobj, &subscription.hobj))
	sd.copyFrom(&descriptor)
	if err == nil {
		queue.qm = qm
	}
	return subscription, err
}

// NewMQSRO returns the default subscription request options.
func NewMQSRO() *MQSRO { return &MQSRO{} }

// Subrq asks for the retained publications that match the subscription. sro may be nil.
func (o *MQObject) Subrq(sro *MQSRO, action int32) error {
	if !o.usable() {
		return outcome("MQSUBRQ", errNotOpen)
	}
	if sro == nil {
		sro = NewMQSRO()
	}
	options := mq.DefaultSRO()
	options.Options, options.NumPubs = sro.Options|MQSRO_FAIL_IF_QUIESCING, sro.NumPubs
	result := client.RequestPublications(client.AnyThread, o.qm.hconn, o.hobj, action, &options)
	sro.Options, sro.NumPubs = options.Options, options.NumPubs
	return outcome("MQSUBRQ", result)
}
