package command

import (
	"crypto/tls"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// displayChannelStatus shows each running instance, and each stopped channel that has none left.
func displayChannelStatus(r *request) ([]*attr.Object, mq.Result) {
	if r.Options["CHLINST"].Int() == mq.MQOT_SAVED_CHANNEL {
		return r.chosenOr(savedStatuses(r.manager), mq.Fail(mq.MQRCCF_CHL_STATUS_NOT_FOUND, "no channel that the command describes has saved its sequence numbers"))
	}
	running, causes := map[string][]*attr.Object{}, map[string]string{}
	for _, s := range r.manager.Channels.Current() {
		running[s.Definition.Name()] = append(running[s.Definition.Name()], messageChannelStatus(r.manager, &s))
		if why := s.Failure; why != nil && !why.Remote && slices.Contains(ownCauses, why.Cause) {
			causes[s.Definition.Name()] = why.Why
		}
	}
	for _, c := range r.manager.Connections.List() {
		if c.Channel != nil {
			running[c.Channel.Name] = append(running[c.Channel.Name], instanceStatus(&c))
		}
	}
	var statuses []*attr.Object
	for _, o := range r.manager.Catalog.List(attr.ClassChannel) {
		channel := o.Definition()
		statuses = append(statuses, running[channel.Name()]...)
		if o.Stopped.Load() && running[channel.Name()] == nil {
			statuses = append(statuses, stoppedStatus(channel))
		}
	}
	statuses = append(statuses, r.clusterChannelStatuses()...)
	shown, result := r.chosenOr(statuses, mq.Fail(mq.MQRCCF_CHL_STATUS_NOT_FOUND, "no channel that the command describes is running or stopped"))
	var notes strings.Builder
	for _, status := range shown {
		if cause := causes[status.Name()]; cause != "" {
			fmt.Fprintf(&notes, "   Note: %s.\n", text.Mask(cause))
		}
	}
	r.response = notes.String()
	return shown, result
}

// ownCauses would not stop a channel in IBM MQ, so nobody would think of them. A status is followed by a note that names them.
var ownCauses = []mca.Cause{mca.Dormant, mca.BeyondLoopback, mca.HasExit, mca.NotTCP}

// stoppedStatus is that of a channel that has done nothing, and so has all its retries left.
func stoppedStatus(channel *attr.Object) *attr.Object {
	return attr.New(attr.ChannelStatus, channel.Name()).With(
		channel.Get(mq.MQIACH_CHANNEL_TYPE), channel.Get(mq.MQCACH_CONNECTION_NAME), channel.Get(mq.MQCACH_XMIT_Q_NAME),
		channel.Get(mq.MQIACH_BATCH_SIZE), channel.Get(mq.MQIACH_HB_INTERVAL), channel.Get(mq.MQIACH_NPM_SPEED),
		attr.Int(mq.MQIACH_SHORT_RETRIES_LEFT, channel.Int(mq.MQIACH_SHORT_RETRY)), attr.Int(mq.MQIACH_LONG_RETRIES_LEFT, channel.Int(mq.MQIACH_LONG_RETRY)))
}

func instanceStatus(c *qmgr.Connection) *attr.Object {
	channel, traffic := c.Channel, &c.Channel.Peer.Traffic
	state, substate := int32(mq.MQCHS_RUNNING), int32(mq.MQCHSSTATE_RECEIVING)
	if c.AskedToEnd {
		state = mq.MQCHS_STOPPING
	}
	if slices.ContainsFunc(c.Handles, func(h qmgr.Handle) bool { return h.Waiting }) {
		substate = mq.MQCHSSTATE_IN_MQGET
	}
	local := channel.Peer.LocalAddress
	return attr.New(attr.ChannelStatus, channel.Name).With(slices.Concat(programSettings(c), tlsSettings(channel.Peer.TLS),
		moment(channel.Started, mq.MQCACH_CHANNEL_START_DATE, mq.MQCACH_CHANNEL_START_TIME, dotted),
		moment(time.Unix(0, traffic.LastCall.Load()), mq.MQCACH_LAST_MSG_DATE, mq.MQCACH_LAST_MSG_TIME, dotted),
		[]attr.Setting{
			attr.Int(mq.MQIACH_CHANNEL_TYPE, mq.MQCHT_SVRCONN), attr.Int(mq.MQIACH_CHANNEL_STATUS, state), attr.Int(mq.MQIACH_CHANNEL_SUBSTATE, substate),
			yesIf(mq.MQIACH_STOP_REQUESTED, c.AskedToEnd), attr.Int(mq.MQIACH_MCA_STATUS, mq.MQMCAS_RUNNING),
			attr.Text(mq.MQCACH_MCA_USER_ID, c.User), attr.Text(mq.MQCACH_REMOTE_APPL_TAG, c.Program),
			attr.Text(mq.MQCACH_LOCAL_ADDRESS, fmt.Sprintf("%s(%d)", local.Addr(), local.Port())),
			// Monitors tell one client's instances apart by this.
			attr.Text(mq.MQCACH_MCA_JOB_NAME, fmt.Sprintf("%08X%X", os.Getpid(), c.ID[len(c.ID)-8:])),
			attr.Int(mq.MQIACH_HB_INTERVAL, channel.Heartbeat), attr.Int(mq.MQIACH_MAX_MSG_LENGTH, channel.MaxMsgLength),
			attr.Int(mq.MQIACH_MAX_SHARING_CONVS, channel.SharedConversations), yesIf(mq.MQIACH_CURRENT_SHARING_CONVS, channel.SharedConversations > 0),
			wrapping(mq.MQIACH_MSGS, traffic.Calls.Load()),
			wrapping(mq.MQIACH_BYTES_SENT, traffic.BytesSent.Load()), wrapping(mq.MQIACH_BYTES_RCVD, traffic.BytesReceived.Load()),
			wrapping(mq.MQIACH_BUFFERS_SENT, traffic.FramesSent.Load()), wrapping(mq.MQIACH_BUFFERS_RCVD, traffic.FramesReceived.Load()),
		})...)
}

// wrapping starts again after nine digits, as IBM's channel counters do, so that a monitor's rate never sticks at zero.
func wrapping(id int32, n int64) attr.Setting { return count(id, n%1_000_000_000) }

var securityProtocols = map[uint16]int32{tls.VersionTLS12: mq.MQSECPROT_TLSV12, tls.VersionTLS13: mq.MQSECPROT_TLSV13}

func tlsSettings(state *tls.ConnectionState) []attr.Setting {
	if state == nil {
		return nil
	}
	settings := []attr.Setting{
		attr.Text(mq.MQCACH_SSL_CIPHER_SPEC, keys.CipherSpecOf(state)), attr.Int(mq.MQIACH_SECURITY_PROTOCOL, securityProtocols[state.Version]),
	}
	if len(state.PeerCertificates) > 0 {
		certificate := state.PeerCertificates[0]
		settings = append(settings,
			attr.Text(mq.MQCACH_SSL_SHORT_PEER_NAME, shortName(keys.Subject(certificate))), attr.Text(mq.MQCACH_SSL_CERT_ISSUER_NAME, shortName(keys.Issuer(certificate))))
	}
	return settings
}

func shortName(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), mq.MQ_SSL_SHORT_PEER_NAME_LENGTH)], "")
}
