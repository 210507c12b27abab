package command

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

func reportAudit(r *request) (any, mq.Result) {
	answer := report.Audit{QueueManager: r.manager.Name(), Findings: r.manager.Guard.Audit(), Subscriptions: []report.ExposedSubscription{}}
	for _, s := range r.manager.Broker.Subscriptions() {
		if d := s.Definition; r.exposed(&s) {
			answer.Subscriptions = append(answer.Subscriptions, report.ExposedSubscription{
				Name: d.Name(), Topic: s.Topic, Queue: d.Text(mq.MQCACF_DESTINATION), User: d.Text(mq.MQCACF_SUB_USER_ID),
				Fix: fmt.Sprintf("ALTER SUB(%s) VARUSER(FIXED)", mqsc.Quote(d.Name())),
			})
		}
	}
	return answer, mq.OK
}

// exposed reports whether a subscription is an administrator's, and any subscriber to its topic could take it over.
// One from DEFINE SUB counts whoever its user is, since taking it over changes that.
func (r *request) exposed(s *pubsub.Status) bool {
	d := s.Definition
	if d.Int(mq.MQIACF_VARIABLE_USER_ID) != mq.MQVU_ANY_USER || d.Int(mq.MQIACF_DURABLE_SUBSCRIPTION) != mq.MQSUB_DURABLE_YES {
		return false
	}
	kind := d.Int(mq.MQIACF_SUB_TYPE)
	return kind == mq.MQSUBTYPE_ADMIN || kind == mq.MQSUBTYPE_API && r.manager.Guard.Directory.Principal(d.Text(mq.MQCACF_SUB_USER_ID)).Administrator
}
