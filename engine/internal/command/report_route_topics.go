package command

import (
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file follows a publication for emcue route.

func (j journey) publish(given string) *report.Step {
	s := j.step(report.StepTopic, given, "")
	text, result := j.manager.Catalog.FullTopic("", given)
	var publisher *pubsub.Publisher
	if !result.Failed() {
		publisher, result = j.manager.Broker.NewPublisher(mq.ID{}, text)
	}
	if result.Failed() {
		j.block(s, result)
		return s
	}
	governing, arrival := publisher.Attributes(), j.arrival()
	s.Text, s.Blocks = "has the attributes of "+governing.Name(), j.refusals(guard.ToPublish(0, text))
	if arrival == nil {
		j.block(s, publisher.CheckEnabled(), j.enablePublishing(text)...)
	}
	j.settle(governing.Int(mq.MQIA_TOPIC_DEF_PERSISTENCE), governing.Int(mq.MQIA_DEF_PRIORITY))
	var peers []string
	for _, p := range publisher.Forecast(j.message(), j.question.Message.PubLevel, arrival) {
		next := s.Then(j.step(report.StepSubscription, p.Definition.Name(), "subscribes to %q", p.Topic))
		next.PassedOver = j.exclusion(&p)
		switch {
		case p.Peer == "":
			next.Subscription = new(describeSubscription(&p.Status))
			if next.PassedOver == "" {
				j.copyFor(&p, governing, next)
			}
		case next.PassedOver == "" && slices.Contains(peers, p.Peer):
			next.Kind, next.Name, next.PassedOver = report.StepProxy, p.Peer, "one copy serves all the subscribers there"
		default:
			next.Kind, next.Name = report.StepProxy, p.Peer
			if next.PassedOver == "" {
				peers = append(peers, p.Peer)
				next.Then(j.toPeer(&p, text))
			}
		}
	}
	if len(s.Next) == 0 {
		s.Text += ", and no subscription matches it"
	}
	return s
}

// arrival returns nil unless the message is a publication from a peer.
func (j *journey) arrival() *pubsub.Arrival {
	switch q := &j.question; {
	case q.Carries != nil:
		return &pubsub.Arrival{From: q.Carries.From, FromRelative: true}
	case q.From != nil && q.Topic != "":
		return &pubsub.Arrival{From: q.From.QueueManager}
	}
	return nil
}

// enablePublishing returns the MQSC that undoes the nearest PUB(DISABLED) at or above a topic.
func (j *journey) enablePublishing(text string) []string {
	chain := j.manager.Catalog.TopicChain(text)
	if i := slices.IndexFunc(chain, func(d *attr.Object) bool { return d.Int(mq.MQIA_INHIBIT_PUB) == mq.MQTA_PUB_INHIBITED }); i >= 0 {
		return []string{fmt.Sprintf("ALTER TOPIC(%s) PUB(ENABLED)", mqsc.Quote(chain[i].Name()))}
	}
	return nil
}

// copyFor follows a subscriber's copy to its destination.
func (j journey) copyFor(p *pubsub.Prospect, governing *attr.Object, s *report.Step) {
	arrived := j.question.From != nil
	j.question.Carries = nil
	j.origin, j.fate = message.Published, func(int32) string {
		switch dead := j.deadLetterQueue(); {
		case dead != "" && governing.Int(mq.MQIA_USE_DEAD_LETTER_Q) == mq.MQUSEDLQ_YES && !p.Fault.Failed():
			return "the copy would go to the dead-letter queue " + dead
		case !p.Required:
			return "the copy would be discarded"
		case arrived:
			return "the copy would become a dead letter"
		}
		return "the publication would fail, and no subscriber would get it"
	}
	j.block(s, p.Fault)
	s.Then(j.put(p.Definition.Text(mq.MQCACF_DESTINATION_Q_MGR), p.Definition.Text(mq.MQCACF_DESTINATION)))
}

// deadLetterQueue returns the name of DEADQ if that would take the message.
func (j *journey) deadLetterQueue() string {
	name := j.manager.Catalog.QMgr().Text(mq.MQCA_DEAD_LETTER_Q_NAME)
	way, result := j.manager.Router.Resolve("", name)
	if result.Failed() {
		return ""
	}
	defer way.Release()
	if way.Local == nil || way.Check(mq.MQIA_INHIBIT_PUT).Failed() || way.CheckFit(j.message()).Failed() {
		return ""
	}
	return name
}

func (j *journey) exclusion(p *pubsub.Prospect) string {
	level := p.Definition.Int(mq.MQIACF_SUB_LEVEL)
	switch p.Exclusion {
	case pubsub.Included:
		return ""
	case pubsub.AbovePubLevel:
		return fmt.Sprintf("its SUBLEVEL, %d, is above the publication's level", level)
	case pubsub.Intercepted:
		return fmt.Sprintf("a subscription above its SUBLEVEL, %d, intercepts the publication", level)
	case pubsub.OnRequestOnly:
		return "it takes publications only on request: REQONLY(YES)"
	case pubsub.WildcardBlocked:
		return fmt.Sprintf("%q had WILDCARD(BLOCK) when the subscription was made; subscribe at or below it", p.Branch)
	case pubsub.NotSelected:
		return fmt.Sprintf("its selector %q is not true of the message; -p gives properties", p.Definition.Text(mq.MQCACF_SUB_SELECTOR))
	case pubsub.GroupServed:
		return "a more specific subscription of its group gets the group's one copy"
	case pubsub.OutOfScope:
		if p.Peer == "" {
			return "SUBSCOPE keeps out what other queue managers publish"
		}
		return "the publication does not go that way: PUBSCOPE is QMGR, the topic is not shared, or it came from there"
	}
	return "it does not take its own program's publications"
}
