package mqi

import "github.com/emcue-mq/emcue/internal/mq"

var defaultPMO = mq.DefaultPMO()

// NewMQPMO returns the default put options.
func NewMQPMO() *MQPMO {
	pmo := new(MQPMO)
	pmo.copyFrom(&defaultPMO)
	return pmo
}

func (pmo *MQPMO) encode() (out mq.PMO) {
	pmo.copyTo(&out)
	out.StrucID, out.Options = defaultPMO.StrucID, pmo.Options|MQPMO_FAIL_IF_QUIESCING
	if out.OriginalMsgHandle != mq.MQHM_NONE || out.NewMsgHandle != mq.MQHM_NONE {
		out.Version = max(pmo.Version, MQPMO_VERSION_3)
	}
	return out
}
