package command

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the commands about cluster channels. The link carries their traffic, so a channel is a name for the way to or from a member.
// As in IBM MQ, each of the others' cluster-receiver channels is also a sender here, with no definition.

// clusterChannelStatuses has a sender for each receiver in sight, and an instance of each of this member's receivers for each member that can use it.
func (r *request) clusterChannelStatuses() (statuses []*attr.Object) {
	if r.manager.Cluster == nil {
		return nil
	}
	members := r.manager.Cluster.Members()
	self := members[slices.IndexFunc(members, func(m cluster.Member) bool { return m.Self })]
	for _, m := range members {
		if m.Self {
			continue
		}
		for _, place := range perChannel(m.Places) {
			statuses = append(statuses, clusterStatus(mq.MQCHT_CLUSSDR, place.Channel, place.Status).With(partner(&m, &place, m.Sent)...))
		}
		for _, own := range perChannel(placesShared(self.Places, m.Places)) {
			if m.Running && own.Status == mq.MQCHS_RUNNING {
				statuses = append(statuses, clusterStatus(mq.MQCHT_CLUSRCVR, own.Channel, own.Status).With(partner(&m, &m.Places[0], m.Received)...))
			}
		}
	}
	for _, own := range perChannel(self.Places) {
		if own.Status == mq.MQCHS_STOPPED {
			statuses = append(statuses, clusterStatus(mq.MQCHT_CLUSRCVR, own.Channel, own.Status))
		}
	}
	for _, sender := range unanswered(r.clusterSenders(), members) {
		status := int32(mq.MQCHS_RETRYING)
		if r.manager.Cluster.IsStopped(sender.Name()) {
			status = mq.MQCHS_STOPPED
		}
		statuses = append(statuses, clusterStatus(mq.MQCHT_CLUSSDR, sender, status))
	}
	slices.SortStableFunc(statuses, byName)
	return statuses
}

// perChannel keeps one place of each channel. Those of a channel are adjacent.
func perChannel(places []cluster.Place) []cluster.Place {
	return slices.CompactFunc(slices.Clone(places), func(x, y cluster.Place) bool { return x.Channel == y.Channel })
}

// placesShared returns the places whose clusters are among those of others.
func placesShared(places, others []cluster.Place) []cluster.Place {
	return slices.DeleteFunc(slices.Clone(places), func(place cluster.Place) bool {
		return !slices.ContainsFunc(others, func(other cluster.Place) bool { return other.Cluster == place.Cluster })
	})
}

func clusterStatus(channelType int32, channel *attr.Object, status int32) *attr.Object {
	o := attr.New(attr.ChannelStatus, channel.Name()).With(attr.Int(mq.MQIACH_CHANNEL_TYPE, channelType), attr.Int(mq.MQIACH_CHANNEL_STATUS, status))
	if channelType == mq.MQCHT_CLUSSDR {
		o = o.With(channel.Get(mq.MQCACH_CONNECTION_NAME), attr.Text(mq.MQCACH_XMIT_Q_NAME, catalog.ClusterTransmitQueue))
	}
	return o
}

func partner(m *cluster.Member, place *cluster.Place, traffic cluster.Traffic) []attr.Setting {
	return []attr.Setting{
		attr.Text(mq.MQCA_REMOTE_Q_MGR_NAME, m.Name), place.Channel.Get(mq.MQCACH_CONNECTION_NAME),
		wrapping(mq.MQIACH_MSGS, traffic.Messages), wrapping(mq.MQIACH_BATCHES, traffic.Batches),
	}
}

// namesClusterChannel reports whether a command is about a cluster channel that the link serves, defined here or not.
func (r *request) namesClusterChannel() bool {
	c := r.manager.Cluster
	if c == nil {
		return false
	}
	if o := r.manager.Catalog.Find(attr.ClassChannel, r.Name); o != nil {
		return o.Definition().Kind() == attr.ClusterSender || o.Definition().Kind() == attr.ClusterReceiver
	}
	return c.IsStopped(r.Name) || r.clusterChannelStatus() != nil
}

func (r *request) clusterChannelStatus() *attr.Object {
	statuses := r.clusterChannelStatuses()
	if at := slices.IndexFunc(statuses, func(o *attr.Object) bool { return o.Name() == r.Name }); at >= 0 {
		return statuses[at]
	}
	return nil
}

// ifClustered chooses between the action for a cluster channel and that for any other.
func ifClustered(clustered, other func(*request) mq.Result) func(*request) mq.Result {
	return func(r *request) mq.Result {
		if r.namesClusterChannel() {
			return clustered(r)
		}
		return other(r)
	}
}

func startClusterChannel(r *request) mq.Result { return r.manager.Cluster.SetStopped(r.Name, false) }

func stopClusterChannel(r *request) mq.Result {
	status, given := r.Options["STATUS"]
	inactive := given && status.Int() == mq.MQCHS_INACTIVE || !given && r.Options["CONNAME"].Text()+r.Options["QMNAME"].Text() != ""
	switch c := r.manager.Cluster; {
	case inactive:
		r.note = "an inactive cluster channel starts again as soon as it has a message"
		return c.SetStopped(r.Name, false)
	case c.IsStopped(r.Name):
		return r.ignoringState(mq.Fail(mq.MQRCCF_CHANNEL_NOT_ACTIVE, "it is stopped already; IGNSTATE(YES) makes that a success"))
	default:
		r.manager.Events.ChannelStoppedByUser(r.Name)
		return c.SetStopped(r.Name, true)
	}
}

func pingClusterChannel(r *request) mq.Result {
	if o := r.manager.Catalog.Find(attr.ClassChannel, r.Name); o != nil && o.Definition().Kind() == attr.ClusterReceiver {
		return mq.Fail(mq.MQRCCF_PING_ERROR, "only the sending end of a channel can ping; run the command on another member")
	}
	if status := r.clusterChannelStatus(); status != nil {
		if member := status.Text(mq.MQCA_REMOTE_Q_MGR_NAME); r.manager.Cluster.Running(member) {
			return mq.OK
		}
	}
	return mq.Fail(mq.MQRCCF_REMOTE_QM_UNAVAILABLE, "no running member has a cluster-receiver channel of that name; DISPLAY CLUSQMGR(*) STATUS lists them")
}
