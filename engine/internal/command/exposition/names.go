package exposition

import (
	"cmp"
	"strings"

	dto "github.com/prometheus/client_model/go"

	"github.com/emcue-mq/emcue/internal/admin/metrics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// blank is mq_prometheus's value for a label that has none.
const blank = "-"

func orBlank(label string) string { return cmp.Or(label, blank) }

const gauge, counter = dto.MetricType_GAUGE, dto.MetricType_COUNTER

var qmgrs = class[metrics.QMgr]{
	name: "qmgr",
	labels: func(m *metrics.QMgr) []string {
		return []string{"description", orBlank(m.Description), "hostname", orBlank(m.Host)}
	},
	metrics: []metric[metrics.QMgr]{
		{"status", gauge, "2 while running, 3 while quiescing", func(m *metrics.QMgr) int64 { return m.Status }},
		{"uptime", gauge, "Seconds since the start", func(m *metrics.QMgr) int64 { return m.Uptime }},
		{"connection_count", gauge, "Connections", func(m *metrics.QMgr) int64 { return m.Connections }},
		{"command_server_status", gauge, "2 while running, 0 while stopped", func(m *metrics.QMgr) int64 { return m.CommandServer }},
		{"active_listeners", gauge, "Running listeners", func(m *metrics.QMgr) int64 { return m.Listeners }},
		{"active_services", gauge, "Running services", func(m *metrics.QMgr) int64 { return m.Services }},
		{"interval_mqput_mqput1_total_count", counter, "Messages put on queues", func(m *metrics.QMgr) int64 { return m.Put.Messages() }},
		{"interval_mqput_mqput1_total_bytes", counter, "Bytes put on queues", func(m *metrics.QMgr) int64 { return m.Put.Bytes() }},
		{"interval_destructive_get_total_count", counter, "Messages got", func(m *metrics.QMgr) int64 { return m.Got.Messages() }},
		{"interval_destructive_get_total_bytes", counter, "Bytes got", func(m *metrics.QMgr) int64 { return m.Got.Bytes() }},
		{"persistent_message_mqput_count", counter, "Persistent messages put", func(m *metrics.QMgr) int64 { return m.Put.Persistent.Messages }},
		{"non_persistent_message_mqput_count", counter, "Non-persistent messages put", func(m *metrics.QMgr) int64 { return m.Put.NonPersistent.Messages }},
		{"put_persistent_messages_bytes", counter, "Persistent bytes put", func(m *metrics.QMgr) int64 { return m.Put.Persistent.Bytes }},
		{"put_non_persistent_messages_bytes", counter, "Non-persistent bytes put", func(m *metrics.QMgr) int64 { return m.Put.NonPersistent.Bytes }},
		{"persistent_message_destructive_get_count", counter, "Persistent messages got", func(m *metrics.QMgr) int64 { return m.Got.Persistent.Messages }},
		{"non_persistent_message_destructive_get_count", counter, "Non-persistent messages got", func(m *metrics.QMgr) int64 { return m.Got.NonPersistent.Messages }},
		{"got_persistent_messages_bytes", counter, "Persistent bytes got", func(m *metrics.QMgr) int64 { return m.Got.Persistent.Bytes }},
		{"got_non_persistent_messages_bytes", counter, "Non-persistent bytes got", func(m *metrics.QMgr) int64 { return m.Got.NonPersistent.Bytes }},
		{"expired_message_count", counter, "Messages that expired", func(m *metrics.QMgr) int64 { return m.Expired }},
		{"topic_mqput_mqput1_interval_total", counter, "Publications", func(m *metrics.QMgr) int64 { return m.Publications }},
		{"published_to_subscribers_message_count", counter, "Copies put for subscribers", func(m *metrics.QMgr) int64 { return m.Copies }},
		{"memory_budget_bytes", gauge, "The memory budget", func(m *metrics.QMgr) int64 { return m.MemoryBudget }},
		{"memory_counted_bytes", gauge, "What counts towards the memory budget", func(m *metrics.QMgr) int64 { return m.MemoryUsed }},
	},
}

func discards(of *metrics.QMgr) class[metrics.Discards] {
	return class[metrics.Discards]{
		name:   "qmgr",
		labels: func(d *metrics.Discards) []string { return append(qmgrs.labels(of), "kind", d.Kind) },
		metrics: []metric[metrics.Discards]{
			{"discarded_message_count", counter, "Messages that the queue manager discarded because no queue would take them", func(d *metrics.Discards) int64 { return d.Count }},
		},
	}
}

var queues = class[metrics.Queue]{
	name: "queue",
	labels: func(q *metrics.Queue) []string {
		usage := "NORMAL"
		if q.Usage == mq.MQUS_TRANSMISSION {
			usage = "XMITQ"
		}
		return []string{"cluster", orBlank(q.Cluster), "description", orBlank(q.Description), "queue", q.Name, "usage", usage}
	},
	metrics: []metric[metrics.Queue]{
		{"depth", gauge, "Messages on the queue", func(q *metrics.Queue) int64 { return q.Depth }},
		{"attribute_max_depth", gauge, "MAXDEPTH", func(q *metrics.Queue) int64 { return q.MaxDepth }},
		{"attribute_usage", gauge, "1 for a transmission queue", func(q *metrics.Queue) int64 { return q.Usage }},
		{"input_handles", gauge, "Handles open for input", func(q *metrics.Queue) int64 { return q.Inputs }},
		{"output_handles", gauge, "Handles open for output", func(q *metrics.Queue) int64 { return q.Outputs }},
		{"uncommitted_messages", gauge, "Uncommitted puts and gets", func(q *metrics.Queue) int64 { return q.Uncommitted }},
		{"oldest_message_age", gauge, "Age of the oldest message in seconds", func(q *metrics.Queue) int64 { return q.Age }},
		{"time_since_put", gauge, "Seconds since the last put, with MONQ", func(q *metrics.Queue) int64 { return q.SincePut }},
		{"time_since_get", gauge, "Seconds since the last get, with MONQ", func(q *metrics.Queue) int64 { return q.SinceGet }},
		{"qtime_short", gauge, "Recent microseconds on the queue, with MONQ", func(q *metrics.Queue) int64 { return q.RecentWait }},
		{"qtime_long", gauge, "The same over a longer run", func(q *metrics.Queue) int64 { return q.LongerWait }},
		{averageWait, gauge, "Recent seconds on the queue, with MONQ", func(q *metrics.Queue) int64 { return q.RecentWait }},
		{"mqput_mqput1_count", counter, "Messages put", func(q *metrics.Queue) int64 { return q.Put.Messages() }},
		{"mqput_bytes", counter, "Bytes put", func(q *metrics.Queue) int64 { return q.Put.Bytes() }},
		{"mqget_count", counter, "Messages got", func(q *metrics.Queue) int64 { return q.Got.Messages() }},
		{"mqget_bytes", counter, "Bytes got", func(q *metrics.Queue) int64 { return q.Got.Bytes() }},
		{"mqput_persistent_message_count", counter, "Persistent messages put", func(q *metrics.Queue) int64 { return q.Put.Persistent.Messages }},
		{"mqput_non_persistent_message_count", counter, "Non-persistent messages put", func(q *metrics.Queue) int64 { return q.Put.NonPersistent.Messages }},
		{"destructive_mqget_persistent_message_count", counter, "Persistent messages got", func(q *metrics.Queue) int64 { return q.Got.Persistent.Messages }},
		{"destructive_mqget_non_persistent_message_count", counter, "Non-persistent messages got", func(q *metrics.Queue) int64 { return q.Got.NonPersistent.Messages }},
		{"expired_messages", counter, "Messages that expired", func(q *metrics.Queue) int64 { return q.Expired }},
	},
}

// averageWait is the one metric that is not a whole number. Its value is given in millionths.
const averageWait = "average_queue_time_seconds"

// topics returns the metrics that mq_prometheus takes from one TYPE of DISPLAY TPSTATUS.
func topics(kind string, list ...metric[metrics.Topic]) class[metrics.Topic] {
	return class[metrics.Topic]{"topic", func(t *metrics.Topic) []string { return []string{"topic", t.String, "type", kind} }, list}
}

var topicClasses = []class[metrics.Topic]{
	topics("status",
		metric[metrics.Topic]{"publisher_count", gauge, "Handles open to publish", func(t *metrics.Topic) int64 { return t.Publishers }},
		metric[metrics.Topic]{"subscriber_count", gauge, "Matching subscriptions", func(t *metrics.Topic) int64 { return t.Subscribers }}),
	topics("pub",
		metric[metrics.Topic]{"messages_published", gauge, "Publications through the handles that are open", func(t *metrics.Topic) int64 { return t.Published }},
		metric[metrics.Topic]{"time_since_msg_published", gauge, "Seconds since the last of those", func(t *metrics.Topic) int64 { return t.SincePublished }}),
	topics("sub",
		metric[metrics.Topic]{"messages_received", gauge, "Copies put for the matching subscriptions", func(t *metrics.Topic) int64 { return t.Received }},
		metric[metrics.Topic]{"time_since_msg_received", gauge, "Seconds since the last of those", func(t *metrics.Topic) int64 { return t.SinceReceived }}),
}

var subscriptions = class[metrics.Subscription]{
	name: "subscription",
	labels: func(s *metrics.Subscription) []string {
		return []string{"subid", s.ID, "subscription", s.Name, "topic", s.Topic, "type", word("MQSUBTYPE", s.Type)}
	},
	metrics: []metric[metrics.Subscription]{
		// The spelling is mq_prometheus's, and dashboards depend on it.
		{"messsages_received", counter, "Copies since it was made or resumed", func(s *metrics.Subscription) int64 { return s.Received }},
		{"time_since_message_published", gauge, "Seconds since the last of those", func(s *metrics.Subscription) int64 { return s.SinceLast }},
		{"type", gauge, "An MQSUBTYPE value", func(s *metrics.Subscription) int64 { return s.Type }},
	},
}

var channels = class[metrics.Channel]{
	name: "channel",
	labels: func(c *metrics.Channel) []string {
		return []string{
			"channel", c.Name, "connname", orBlank(c.Connection), "description", orBlank(c.Description),
			"jobname", orBlank(c.Job), "rqmname", orBlank(c.Partner), "sslciph", orBlank(c.Cipher), "type", word("MQCHT", c.Type),
		}
	},
	metrics: []metric[metrics.Channel]{
		{"status", gauge, "An MQCHS value", func(c *metrics.Channel) int64 { return c.Status }},
		{"status_squash", gauge, "0 stopped, 1 changing, 2 running", func(c *metrics.Channel) int64 { return squashed[c.Status] }},
		{"substate", gauge, "An MQCHSSTATE value", func(c *metrics.Channel) int64 { return c.Substate }},
		{"type", gauge, "An MQCHT value", func(c *metrics.Channel) int64 { return c.Type }},
		{"security_protocol", gauge, "An MQSECPROT value", func(c *metrics.Channel) int64 { return c.Protocol }},
		{"start_epoch", gauge, "When it started, in Unix milliseconds", func(c *metrics.Channel) int64 { return c.Started }},
		{"time_since_msg", gauge, "Seconds since the last message or call", func(c *metrics.Channel) int64 { return c.SinceLast }},
		{"cur_inst", gauge, "Instances of the channel", func(c *metrics.Channel) int64 { return c.Instances }},
		{"attribute_max_inst", gauge, "MAXINST", func(c *metrics.Channel) int64 { return c.MaxInstances }},
		{"attribute_max_instc", gauge, "MAXINSTC", func(c *metrics.Channel) int64 { return c.MaxPerClient }},
		{"messages", counter, "Messages, or a client's MQI calls", func(c *metrics.Channel) int64 { return c.Messages }},
		{"batches", counter, "A message channel's batches", func(c *metrics.Channel) int64 { return c.Batches }},
		{"bytes_sent", counter, "Bytes sent", func(c *metrics.Channel) int64 { return c.BytesSent }},
		{"bytes_rcvd", counter, "Bytes received", func(c *metrics.Channel) int64 { return c.BytesReceived }},
		{"buffers_sent", counter, "Frames sent", func(c *metrics.Channel) int64 { return c.BuffersSent }},
		{"buffers_rcvd", counter, "Frames received", func(c *metrics.Channel) int64 { return c.BuffersReceived }},
	},
}

var squashed = map[int64]int64{mq.MQCHS_STOPPING: 1, mq.MQCHS_RUNNING: 2}

// word is a constant's name without its family.
func word(family string, value int64) string {
	return strings.TrimPrefix(mq.NameOf(family, int32(value)), family+"_")
}
