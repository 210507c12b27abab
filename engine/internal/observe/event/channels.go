package event

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"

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
	r.raise(mq.MQCMD_Q_MGR_EVENT, mq.MQRC_NOT_AUTHORIZED, slices.Concat(who, application(a.Program), []pcf.Parameter{noConnTag()}, clientEnd(a.Channel, a.Address), named)...)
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
	details := append(r.namesOf(a.Address), pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier))
	if a.Channel != "" {
		details = append(details, pcf.String(mq.MQCACH_CHANNEL_NAME, fixed(a.Channel, mq.MQ_CHANNEL_NAME_LENGTH)))
		if a.Kind == report.BlockedUser {
			details = append(details, pcf.String(mq.MQCACF_USER_IDENTIFIER, fixed(a.User, mq.MQ_USER_ID_LENGTH)))
		}
		if a.PeerQMgr != "" {
			details = append(details, name(mq.MQCA_REMOTE_Q_MGR_NAME, a.PeerQMgr))
		}
		if a.Subject != "" {
			details = append(details, pcf.String(mq.MQCACH_SSL_PEER_NAME, a.Subject))
		}
		if a.PeerQMgr == "" {
			details = append(append(details, pcf.String(mq.MQCACH_CLIENT_USER_ID, a.AssertedUser)), application(a.Program)...)
		}
	}
	r.raise(mq.MQCMD_CHANNEL_EVENT, reason, details...)
}

// hostsFile resolves names without DNS, so that a client which nobody has admitted cannot cause a query, or wait for one.
var hostsFile = net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.ErrUnsupported }}

// namesOf gives a blocked client's address with its first host name, and then all its names. Without any, both are the address.
func (r *Raiser) namesOf(address string) []pcf.Parameter {
	var hosts []string
	if r.catalog.QMgr().Int(mq.MQIA_REVERSE_DNS_LOOKUP) == mq.MQRDNS_ENABLED {
		hosts, _ = hostsFile.LookupAddr(context.Background(), address) // most addresses have none
	}
	for i := range hosts {
		hosts[i] = strings.TrimSuffix(hosts[i], ".")
	}
	if len(hosts) == 0 {
		hosts = []string{address}
	} else {
		address = hosts[0] + " (" + address + ")"
	}
	list := pcf.Parameter{Type: mq.MQCFT_STRING_LIST, ID: mq.MQCACH_CONNECTION_NAME_LIST}
	for _, host := range hosts {
		list.Strings = append(list.Strings, fixed(host, mq.MQ_CONN_NAME_LENGTH))
	}
	return []pcf.Parameter{pcf.String(mq.MQCACH_CONNECTION_NAME, address), list}
}

// RuleChanged raises the configuration event for a channel authentication record.
func (r *Raiser) RuleChanged(by *catalog.Author, before, after *attr.Object) {
	if r.enabled(mq.MQIA_CONFIGURATION_EVENT) {
		r.configured(by, mq.MQOT_CHLAUTH, describe(before), describe(after))
	}
}

// As in IBM MQ, a client's coming and going raises no Channel Started or Channel Stopped event.

// ChannelStoppedByUser raises the event for a STOP CHANNEL. The manual gives it one qualifier, whatever the command's STATUS.
func (r *Raiser) ChannelStoppedByUser(channel string) {
	if r.enabled(mq.MQIA_CHANNEL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_STOPPED_BY_USER, channelNamed(channel), pcf.Int(mq.MQIACF_REASON_QUALIFIER, mq.MQRQ_CHANNEL_STOPPED_DISABLED))
	}
}

// limitIDs gives, for each qualifier of Channel Not Available, the parameter that has the limit.
var limitIDs = map[int32]int32{
	mq.MQRQ_SVRCONN_INST_LIMIT: mq.MQIACH_MAX_INSTANCES, mq.MQRQ_CLIENT_INST_LIMIT: mq.MQIACH_MAX_INSTS_PER_CLIENT,
	mq.MQRQ_MAX_CHANNELS: mq.MQIA_MAX_CHANNELS, mq.MQRQ_MAX_ACTIVE_CHANNELS: mq.MQIA_ACTIVE_CHANNELS,
}

// ChannelFull raises Channel Not Available, for a client that a limit on connections kept out.
func (r *Raiser) ChannelFull(channel string, from netip.Addr, qualifier, limit int32) {
	if r.enabled(mq.MQIA_CHANNEL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_NOT_AVAILABLE,
			pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier), channelNamed(channel), peerAt(from), pcf.Int(limitIDs[qualifier], limit))
	}
}

// ChannelTLSFailed raises the event for a client that TLS kept out. The channel is blank if the client never named it.
func (r *Raiser) ChannelTLSFailed(channel string, from netip.Addr, qualifier int32) {
	if !r.enabled(mq.MQIA_SSL_EVENT) {
		return
	}
	details := []pcf.Parameter{pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier)}
	if channel != "" {
		details = append(details, channelNamed(channel))
	}
	r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_SSL_ERROR, append(details, peerAt(from))...)
}

// ChannelNotDefined raises the event for a server-connection channel that CHAD could not define, for a reason.
func (r *Raiser) ChannelNotDefined(channel string, from netip.Addr, reason int32) {
	if r.enabled(mq.MQIA_CHANNEL_AUTO_DEF_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_AUTO_DEF_ERROR,
			channelNamed(channel), pcf.Int(mq.MQIACH_CHANNEL_TYPE, mq.MQCHT_SVRCONN), pcf.Int(mq.MQIACF_ERROR_IDENTIFIER, reason), peerAt(from))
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
