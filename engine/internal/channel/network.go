// Package channel is a queue manager's side of the network: its listeners, the rules and running instances of its
// server-connection channels, and their TLS. Package admission decides who a client is, and package control runs message channels.
package channel

import (
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

// Network is the listeners and channels of one queue manager. It implements qmgr.Network.
type Network struct {
	manager *qmgr.Manager
	engine  link.Engine
	// DefaultKeyRepository stands in for a blank SSLKEYR. It is set, if at all, before any listener starts.
	DefaultKeyRepository string
	// DryRun, which is set as early, makes listeners start without a socket.
	DryRun bool
	// Portless does the same for the listeners that have definitions, and so spares those of Listen.
	Portless bool
	// MaxChannels and MaxActiveChannels are qm.ini's, or 0 for no limit. They too are set before any listener starts.
	MaxChannels, MaxActiveChannels int
	// Partners is set straight after New.
	Partners Partners

	certificates certificates
	// Each kind of refusal has a quota of its own, so that a port scan does not hide a client's mistake.
	unauthenticated, refusals quota

	// listening guards the fields below it. It is not held while a client is served.
	listening sync.Mutex
	listeners map[string]*listener
	// servers also has those of stopped listeners, until their last connection ends.
	servers      map[*serve.Server]struct{}
	held, closed bool
	// opened is closed unless held is set.
	opened chan struct{}

	// stopping is held while channels are stopped or started, and that is stored. It comes before running.
	stopping sync.Mutex
	running  sync.Mutex
	// channels holds the channels that have instances, by name.
	channels map[string]*instances
	// active counts the instances of them all, and the active message channels.
	active int
}

// New returns the network of a queue manager whose connections engine accepts.
func New(manager *qmgr.Manager, engine link.Engine) *Network {
	n := &Network{
		manager: manager, engine: engine, opened: make(chan struct{}),
		listeners: map[string]*listener{}, servers: map[*serve.Server]struct{}{}, channels: map[string]*instances{},
	}
	close(n.opened)
	n.restoreStopped()
	return n
}

// Hold makes the listeners that start from now on take their ports, but keep their clients waiting until Open. Message channels wait too.
func (n *Network) Hold() {
	n.listening.Lock()
	defer n.listening.Unlock()
	if !n.held {
		n.held, n.opened = true, make(chan struct{})
	}
}

// Open ends a Hold.
func (n *Network) Open() {
	n.listening.Lock()
	defer n.listening.Unlock()
	if n.held {
		n.held = false
		close(n.opened)
	}
	for _, l := range n.sortedListeners() {
		n.open(l)
	}
}

// Close stops the listeners and closes their sockets, once the queue manager has ended every connection.
func (n *Network) Close() {
	n.listening.Lock()
	n.closed = true
	for _, l := range n.sortedListeners() {
		n.stop(l)
	}
	servers := n.servers
	n.servers = nil
	n.listening.Unlock()
	for server := range servers {
		_ = server.Close() // a listening socket has no data to lose
	}
	serve.Forget(n.engine)
}
