package event

import (
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// NotConverted raises Channel Conversion Error, for a message on a channel with CONVERT(YES).
func (r *Raiser) NotConverted(channel, xmitq, address, format string, reason int32) {
	if r.enabled(mq.MQIA_CHANNEL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_CONV_ERROR,
			pcf.Int(mq.MQIACF_CONV_REASON_CODE, reason), channelNamed(channel), pcf.String(mq.MQCACH_FORMAT_NAME, fixed(format, mq.MQ_FORMAT_LENGTH)),
			name(mq.MQCACH_XMIT_Q_NAME, xmitq), pcf.String(mq.MQCACH_CONNECTION_NAME, fixed(address, mq.MQ_CONN_NAME_LENGTH)))
	}
}
