package command

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func reportDepths(r *request) (any, mq.Result) {
	objects, principal := r.manager.Catalog.List(attr.ClassQueue), r.principal()
	answer := report.Depths{QueueManager: r.manager.Name(), Administrator: principal.Administrator, Queues: make([]report.QueueDepth, 0, len(objects))}
	for _, o := range objects {
		if principal.Administrator || r.manager.Guard.Decide(principal, guard.OnObject(grant.Display, mq.MQOT_Q, o.Definition().Name())).Allowed {
			answer.Queues = append(answer.Queues, describeDepth(o))
		}
	}
	return answer, mq.OK
}

func describeDepth(o *catalog.Object) report.QueueDepth {
	d := o.Definition()
	q := report.QueueDepth{
		Name: d.Name(), PutDisabled: d.Int(mq.MQIA_INHIBIT_PUT) == mq.MQQA_PUT_INHIBITED,
		GetDisabled: d.Has(mq.MQIA_INHIBIT_GET) && d.Int(mq.MQIA_INHIBIT_GET) == mq.MQQA_GET_INHIBITED,
	}
	if o.Queue == nil {
		q.Type = d.Kind().String()
		for _, id := range []int32{mq.MQCA_BASE_OBJECT_NAME, mq.MQCA_REMOTE_Q_NAME} {
			if d.Has(id) {
				q.Target = d.Text(id)
			}
		}
		return q
	}
	status := o.Queue.Status()
	q.Depth, q.MaxDepth, q.Inputs, q.Outputs = status.Depth, int(d.Int(mq.MQIA_MAX_Q_DEPTH)), status.Inputs, o.Outputs()
	q.Uncommitted = status.Uncommitted
	q.Puts, q.Gets = o.Queue.Totals()
	return q
}

func reportNode(r *request) (any, mq.Result) {
	text := r.Options["TOPICSTR"].Text()
	resolved, chain := r.manager.Catalog.ResolveTopic(text), r.manager.Catalog.TopicChain(text)
	answer := report.NodeDetails{Topic: text, Object: resolved.Name(), Subscriptions: []report.Subscription{}}
	for _, row := range attr.TopicStatus.Attributes() {
		if !resolved.Has(row.ID) || row.ID == mq.MQCA_TOPIC_STRING {
			continue
		}
		value := resolved.Get(row.ID)
		a := report.Attribute{Keyword: row.Keyword, Value: mqsc.Value(row, value)}
		_, inherits := attr.Topic.Attribute(row.ID).ValueOf("ASPARENT")
		if i := slices.IndexFunc(chain, func(o *attr.Object) bool { return o.Get(row.ID) == value }); i >= 0 && (inherits || row.Type == attr.String && a.Value != "") {
			a.From = chain[i].Name()
		}
		answer.Attributes = append(answer.Attributes, a)
	}
	for _, s := range r.manager.Broker.Matching(text) {
		answer.Subscriptions = append(answer.Subscriptions, describeSubscription(&s))
	}
	if m := r.manager.Broker.Retained(text); m != nil {
		answer.Retained = describeRetained(m, r.now)
	}
	return answer, mq.OK
}

func describeRetained(m *message.Message, now func() time.Time) *report.Retained {
	md, data := m.MD, m.Body.Data
	md.Expiry = message.Remaining(m.Expires, now)
	retained := &report.Retained{MD: md.Bytes(), Data: data[:min(len(data), report.MaxRetainedData)], Length: len(data)}
	room := report.MaxRetainedData
	for _, p := range m.Properties {
		if size := len(p.Name) + len(p.Value); size <= room {
			room -= size
			retained.Properties = append(retained.Properties, report.Property{Name: p.Name, Type: p.Type, Value: p.Value})
		}
	}
	return retained
}
