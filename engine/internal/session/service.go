// Package session is the queue manager's side of the MQI: connections, their handles, and the rules of each verb.
package session

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/channel"
	"github.com/emcue-mq/emcue/engine/internal/channel/announce"
	"github.com/emcue-mq/emcue/engine/internal/channel/control"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Service accepts connections to a queue manager. It implements link.Engine.
type Service struct {
	manager  *qmgr.Manager
	commands qmgr.Commands
	// Network has the listeners, which end with the service.
	Network *channel.Network
	// Channels has the message channels, which do too.
	Channels *control.Controller

	quiescing, reconnect atomic.Bool

	mu        sync.Mutex
	sessions  map[mq.ID]*Session
	clientIDs clientIDs
	closed    bool
	programs  int           // connections that keep a quiescing queue manager running
	drained   chan struct{} // closed once quiescing has left no programs
	running   sync.WaitGroup

	sockets, spares int // connections, for their limits
}

// NewService returns a service that accepts connections at once.
func NewService(manager *qmgr.Manager, commands qmgr.Commands) *Service {
	v := &Service{manager: manager, commands: commands, sessions: map[mq.ID]*Session{}, clientIDs: clientIDs{}, drained: make(chan struct{})}
	v.Network = channel.New(manager, v)
	v.Channels = control.New(manager, v.Network, announce.New(manager))
	v.Network.Partners = v.Channels
	manager.Connections, manager.Network, manager.Channels = v, v.Network, v.Channels
	return v
}

var errQuiescing = mq.Fail(mq.MQRC_Q_MGR_QUIESCING, "the queue manager is ending; finish the unit of work and disconnect")

// Connect implements link.Engine.
func (v *Service) Connect(call *link.ConnectCall, peer link.Peer) (link.Link, mq.Result) {
	m := v.manager
	if result := m.Env.Journal.CheckLease(); result.Failed() {
		return nil, mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, result.Why)
	}
	definition, result := v.findChannel(call, peer)
	if result.Failed() {
		return nil, result
	}
	if call.QMgrName != "" && call.QMgrName != m.Name() {
		return nil, mq.Failf(mq.MQRC_Q_MGR_NAME_ERROR, "this is queue manager %s, not %q", m.Name(), call.QMgrName)
	}
	identity, result := v.identify(call, peer, definition)
	if result.Failed() {
		return nil, result
	}
	s := v.newSession(identity, call, peer)
	s.control, s.tool, s.options = call.Control, call.Tool, call.Options
	if result := s.joinFamily(call); result.Failed() {
		return nil, result
	}
	if peer.Buffered {
		s.buffers = m.Env.Memory().NewBuffers()
		s.request.Buffers, call.Budget = s.buffers, s.buffers
	}
	if definition != nil {
		s.useChannel(call.Channel)
	}
	if result := s.authorizeConnect(); result.Failed() {
		return nil, result
	}
	if result := v.admitWithClientID(s); result.Failed() {
		return nil, result
	}
	if definition != nil {
		if result := s.beginInstance(definition); result.Failed() {
			return nil, result
		}
	}
	call.ResolvedQMgrName, call.ConnectionID = m.Name(), s.id
	call.CCSID = m.Catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID)
	if !s.control {
		if result := s.observeConnect(call); result.Failed() {
			return nil, result
		}
	}
	return s, mq.OK
}

func (v *Service) newSession(identity *message.Identity, call *link.ConnectCall, peer link.Peer) *Session {
	m, applType := v.manager, int32(mq.MQAT_UNIX)
	if call.ApplType == mq.MQAT_JAVA { // any other, such as the queue manager's own, takes the authority to set context
		applType = mq.MQAT_JAVA
	}
	s := &Session{
		service: v, env: m.Env, catalog: m.Catalog, router: m.Router, broker: m.Broker, guard: m.Guard, peer: peer,
		id: m.Env.IDs.NextConnection(), identity: identity, done: make(chan struct{}),
		context: message.NewContext(identity.User, applType, call.ApplName),
		handles: map[mq.Hobj]*handle{}, unit: m.Env.Journal.Syncpoint(), immediate: m.Env.Journal.Immediate(),
	}
	s.unit.BeforeSync, s.immediate.BeforeSync = peer.Blocking, peer.Blocking
	s.observers = m.Observers
	s.program = mq.Trim(s.context.Origin.ApplName[:])
	s.context.Identity.AccountingToken = message.AccountingToken(identity.UID)
	return s
}

// admit lists a connection, unless it is refused or rivals hold its client id.
func (v *Service) admit(s *Session) (rivals []*Session, _ mq.Result) {
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.closed:
		return nil, mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE, "queue manager %s has ended", v.manager.Name())
	case !s.control && v.quiescing.Load():
		return nil, errQuiescing
	}
	if rivals = v.clientIDs.rivals(s); rivals != nil {
		return rivals, mq.OK
	}
	if result := v.checkRoom(s); result.Failed() {
		return nil, result
	}
	v.count(s, 1)
	if !s.control {
		v.programs++
	}
	v.sessions[s.id] = s
	v.clientIDs.add(s)
	v.running.Add(1)
	return nil, mq.OK
}

func (v *Service) forget(s *Session) {
	v.mu.Lock()
	defer v.mu.Unlock()
	delete(v.sessions, s.id)
	v.clientIDs.remove(s)
	v.count(s, -1)
	if !s.control {
		v.programs--
		if v.programs == 0 && v.quiescing.Load() {
			close(v.drained)
		}
	}
	v.running.Done()
}

func (v *Service) all() []*Session {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.Collect(maps.Values(v.sessions))
}

// Ending implements link.Ending.
func (v *Service) Ending() bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.closed || v.quiescing.Load() || v.manager.Env.Journal.CheckLease().Failed()
}

// Quiesce refuses new programs, and calls that ask to fail if quiescing. The channel closes when the last program has gone.
// After AskToReconnect, clients that can reconnect are sent away at once.
func (v *Service) Quiesce() <-chan struct{} {
	v.mu.Lock()
	if !v.quiescing.Swap(true) && v.programs == 0 {
		close(v.drained)
	}
	v.mu.Unlock()
	v.Channels.Quiesce()
	for _, s := range v.all() {
		if s.reconnectable && v.reconnect.Load() {
			s.Break(link.NoticeReconnect)
		} else {
			s.notify(link.NoticeQuiescing)
		}
	}
	return v.drained
}

// Close stops the servers and breaks every connection, and returns once their work has been backed out.
func (v *Service) Close() {
	v.mu.Lock()
	v.closed = true
	v.mu.Unlock()
	awaitServers := v.manager.StopServers()
	v.Channels.Close()
	sessions, notice := v.all(), link.NoticeEnded
	if v.reconnect.Load() {
		notice = link.NoticeReconnect
	}
	// All are marked first, so that none is handed a message that another backs out.
	for _, s := range sessions {
		s.broken.Store(true)
	}
	for _, s := range sessions {
		s.Abandon()
		s.notify(notice)
	}
	v.running.Wait()
	awaitServers() // before the network closes, since a command may be starting a listener
	v.Network.Close()
}

// AskToReconnect implements qmgr.Connections.
func (v *Service) AskToReconnect() { v.reconnect.Store(true) }
