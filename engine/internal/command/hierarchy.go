package command

import (
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file has the commands for a publish/subscribe hierarchy.

// joinParent follows an ALTER QMGR. Naming the same parent again is how a refused child, or an upgraded one, joins.
func (r *request) joinParent() mq.Result {
	if _, given := r.Setting(mq.MQCA_PARENT); !given {
		return mq.OK
	}
	result := r.manager.Hierarchy.Join()
	// This is no caveat, since a script may yet define the way to the parent.
	for _, s := range r.manager.Hierarchy.Statuses() {
		if s.Type == mq.MQPSST_PARENT && (s.State == mq.MQPS_STATUS_ERROR || s.State == mq.MQPS_STATUS_REFUSED) {
			r.note = s.Name + " is not joined yet: " + s.Why
		}
	}
	return result
}

func resetQMgr(r *request) mq.Result {
	child, parent := r.Options["CHILD"].Text(), r.Options["PARENT"].Text()
	r.missing = child + parent
	switch action := r.Options["TYPE"].Int(); {
	case action == 0:
		return mq.Fail(mq.MQRCCF_PARM_MISSING, "RESET QMGR needs TYPE(PUBSUB)")
	case action != mq.MQACT_PUBSUB:
		return mq.Fail(mq.MQRC_FUNCTION_NOT_SUPPORTED, "emcue does not support log extents or statistics messages, so RESET QMGR takes only TYPE(PUBSUB)")
	case child == "" && parent == "":
		return mq.Fail(mq.MQRCCF_PARM_MISSING, "RESET QMGR TYPE(PUBSUB) needs CHILD or PARENT")
	case child != "" && parent != "":
		return mq.Fail(mq.MQRCCF_PARM_CONFLICT, "RESET QMGR TYPE(PUBSUB) takes CHILD or PARENT, but not both")
	case child != "":
		return r.manager.Hierarchy.ResetChild(child)
	}
	if result := r.manager.Hierarchy.ResetParent(parent); result.Failed() || r.manager.Catalog.QMgr().Text(mq.MQCA_PARENT) != parent {
		return result
	}
	return r.manager.Catalog.Update(attr.ClassQMgr, r.manager.Name(), catalog.Manner{By: r.author()}, func(old *attr.Object) (*attr.Object, mq.Result) {
		return old.With(attr.Text(mq.MQCA_PARENT, "")).Altered(r.now()), mq.OK
	})
}

func refreshProxies(r *request) mq.Result {
	if r.manager.Hierarchy.Refresh() {
		return mq.OK
	}
	return refreshCluster(r)
}

func displayPubSubStatus(r *request) ([]*attr.Object, mq.Result) {
	m := r.manager
	state := map[int32]int32{mq.MQPSM_ENABLED: mq.MQPS_STATUS_ACTIVE, mq.MQPSM_COMPAT: mq.MQPS_STATUS_COMPAT, mq.MQPSM_DISABLED: mq.MQPS_STATUS_INACTIVE}
	statuses := []*attr.Object{attr.New(attr.PubSubStatus, m.Name()).With(attr.Int(mq.MQIACF_PUBSUB_STATUS, state[m.Catalog.QMgr().Int(mq.MQIA_PUBSUB_MODE)]),
		count(mq.MQIA_SUB_COUNT, len(m.Broker.WithInterBroker())), count(mq.MQIA_TOPIC_NODE_COUNT, len(r.statusTree(everyTopic))))}
	for _, s := range m.Hierarchy.Statuses() {
		statuses = append(statuses, attr.New(attr.PubSubStatus, s.Name).With(
			attr.Int(mq.MQIACF_PS_STATUS_TYPE, s.Type), attr.Int(mq.MQIACF_PUBSUB_STATUS, s.State),
			attr.Int(mq.MQIA_SUB_COUNT, mq.MQPSCT_NONE), attr.Int(mq.MQIA_TOPIC_NODE_COUNT, mq.MQPSCT_NONE)))
	}
	r.missing = m.Name()
	return r.meeting(slices.DeleteFunc(statuses, func(o *attr.Object) bool { return !r.passesOptions(o) }),
		mq.Fail(mq.MQRC_UNKNOWN_OBJECT_NAME, "the queue manager has no such relative; ALTER QMGR PARENT on a child joins a hierarchy"))
}

// hierarchyNotes says what stands in the way of each relative that is in trouble.
func hierarchyNotes(m *qmgr.Manager) (notes []attr.Note) {
	for _, s := range m.Hierarchy.Statuses() {
		if s.Why != "" {
			notes = append(notes, attr.Note{About: "The hierarchy", Caveat: &attr.Caveat{
				Grade: attr.WillNotWork, Effect: "Publications do not flow to and from " + s.Name + ".", Fix: sentence(s.Why),
			}})
		}
	}
	return notes
}
