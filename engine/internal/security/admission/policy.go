// Package admission decides whether a connection gets in, and as whom: passwords, CONNAUTH, MCAUSER and CHLAUTH.
package admission

import (
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
)

// Policy holds a queue manager's users and channel rules. Changes to them are made with the catalog frozen.
type Policy struct {
	// OnRefusal is told of each refusal and warning. It must not block.
	// flood is set once there have been too many to report each.
	OnRefusal func(refusal *report.Admission, flood bool)

	env       *env.Env
	catalog   *catalog.Catalog
	directory *authority.Directory
	verifier  *verifier
	connAuth  atomic.Pointer[connAuth]
	// rules is in order of precedence, and is replaced whole.
	rules  atomic.Pointer[[]*rule]
	recent recent

	mu    sync.RWMutex
	users map[string]user
}

// New returns an empty policy. Load fills it.
func New(e *env.Env, c *catalog.Catalog, directory *authority.Directory, onRefusal func(*report.Admission, bool)) *Policy {
	p := &Policy{OnRefusal: onRefusal, env: e, catalog: c, directory: directory, verifier: newVerifier(), users: map[string]user{}}
	directory.MoreGroups = p.groupsOf
	return p
}

// Load reads what is stored, once the catalog has been loaded. A store that has never had the default rules gets them, and moreRules.
func (p *Policy) Load(recovery *uow.Recovery, moreRules []*attr.Object) error {
	p.Refresh()
	if err := p.loadRules(recovery, moreRules); err != nil {
		return err
	}
	return recovery.Load(store.Users, p.restoreUser)
}
