package command

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxEmptyLevels is how far down a level that holds nothing is shown. One topic string can have ten thousand.
const maxEmptyLevels = 32

func reportTopics(r *request) (any, mq.Result) {
	g, branch := r.manager.Guard, r.Options["BRANCH"].Text()
	answer := report.Topics{QueueManager: r.manager.Name(), Nodes: r.nodesWithin(branch)}
	if len(answer.Nodes) == 0 {
		return nil, mq.Failf(mq.MQRCCF_TOPIC_STRING_NOT_FOUND, "nothing is defined or in use at or below %q; give a topic string, not an object's name", branch)
	}
	if user := r.Options["USER"].Text(); user != "" {
		p := g.Directory.Principal(user)
		answer.User = &report.User{Name: user, Administrator: p.Administrator, MayConnect: g.Decide(p, guard.ToConnect).Allowed}
		for i := range answer.Nodes {
			answer.Nodes[i].Permissions = r.permissions(p, answer.Nodes[i].Topic)
		}
	}
	return answer, mq.OK
}

func (r *request) nodesWithin(branch string) (nodes []report.Node) {
	subscriptions := map[string][]report.Subscription{}
	for _, s := range r.manager.Broker.Subscriptions() {
		subscriptions[s.Stem] = append(subscriptions[s.Stem], describeSubscription(&s))
	}
	tree := r.topicTree()
	maps.DeleteFunc(tree, func(text string, n *topicNode) bool {
		empty := n.object == "" && !n.retained && n.publishers == nil && subscriptions[text] == nil
		return branch != "" && !topic.Within(text, branch) || empty && strings.Count(text, "/") >= maxEmptyLevels
	})
	var above []string
	for _, text := range slices.SortedFunc(maps.Keys(tree), byLevel) {
		above = slices.DeleteFunc(above, func(other string) bool { return other != "" && !topic.Within(text, other) })
		n := tree[text]
		nodes = append(nodes, report.Node{
			Topic: text, Depth: len(above), Object: n.object, Retained: n.retained, Publishers: len(n.publishers),
			Subscriptions: append([]report.Subscription{}, subscriptions[text]...),
		})
		above = append(above, text)
	}
	return nodes
}

// byLevel keeps a branch together, where the order of bytes would put a.b between a and a/b.
func byLevel(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }

func (r *request) permissions(p *authority.Principal, text string) (permissions []report.Permission) {
	for _, need := range []guard.Need{guard.ToPublish(0, text), guard.ToSubscribe(mq.MQSO_CREATE, text, nil), guard.ToSubscribe(mq.MQSO_RESUME, text, nil)} {
		if d := r.manager.Guard.Decide(p, need); d.Allowed {
			permission := report.Permission{Authority: need.Rights.String()}
			if len(d.Steps) > 0 {
				permission.Through = d.Steps[len(d.Steps)-1].Object
			}
			permissions = append(permissions, permission)
		}
	}
	return permissions
}

func reportSubscriptions(r *request) (any, mq.Result) {
	answer := report.Subscriptions{QueueManager: r.manager.Name(), Subscriptions: []report.Subscription{}}
	for _, s := range r.manager.Broker.Subscriptions() {
		answer.Subscriptions = append(answer.Subscriptions, describeSubscription(&s))
	}
	return answer, mq.OK
}

func describeSubscription(s *pubsub.Status) report.Subscription {
	d := s.Definition
	correlID := mq.ID(d.Bytes(mq.MQBACF_DESTINATION_CORREL_ID))
	described := report.Subscription{
		ID: fmt.Sprintf("%X", s.ID[:]), Name: d.Name(), Topic: s.Topic, Queue: d.Text(mq.MQCACF_DESTINATION),
		Managed: d.Int(mq.MQIACF_DESTINATION_CLASS) == mq.MQDC_MANAGED, Durable: d.Int(mq.MQIACF_DURABLE_SUBSCRIPTION) == mq.MQSUB_DURABLE_YES,
		Open: s.Holder != mq.ID{}, User: d.Text(mq.MQCACF_SUB_USER_ID), Program: s.Program,
		CorrelIDPattern: report.BySubscriber, CorrelID: fmt.Sprintf("%X", correlID[:]),
	}
	switch correlID {
	case mq.ID{}:
		described.CorrelIDPattern, described.CorrelID = report.ByPublisher, ""
	case s.ID:
		described.CorrelIDPattern = report.Generated
	}
	return described
}
