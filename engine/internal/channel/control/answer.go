package control

// This file is the life of an instance at the end that is called.

import (
	"context"
	"io"
	"net"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
)

// Accept is the far end of a Hooks.Dial. It trusts its caller, and returns when the conversation has ended.
// It does not wait for the network to open, so that a set-up script can ping.
func (c *Controller) Accept(conn net.Conn) {
	defer context.AfterFunc(c.ctx, panics.GuardEngine(func() { _ = conn.Close() }))()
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
	ch, end, why := c.screen(l)
	switch {
	case why != nil:
		l.Refuse(why)
		return why
	case l.Peer.Purpose == mca.ToPing:
		if why := l.Accept(ch.object.Definition()); why != nil {
			return why
		}
		_ = l.Echo(c.ctx) // its caller reports a failure
		return nil
	case ch.object.Definition().Kind() == attr.Sender:
		return ch.callBack(l)
	}
	return ch.answer(l, end)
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
	why = i.reason(ctx, i.accept(ctx, l, end))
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
	if mca.Sends(ch.object.Definition()) && len(ch.instances) > 0 {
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

func (i *instance) accept(ctx context.Context, l *line, end *arrival.End) *mca.Ending {
	definition := i.channel.object.Definition()
	if why := i.openQueue(definition); why != nil {
		l.Refuse(why)
		return why
	}
	if why := l.Accept(definition); why != nil {
		return why
	}
	i.update(func() { i.connected(l, end) })
	return i.converse(ctx, l, end)
}
