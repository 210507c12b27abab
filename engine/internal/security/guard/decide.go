// Package guard decides whether a user may make a call, and explains the decision from the same steps that made it.
package guard

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/topic"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Guard makes a queue manager's authority checks.
type Guard struct {
	Directory *authority.Directory

	env       *env.Env
	catalog   *catalog.Catalog
	onRefusal func(*Refusal)
	recent    recent
}

// New returns the guard of a catalog's objects. onRefusal is told of each refused call, and must neither block nor change the catalog.
func New(e *env.Env, c *catalog.Catalog, directory *authority.Directory, onRefusal func(*Refusal)) *Guard {
	return &Guard{env: e, catalog: c, onRefusal: onRefusal, Directory: directory}
}

// Need is the rights that a call needs, and on what.
type Need struct {
	Rights grant.Rights
	// Type is an MQOT_ code. Object is an object's name, grant.SelfProfile or grant.ClassProfile.
	Type   int32
	Object string
	// Topic is set in place of Object for a topic string, and Pattern too if that is a subscriber's.
	Topic   string
	Pattern *topic.Pattern
	// AdministratorOnly marks what no grant can allow.
	AdministratorOnly bool
	// Closed marks what is refused whoever the user is. It gives the cause and the fix.
	Closed string
}

// OnObject is a need for rights on a named object.
func OnObject(rights grant.Rights, objectType int32, name string) Need {
	if objectType == mq.MQOT_Q_MGR {
		name = grant.SelfProfile
	}
	return Need{Rights: rights, Type: objectType, Object: name}
}

// OnQMgr is a need for rights on the queue manager.
func OnQMgr(rights grant.Rights) Need { return OnObject(rights, mq.MQOT_Q_MGR, "") }

// OnTopic is a need for rights on a topic string. pattern is nil if its wildcards are only text, as a publisher's are.
func OnTopic(rights grant.Rights, text string, pattern *topic.Pattern) Need {
	return Need{Rights: rights, Type: mq.MQOT_TOPIC, Topic: text, Pattern: pattern}
}

// Administrator is the need of a command that only administrators may run.
var Administrator = Need{Type: mq.MQOT_Q_MGR, Object: grant.SelfProfile, AdministratorOnly: true}

// stem is where the walk up the tree starts: the last level before any wildcard.
func (n *Need) stem() string {
	if n.Pattern != nil {
		return n.Pattern.Stem()
	}
	return n.Topic
}

// Decision is the outcome of a check, with its working.
type Decision struct {
	Principal *authority.Principal
	Need
	Allowed bool
	Missing grant.Rights
	// Steps holds the objects that were looked at. It is empty for an administrator.
	Steps []Step
}

// Step is one object in a Decision.
type Step struct {
	Object, Topic string
	// Records holds, for each of the user's entities that has any, those that cover the object. The first of each applies.
	Records [][]grant.Record
	Rights  grant.Rights
}

// Decide checks a need, with no other effect.
func (g *Guard) Decide(p *authority.Principal, need Need) Decision {
	if need.Closed != "" {
		return Decision{Principal: p, Need: need, Missing: need.Rights}
	}
	d := Decision{Principal: p, Need: need, Allowed: p.Administrator}
	if d.Allowed || need.AdministratorOnly {
		return d
	}
	candidates := []Step{{Object: need.Object}}
	if need.Object == "" {
		candidates = g.walk(need.stem())
	}
	// No object can take away what one above it grants, so each right may come from a different one.
	d.Missing = need.Rights
	for _, step := range candidates {
		step = g.examine(p, need.Type, step)
		d.Steps = append(d.Steps, step)
		d.Missing &^= step.Rights
		if d.Missing == 0 {
			break
		}
	}
	d.Allowed = d.Missing == 0
	return d
}

// walk returns the topic objects at and above a string, nearest first. The queue manager's own branch does not inherit from the base topic.
func (g *Guard) walk(text string) (steps []Step) {
	top := Step{Object: catalog.BaseTopic}
	if topic.Within(text, catalog.AdminBranch) {
		top = Step{Object: catalog.AdminTopic, Topic: catalog.AdminBranch}
	}
	for _, o := range g.catalog.TopicChain(text) {
		if at := o.Text(mq.MQCA_TOPIC_STRING); strings.HasPrefix(at, top.Topic) {
			steps = append(steps, Step{Object: o.Name(), Topic: at})
		}
	}
	if !slices.ContainsFunc(steps, func(s Step) bool { return s.Topic == top.Topic }) { // it has been deleted
		steps = append(steps, top)
	}
	return steps
}

// examine finds a user's rights on one object: for the user and for each group the most specific profile, added together.
func (g *Guard) examine(p *authority.Principal, objectType int32, step Step) Step {
	for _, entity := range p.Entities() {
		if records := g.catalog.Authority.Covering(entity, objectType, step.Object); records != nil {
			step.Records = append(step.Records, records)
			step.Rights |= records[0].Rights
		}
	}
	step.Rights = implied(step.Rights)
	return step
}

// implied adds resume to sub, which includes it.
func implied(rights grant.Rights) grant.Rights {
	if rights&grant.Subscribe != 0 {
		rights |= grant.Resume
	}
	return rights
}

// Granted returns the rights that records give some entities on an object, crt included, as dspmqaut shows them.
func (g *Guard) Granted(entities []grant.Entity, objectType int32, name string) (rights grant.Rights) {
	for _, entity := range entities {
		for _, object := range []string{name, grant.ClassProfile} {
			if grant.Generic(object) { // it is a profile, which no other covers
				e, _ := g.catalog.Authority.Lookup(grant.Key{Type: objectType, Profile: object, Entity: entity})
				rights |= e.Rights
			} else if records := g.catalog.Authority.Covering(entity, objectType, object); records != nil {
				rights |= records[0].Rights
			}
		}
	}
	return rights
}
