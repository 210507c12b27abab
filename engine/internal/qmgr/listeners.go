package qmgr

// This file says who is told of what. Each part is given the Manager as its listener when it is made, and the Manager
// passes the news on. It stands between them because the parts that listen are built from the parts that they listen to.

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// ObjectChanged implements catalog.Listener.
func (m *Manager) ObjectChanged(by *catalog.Author, before, after *attr.Object) {
	m.Events.ObjectChanged(by, before, after)
	m.clientChannelChanged(before, after)
}

// RecordChanged implements catalog.Listener.
func (m *Manager) RecordChanged(by *catalog.Author, before, after *grant.Record) {
	m.Events.RecordChanged(by, before, after)
}

// QueueAltered implements catalog.Listener.
func (m *Manager) QueueAltered(o *catalog.Object, old *attr.Object) { m.Triggers.Altered(o, old) }

// VersionRaised implements catalog.Listener.
func (m *Manager) VersionRaised() {
	m.Cluster.Changed()
	m.Hierarchy.Changed()
	m.Hierarchy.Unpark()
	m.delayConn.Unpark()
	for _, s := range m.servers.list() {
		s.conn.Unpark()
	}
}

// Arrived implements route.Listener.
func (m *Manager) Arrived(o *catalog.Object, unit *uow.Unit, e *queue.Entry) {
	m.Triggers.Arrived(o, unit, e)
}

// DepthChanged implements route.Listener.
func (m *Manager) DepthChanged(o *catalog.Object, reason int32) { m.Events.DepthChanged(o, reason) }

// Streamed implements route.Listener.
func (m *Manager) Streamed(topic string, unit *uow.Unit, duplicate *message.Message) mq.Result {
	return m.Broker.PublishDuplicate(topic, unit, duplicate)
}

// InputOpened follows the opening of a queue for input when nothing else had it so.
func (m *Manager) InputOpened(o *catalog.Object) {
	m.Triggers.Opened(o)
	m.Hierarchy.InputOpened(o)
}

// InputClosed follows the closing of any input handle.
func (m *Manager) InputClosed(o *catalog.Object) {
	// While the queue manager is ending, a trigger message would be lost and could leave TRIGGER off.
	if !m.Connections.Ending() {
		m.Triggers.Closed(o)
	}
}

func (m *Manager) subscriptionChanged(s *pubsub.Subscription, exists bool) {
	m.Trace.NoteSubscription(s, exists)
	m.Hierarchy.Changed()
	m.Cluster.Changed()
}

func (m *Manager) observerAdded() {
	if m.Connections != nil { // ACTVTRC may be on from the start
		m.Connections.WakeWaits()
	}
}

func (m *Manager) notAuthorized(refusal *guard.Refusal) {
	m.Log.Refused(&refusal.Explanation)
	m.Events.Refused(refusal)
}

func (m *Manager) notAdmitted(refusal *report.Admission, flood bool) {
	if flood {
		m.Log.AdmissionFlood()
		return
	}
	m.Log.NotAdmitted(refusal)
	m.Events.NotAdmitted(refusal)
}
