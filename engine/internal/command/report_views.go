package command

import (
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/guard"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/admin"
	"github.com/emcue-mq/emcue/internal/format/grant"
	"github.com/emcue-mq/emcue/internal/format/mqsc"
	"github.com/emcue-mq/emcue/internal/format/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// EMCUE SHOW runs other commands, so the table of handlers cannot name it as it is initialised.
func init() { handlers[admin.CodeShow] = answering(reportObjects) }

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
	q.Puts, q.Gets = o.Queue.Totals()
	return q
}

// nothingMatched are the reasons of a DISPLAY that found nothing.
var nothingMatched = []int32{
	mq.MQRC_UNKNOWN_OBJECT_NAME, mq.MQRC_NO_SUBSCRIPTION, mq.MQRCCF_Q_STATUS_NOT_FOUND, mq.MQRCCF_TOPIC_STRING_NOT_FOUND,
	mq.MQRCCF_CONNECTION_ID_ERROR, mq.MQRCCF_CHL_STATUS_NOT_FOUND, mq.MQRCCF_NONE_FOUND,
}

// reportObjects runs a DISPLAY, with its own checks, for a program that must not mistake a description for an attribute.
func reportObjects(r *request) (any, mq.Result) {
	command, fault := mqsc.Parse(r.Options["COMMAND"].Text())
	if fault != nil {
		return nil, mq.Fail(fault.Reason, "COMMAND has a name that cannot exist, or another syntax error; run it by itself to see which")
	}
	if command.Form.Verb != "DISPLAY" {
		return nil, mq.Fail(mq.MQRCCF_PARM_SYNTAX_ERROR, "COMMAND must be a DISPLAY, as in COMMAND('DISPLAY QMGR')")
	}
	display := request{Command: command, manager: r.manager, sender: r.sender, via: r.via}
	objects, result := display.execute()
	if result.Failed() && !slices.Contains(nothingMatched, result.Reason) {
		return nil, result
	}
	answer := report.Objects{Objects: make([][]report.Attribute, len(objects))}
	for i, o := range objects {
		for _, row := range command.Shown(o.Kind()) {
			answer.Objects[i] = append(answer.Objects[i], report.Attribute{Keyword: row.Keyword, Value: mqsc.Value(row, o.Get(row.ID))})
		}
	}
	return answer, mq.OK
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
