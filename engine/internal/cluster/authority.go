package cluster

import (
	"cmp"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/security/authority"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/mq"
)

// memberSeparator makes the user alice of the member QM1 into QM1:alice, which is no user of any operating system.
// A message from another member carries only that identity, so whatever acts on it has only what has been granted to it by that name.
const memberSeparator = ":"

// identify says whose authority an arriving message has. Members in one process are each other's administrators, as on a channel between them.
func (d *delivery) identify(in transfer.Envelope) message.Identity {
	if link.InProcess(d.backend) {
		return message.Identity{User: authority.AdminUser, UID: message.NoUID}
	}
	return message.Identity{User: cmp.Or(in.Home, d.from) + memberSeparator + in.User, UID: message.ClusterUID}
}

// authorize checks an arriving put as its user's own would be checked here, except that a queue which
// makes the queue manager act must have been granted to that user of that member by name.
func (d *delivery) authorize(r *route.Route, m *message.Message, user string) mq.Result {
	if link.InProcess(d.backend) {
		return mq.OK
	}
	// An alias must not be a way round, so the grant is needed on the queue at its end.
	if r.Local != nil && !r.Remote && d.Router.Acts(r.Local.Definition().Name(), m) {
		return d.require(d.sender.User, guard.OnObject(grant.Put, mq.MQOT_Q, r.Local.Definition().Name()))
	}
	return d.requireOfEither(user, guard.OnObject(grant.Put, mq.MQOT_Q, r.Guarded().Definition().Name()))
}

func (d *delivery) authorizeTopic(text, user string) mq.Result {
	if link.InProcess(d.backend) {
		return mq.OK
	}
	return d.requireOfEither(user, guard.ToPublish(0, text))
}

func (d *delivery) requireOfEither(user string, need guard.Need) mq.Result {
	// A name with the separator would pass for a user of a third member.
	if user != "" && !strings.Contains(user, memberSeparator) && d.Guard.Decide(d.Guard.Directory.Principal(user), need).Allowed {
		return mq.OK
	}
	return d.require(d.sender.User, need)
}

func (d *delivery) require(user string, need guard.Need) mq.Result {
	return d.Guard.Require(&guard.Call{Qualifier: mq.MQRQ_OPEN_NOT_AUTHORIZED, User: user, Program: d.from, OpenOptions: mq.MQOO_OUTPUT}, need)
}
