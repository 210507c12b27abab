package control

// This file is the life of an instance at the end that is called.

import (
	"context"
	"io"
	"net"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
)

// Accept is the far end of a Hooks.Dial. It trusts its caller, and returns when the conversation has ended.
func (c *Controller) Accept(conn net.Conn) {
	defer context.AfterFunc(c.ctx, func() { _ = conn.Close() })()
	select {
	case <-c.network.Opened():
	case <-c.ctx.Done():
	}
	_ = conn.SetDeadline(time.Now().Add(transport.ConnectTimeout)) // a failure shows in the read
	if err := exchangeGreetings(conn); err != nil {
		_ = conn.Close() // the caller has gone
		return
	}
	_ = conn.SetDeadline(time.Time{})
	l := lineOn(conn)
	l.trusted = true
	c.answer(conn, l)
}

func exchangeGreetings(conn net.Conn) error {
	if _, err := io.ReadFull(conn, make([]byte, len(protocol.Greeting()))); err != nil { // it is this very release's
		return err
	}
	_, err := conn.Write(protocol.Greeting())
	return err
}

// Answer implements channel.Partners.
func (c *Controller) Answer(conn net.Conn, peer *link.NetworkPeer) {
	l := lineOn(conn)
	l.tls = peer.TLS
	c.answer(conn, l)
}

func (c *Controller) answer(conn net.Conn, l *line) {
	from := l.address.Addr().String()
	var why *mca.Ending
	if l.Conversation, why = c.manager.MCA.Hear(c.ctx, conn); why != nil {
		c.observer.Refused("", from, why)
		return
	}
	l.ConnName, l.answered = from, true
	if !c.join() {
		l.Refuse(c.quiescing())
		return
	}
	defer c.running.Done()
	if why := c.serve(l); why != nil {
		c.observer.Refused(l.Peer.Channel, from, why)
	}
}

// serve returns the reason if it turns the caller away.
func (c *Controller) serve(l *line) *mca.Ending {
	ch, end, why := c.receive(l)
	switch {
	case why != nil:
		l.Refuse(why)
		return why
	case l.Peer.Purpose == mca.ToPing:
		if why := l.Accept(ch.object.Definition()); why != nil {
			return why
		}
		l.Echo(c.ctx) // its caller reports a failure
		return nil
	case ch.object.Definition().Kind() == attr.Sender:
		return ch.callBack(l)
	}
	return ch.answer(l, end)
}

// receive finds the channel that a caller asks for, and admits the caller to it. Until then it tells nothing of the channel's state.
func (c *Controller) receive(l *line) (*messageChannel, *arrival.End, *mca.Ending) {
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

// partners gives the kinds of channel that can answer each type of caller.
var partners = map[int32][]attr.Kind{
	mq.MQCHT_SENDER:    {attr.Receiver, attr.Requester},
	mq.MQCHT_SERVER:    {attr.Receiver, attr.Requester},
	mq.MQCHT_REQUESTER: {attr.Server, attr.Sender},
}

// find returns the definition that a caller asks for, or the one that CHAD would make.
func (c *Controller) find(l *line) (*attr.Object, *mca.Ending) {
	name, here := l.Peer.Channel, c.manager.Name()
	o := c.manager.Catalog.Find(attr.ClassChannel, name)
	switch kinds := partners[l.Peer.Type]; {
	case kinds == nil:
		return nil, failure(mca.Garbled, "a channel of type %d cannot call", l.Peer.Type)
	case o == nil:
		return c.automaticDefinition(l)
	case holdsDefaults(name):
		return nil, failure(mca.Unavailable, "%s only holds defaults, and takes no calls; define a channel of your own at %s", name, here)
	case !slices.Contains(kinds, o.Definition().Kind()):
		return nil, failure(mca.WrongType, "%s is a %s at %s, and its caller needs a %s or a %s", name, o.Definition().Kind().Title(), here, kinds[0].Title(), kinds[1].Title())
	case o.Marks().Dormant:
		return nil, dormant(name)
	}
	return o.Definition(), nil
}

func (c *Controller) automaticDefinition(l *line) (*attr.Object, *mca.Ending) {
	name, manager := l.Peer.Channel, c.manager.Catalog.QMgr()
	unknown := failure(mca.NoChannel, "queue manager %s has no channel %.20q; define it there, with the same spelling and letter case", manager.Name(), name)
	if manager.Int(mq.MQIA_CHANNEL_AUTO_DEF) != mq.MQCHAD_ENABLED || l.Peer.Type == mq.MQCHT_REQUESTER || len(name) > mq.MQ_CHANNEL_NAME_LENGTH || !mq.ValidName(name) {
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

func (ch *messageChannel) inUse() *mca.Ending {
	return failure(mca.InUse, "channel %s is active already at %s, and can send to only one partner", ch.name(), ch.manager.Name())
}

// callBack answers a requester for a sender, which sends only to its own CONNAME.
func (ch *messageChannel) callBack(l *line) *mca.Ending {
	ch.lock.Lock()
	why := ch.barred()
	if why == nil && ch.active() {
		why = ch.inUse()
	}
	ch.lock.Unlock()
	if why != nil {
		l.Refuse(why)
		return why
	}
	if why := l.CallBack(ch.object.Definition()); why != nil {
		return why
	}
	return ch.startUnattended(false)
}

// answer runs a receiver, requester or server on a caller's connection.
func (ch *messageChannel) answer(l *line, end *arrival.End) *mca.Ending {
	why := ch.occupy()
	if why != nil {
		l.Refuse(why)
		return why
	}
	defer ch.network.Vacate()
	ch.supersedeRetries()
	i, ctx, why := ch.addAnswering(l)
	if why != nil {
		l.Refuse(why)
		return why
	}
	defer i.leave()
	ch.observer.Starting(i.update(func() {}))
	why = i.reason(i.accept(ctx, l, end))
	ch.observer.Ended(i.settle(why), why)
	return nil
}

// supersedeRetries ends the instance of a server that is waiting to call, since its requester has called it.
func (ch *messageChannel) supersedeRetries() {
	var superseded []*instance
	ch.each(func(i *instance) {
		if i.waiting() {
			i.triggered = false
			i.end(true)
			superseded = append(superseded, i)
		}
	})
	for _, i := range superseded {
		<-i.done
	}
}

func (ch *messageChannel) addAnswering(l *line) (i *instance, ctx context.Context, _ *mca.Ending) {
	ch.lock.Lock()
	defer ch.lock.Unlock()
	if why := ch.barred(); why != nil {
		return nil, nil, why
	}
	if sends(ch.object.Definition()) && len(ch.instances) > 0 {
		return nil, nil, ch.inUse()
	}
	for _, requesting := range ch.instances {
		requesting.nudge() // this is its call back
	}
	if i = ch.add(mq.MQCHS_BINDING, false); i == nil {
		return nil, nil, ch.quiescing()
	}
	i.status.ConnName, i.status.Peer = l.ConnName, l.Peer
	ctx, i.interrupt = context.WithCancel(i.ctx)
	return i, ctx, nil
}

func (i *instance) accept(ctx context.Context, l *line, end *arrival.End) (why *mca.Ending) {
	definition := i.channel.object.Definition()
	if sends(definition) {
		if i.source, why = i.channel.manager.MCA.Open(definition); why != nil {
			l.Refuse(why)
			return why
		}
	}
	if why := l.Accept(definition); why != nil {
		return why
	}
	i.update(func() { i.connected(l, end) })
	return i.converse(ctx, l, end)
}
