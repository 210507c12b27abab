package command

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/command/exposition"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxMeasuredTopics bounds the series that publishers can make by choosing new topic strings.
const maxMeasuredTopics = 10_000

// measuring is one run of EMCUE METRICS. It leaves out what a DISPLAY would.
type measuring struct {
	*request
	now         time.Time
	seesAll     bool
	connections []qmgr.Connection
}

func reportMetrics(r *request) mq.Result {
	m := measuring{r, r.now(), r.principal().Administrator, r.manager.Connections.List()}
	snapshot := metrics.Snapshot{Queues: m.queues(), Topics: m.topics(), Subscriptions: m.subscriptionFigures(), Channels: m.channels()}
	snapshot.Discards = r.manager.Env.Discards()
	snapshot.QMgr = m.qmgr() // last, since asking the queues brings its sums up to date
	text, fits := exposition.Render(&snapshot, maxDumpLength)
	if !fits {
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "the metrics are longer than the limit of %d MiB; ask for fewer queues, as in /metrics?queues=APP.*", maxDumpLength>>20)
	}
	r.response = text
	return mq.OK
}

func (m measuring) sees(objectType int32, name string) bool {
	return m.seesAll || m.allowed(guard.OnObject(grant.Display, objectType, name))
}

func (m measuring) qmgr() metrics.QMgr {
	statuses, _ := displayQMgrStatus(m.request) // it cannot fail
	status, manager := statuses[0], m.manager
	figures := metrics.QMgr{
		Name: manager.Name(), Description: manager.Catalog.QMgr().Text(mq.MQCA_Q_MGR_DESC), Host: status.Text(mq.MQCACF_HOST_NAME),
		Status: int64(status.Int(mq.MQIACF_Q_MGR_STATUS)), CommandServer: int64(status.Int(mq.MQIACF_CMD_SERVER_STATUS)),
		Uptime: metrics.Since(manager.Started, m.now), Connections: int64(len(m.connections)),
		Listeners: int64(len(manager.Network.Listeners())), Services: int64(len(manager.Services.Statuses())), Traffic: manager.Env.Queues.Traffic(),
	}
	figures.MemoryBudget, figures.MemoryUsed = manager.Env.Memory().Limit, manager.Env.Memory().Total()
	figures.Publications, figures.Copies = manager.Broker.Published()
	return figures
}

func (m measuring) queues() []metrics.Queue {
	pattern, objects := cmp.Or(m.Options["QUEUES"].Text(), "*"), m.manager.Catalog.List(attr.ClassQueue)
	queues := make([]metrics.Queue, 0, len(objects))
	for _, o := range objects {
		if o.Queue == nil {
			continue
		}
		traffic, d := o.Queue.Traffic(), o.Definition()
		// Each temporary queue would be a new series.
		if d.Int(mq.MQIA_DEFINITION_TYPE) == mq.MQQDT_TEMPORARY_DYNAMIC || !admin.MatchName(pattern, d.Name()) || !m.sees(mq.MQOT_Q, d.Name()) {
			continue
		}
		status, timing := o.Queue.Status(), o.Queue.Timing()
		q := metrics.Queue{
			Name: d.Name(), Description: d.Text(mq.MQCA_Q_DESC), Cluster: d.Text(mq.MQCA_CLUSTER_NAME), Traffic: traffic,
			Usage: int64(d.Int(mq.MQIA_USAGE)), Depth: int64(status.Depth), MaxDepth: int64(d.Int(mq.MQIA_MAX_Q_DEPTH)),
			Inputs: int64(status.Inputs), Outputs: int64(o.Outputs()), Uncommitted: int64(status.Uncommitted), Age: int64(timing.OldestAge.Seconds()),
			SincePut: metrics.Unknown, SinceGet: metrics.Unknown, RecentWait: metrics.Unknown, LongerWait: metrics.Unknown,
		}
		if m.manager.Catalog.Monitoring(o) != mq.MQMON_OFF {
			q.SincePut, q.SinceGet = metrics.Since(timing.LastPut, m.now), metrics.Since(timing.LastGet, m.now)
			q.RecentWait, q.LongerWait = timing.Recent.Microseconds(), timing.LongerRun.Microseconds()
		}
		queues = append(queues, q)
	}
	return queues
}

func (m measuring) topics() (topics []metrics.Topic) {
	publishers := map[string][]qmgr.Handle{}
	for _, c := range m.connections {
		for _, h := range c.Handles {
			if h.Topic != "" {
				publishers[h.Topic] = append(publishers[h.Topic], h)
			}
		}
	}
	for _, text := range slices.Sorted(maps.Keys(m.topicTree())) {
		if len(topics) == maxMeasuredTopics {
			break
		}
		if text == "" || topic.Within(text, catalog.AdminBranch) || !m.seesAll && !m.allowed(guard.OnTopic(grant.Display, text, topic.Literal(text))) {
			continue
		}
		subscribers := m.manager.Broker.Matching(text)
		t := metrics.Topic{String: text, Publishers: int64(len(publishers[text])), Subscribers: int64(len(subscribers))}
		var published, received int64
		for _, h := range publishers[text] {
			t.Published, published = t.Published+h.Publications, max(published, h.LastPublication)
		}
		for _, s := range subscribers {
			t.Received, received = t.Received+s.Copies, max(received, s.LastCopy)
		}
		t.SincePublished, t.SinceReceived = m.since(published), m.since(received)
		topics = append(topics, t)
	}
	return topics
}

func (m measuring) since(unixNano int64) int64 { return metrics.Since(time.Unix(0, unixNano), m.now) }

func (m measuring) subscriptionFigures() (all []metrics.Subscription) {
	for _, s := range m.manager.Broker.Subscriptions() {
		all = append(all, metrics.Subscription{
			Name: s.Definition.Name(), ID: fmt.Sprintf("%x", s.ID[:]), Topic: s.Topic,
			Type: int64(s.Definition.Int(mq.MQIACF_SUB_TYPE)), Received: s.Copies, SinceLast: m.since(s.LastCopy),
		})
	}
	return all
}

func (m measuring) channels() (all []metrics.Channel) {
	running := map[string][]*qmgr.Connection{}
	for i, c := range m.connections {
		if c.Channel != nil {
			running[c.Channel.Name] = append(running[c.Channel.Name], &m.connections[i])
		}
	}
	current := map[string][]qmgr.ChannelStatus{}
	for _, s := range m.manager.Channels.Current() {
		current[s.Definition.Name()] = append(current[s.Definition.Name()], s)
	}
	for _, o := range m.manager.Catalog.List(attr.ClassChannel) {
		d := o.Definition()
		if !m.sees(mq.MQOT_CHANNEL, d.Name()) {
			continue
		}
		channel := metrics.Channel{
			Name: d.Name(), Description: d.Text(mq.MQCACH_DESC), Type: int64(d.Int(mq.MQIACH_CHANNEL_TYPE)), Status: mq.MQCHS_STOPPED,
			Instances: int64(len(running[d.Name()]) + len(current[d.Name()])), Started: metrics.Unknown, SinceLast: metrics.Unknown, MaxInstances: metrics.Unknown, MaxPerClient: metrics.Unknown,
			Batches: metrics.Unknown,
		}
		if d.Kind() == attr.ServerConn {
			channel.MaxInstances, channel.MaxPerClient = int64(d.Int(mq.MQIACH_MAX_INSTANCES)), int64(d.Int(mq.MQIACH_MAX_INSTS_PER_CLIENT))
		}
		if channel.Instances == 0 && o.Stopped.Load() {
			all = append(all, channel)
		}
		for _, c := range running[d.Name()] {
			all = append(all, m.instance(channel, c))
		}
		for _, s := range current[d.Name()] {
			all = append(all, m.messageChannel(channel, &s))
		}
	}
	return all
}

func (m measuring) messageChannel(figures metrics.Channel, s *qmgr.ChannelStatus) metrics.Channel {
	status := messageChannelStatus(m.manager, s)
	figures.Connection, figures.Job, figures.Cipher = s.ConnName, status.Text(mq.MQCACH_MCA_JOB_NAME), status.Text(mq.MQCACH_SSL_CIPHER_SPEC)
	figures.Partner, figures.Status, figures.Substate = s.Peer.QMgrName, int64(s.State), int64(s.Substate)
	figures.Protocol, figures.SinceLast = int64(status.Int(mq.MQIACH_SECURITY_PROTOCOL)), metrics.Since(s.LastMessage, m.now)
	figures.Messages, figures.Batches, figures.BytesSent, figures.BytesReceived = s.Messages, s.Batches, s.BytesSent, s.BytesReceived
	figures.BuffersSent, figures.BuffersReceived = s.BuffersSent, s.BuffersReceived
	if !s.Started.IsZero() {
		figures.Started = s.Started.UnixMilli()
	}
	if s.State == mq.MQCHS_STOPPED {
		figures.Instances--
	}
	return figures
}

func (m measuring) instance(figures metrics.Channel, c *qmgr.Connection) metrics.Channel {
	status, traffic := instanceStatus(c), &c.Channel.Peer.Traffic
	figures.Connection, figures.Job, figures.Cipher = status.Text(mq.MQCACH_CONNECTION_NAME), status.Text(mq.MQCACH_MCA_JOB_NAME), status.Text(mq.MQCACH_SSL_CIPHER_SPEC)
	figures.Status, figures.Substate = int64(status.Int(mq.MQIACH_CHANNEL_STATUS)), int64(status.Int(mq.MQIACH_CHANNEL_SUBSTATE))
	figures.Protocol, figures.Started, figures.SinceLast = int64(status.Int(mq.MQIACH_SECURITY_PROTOCOL)), c.Channel.Started.UnixMilli(), m.since(traffic.LastCall.Load())
	figures.Messages, figures.BytesSent, figures.BytesReceived = traffic.Calls.Load(), traffic.BytesSent.Load(), traffic.BytesReceived.Load()
	figures.BuffersSent, figures.BuffersReceived = traffic.FramesSent.Load(), traffic.FramesReceived.Load()
	return figures
}
