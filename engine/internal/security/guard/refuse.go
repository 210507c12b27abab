package guard

import (
	"fmt"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Call describes a call that is being checked, for the log and for events.
type Call struct {
	// Qualifier is an MQRQ_ value that says which kind of call it is.
	Qualifier int32
	// User is the authenticated user. With Alternate set, the check is of AlternateUser instead.
	User          string
	Alternate     bool
	AlternateUser string
	Program       string
	PID           int
	// Channel and Address are set for a client on the network.
	Channel, Address string

	// Rehearsal, if set, is given a refusal, which is then not reported.
	Rehearsal func(report.Explanation)

	// Each of these is set where it applies.
	OpenOptions, SubOptions, Command int32
	QMgrName                         string // the ObjectQMgrName of an open
	Topic                            string // of a subscription whose queue is being checked
}

// Refusal is a call that was refused.
type Refusal struct {
	Call
	Decision
	Explanation report.Explanation
}

// Require checks a need, and reports a refusal to the log, the event queue and emcue why.
func (g *Guard) Require(call *Call, need Need) mq.Result {
	user := call.User
	if call.Alternate {
		user = call.AlternateUser
	}
	d := g.Decide(g.Directory.Principal(user), need)
	if d.Allowed {
		return mq.OK
	}
	refusal := &Refusal{*call, d, g.Explain(&d)}
	e := &refusal.Explanation
	e.Program, e.PID, e.Time, e.Count = call.Program, call.PID, g.env.Now(), 1
	if call.Rehearsal != nil {
		call.Rehearsal(*e)
	} else {
		g.recent.add(remembered{*e, need})
		g.onRefusal(refusal)
	}
	if need.AdministratorOnly {
		return mq.Failf(mq.MQRC_NOT_AUTHORIZED, "only the queue manager's owner and the group mqm may do this, and %q is neither", user)
	}
	// What has been granted to whom is for administrators to see.
	what := fmt.Sprintf("%s %s", e.ObjectType, e.Object)
	if need.Object == "" {
		what = fmt.Sprintf("topic string %q", need.Topic)
	}
	return mq.Failf(mq.MQRC_NOT_AUTHORIZED, "user %q lacks %s authority on %s; an administrator can see the fix with emcue why", user, d.Missing, what)
}

// MaxRecent is how many different refusals are remembered.
const MaxRecent = 100

type recent struct {
	mu       sync.Mutex
	refusals []remembered // the newest first
}

type remembered struct {
	report.Explanation
	need Need
}

func (r *recent) add(e remembered) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.refusals = slices.DeleteFunc(r.refusals, func(old remembered) bool {
		same := old.User == e.User && old.Program == e.Program && old.ObjectType == e.ObjectType &&
			old.Object == e.Object && old.Topic == e.Topic && slices.Equal(old.Needs, e.Needs)
		if same {
			e.Count += old.Count
		}
		return same
	})
	r.refusals = slices.Insert(r.refusals, 0, e)
	if len(r.refusals) > MaxRecent {
		r.forgetOne()
	}
}

// forgetOne drops the oldest refusal of the user who has the most, so that one user's flood hides nobody else's.
func (r *recent) forgetOne() {
	counts, most, at := map[string]int{}, 0, 0
	for i := range r.refusals {
		user := r.refusals[i].User
		counts[user]++
		if counts[user] >= most {
			most, at = counts[user], i
		}
	}
	r.refusals = slices.Delete(r.refusals, at, at+1)
}

func (r *recent) list() []remembered {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.refusals)
}

// Recent returns the latest refusals, newest first, as they were explained at the time.
func (g *Guard) Recent() (explanations []report.Explanation) {
	for _, old := range g.recent.list() {
		explanations = append(explanations, old.Explanation)
	}
	return explanations
}

// Review is Recent with each fix worked out afresh. An old one could name a topic object that has since been given another string.
func (g *Guard) Review() []report.Refusal {
	refusals := []report.Refusal{}
	for _, old := range g.recent.list() {
		now := g.Decide(g.Directory.Principal(old.User), old.need)
		old.Fix = nil
		if !now.Allowed {
			old.Fix = g.fix(&now)
		}
		refusals = append(refusals, report.Refusal{Explanation: old.Explanation, AllowedNow: now.Allowed})
	}
	return refusals
}
