package control

// This file decides which channel a caller gets, if any.

import (
	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// screen finds the channel that a caller asks for, and admits the caller to it. Until then it tells nothing of the channel's state.
func (c *Controller) screen(l *line) (*messageChannel, *arrival.End, *mca.Ending) {
	if c.manager.Env.Journal.CheckLease().Failed() {
		return nil, nil, c.quiescing()
	}
	definition, why := c.find(l)
	if why == nil && !l.trusted {
		why = c.checkTLS(definition, l)
	}
	if why == nil {
		why = checkDefinition(definition)
	}
	if why != nil {
		return nil, nil, why
	}
	end, why := c.admit(definition, l)
	if why != nil {
		return nil, nil, why
	}
	o, why := c.defineIfMissing(definition, l)
	if why != nil {
		return nil, nil, why
	}
	ch := c.channel(o)
	return ch, end, ch.barred()
}

// automaticModel is what CHAD(ENABLED) copies.
const automaticModel = "SYSTEM.AUTO.RECEIVER"

// find returns the definition that a caller asks for, or the one that CHAD would make.
func (c *Controller) find(l *line) (*attr.Object, *mca.Ending) {
	name, here := l.Peer.Channel, c.manager.Name()
	o := c.manager.Catalog.Find(attr.ClassChannel, name)
	switch {
	case o == nil:
		return c.automaticDefinition(l)
	case holdsDefaults(name):
		return nil, failure(mca.Unavailable, "%s only holds defaults, and takes no calls; define a channel of your own at %s", name, here)
	case !l.Peer.Suits(o.Definition().Int(mq.MQIACH_CHANNEL_TYPE)):
		return nil, failure(mca.WrongType, "%s is a %s at %s; pair a sender or a server with a receiver or a requester", name, o.Definition().Kind().Title(), here)
	case o.Marks().Dormant:
		return nil, dormant(name)
	}
	return o.Definition(), nil
}

func (c *Controller) automaticDefinition(l *line) (*attr.Object, *mca.Ending) {
	name, manager := l.Peer.Channel, c.manager.Catalog.QMgr()
	unknown := failure(mca.NoChannel, "queue manager %s has no channel %.20q; define it there, with the same spelling and letter case", manager.Name(), name)
	if manager.Int(mq.MQIA_CHANNEL_AUTO_DEF) != mq.MQCHAD_ENABLED || !l.Peer.Suits(mq.MQCHT_RECEIVER) || len(name) > mq.MQ_CHANNEL_NAME_LENGTH || !mq.ValidName(name) {
		return nil, unknown
	}
	switch model := c.manager.Catalog.Find(attr.ClassChannel, automaticModel); {
	case manager.Text(mq.MQCA_CHANNEL_AUTO_DEF_EXIT) != "":
		c.manager.Events.ChannelNotDefined(name, l.address.Addr(), mq.MQRCCF_SUPPRESSED_BY_EXIT)
		unknown.Why += ". It is not defined automatically, because emcue cannot run CHADEXIT"
	case model == nil || model.Definition().Kind() != attr.Receiver:
		c.manager.Events.ChannelNotDefined(name, l.address.Addr(), mq.MQRC_UNKNOWN_OBJECT_NAME)
	case model.Marks().Dormant:
		unknown.Why += ". CHAD(ENABLED) was stored by a release that ran no message channels, and defines none until START CHANNEL(" + automaticModel + ")"
	default:
		return model.Definition().As(attr.Receiver, name).Created(c.manager.Env.Now()), nil
	}
	return nil, unknown
}

func (c *Controller) defineIfMissing(definition *attr.Object, l *line) (*catalog.Object, *mca.Ending) {
	objects, name := c.manager.Catalog, definition.Name()
	if objects.Find(attr.ClassChannel, name) == nil && objects.QMgr().Int(mq.MQIA_CHANNEL_AUTO_DEF) == mq.MQCHAD_ENABLED && definition.Kind() == attr.Receiver {
		if result := c.network.DefineAutomatically(definition, &link.NetworkPeer{Address: l.address}); result.Failed() {
			return nil, failure(mca.NoChannel, "channel %s cannot be defined automatically: %s", name, result.Why)
		}
	}
	o := objects.Find(attr.ClassChannel, name)
	if o == nil || o.Definition().Kind() != definition.Kind() {
		return nil, failure(mca.NoChannel, "channel %s has just been deleted", name)
	}
	return o, nil
}
