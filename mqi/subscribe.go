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

func (sd *MQSD) check() mq.Result {
	switch {
	case len(sd.AlternateSecurityId) != mq.MQ_SECURITY_ID_LENGTH:
		return wrongLength(MQRC_SD_ERROR, "AlternateSecurityId", len(sd.AlternateSecurityId), mq.MQ_SECURITY_ID_LENGTH)
	case len(sd.PubAccountingToken) != mq.MQ_ACCOUNTING_TOKEN_LENGTH:
		return wrongLength(MQRC_SD_ERROR, "PubAccountingToken", len(sd.PubAccountingToken), mq.MQ_ACCOUNTING_TOKEN_LENGTH)
	case len(sd.SubCorrelId) < mq.MQ_CORREL_ID_LENGTH: // mq-golang takes the start of a longer one
		return wrongLength(MQRC_SD_ERROR, "SubCorrelId", len(sd.SubCorrelId), mq.MQ_CORREL_ID_LENGTH)
	}
	return mq.OK
}

func (sd *MQSD) encode() (out mq.SD) {
	sd.copyTo(&out)
	out.Options |= MQSO_FAIL_IF_QUIESCING
	return out
}
