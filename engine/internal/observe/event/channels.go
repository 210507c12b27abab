package event

import (
	"net/netip"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

var blockQualifiers = map[string]int32{
	report.BlockedAddress: mq.MQRQ_CHANNEL_BLOCKED_ADDRESS, report.BlockedUser: mq.MQRQ_CHANNEL_BLOCKED_USERID, report.NoAccess: mq.MQRQ_CHANNEL_BLOCKED_NOACCESS,
}

// NotAdmitted raises a Channel Blocked event for a CHLAUTH record's refusal or warning, and a Not Authorized event for any other refusal.
func (r *Raiser) NotAdmitted(a *report.Admission) {
	if qualifier, blocked := blockQualifiers[a.Kind]; blocked {
		r.channelBlocked(a, qualifier)
		return
	}
	if !r.enabled(mq.MQIA_AUTHORITY_EVENT) {
		return
	}
	qualifier, named := int32(mq.MQRQ_CSP_NOT_AUTHORIZED), []pcf.Parameter{pcf.String(mq.MQCACF_CSP_USER_IDENTIFIER, a.PasswordUser)}
	if a.PasswordUser == "" {
		qualifier, named = mq.MQRQ_CONN_NOT_AUTHORIZED, nil
	}
	who := []pcf.Parameter{pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier), pcf.String(mq.MQCACF_USER_IDENTIFIER, fixed(a.User, mq.MQ_USER_ID_LENGTH))}
	r.raise(mq.MQCMD_Q_MGR_EVENT, mq.MQRC_NOT_AUTHORIZED, slices.Concat(who, application(a.Program), clientEnd(a.Channel, a.Address), named)...)
}

// clientEnd says where a client came in. A local program has no channel.
func clientEnd(channel, address string) []pcf.Parameter {
	if channel == "" {
		return nil
	}
	return []pcf.Parameter{pcf.String(mq.MQCACH_CONNECTION_NAME, address), pcf.String(mq.MQCACH_CHANNEL_NAME, fixed(channel, mq.MQ_CHANNEL_NAME_LENGTH))}
}

func (r *Raiser) channelBlocked(a *report.Admission, qualifier int32) {
	if !r.enabled(mq.MQIA_CHANNEL_EVENT) {
		return
	}
	reason := int32(mq.MQRC_CHANNEL_BLOCKED)
	if a.Allowed {
		reason = mq.MQRC_CHANNEL_BLOCKED_WARNING
	}
	details := []pcf.Parameter{pcf.String(mq.MQCACH_CONNECTION_NAME, a.Address), pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier)}
	if a.Channel != "" {
		details = append(details, pcf.String(mq.MQCACH_CHANNEL_NAME, fixed(a.Channel, mq.MQ_CHANNEL_NAME_LENGTH)))
		if a.Kind == report.BlockedUser {
			details = append(details, pcf.String(mq.MQCACF_USER_IDENTIFIER, fixed(a.User, mq.MQ_USER_ID_LENGTH)))
		}
		if a.Subject != "" {
			details = append(details, pcf.String(mq.MQCACH_SSL_PEER_NAME, a.Subject))
		}
		details = append(append(details, pcf.String(mq.MQCACH_CLIENT_USER_ID, a.AssertedUser)), application(a.Program)...)
	}
	r.raise(mq.MQCMD_CHANNEL_EVENT, reason, details...)
}

// RuleChanged raises the configuration event for a channel authentication record.
func (r *Raiser) RuleChanged(by *catalog.Author, before, after *attr.Object) {
	if !r.enabled(mq.MQIA_CONFIGURATION_EVENT) {
		return
	}
	describeRule := func(o *attr.Object) []pcf.Parameter {
		if o == nil {
			return nil
		}
		return append(describe(o), pcf.Int(mq.MQIACF_CHLAUTH_TYPE, o.Int(mq.MQIACF_CHLAUTH_TYPE)))
	}
	r.configured(by, mq.MQOT_CHLAUTH, describeRule(before), describeRule(after))
}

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
