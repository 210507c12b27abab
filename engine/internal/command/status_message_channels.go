package command

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// messageChannelStatus is the CURRENT status of an instance.
func messageChannelStatus(m *qmgr.Manager, s *qmgr.ChannelStatus) *attr.Object {
	status := stoppedStatus(s.Definition).With(slices.Concat(positionSettings(positionOf(m, s)), tlsSettings(s.TLS), monitorSettings(m, s),
		moment(s.Started, mq.MQCACH_CHANNEL_START_DATE, mq.MQCACH_CHANNEL_START_TIME, dotted),
		moment(s.LastMessage, mq.MQCACH_LAST_MSG_DATE, mq.MQCACH_LAST_MSG_TIME, dotted),
		[]attr.Setting{
			attr.Int(mq.MQIACH_CHANNEL_STATUS, s.State), attr.Int(mq.MQIACH_CHANNEL_SUBSTATE, s.Substate), yesIf(mq.MQIACH_STOP_REQUESTED, s.StopRequested),
			attr.Text(mq.MQCACH_CONNECTION_NAME, s.ConnName), attr.Text(mq.MQCACH_LOCAL_ADDRESS, s.LocalAddress), attr.Text(mq.MQCACH_MCA_USER_ID, s.User),
			attr.Int(mq.MQIACH_SHORT_RETRIES_LEFT, s.ShortRetriesLeft), attr.Int(mq.MQIACH_LONG_RETRIES_LEFT, s.LongRetriesLeft),
			wrapping(mq.MQIACH_MSGS, s.Messages), wrapping(mq.MQIACH_BATCHES, s.Batches),
			wrapping(mq.MQIACH_BYTES_SENT, s.BytesSent), wrapping(mq.MQIACH_BYTES_RCVD, s.BytesReceived),
			wrapping(mq.MQIACH_BUFFERS_SENT, s.BuffersSent), wrapping(mq.MQIACH_BUFFERS_RCVD, s.BuffersReceived),
		})...)
	if s.State != mq.MQCHS_STOPPED && s.State != mq.MQCHS_RETRYING {
		status = status.With(attr.Int(mq.MQIACH_MCA_STATUS, mq.MQMCAS_RUNNING), attr.Text(mq.MQCACH_MCA_JOB_NAME, fmt.Sprintf("%08X%08X", os.Getpid(), s.Job)))
	}
	if s.Peer.QMgrName == "" {
		return status
	}
	speed := int32(mq.MQNPMS_NORMAL)
	if s.Terms.Fast {
		speed = mq.MQNPMS_FAST
	}
	return status.With(attr.Text(mq.MQCA_REMOTE_Q_MGR_NAME, s.Peer.QMgrName),
		attr.Text(mq.MQCACH_REMOTE_VERSION, s.Peer.Release), attr.Text(mq.MQCACH_REMOTE_PRODUCT, "MQMM"),
		attr.Int(mq.MQIACH_BATCH_SIZE, s.Terms.BatchSize), attr.Int(mq.MQIACH_HB_INTERVAL, s.Terms.Heartbeat),
		attr.Int(mq.MQIACH_MAX_MSG_LENGTH, s.Terms.MaxMsgLength), attr.Int(mq.MQIACH_NPM_SPEED, speed))
}

// conversing reports whether an instance is exchanging batches with a partner.
func conversing(s *qmgr.ChannelStatus) bool {
	return s.State == mq.MQCHS_RUNNING || s.State == mq.MQCHS_PAUSED || s.State == mq.MQCHS_STOPPING
}

// positionOf prefers what is saved once a conversation has ended, since RESOLVE CHANNEL may have changed that.
func positionOf(m *qmgr.Manager, s *qmgr.ChannelStatus) mca.Position {
	if conversing(s) {
		return s.Position
	}
	position := s.Position
	for _, saved := range m.MCA.Saved(s.Definition.Name()) {
		if saved.InDoubt {
			return saved.Position
		}
		if saved.RemoteQMgr == s.Peer.QMgrName || saved.Sending && s.Peer.QMgrName == "" {
			position = saved.Position
		}
	}
	return position
}

func positionSettings(p mca.Position) []attr.Setting {
	return []attr.Setting{
		yesIf(mq.MQIACH_INDOUBT_STATUS, p.InDoubt), count(mq.MQIACH_CURRENT_MSGS, p.CurrentMessages),
		count(mq.MQIACH_CURRENT_SEQ_NUMBER, p.CurrentSequence), attr.Text(mq.MQCACH_CURRENT_LUWID, fmt.Sprintf("%016X", uint64(p.CurrentLUWID))),
		count(mq.MQIACH_LAST_SEQ_NUMBER, p.LastSequence), attr.Text(mq.MQCACH_LAST_LUWID, fmt.Sprintf("%016X", uint64(p.LastLUWID))),
	}
}

// monitorSettings are those that MONCHL switches on.
func monitorSettings(m *qmgr.Manager, s *qmgr.ChannelStatus) []attr.Setting {
	level, general := s.Definition.Int(mq.MQIA_MONITORING_CHANNEL), m.Catalog.QMgr().Int(mq.MQIA_MONITORING_CHANNEL)
	if level == mq.MQMON_Q_MGR {
		level = general
	}
	if level == mq.MQMON_OFF || general == mq.MQMON_NONE {
		return nil
	}
	pair := func(id int32, averages [2]int64) attr.Setting {
		return attr.Ints(id, int32(min(averages[0], 999_999_999)), int32(min(averages[1], 999_999_999)))
	}
	return []attr.Setting{
		attr.Int(mq.MQIA_MONITORING_CHANNEL, level), pair(mq.MQIACH_BATCH_SIZE_INDICATOR, s.BatchSize),
		pair(mq.MQIACH_NETWORK_TIME_INDICATOR, s.NetTime), pair(mq.MQIACH_XMITQ_TIME_INDICATOR, s.QueueTime),
	}
}

// savedStatuses has one status for each partner that a channel remembers.
func savedStatuses(m *qmgr.Manager) (statuses []*attr.Object) {
	type instance struct{ channel, partner string }
	states := map[instance]int32{}
	for _, s := range m.Channels.Current() {
		name := s.Definition.Name()
		if s.State == mq.MQCHS_STOPPED || s.State == mq.MQCHS_RETRYING { // which holds for every partner
			s.Peer.QMgrName = ""
		}
		states[instance{name, s.Peer.QMgrName}] = s.State
	}
	for _, saved := range m.MCA.Saved("") {
		channel := m.Lookup(attr.ClassChannel, saved.Channel)
		if channel == nil || saved.RemoteQMgr == "" { // a channel that was reset before it ever ran
			continue
		}
		state, current := states[instance{saved.Channel, saved.RemoteQMgr}]
		if !current {
			state = states[instance{saved.Channel, ""}] // MQCHS_INACTIVE is 0
		}
		statuses = append(statuses, attr.New(attr.ChannelStatus, saved.Channel).With(append(positionSettings(saved.Position),
			channel.Get(mq.MQIACH_CHANNEL_TYPE), attr.Int(mq.MQIACH_CHANNEL_INSTANCE_TYPE, mq.MQOT_SAVED_CHANNEL), attr.Int(mq.MQIACH_CHANNEL_STATUS, state),
			attr.Text(mq.MQCACH_CONNECTION_NAME, saved.ConnName), attr.Text(mq.MQCACH_XMIT_Q_NAME, saved.XmitQ), attr.Text(mq.MQCA_REMOTE_Q_MGR_NAME, saved.RemoteQMgr))...))
	}
	return statuses
}

// everyConnection adds one for each end of a message channel that has a partner. A sending end's has its transmission queue open.
func (r *request) everyConnection() []qmgr.Connection {
	connections := r.manager.Connections.List()
	for _, s := range r.manager.Channels.Current() {
		if !conversing(&s) {
			continue
		}
		c := qmgr.Connection{
			User: cmp.Or(s.User, r.manager.Owner.User), Program: "amqrmppa", PID: os.Getpid(), Description: "IBM MQ Channel",
			MessageChannel: s.Definition.Name(), ConnName: s.ConnName,
		}
		if s.Called {
			c.Program = "runmqchl"
		}
		c.ID = r.manager.Env.IDs.Numbered(s.Job) // a program's has a far greater number
		copy(c.ID[:], "AMQC")
		if xmitQ := s.Definition.Text(mq.MQCACH_XMIT_Q_NAME); xmitQ != "" {
			c.Handles = []qmgr.Handle{{
				ObjectType: mq.MQOT_Q, ObjectName: xmitQ, Queue: xmitQ, Options: mq.MQOO_INPUT_EXCLUSIVE, Exclusive: true, Waiting: s.Substate == mq.MQCHSSTATE_IN_MQGET,
			}}
		}
		connections = append(connections, c)
	}
	return connections
}
