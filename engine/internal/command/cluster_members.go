package command

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the commands about a cluster's members.

func displayMembers(r *request) ([]*attr.Object, mq.Result) {
	if r.manager.Cluster == nil {
		return nil, errNoCluster
	}
	members, senders := r.manager.Cluster.Members(), r.clusterSenders()
	everyCluster := clusterNames(members)
	var found []*attr.Object
	for _, m := range members {
		for _, place := range m.Places {
			defined := slices.ContainsFunc(senders, func(sender *attr.Object) bool { return leadsTo(sender, &m, &place) })
			found = append(found, describePlace(&m, &place, defined))
		}
		if !m.Defined {
			found = append(found, r.describeEverywhere(&m, everyCluster)...)
		}
	}
	for _, sender := range unanswered(senders, members) {
		found = append(found, describeUnanswered(sender))
	}
	return r.chosen(found)
}

func (r *request) clusterSenders() []*attr.Object {
	senders := slices.DeleteFunc(r.manager.Catalog.ClusterChannels(), func(d *attr.Object) bool { return d.Kind() != attr.ClusterSender })
	slices.SortFunc(senders, byName)
	return senders
}

func byName(x, y *attr.Object) int { return strings.Compare(x.Name(), y.Name()) }

// leadsTo reports whether a cluster-sender channel has the name of another member's cluster-receiver channel.
func leadsTo(sender *attr.Object, m *cluster.Member, place *cluster.Place) bool {
	name := strings.ReplaceAll(sender.Name(), attr.QMgrNameInsert, m.Name)
	return !m.Self && name == place.Channel.Name() && (name == sender.Name() || place.Repository)
}

// unanswered returns the cluster-sender channels whose names no member in sight has given to a receiver.
func unanswered(senders []*attr.Object, members []cluster.Member) []*attr.Object {
	return slices.DeleteFunc(slices.Clone(senders), func(sender *attr.Object) bool {
		return slices.ContainsFunc(members, func(m cluster.Member) bool {
			return slices.ContainsFunc(m.Places, func(place cluster.Place) bool { return leadsTo(sender, &m, &place) })
		})
	})
}

func describePlace(m *cluster.Member, place *cluster.Place, definedSender bool) *attr.Object {
	o := place.Channel.As(attr.ClusterQMgr, m.Name).With(describeRole(m)...).With(
		attr.Text(mq.MQCACH_CHANNEL_NAME, place.Channel.Name()), attr.Text(mq.MQCA_CLUSTER_NAME, place.Cluster),
		attr.Int(mq.MQIACH_CHANNEL_STATUS, place.Status), yesIf(mq.MQIACF_SUSPEND, place.Suspended))
	if place.Repository {
		o = o.With(attr.Int(mq.MQIACF_Q_MGR_TYPE, mq.MQQMT_REPOSITORY))
	}
	if definedSender {
		o = o.With(attr.Int(mq.MQIACF_Q_MGR_DEFINITION_TYPE, mq.MQQMDT_AUTO_EXP_CLUSTER_SENDER))
	}
	return o
}

func describeRole(m *cluster.Member) []attr.Setting {
	kind, xmitq := int32(mq.MQQMDT_AUTO_CLUSTER_SENDER), catalog.ClusterTransmitQueue
	if m.Self {
		kind, xmitq = mq.MQQMDT_CLUSTER_RECEIVER, ""
	}
	return append(describeMember(m), attr.Int(mq.MQIACF_Q_MGR_DEFINITION_TYPE, kind), attr.Text(mq.MQCACH_XMIT_Q_NAME, xmitq), attr.Text(mq.MQCA_VERSION, m.Version))
}

// describeUnanswered has the name that IBM MQ gives to a repository that it has not reached.
func describeUnanswered(sender *attr.Object) *attr.Object {
	name := cut("SYSTEM.TEMPQMGR."+sender.Text(mq.MQCACH_CONNECTION_NAME), mq.MQ_Q_MGR_NAME_LENGTH)
	return sender.As(attr.ClusterQMgr, name).With(
		attr.Text(mq.MQCACH_CHANNEL_NAME, sender.Name()), attr.Int(mq.MQIACH_CHANNEL_STATUS, mq.MQCHS_RETRYING),
		attr.Int(mq.MQIACF_Q_MGR_DEFINITION_TYPE, mq.MQQMDT_EXPLICIT_CLUSTER_SENDER), attr.Int(mq.MQIACF_Q_MGR_TYPE, mq.MQQMT_REPOSITORY))
}

// clusterNames returns each name that a topic or a channel has, or else one blank.
func clusterNames(members []cluster.Member) (names []string) {
	for _, m := range members {
		for _, d := range m.Topics {
			names = append(names, d.Text(mq.MQCA_CLUSTER_NAME))
		}
		for _, place := range m.Places {
			names = append(names, place.Cluster)
		}
	}
	if names == nil {
		return []string{""}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// describeEverywhere is for a member with no cluster channels, which is in every cluster.
func (r *request) describeEverywhere(m *cluster.Member, clusters []string) (found []*attr.Object) {
	status := int32(mq.MQCHS_RETRYING)
	if m.Running {
		status = mq.MQCHS_RUNNING
	}
	o := attr.New(attr.ClusterQMgr, m.Name).With(describeRole(m)...).With(
		attr.Int(mq.MQIACH_CHANNEL_STATUS, status), attr.Text(mq.MQCACH_CONNECTION_NAME, cut(r.manager.Cluster.Address(), mq.MQ_CONN_NAME_LENGTH)))
	for _, name := range clusters {
		found = append(found, o.With(attr.Text(mq.MQCA_CLUSTER_NAME, name)))
	}
	return found
}

func cut(text string, width int) string { return text[:min(len(text), width)] }

func resetCluster(r *request) mq.Result {
	name, qmid := r.Options["QMNAME"].Text(), r.Options["QMID"].Text()
	switch {
	case !r.On("ACTION") || name == "" && qmid == "":
		return mq.Failf(mq.MQRCCF_PARM_MISSING, "%s needs ACTION(FORCEREMOVE), and QMNAME or QMID", r.Form)
	case name != "" && qmid != "":
		return mq.Failf(mq.MQRCCF_PARM_CONFLICT, "%s takes QMNAME or QMID, but not both", r.Form)
	}
	r.missing = name + qmid
	if r.manager.Cluster == nil {
		return errNoCluster
	}
	return r.manager.Cluster.Forget(name, qmid)
}

func refreshCluster(r *request) mq.Result {
	if r.manager.Cluster == nil {
		return r.changeNothing(withoutLink)
	}
	if result := r.manager.Cluster.Refresh(); result.Failed() { // IBM's command only asks, so a script goes on
		r.note = result.Why
	}
	return mq.OK
}

// changeNothing accepts a command, so that a set-up script goes on.
func (r *request) changeNothing(why *attr.Caveat) mq.Result {
	if r.manager.Cluster == nil {
		r.note = noCluster
	}
	r.notes = []attr.Note{{Caveat: why, About: r.Form.String()}}
	return mq.OK
}

// changeMembership is SUSPEND QMGR and RESUME QMGR.
func changeMembership(r *request) mq.Result {
	name, namelist, c := r.Options["CLUSTER"].Text(), r.Options["CLUSNL"].Text(), r.manager.Cluster
	switch {
	case (name == "") == (namelist == ""):
		return mq.Failf(mq.MQRCCF_CLUSTER_NAME_CONFLICT, "%s needs either CLUSTER or CLUSNL", r.Form)
	case c == nil:
		return r.changeNothing(withoutLink)
	}
	clusters := []string{name}
	if namelist != "" {
		clusters = c.Namelist(namelist)
	}
	if r.Form.Code == mq.MQCMD_RESUME_Q_MGR_CLUSTER && len(clusters) > 0 {
		return c.Resume(clusters)
	}
	if clusters = slices.DeleteFunc(clusters, func(name string) bool { return !c.IsIn(name) }); len(clusters) == 0 {
		return r.changeNothing(notAMember)
	}
	mode, given := r.Options["MODE"]
	return c.Suspend(clusters, given && mode.Int() == mq.MQMODE_FORCE)
}
