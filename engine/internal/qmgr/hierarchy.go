package qmgr

import (
	"github.com/emcue-mq/emcue/engine/internal/hierarchy"
	"github.com/emcue-mq/emcue/internal/host/panics"
)

func (m *Manager) newHierarchy() *hierarchy.Hierarchy {
	return hierarchy.New(hierarchy.Parts{
		Conn: m.Connect(), Catalog: m.Catalog, Broker: m.Broker, Directory: m.Guard.Directory, Log: m.Log, OnProxies: m.Cluster.Changed,
	})
}

// StartHierarchy talks to relatives until StopServers. It follows the start-up scripts, so that a parent first hears of all their subscriptions.
func (m *Manager) StartHierarchy() {
	m.Broker.AddInterBroker(m.Owner.User)
	m.servers.running.Go(panics.GuardEngine(func() { m.Hierarchy.Run(m.servers.ctx) }))
}
