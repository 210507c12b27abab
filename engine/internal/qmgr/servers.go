package qmgr

import (
	"context"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// servers are the agents that DISPLAY CONN shows.
type servers struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
	// all is replaced, under replacing, and never changed.
	replacing sync.Mutex
	all       atomic.Pointer[[]server]
}

type server struct {
	Connection
	conn *agent.Conn
}

// Connect returns an internal connection with the owner's identity.
func (m *Manager) Connect() *agent.Conn { return agent.Connect(m.Env, m.Router, m.Owner, m) }

// StartServer calls run on a goroutine of its own, and ends ctx at StopServers. Each change of definitions wakes conn.
func (m *Manager) StartServer(conn *agent.Conn, program, description string, run func(ctx context.Context)) {
	m.Show(conn, program, description)
	m.servers.running.Go(panics.GuardEngine(func() { run(m.servers.ctx) }))
}

// Show lists an internal connection among the servers, until hide is called.
func (m *Manager) Show(conn *agent.Conn, program, description string) (hide func()) {
	s := &m.servers
	shown := Connection{ID: m.Env.IDs.NextConnection(), User: m.Owner.User, Program: program, PID: os.Getpid(), Description: description}
	s.replacing.Lock()
	defer s.replacing.Unlock()
	s.all.Store(new(append(slices.Clip(s.list()), server{shown, conn})))
	return func() {
		s.replacing.Lock()
		defer s.replacing.Unlock()
		s.all.Store(new(slices.DeleteFunc(slices.Clone(s.list()), func(other server) bool { return other.conn == conn })))
	}
}

// StartDelayProcessor delivers delayed messages until StopServers. DISPLAY CONN does not show it, since it keeps no queue open.
func (m *Manager) StartDelayProcessor() {
	m.servers.running.Go(panics.GuardEngine(func() { m.delays.Run(m.servers.ctx) }))
}

// StopServers asks the servers to end, and returns a function that waits until they have.
func (m *Manager) StopServers() (wait func()) {
	m.servers.cancel()
	return m.servers.running.Wait
}

func (s *servers) list() []server {
	if all := s.all.Load(); all != nil {
		return *all
	}
	return nil
}

// Servers returns the servers' connections.
func (m *Manager) Servers() (connections []Connection) {
	for _, s := range m.servers.list() {
		inputs := s.conn.Inputs()
		for _, in := range inputs {
			// A connection makes one call at a time, so one that watches several queues is in a get on none.
			inGet := len(inputs) == 1 && in.Waiting()
			s.Handles = append(s.Handles, Handle{
				ObjectType: mq.MQOT_Q, ObjectName: in.Name, Options: mq.MQOO_INPUT_EXCLUSIVE, Waiting: inGet,
				Queue: in.Queue.Definition().Name(), Exclusive: true,
			})
		}
		connections = append(connections, s.Connection)
	}
	return connections
}
