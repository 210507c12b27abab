package mqi

import "github.com/emcue-mq/emcue/internal/mq"

var defaultGMO = mq.DefaultGMO()

// NewMQGMO returns the default get options. As in mq-golang, and unlike C, WaitInterval is MQWI_UNLIMITED.
func NewMQGMO() *MQGMO {
	gmo := &MQGMO{MsgToken: make([]byte, MQ_MSG_TOKEN_LENGTH)}
	gmo.copyFrom(&defaultGMO)
	gmo.WaitInterval = MQWI_UNLIMITED
	return gmo
}

func (gmo *MQGMO) check() mq.Result {
	switch {
	case gmo == nil:
		return nilStructure(MQRC_GMO_ERROR, "MQGMO")
	case len(gmo.MsgToken) != mq.MQ_MSG_TOKEN_LENGTH:
		return wrongLength(MQRC_GMO_ERROR, "MsgToken", len(gmo.MsgToken), mq.MQ_MSG_TOKEN_LENGTH)
	}
	return mq.OK
}

func (gmo *MQGMO) encode() (out mq.GMO) {
	gmo.copyTo(&out)
	out.StrucID, out.Options = defaultGMO.StrucID, gmo.Options|MQGMO_FAIL_IF_QUIESCING
	if out.MsgHandle != mq.MQHM_NONE {
		out.Version = max(gmo.Version, MQGMO_VERSION_4)
	}
	return out
}
