package command

import (
	"cmp"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

const noCluster = "the queue manager is in no cluster; emcue serve --cluster joins one"

var errNoCluster = mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, noCluster)

// displayClustered is DISPLAY TCLUSTER and QCLUSTER.
func displayClustered(r *request) ([]*attr.Object, mq.Result) {
	switch {
	case r.manager.Cluster == nil:
		return nil, errNoCluster
	case r.kind() == attr.ClusterQueue:
		return r.chosen(r.clusterQueues())
	}
	return r.chosen(r.clusterTopics())
}

func displayQueues(r *request) ([]*attr.Object, mq.Result) {
	candidates := r.candidatesIn(attr.ClassQueue)
	if r.manager.Cluster != nil && (r.On("CLUSINFO") || r.kind() == attr.ClusterQueue) {
		candidates = append(candidates, r.clusterQueues()...)
	}
	return r.chosen(candidates)
}

// clusterQueues returns the instances that are in sight, this member's too.
func (r *request) clusterQueues() (queues []*attr.Object) {
	for _, m := range r.manager.Cluster.Members() {
		for _, d := range m.Queues {
			queues = append(queues, d.With(describeMember(&m)...))
		}
	}
	slices.SortStableFunc(queues, byName)
	return queues
}

func displayTopics(r *request) ([]*attr.Object, mq.Result) {
	candidates := r.candidates()
	if r.manager.Cluster != nil && (r.On("CLUSINFO") || r.Options["TYPE"].Int() != mq.MQTOPT_LOCAL) {
		candidates = append(candidates, r.clusterTopics()...)
	}
	return r.chosen(candidates)
}

// clusterTopics returns every member's, this one's too.
func (r *request) clusterTopics() (topics []*attr.Object) {
	for _, m := range r.manager.Cluster.Members() {
		for _, d := range m.Topics {
			topics = append(topics, d.As(attr.ClusterTopic, d.Name()).With(describeMember(&m)...))
		}
	}
	slices.SortStableFunc(topics, byName)
	return topics
}

// allTopics returns the topic objects of other members, and then the local ones, which override them.
func (r *request) allTopics() []*attr.Object {
	_, others := r.manager.Catalog.ClusterTopics()
	return append(others, r.manager.List(attr.ClassTopic)...)
}

// clusterOf is the CLUSTER of a topic's status.
func (r *request) clusterOf(text string) attr.Setting {
	c := r.manager.Catalog
	return attr.Text(mq.MQCA_CLUSTER_NAME, cmp.Or(c.ClusterOf(text), c.ResolveTopic(text).Text(mq.MQCA_CLUSTER_NAME)))
}

func describeMember(m *cluster.Member) []attr.Setting {
	return append(moment(m.Learnt, mq.MQCA_CLUSTER_DATE, mq.MQCA_CLUSTER_TIME, dotted),
		attr.Text(mq.MQCA_CLUSTER_Q_MGR_NAME, m.Name), attr.Text(mq.MQCA_Q_MGR_IDENTIFIER, m.QMID))
}

// checkingCluster judges the object that a change gives, since either half of a conflict may be old or inherited.
func checkingCluster(change catalog.Change) catalog.Change {
	return func(existing *attr.Object) (*attr.Object, mq.Result) {
		changed, result := change(existing)
		if result.Failed() {
			return nil, result
		}
		return changed, changed.CheckCluster()
	}
}
