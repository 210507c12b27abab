package authority

import (
	"os"
	"os/user"
	"slices"
	"strconv"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/admin/grant"
)

const (
	// AdminGroup's members have every authority.
	AdminGroup = "mqm"
	// AdminUser has too, since scripts map channels to that name whether or not the system has such a user.
	AdminUser = "mqm"
	// EveryoneGroup has every user as a member, as in IBM MQ.
	EveryoneGroup = "nobody"

	// maxCached bounds the users whose groups are remembered. Past it they are looked up each time.
	maxCached = 10_000
)

// Principal is a user, with what decides its authority.
type Principal struct {
	User          string
	Groups        []string
	Administrator bool
}

// Entities returns the user and its groups.
func (p *Principal) Entities() []grant.Entity {
	entities := []grant.Entity{{Name: p.User}}
	for _, group := range p.Groups {
		entities = append(entities, grant.Entity{Name: group, Group: true})
	}
	return entities
}

// Accounts is the operating system's list of users.
type Accounts interface {
	// Name returns a user's name, or "" if it is unknown.
	Name(uid int) string
	// Groups returns the names of a user's groups, if it is known.
	Groups(name string) []string
}

// Directory answers questions about users. It remembers their groups until Refresh.
type Directory struct {
	// Owner is the user who runs the queue manager.
	Owner *message.Identity

	// MoreGroups, if set before any question, gives groups beyond the operating system's.
	MoreGroups func(name string) []string

	accounts   Accounts
	mu         sync.Mutex
	principals map[string]*Principal
	refreshes  int
}

var systemOwner = sync.OnceValue(func() *message.Identity { return identify(systemAccounts{}, os.Geteuid()) })

// NewDirectory returns a directory of accounts or, if that is nil, of the operating system's.
func NewDirectory(accounts Accounts) *Directory {
	if accounts == nil {
		return &Directory{Owner: systemOwner(), accounts: systemAccounts{}}
	}
	return &Directory{Owner: identify(accounts, os.Geteuid()), accounts: accounts}
}

// Identify names the user that the kernel has reported.
func (d *Directory) Identify(uid int) *message.Identity {
	if uid == d.Owner.UID {
		return d.Owner
	}
	return identify(d.accounts, uid)
}

// identify names a user by number if the system does not know it, as happens in containers.
func identify(accounts Accounts, uid int) *message.Identity {
	if name := accounts.Name(uid); name != "" {
		return &message.Identity{User: name, UID: uid}
	}
	return &message.Identity{User: strconv.Itoa(uid), UID: uid}
}

// Principal returns a user by name. One that the system does not know is only in EveryoneGroup.
func (d *Directory) Principal(name string) *Principal {
	d.mu.Lock()
	p, refreshes := d.principals[name], d.refreshes
	d.mu.Unlock()
	if p != nil {
		return p
	}
	p = &Principal{User: name, Administrator: name == d.Owner.User || name == AdminUser}
	if !p.Administrator { // the owner's groups could add nothing, and reading them would slow start-up
		p.Groups = append(d.accounts.Groups(name), EveryoneGroup)
		if d.MoreGroups != nil {
			p.Groups = append(p.Groups, d.MoreGroups(name)...)
		}
		slices.Sort(p.Groups)
		p.Groups, p.Administrator = slices.Compact(p.Groups), slices.Contains(p.Groups, AdminGroup)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.principals == nil {
		d.principals = map[string]*Principal{}
	}
	if len(d.principals) < maxCached && refreshes == d.refreshes { // or the groups may be out of date already
		d.principals[name] = p
	}
	return p
}

// Refresh makes changes of group membership take effect.
func (d *Directory) Refresh() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.principals = nil
	d.refreshes++
}

type systemAccounts struct{}

func (systemAccounts) Name(uid int) string {
	if account, err := user.LookupId(strconv.Itoa(uid)); err == nil {
		return account.Username
	}
	return ""
}

// Groups leaves out what it cannot read, which can only take authority away.
func (systemAccounts) Groups(name string) (groups []string) {
	account, err := user.Lookup(name)
	if err != nil {
		return nil
	}
	ids, _ := account.GroupIds()
	for _, id := range append(ids, account.Gid) {
		if group, err := user.LookupGroupId(id); err == nil {
			groups = append(groups, group.Name)
		}
	}
	return groups
}
