package client

import (
	"github.com/emcue-mq/emcue/internal/client/channel"
	"github.com/emcue-mq/emcue/internal/client/reconnect"
	"github.com/emcue-mq/emcue/internal/mq"
)

// makeReconnectable wraps a new connection's link, if it is to reconnect. If it fails, it has closed the link.
func (c *connection) makeReconnectable(route *channel.Route) mq.Result {
	if route == nil || route.Reconnection().Mode == mq.MQRCN_NO {
		return mq.OK
	}
	if result := c.needSharedConversations("reconnection"); result.Failed() {
		if c.about.Options&(mq.MQCNO_RECONNECT|mq.MQCNO_RECONNECT_Q_MGR) == 0 {
			channel.Log(c.host, "the connection will not reconnect: %s", result.Why)
			return mq.OK
		}
		c.link.Disconnect()
		return result
	}
	link, result := reconnect.Wrap(c.host, route, c.link, c.about, c.tellOfReconnection)
	if !result.Failed() {
		c.link, c.reconnector = link, link
	}
	return result
}

func (c *connection) needSharedConversations(feature string) mq.Result {
	if agreed := c.about.Channel; agreed != nil && agreed.SharedConversations == 0 {
		return mq.Failf(mq.MQRC_ENVIRONMENT_ERROR,
			"%s needs SHARECNV above 0 at both ends of channel %q; in an MQCD that is SharingConversations, of version 9 or later", feature, agreed.Name)
	}
	return mq.OK
}

// isLost reports whether a reason means that the connection is of no more use.
func isLost(reason int32) bool {
	return reason == mq.MQRC_CONNECTION_BROKEN || reason == mq.MQRC_RECONNECT_FAILED || reason == mq.MQRC_RECONNECT_QMID_MISMATCH
}

// tellOfReconnection is a reconnect.Listener. It calls the event handler in the middle of the call that has the connection.
func (c *connection) tellOfReconnection(result mq.Result, delay int32) int32 {
	d := c.dispatcher.Load()
	if d == nil {
		return delay
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	event := &Callback{CallType: mq.MQCBCT_EVENT_CALL, Result: result, ReconnectDelay: delay}
	if result.Failed() {
		if d.onLink { // it is announced once the call has returned, when the handler can disconnect
			return delay
		}
		event.State, d.handlerKnowsOfLoss = mq.MQCS_STOPPED, true
	}
	if d.callee != 0 && !d.inCallback() {
		// That callback may be waiting for this connection, so this cannot wait for it.
		d.lateEvents = append(d.lateEvents[max(0, len(d.lateEvents)+1-maxLateEvents):], event)
		return delay
	}
	d.interrupted = true
	defer func() {
		d.interrupted = false
		d.wake()
	}()
	d.tellHandler(c.caller, event)
	return event.ReconnectDelay
}

// maxLateEvents bounds the events that wait for a callback to return. The oldest are dropped.
const maxLateEvents = 16

func (d *dispatcher) tellHandler(thread Thread, event *Callback) {
	if d.handler != nil && !d.handler.suspended && !d.ended {
		event.ReconnectDelay = d.call(thread, d.handler, *event)
	}
}

func (d *dispatcher) tellLateEvents(thread Thread) {
	for len(d.lateEvents) > 0 {
		event := d.lateEvents[0]
		d.lateEvents = d.lateEvents[1:]
		d.tellHandler(thread, event)
	}
}

// inInterruption reports whether the caller is an event handler that has interrupted a call. It may be called on nil.
func (d *dispatcher) inInterruption() bool { return d.inCallback() && d.interrupted }

var errInInterruption = mq.Fail(mq.MQRC_CALL_IN_PROGRESS,
	"an event handler is told of reconnection in the middle of another call, so it can only use MQSTAT about reconnection, and stop or suspend callbacks")

// reconnectorOf returns nil unless the connection can reconnect, and the thread may use it.
func reconnectorOf(thread Thread, hconn mq.Hconn) *reconnect.Link {
	c := connections.find(hconn)
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.checkOwner(thread).Failed() {
		return nil
	}
	return c.reconnector
}
