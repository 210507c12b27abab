package command

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

var errNoConnection = mq.Fail(mq.MQRCCF_CONNECTION_ID_ERROR, "no such connection exists; DISPLAY CONN(*) lists them")

// connections returns those that the command names, by CONN and EXTCONN or by their whole id.
func (r *request) connections() []qmgr.Connection {
	const extensionDigits = 32
	name, extension := strings.ToUpper(r.Name), cmp.Or(strings.ToUpper(r.Options["EXTCONN"].Text()), "*")
	return slices.DeleteFunc(r.everyConnection(), func(c qmgr.Connection) bool {
		id := fmt.Sprintf("%X", c.ID[:])
		return !admin.MatchName(name, id) && (!admin.MatchName(name, id[extensionDigits:]) || !admin.MatchName(extension, id[:extensionDigits]))
	})
}

func programSettings(c *qmgr.Connection) []attr.Setting {
	kind := int32(mq.MQAT_USER)
	if c.Description != "" {
		kind = mq.MQAT_QMGR
	}
	settings := []attr.Setting{
		attr.Text(mq.MQCACF_APPL_TAG, c.Program), attr.Text(mq.MQCACF_APPL_DESC, c.Description), attr.Int(mq.MQIA_APPL_TYPE, kind),
		count(mq.MQIACF_PROCESS_ID, c.PID), attr.Text(mq.MQCACF_USER_IDENTIFIER, c.User),
		// A unit of work has no number, so the time at which it began stands for it.
		attr.Bytes(mq.MQBACF_Q_MGR_UOW_ID, binary.BigEndian.AppendUint64(nil, uint64(c.UnitBegan))),
	}
	if c.MessageChannel != "" {
		return append(settings, attr.Text(mq.MQCACH_CHANNEL_NAME, c.MessageChannel), attr.Text(mq.MQCACH_CONNECTION_NAME, c.ConnName))
	}
	if c.Channel == nil {
		return settings
	}
	// As in IBM MQ, the process is the one at the queue manager's end of the channel.
	return append(settings, attr.Text(mq.MQCACF_APPL_DESC, "IBM MQ Channel"), count(mq.MQIACF_PROCESS_ID, os.Getpid()),
		attr.Text(mq.MQCACH_CHANNEL_NAME, c.Channel.Name), attr.Text(mq.MQCACH_CONNECTION_NAME, c.Channel.Peer.Address.Addr().String()))
}

func displayConnections(r *request) ([]*attr.Object, mq.Result) {
	wanted := cmp.Or(r.Options["TYPE"].Int(), mq.MQIACF_CONN_INFO_CONN)
	var statuses []*attr.Object
	for _, c := range r.connections() {
		own := []*attr.Object{connectionStatus(&c)}
		for i := range c.Handles {
			own = append(own, r.handleStatus(&c, &c.Handles[i]))
		}
		// A condition on a connection or on any of its handles selects the whole of what is shown.
		if r.Where != nil && !slices.ContainsFunc(own, r.Where.Matches) {
			continue
		}
		if wanted != mq.MQIACF_CONN_INFO_HANDLE {
			statuses = append(statuses, own[0])
		}
		for _, h := range own[1:] {
			if wanted != mq.MQIACF_CONN_INFO_CONN && (r.Where == nil || !h.Has(r.Where.Value.ID) || r.Where.Matches(h)) {
				statuses = append(statuses, h)
			}
		}
	}
	if statuses == nil {
		return nil, errNoConnection
	}
	return statuses, mq.OK
}

func connectionStatus(c *qmgr.Connection) *attr.Object {
	options := []int32{mq.MQCNO_SHARED_BINDING}
	for rest := c.Options &^ (mq.MQCNO_SHARED_BINDING | mq.MQCNO_FASTPATH_BINDING | mq.MQCNO_ISOLATED_BINDING); rest != 0; rest &= rest - 1 {
		options = append(options, rest&-rest)
	}
	slices.Sort(options)
	tag := mq.ConnTag(c.ID, mq.Trim(c.ID[4:16]), c.Program)
	return attr.New(attr.Connection, "").With(slices.Concat(programSettings(c),
		moment(time.Unix(0, c.UnitBegan), mq.MQCACF_UOW_START_DATE, mq.MQCACF_UOW_START_TIME, dotted),
		[]attr.Setting{
			attr.Bytes(mq.MQBACF_CONNECTION_ID, c.ID[:]), attr.Ints(mq.MQIACF_CONNECT_OPTIONS, options...),
			yesIf(mq.MQIACF_UOW_STATE, c.UnitBegan != 0), attr.Bytes(mq.MQBACF_CONN_TAG, tag[:]), attr.Text(mq.MQCACH_CLIENT_ID, c.ClientID),
		})...)
}

func (r *request) handleStatus(c *qmgr.Connection, h *qmgr.Handle) *attr.Object {
	settings := []attr.Setting{
		attr.Bytes(mq.MQBACF_CONNECTION_ID, c.ID[:]), attr.Text(mq.MQCACF_OBJECT_NAME, h.ObjectName), attr.Int(mq.MQIACF_OBJECT_TYPE, h.ObjectType),
		attr.Int(mq.MQIACF_OPEN_OPTIONS, h.Options), yesIf(mq.MQIACF_HANDLE_STATE, h.Waiting), attr.Text(mq.MQCA_TOPIC_STRING, h.Topic),
	}
	if s, found := r.manager.Broker.Find("", h.Subscription); found {
		d := s.Definition
		settings = append(settings, attr.Text(mq.MQCA_TOPIC_STRING, s.Topic),
			d.Get(mq.MQBACF_SUB_ID), d.Get(mq.MQCACF_SUB_NAME), d.Get(mq.MQCACF_DESTINATION), d.Get(mq.MQCACF_DESTINATION_Q_MGR))
	}
	return attr.New(attr.ConnectionHandle, "").With(settings...)
}

// displayApplications counts the connections that have each name. Here a * may stand anywhere in the name.
// As in IBM MQ, runmqsc is no application, so that a script can wait until none is left.
func displayApplications(r *request) ([]*attr.Object, mq.Result) {
	pattern := regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(r.Name, "\uFFFD")), `\*`, ".*") + "$")
	instances := map[string]int{}
	for _, c := range r.manager.Connections.List() {
		if c.Description == "" && c.Program != "runmqsc" && pattern.MatchString(c.Program) {
			instances[c.Program]++
		}
	}
	var statuses []*attr.Object
	for _, name := range slices.Sorted(maps.Keys(instances)) {
		statuses = append(statuses, attr.New(attr.ApplicationStatus, name).With(count(mq.MQIACF_APPL_COUNT, instances[name])))
	}
	return r.meeting(statuses, mq.Fail(mq.MQRCCF_APPL_STATUS_NOT_FOUND, "no application of that name is connected; a name in lower case needs quotes"))
}

func stopConnection(r *request) mq.Result {
	found := r.connections()
	if len(found) != 1 || strings.HasSuffix(r.Name, "*") {
		return errNoConnection
	}
	if name := found[0].MessageChannel; name != "" {
		return mq.Failf(mq.MQRCCF_CONN_NOT_STOPPED, "it belongs to a message channel; run STOP CHANNEL('%s')", name)
	}
	return r.manager.Connections.Stop(found[0].ID)
}
