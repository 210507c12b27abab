package mqi

import "github.com/emcue-mq/emcue/internal/mq"

// NewMQSD returns the default subscription descriptor.
func NewMQSD() *MQSD {
	return &MQSD{
		Version: MQSD_VERSION_1, SubExpiry: MQEI_UNLIMITED, PubPriority: MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
		AlternateSecurityId: make([]byte, MQ_SECURITY_ID_LENGTH),
		SubCorrelId:         make([]byte, MQ_CORREL_ID_LENGTH),
		PubAccountingToken:  make([]byte, MQ_ACCOUNTING_TOKEN_LENGTH),
	}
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
