package admission

import (
	"fmt"
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/keys/password"
	"github.com/emcue-mq/emcue/internal/mq"
)

// MaxUsers is how many users can have passwords.
const MaxUsers = 10_000

type user struct {
	hash   password.Hash
	groups []string
}

// The fields of a stored user, whose key is its name.
const (
	tagHash store.Tag = iota + 1
	tagGroup
)

func (p *Policy) findUser(name string) (u user, exists bool) {
	p.mu.RLock()
	defer p.mu.RUnlock()
	u, exists = p.users[name]
	return u, exists
}

func (p *Policy) userCount() int {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return len(p.users)
}

func (p *Policy) groupsOf(name string) []string {
	u, _ := p.findUser(name)
	return u.groups
}

// Users lists the users in name order.
func (p *Policy) Users() []report.Account {
	p.mu.RLock()
	defer p.mu.RUnlock()
	users := []report.Account{}
	for _, name := range slices.Sorted(maps.Keys(p.users)) {
		users = append(users, report.Account{Name: name, Groups: append([]string{}, p.users[name].groups...)})
	}
	return users
}

// SetUser adds or changes a user. What is nil stays as it is.
func (p *Policy) SetUser(name string, hash *password.Hash, groups []string) mq.Result {
	defer p.catalog.Freeze()()
	u, exists := p.findUser(name)
	switch {
	case !exists && hash == nil:
		return unknownUser(name)
	case !exists && p.userCount() >= MaxUsers:
		return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "there are already %d users, which is the limit; delete one first", MaxUsers)
	case hash != nil:
		u.hash = *hash
	}
	if groups != nil {
		u.groups = groups
	}
	value := store.Builder{}.Text(tagHash, u.hash.Encode())
	for _, group := range u.groups {
		value = value.Text(tagGroup, group)
	}
	var batch store.Batch
	batch.Set(store.Users, []byte(name), value)
	return p.changeUsers(&batch, func() { p.users[name] = u })
}

// DeleteUser deletes a user. Its connections go on.
func (p *Policy) DeleteUser(name string) mq.Result {
	defer p.catalog.Freeze()()
	if _, exists := p.findUser(name); !exists {
		return unknownUser(name)
	}
	var batch store.Batch
	batch.Delete(store.Users, []byte(name))
	return p.changeUsers(&batch, func() { delete(p.users, name) })
}

func (p *Policy) changeUsers(batch *store.Batch, change func()) mq.Result {
	result := p.env.Journal.Apply(batch)
	if !result.Failed() {
		defer p.directory.Refresh()
		p.mu.Lock()
		defer p.mu.Unlock()
		change()
	}
	return result
}

func unknownUser(name string) mq.Result {
	return mq.Failf(mq.MQRC_UNKNOWN_ENTITY, "there is no user %q; names are case-sensitive, and emcue user add makes one", name)
}

func (p *Policy) restoreUser(key, value []byte) error {
	var u user
	var encoded string
	err := store.ReadFields(value, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagHash:
			encoded = string(f)
		case tagGroup:
			u.groups = append(u.groups, string(f))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if u.hash, err = password.Parse(encoded); err != nil {
		return fmt.Errorf("%w: the password hash of user %q cannot be read", store.ErrDamaged, key)
	}
	p.users[string(key)] = u
	return nil
}
