package mqi

import "github.com/emcue-mq/emcue/internal/mq"

// NewMQOD returns the default object descriptor, which is for a queue.
func NewMQOD() *MQOD {
	return &MQOD{
		Version: MQOD_VERSION_1, ObjectType: MQOT_Q, DynamicQName: "AMQ.*",
		AlternateSecurityId: make([]byte, MQ_SECURITY_ID_LENGTH),
	}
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
