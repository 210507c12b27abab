package route

import (
	"hash/crc32"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file chooses among the instances of a cluster queue or of a queue manager alias.
//
// Resolve gives one route for all of them. It ends at the local instance if there is one, and otherwise at the cluster's transmission queue.
// The instances are looked up again at each choice, so an open handle follows the cluster as it changes.

// Instance is a queue that a member advertises, with one of the member's cluster-receiver channels that reaches it.
type Instance struct {
	workload.Candidate
	// Queue has the kind attr.ClusterQueue.
	Queue *attr.Object
}

func (i *Instance) isQMgrAlias() bool {
	return i.Queue.Int(mq.MQIA_CLUSTER_Q_TYPE) == mq.MQCQT_Q_MGR_ALIAS
}

// spread is what a route knows of a name that the cluster shares.
type spread struct {
	// name is that of the queue or, with qmgrAlias, of the queue manager.
	name      string
	qmgrAlias bool
	// at is the step of the local instance or, if there is none, of a stand-in for the others.
	at    int
	local bool
	// fromCluster is set for a message that another member has already sent here.
	fromCluster bool
}

// choice is how a route was picked from a spread.
type choice struct {
	// whole is the route that holds the objects open.
	whole           *Route
	member, channel string
	// unbound lets the message go to another instance, if this one cannot be reached.
	unbound bool
	refusal mq.Result
}

func (t *Router) instances(name string, qmgrAlias bool) []Instance {
	if t.members == nil {
		return nil
	}
	return slices.DeleteFunc(t.members.Instances(name), func(i Instance) bool { return i.isQMgrAlias() != qmgrAlias })
}

// spreadFromLocal lets other members' instances share the work of the local queue at which the route ends.
func (r *Route) spreadFromLocal(definition *attr.Object) {
	t, name := r.router, definition.Name()
	if t.members != nil && (catalog.InCluster(definition) || !t.prefersLocal(definition) && len(t.instances(name, false)) > 0) {
		r.spread = &spread{name: name, at: len(r.steps) - 1, local: true}
	}
}

// spreadToOthers ends the route at other members' instances of a name, and reports whether there are any.
func (r *Route) spreadToOthers(name string, qmgrAlias bool) bool {
	instances := r.router.instances(name, qmgrAlias)
	if len(instances) == 0 {
		return false
	}
	r.spread = &spread{name: name, qmgrAlias: qmgrAlias, at: len(r.steps)}
	r.steps = append(r.steps, step{object: catalog.StandIn(instances[0].Queue)})
	r.Local, _ = r.enter(catalog.ClusterTransmitQueue) // the cluster keeps it from being deleted
	r.Remote, r.Clustered, r.QMgrName, r.sought = true, true, name, name
	if !qmgrAlias {
		r.QName, r.QMgrName = name, ""
	}
	return true
}

func (t *Router) prefersLocal(queue *attr.Object) bool {
	use := queue.Int(mq.MQIA_CLWL_USEQ)
	if use == mq.MQCLWL_USEQ_AS_Q_MGR {
		use = t.catalog.QMgr().Int(mq.MQIA_CLWL_USEQ)
	}
	return use == mq.MQCLWL_USEQ_LOCAL
}

// FromCluster notes that the route is for what another member has sent, which a local instance takes whatever its CLWLUSEQ.
func (r *Route) FromCluster() {
	if r.spread != nil {
		r.spread.fromCluster = true
	}
}

// candidates returns the local instance, if there is one, and then the others.
func (r *Route) candidates() ([]Instance, []workload.Candidate) {
	s, t := r.spread, r.router
	instances := t.instances(s.name, s.qmgrAlias)
	if s.local {
		definition := r.Local.Definition()
		own := t.members.OwnInstance(definition)
		own.Local, own.Preferred = true, s.fromCluster || t.prefersLocal(definition)
		instances = slices.Insert(instances, 0, own)
	}
	candidates := make([]workload.Candidate, len(instances))
	for i := range instances {
		candidates[i] = instances[i].Candidate
	}
	return instances, candidates
}

// Choose returns the destination for one put of m. It lasts as long as r, and is not released itself.
// A caller that must send several messages the same way keeps it. If no instance can take the message, the destination's Check says why.
func (r *Route) Choose(m *message.Message) *Route {
	if !r.Undecided() {
		return r
	}
	if !r.keepsTogether(m) {
		return r.choose(r.Binding() == mq.MQBND_BIND_ON_OPEN)
	}
	// No handle remembers where the other parts went, so the GroupId decides.
	instances, candidates := r.candidates()
	if len(instances) == 0 {
		return r.refusing(r.spread.gone())
	}
	return r.towards(&instances[r.router.balancer.ChooseFor(crc32.ChecksumIEEE(m.MD.GroupID[:]), candidates, r.router.maxChannels())], true)
}

// Undecided reports whether the route still has a choice of instances.
func (r *Route) Undecided() bool { return r.spread != nil && r.choice == nil }

func (r *Route) choose(bound bool) *Route {
	instances, candidates := r.candidates()
	if len(instances) == 0 {
		return r.refusing(r.spread.gone())
	}
	return r.towards(&instances[r.router.balancer.Choose(candidates, r.router.maxChannels())], bound)
}

func (t *Router) maxChannels() int { return int(t.catalog.QMgr().Int(mq.MQIA_CLWL_MRU_CHANNELS)) }

// Explain returns the destination of the next put, with a verdict on each instance, and moves nothing. With no choice, it returns r and nil.
func (r *Route) Explain() (*Route, []workload.Verdict) {
	if !r.Undecided() {
		return r, nil
	}
	instances, candidates := r.candidates()
	if len(instances) == 0 {
		return r.refusing(r.spread.gone()), nil
	}
	chosen, verdicts := r.router.balancer.Explain(candidates, r.router.maxChannels())
	return r.towards(&instances[chosen], r.Binding() == mq.MQBND_BIND_ON_OPEN), verdicts
}

func (s *spread) gone() mq.Result {
	return mq.Failf(mq.MQRC_NO_DESTINATIONS_AVAILABLE, "no member of the cluster advertises %s any more; DISPLAY QCLUSTER(*) lists what they do", s.name)
}

func (r *Route) refusing(refusal mq.Result) *Route {
	to := *r
	to.choice = &choice{whole: r, refusal: refusal}
	return &to
}

func (r *Route) towards(instance *Instance, bound bool) *Route {
	s, to := r.spread, *r
	to.choice = &choice{whole: r}
	if instance.Local {
		return &to
	}
	if instance.PutDisabled {
		return r.refusing(mq.Failf(mq.MQRC_CLUSTER_PUT_INHIBITED, "each instance of %s that could be chosen has PUT(DISABLED); enable the one on %s", s.name, instance.Member))
	}
	to.choice.member, to.choice.channel, to.choice.unbound = instance.Member, instance.Channel, !bound
	to.Remote, to.Clustered, to.QMgrName, to.steps = true, true, instance.Member, slices.Clone(r.steps)
	if s.local {
		to.Local = r.router.catalog.Find(attr.ClassQueue, catalog.ClusterTransmitQueue)
		to.steps = append(to.steps, step{to.Local, to.Local.Generation()})
	} else {
		to.steps[s.at].object = catalog.StandIn(instance.Queue)
	}
	return &to
}

// Channel returns the cluster channel that was chosen, or "".
func (r *Route) Channel() string {
	if r.choice == nil {
		return ""
	}
	return r.choice.channel
}

// AddressedTo returns the queue manager's name in the transmission header. It is blank if any instance may take the message.
func (r *Route) AddressedTo() string {
	switch {
	case r.choice == nil || !r.Remote:
		return r.QMgrName
	case r.spread.qmgrAlias:
		return r.spread.name
	case r.choice.unbound:
		return ""
	}
	return r.QMgrName
}

// bypasses reports whether a step is a local instance that a put need not pass through.
func (r *Route) bypasses(step int) bool {
	return r.spread != nil && r.spread.at == step && (r.choice == nil || r.Remote)
}

// checkChoice refuses a put if no instance was chosen, or if the one that the route is bound to no longer takes any.
func (r *Route) checkChoice() mq.Result {
	if r.choice.refusal.Failed() || !r.Remote || r.choice.unbound {
		return r.choice.refusal
	}
	for _, instance := range r.router.instances(r.spread.name, r.spread.qmgrAlias) {
		switch {
		case instance.Member != r.choice.member:
		case instance.PutDisabled:
			return mq.Failf(mq.MQRC_PUT_INHIBITED, "%s has PUT(DISABLED) on %s, to which the handle is bound; open it again", r.spread.name, instance.Member)
		default:
			return mq.OK
		}
	}
	return mq.Failf(mq.MQRC_CLUSTER_RESOLUTION_ERROR, "%s, to which the handle is bound, no longer advertises %s; open it again", r.choice.member, r.spread.name)
}
