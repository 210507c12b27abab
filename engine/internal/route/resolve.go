package route

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Route is where a name leads. It keeps the objects on its way open until Release.
//
// A name that a cluster shares leads to several instances, and Choose gives the route to one of them.
type Route struct {
	// Local is the local or transmission queue at the end. It is nil for a model queue or a topic.
	Local *catalog.Object
	// Topic is the topic string that an alias leads to, and TopicObject the object that has it.
	Topic, TopicObject string
	// QName and QMgrName are the resolved names, which for a Remote route are those at the far end.
	QName, QMgrName string
	Remote          bool
	// Clustered marks a Remote route that the cluster serves.
	Clustered bool

	router *Router
	steps  []step
	// defaultWay has an object if DEFXMITQ chose the transmission queue.
	defaultWay step
	version    uint64
	guarded    int    // the step of Guarded
	sought     string // the last name that was looked up

	// spread is nil unless the name has instances in a cluster, and choice until one has been picked.
	spread      *spread
	choice      *choice
	bindOptions int32
	// here keeps the route from the instances of a queue on other members.
	here bool
}

type step struct {
	object     *catalog.Object
	generation uint32
}

// Resolve follows a queue name. If qmgrName is blank, it finds the queue's instances on other members of the cluster too.
func (t *Router) Resolve(qmgrName, name string) (*Route, mq.Result) {
	return t.resolve(qmgrName, name, false)
}

// ResolveHere is Resolve for reading or changing a queue, which only a local instance allows.
func (t *Router) ResolveHere(qmgrName, name string) (*Route, mq.Result) {
	return t.resolve(qmgrName, name, true)
}

func (t *Router) resolve(qmgrName, name string, here bool) (*Route, mq.Result) {
	r := &Route{router: t, QName: name, QMgrName: t.env.Name, version: t.catalog.Version(), here: here}
	if result := r.follow(qmgrName); result.Failed() {
		r.Release()
		return nil, result
	}
	return r, mq.OK
}

// LastSought returns the name of the object at which Resolve ends or fails.
func (t *Router) LastSought(qmgrName, name string) string {
	r := &Route{router: t, QName: name}
	defer r.Release()
	r.follow(qmgrName)
	return r.sought
}

func (r *Route) follow(qmgrName string) mq.Result {
	if r.isLocal(qmgrName) {
		return r.followName(r.QName, qmgrName == "")
	}
	switch {
	case !mq.ValidName(qmgrName):
		return mq.Failf(mq.MQRC_UNKNOWN_OBJECT_Q_MGR, "%q cannot be a queue manager's name, which has only letters, digits and . / _ %%", qmgrName)
	case r.QName == "":
		return mq.Failf(mq.MQRC_REMOTE_Q_NAME_ERROR, "the queue manager %s is named, but no queue", qmgrName)
	}
	return r.followQMgr(qmgrName)
}

// To returns the route to a local queue, and takes over the caller's Use of it.
func (t *Router) To(local *catalog.Object) *Route {
	return &Route{
		router: t, Local: local, QName: local.Definition().Name(), QMgrName: t.env.Name,
		steps: []step{{local, local.Generation()}}, version: t.catalog.Version(),
	}
}

func (r *Route) isLocal(qmgrName string) bool { return qmgrName == "" || qmgrName == r.router.env.Name }

// enter adds a queue to the route, and returns it with its definition, or nil.
func (r *Route) enter(name string) (*catalog.Object, *attr.Object) {
	r.sought = name
	o := r.router.catalog.Use(attr.ClassQueue, name)
	if o == nil {
		return nil, nil
	}
	r.steps = append(r.steps, step{o, o.Generation()})
	return o, o.Definition()
}

// followName follows a queue's name. With anywhere, no queue manager has been named, so any instance will do.
func (r *Route) followName(name string, anywhere bool) mq.Result {
	o, definition := r.enter(name)
	if o == nil && anywhere {
		return r.followElsewhere(name, catalog.Unknown("queue", name))
	}
	if o == nil {
		return catalog.Unknown("queue", name)
	}
	if definition.Kind() == attr.QAlias {
		target := definition.Text(mq.MQCA_BASE_OBJECT_NAME)
		if definition.Int(mq.MQIA_BASE_TYPE) == mq.MQOT_TOPIC {
			return r.followTopic(name, target)
		}
		o, definition = r.enter(target)
		if o == nil {
			return r.followElsewhere(target, unknownTarget(name, target))
		}
		if kind := definition.Kind(); kind == attr.QAlias || kind == attr.QModel {
			return mq.Failf(mq.MQRC_ALIAS_BASE_Q_TYPE_ERROR, "alias %s leads to the %s %s; it needs a local or remote queue", name, kind, target)
		}
	}
	if definition.Kind() != attr.QRemote {
		r.QName = definition.Name()
		if o.Queue != nil {
			r.Local = o
		}
		if o.Queue != nil && anywhere && !r.here {
			r.spreadFromLocal(definition)
		}
		return mq.OK
	}
	r.QName = definition.Text(mq.MQCA_REMOTE_Q_NAME)
	farEnd := definition.Text(mq.MQCA_REMOTE_Q_MGR_NAME)
	if farEnd == "" && r.spreadToOthers(r.QName, false) {
		return mq.OK
	}
	if r.isLocal(farEnd) {
		return mq.Failf(mq.MQRC_UNKNOWN_REMOTE_Q_MGR, "the RQMNAME of %s must name another queue manager", definition.Name())
	}
	if r.QName == "" {
		return mq.Failf(mq.MQRC_REMOTE_Q_NAME_ERROR, "%s has no RNAME, so it can only be used as ObjectQMgrName", definition.Name())
	}
	return r.transmit(farEnd, definition.Text(mq.MQCA_XMIT_Q_NAME))
}

// followElsewhere looks in the cluster for a queue that has no local definition.
func (r *Route) followElsewhere(name string, unknown mq.Result) mq.Result {
	switch members := r.router.members; {
	case members == nil:
	case r.here && len(r.router.instances(name, false)) > 0:
		unknown.Why += "; other members of the cluster have it, but can only be put to from here"
	case r.here:
	case r.spreadToOthers(name, false):
		return mq.OK
	case members.OutOfTouch():
		return mq.Failf(mq.MQRC_CLUSTER_RESOLUTION_ERROR, "%s is not known here, and the cluster cannot be asked; the error log says why", name)
	}
	return unknown
}

func unknownTarget(alias, target string) mq.Result {
	return mq.Failf(mq.MQRC_UNKNOWN_ALIAS_BASE_Q, "the TARGET of alias %s, %q, does not exist", alias, target)
}

func (r *Route) followTopic(alias, object string) mq.Result {
	r.sought = object
	if r.router.catalog.FindTopic(object) == nil {
		return unknownTarget(alias, object)
	}
	var result mq.Result
	r.Topic, result = r.router.catalog.FullTopic(object, "")
	r.TopicObject, r.QName, r.QMgrName = object, "", ""
	return result
}

// followQMgr resolves another queue manager's name, which may be an alias for this one.
func (r *Route) followQMgr(qmgrName string) mq.Result {
	switch o := r.router.catalog.Find(attr.ClassQueue, qmgrName); {
	case o != nil && o.Definition().Kind() == attr.QModel:
		return mq.Failf(mq.MQRC_UNKNOWN_REMOTE_Q_MGR, "%s is a model queue, so it cannot stand for a queue manager", qmgrName)
	case o == nil || o.Definition().Kind() != attr.QRemote:
		return r.transmit(qmgrName, "")
	}
	_, alias := r.enter(qmgrName)
	if alias == nil || alias.Text(mq.MQCA_REMOTE_Q_NAME) != "" {
		return mq.Failf(mq.MQRC_UNKNOWN_REMOTE_Q_MGR, "%s has an RNAME, so it cannot stand for a queue manager", qmgrName)
	}
	if farEnd := alias.Text(mq.MQCA_REMOTE_Q_MGR_NAME); !r.isLocal(farEnd) {
		return r.transmit(farEnd, alias.Text(mq.MQCA_XMIT_Q_NAME))
	}
	r.guarded = len(r.steps) // another name for this queue manager must not open all its queues
	return r.followName(r.QName, alias.Text(mq.MQCA_REMOTE_Q_MGR_NAME) == "")
}

// transmit ends the route at the transmission queue for farEnd: via, or one named after it, or the cluster's, or the default.
func (r *Route) transmit(farEnd, via string) mq.Result {
	r.Remote, r.QMgrName = true, farEnd
	unknown, badType, badUsage := int32(mq.MQRC_UNKNOWN_XMIT_Q), int32(mq.MQRC_XMIT_Q_TYPE_ERROR), int32(mq.MQRC_XMIT_Q_USAGE_ERROR)
	cluster := r.router.members
	isMember := via == "" && cluster != nil && cluster.Knows(farEnd)
	// A gateway advertises a member of one cluster to another by an alias with the member's own name.
	if o := r.router.catalog.Find(attr.ClassQueue, farEnd); via == "" && o != nil && (!isMember || o.Definition().Kind() != attr.QRemote) {
		via = farEnd
	}
	if via == "" && isMember {
		via = catalog.ClusterTransmitQueue
	}
	if via == "" && r.spreadToOthers(farEnd, true) {
		return mq.OK
	}
	if via == "" {
		way := r.router.catalog.UseDefaultWay()
		r.defaultWay = step{way, way.Generation()}
		via = r.router.catalog.QMgr().Text(mq.MQCA_DEF_XMIT_Q_NAME)
		if via == "" {
			others := "transmission queue"
			if cluster != nil {
				others += " or member of the cluster"
			}
			return mq.Failf(mq.MQRC_UNKNOWN_REMOTE_Q_MGR,
				"there is no way to queue manager %q: this is %s, no %s has that name, and DEFXMITQ is blank", farEnd, r.router.env.Name, others)
		}
		if via == catalog.ClusterTransmitQueue {
			return mq.Failf(mq.MQRC_DEF_XMIT_Q_USAGE_ERROR, "%s is only for the cluster; give DEFXMITQ another transmission queue", via)
		}
		unknown, badType, badUsage = mq.MQRC_UNKNOWN_DEF_XMIT_Q, mq.MQRC_DEF_XMIT_Q_TYPE_ERROR, mq.MQRC_DEF_XMIT_Q_USAGE_ERROR
	}
	o, definition := r.enter(via)
	switch {
	case o == nil:
		return mq.Failf(unknown, "transmission queue %s does not exist", via)
	case o.Queue == nil:
		return mq.Failf(badType, "transmission queue %s is not a local queue", via)
	case definition.Int(mq.MQIA_USAGE) != mq.MQUS_TRANSMISSION:
		return mq.Failf(badUsage, "transmission queue %s needs USAGE(XMITQ)", via)
	}
	r.Local, r.Clustered = o, cluster != nil && via == catalog.ClusterTransmitQueue
	return mq.OK
}

// Release lets the route's objects be deleted. The route can still deliver until it is Stale.
func (r *Route) Release() {
	if r.choice != nil {
		r = r.choice.whole
	}
	for _, s := range r.steps {
		r.router.catalog.Release(s.object)
	}
	if r.defaultWay.object != nil {
		r.router.catalog.Release(r.defaultWay.object)
	}
}

// First returns the object that was named, whose defaults apply to messages.
func (r *Route) First() *catalog.Object { return r.steps[0].object }

// Guarded returns the object on which authority is checked. With no local definition, that is the cluster's transmission queue.
func (r *Route) Guarded() *catalog.Object {
	if o := r.steps[r.guarded].object; o.Definition().Kind() != attr.ClusterQueue {
		return o
	}
	return r.Local
}

// Profile returns the MQOT_ type and name of a narrower profile that serves as well as authority on Guarded, or 0 if there is none.
func (r *Route) Profile() (objectType int32, name string) {
	switch {
	case !r.Clustered || r.Guarded() != r.Local:
		return 0, ""
	case r.spread == nil:
		return mq.MQOT_REMOTE_Q_MGR_NAME, r.QMgrName
	case r.spread.qmgrAlias:
		return mq.MQOT_REMOTE_Q_MGR_NAME, r.spread.name
	}
	return mq.MQOT_Q, r.spread.name
}

// NamesClusterQueue reports whether the name that was resolved is that of a queue which only other members have.
func (r *Route) NamesClusterQueue() bool {
	return r.spread != nil && !r.spread.local && !r.spread.qmgrAlias && r.spread.at == 0
}

// ThroughQMgrAlias reports whether the route comes back to this queue manager by another name.
func (r *Route) ThroughQMgrAlias() bool { return r.guarded > 0 }

// PutOnly says what the route leads to if nothing can be read there, and otherwise returns "".
func (r *Route) PutOnly() string {
	switch {
	case r.Topic != "":
		return "an alias of a topic"
	case r.Remote:
		return "a remote queue"
	}
	return ""
}

// Stale reports whether resolving the name again might give another route.
func (r *Route) Stale() bool {
	return r.version != r.router.catalog.Version() || r.Local != nil && r.Local.Deleted()
}

// Check refuses a handle whose objects have been deleted or changed by force. If inhibit is not
// zero, it also refuses one where any of them has that attribute, MQIA_INHIBIT_PUT or _GET, set.
func (r *Route) Check(inhibit int32) mq.Result {
	if way := r.defaultWay; way.object != nil && way.object.Generation() != way.generation {
		return mq.Fail(mq.MQRC_OBJECT_CHANGED, "DEFXMITQ was altered with FORCE; close the queue and open it again")
	}
	for i, s := range r.steps {
		definition := s.object.Definition()
		switch {
		case s.object.Deleted():
			return mq.Failf(mq.MQRC_Q_DELETED, "queue %s has been deleted; close the handle", definition.Name())
		case s.object.Generation() != s.generation:
			return mq.Failf(mq.MQRC_OBJECT_CHANGED, "%s was altered with FORCE; close it and open it again", definition.Name())
		case inhibit == 0 || definition.Int(inhibit) == 0:
		case inhibit == mq.MQIA_INHIBIT_PUT && r.bypasses(i):
		case inhibit == mq.MQIA_INHIBIT_PUT:
			return mq.Failf(mq.MQRC_PUT_INHIBITED, "%s has PUT(DISABLED); alter it to PUT(ENABLED)", definition.Name())
		default:
			return mq.Failf(mq.MQRC_GET_INHIBITED, "%s has GET(DISABLED); alter it to GET(ENABLED)", definition.Name())
		}
	}
	if r.choice != nil && inhibit == mq.MQIA_INHIBIT_PUT {
		return r.checkChoice()
	}
	return mq.OK
}
