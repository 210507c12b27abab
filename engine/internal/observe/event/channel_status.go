package event

import (
	"net/netip"

	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// As in IBM MQ, a client's coming and going raises no Channel Started or Channel Stopped event.

// ChannelStoppedByUser raises the event for a STOP CHANNEL. disabled says that the channel stays stopped.
func (r *Raiser) ChannelStoppedByUser(channel string, disabled bool) {
	qualifier := int32(mq.MQRQ_CHANNEL_STOPPED_OK)
	if disabled {
		qualifier = mq.MQRQ_CHANNEL_STOPPED_DISABLED
	}
	if r.enabled(mq.MQIA_CHANNEL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_STOPPED_BY_USER, channelNamed(channel), pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier))
	}
}

// ChannelTLSFailed raises the event for a client that TLS kept out. The channel is blank if the client never named it.
func (r *Raiser) ChannelTLSFailed(channel string, from netip.Addr, qualifier int32) {
	if r.enabled(mq.MQIA_SSL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_SSL_ERROR, pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier), channelNamed(channel), peerAt(from))
	}
}

// ChannelDefined raises the event for a server-connection channel that CHAD has defined.
func (r *Raiser) ChannelDefined(channel string, from netip.Addr) {
	if r.enabled(mq.MQIA_CHANNEL_AUTO_DEF_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_AUTO_DEF_OK, channelNamed(channel), pcf.Int(mq.MQIACH_CHANNEL_TYPE, mq.MQCHT_SVRCONN), peerAt(from))
	}
}

func channelNamed(channel string) pcf.Parameter {
	return pcf.String(mq.MQCACH_CHANNEL_NAME, fixed(channel, mq.MQ_CHANNEL_NAME_LENGTH))
}

func peerAt(from netip.Addr) pcf.Parameter {
	return pcf.String(mq.MQCACH_CONNECTION_NAME, fixed(from.String(), mq.MQ_CONN_NAME_LENGTH))
}
