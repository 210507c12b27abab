package command

import (
	"os"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The styles of the times in a status.
const (
	dotted = "15.04.05"
	colons = "15:04:05"
)

// moment returns a date and a time attribute, which are blank for the zero time.
func moment(at time.Time, dateID, timeID int32, style string) []attr.Setting {
	if at.IsZero() || at.UnixNano() == 0 {
		return nil
	}
	return []attr.Setting{attr.Text(dateID, at.Format(time.DateOnly)), attr.Text(timeID, at.Format(style))}
}

// count holds a number to the nine digits of an attribute.
func count[N ~int | ~int64](id int32, n N) attr.Setting {
	return attr.Int(id, int32(min(n, 999_999_999)))
}

func yesIf(id int32, yes bool) attr.Setting {
	if yes {
		return attr.Int(id, 1)
	}
	return attr.Int(id, 0)
}

// meeting keeps the statuses that meet the command's WHERE, and fails with none if that leaves nothing.
func (r *request) meeting(statuses []*attr.Object, none mq.Result) ([]*attr.Object, mq.Result) {
	statuses = slices.DeleteFunc(statuses, r.hides)
	if r.Where != nil && len(statuses) > 0 {
		statuses = slices.DeleteFunc(statuses, func(o *attr.Object) bool { return !r.Where.Matches(o) })
		none.Why = "nothing meets the command's conditions"
	}
	if len(statuses) == 0 {
		return nil, none
	}
	return statuses, mq.OK
}

func displayQMgrStatus(r *request) ([]*attr.Object, mq.Result) {
	m := r.manager
	state := int32(mq.MQQMSTA_RUNNING)
	if m.Connections.Quiescing() {
		state = mq.MQQMSTA_QUIESCING
	}
	commandServer := int32(mq.MQSVC_STATUS_STOPPED)
	connections := m.Connections.List()
	for _, c := range connections {
		if c.Description != "" && c.Program == "amqpcsea" && len(c.Handles) > 0 {
			commandServer = mq.MQSVC_STATUS_RUNNING
		}
	}
	standby := int32(mq.MQSTDBY_NOT_PERMITTED)
	if m.Env.Journal.LeaseLength() > 0 {
		standby = mq.MQSTDBY_PERMITTED
	}
	initiator := int32(mq.MQSVC_STATUS_STOPPED)
	if m.Channels.InitiatorRunning() {
		initiator = mq.MQSVC_STATUS_RUNNING
	}
	host, _ := os.Hostname() // blank if unknown
	return []*attr.Object{attr.New(attr.QMgrStatus, m.Name()).With(append(
		moment(m.Started, mq.MQCACF_Q_MGR_START_DATE, mq.MQCACF_Q_MGR_START_TIME, dotted),
		attr.Int(mq.MQIACF_Q_MGR_STATUS, state), attr.Int(mq.MQIACF_PERMIT_STANDBY, standby), count(mq.MQIACF_CONNECTION_COUNT, len(connections)),
		attr.Text(mq.MQCA_INSTALLATION_NAME, mq.InstallationName), attr.Text(mq.MQCA_INSTALLATION_PATH, os.Getenv("MQ_INSTALLATION_PATH")),
		attr.Int(mq.MQIACF_CMD_SERVER_STATUS, commandServer), attr.Int(mq.MQIACF_CHINIT_STATUS, initiator), attr.Text(mq.MQCACF_HOST_NAME, host))...)}, mq.OK
}
