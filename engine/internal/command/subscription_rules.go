package command

import (
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/selector"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// This file completes and judges the subscription that a command defines or alters.

// subscriptionReasons gives the reasons that a command has in place of MQSUB's.
var subscriptionReasons = map[int32]int32{
	mq.MQRC_DURABILITY_NOT_ALLOWED: mq.MQRCCF_DURABILITY_NOT_ALLOWED, mq.MQRC_PUBSUB_INHIBITED: mq.MQRCCF_PUBSUB_INHIBITED,
}

// withTopic lets a REPLACE that names no topic keep the subscription's, and its queue unless it names one.
func (r *request) withTopic(existing, s *attr.Object) (*attr.Object, mq.Result) {
	if s.Text(mq.MQCA_TOPIC_NAME) != "" || s.Text(mq.MQCA_TOPIC_STRING) != "" {
		return s, mq.OK
	}
	if existing == nil || r.Form.Verb != "DEFINE" {
		return nil, mq.Fail(mq.MQRCCF_PARM_MISSING, "the subscription needs TOPICSTR, TOPICOBJ or both")
	}
	r.Doubts = append(r.Doubts, unsettled.ReplaceWithoutTopic)
	s = s.With(existing.Get(mq.MQCA_TOPIC_NAME), existing.Get(mq.MQCA_TOPIC_STRING))
	if s.Text(mq.MQCACF_DESTINATION) == "" {
		s = s.With(existing.Get(mq.MQCACF_DESTINATION), existing.Get(mq.MQCACF_DESTINATION_Q_MGR))
	}
	return s, mq.OK
}

// doubtSubscription notes what IBM MQ might refuse in a subscription.
func (r *request) doubtSubscription(s *attr.Object) {
	doubt := func(c *unsettled.Case, applies bool) {
		if applies {
			r.Doubts = append(r.Doubts, c)
		}
	}
	given, _ := r.Setting(mq.MQCACF_DESTINATION)
	queue := r.manager.Catalog.Find(attr.ClassQueue, given.Text())
	if s.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED {
		doubt(unsettled.DestOfManaged, given.Text() != "")
	} else {
		doubt(unsettled.DefinedOnTemporaryQueue, queue != nil && queue.Definition().Kind() == attr.QLocal && !queue.Queue.Durable())
	}
	doubt(unsettled.InterceptorOnRequest, s.Int(mq.MQIACF_SUB_LEVEL) > 1 && s.Int(mq.MQIACF_REQUEST_ONLY) == mq.MQRU_PUBLISH_ON_REQUEST)
	compiled, _ := selector.Compile(s.Text(mq.MQCACF_SUB_SELECTOR)) // one that cannot be read gets a note
	doubt(unsettled.DefinedSelectorFalse, compiled.CheckUse(false).Failed())
}

func unreadableSelector(_ *qmgr.Manager, s *attr.Object) *attr.Caveat {
	_, fault := selector.Compile(s.Text(mq.MQCACF_SUB_SELECTOR))
	return when(fault.Failed(), &attr.Caveat{
		Grade: attr.WillNotWork, Fix: "Delete the subscription, and define it with a selector from docs/reference/properties.md.",
		Effect: "Every publication that matches the subscription will fail with 2551, since " + fault.Why + ".",
	})
}
