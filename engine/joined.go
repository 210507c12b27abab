package engine

// This file starts several throwaway queue managers that reach each other inside the process.

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/channel/joined"
	"github.com/emcue-mq/emcue/engine/internal/channel/stranded"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link/memory"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/host/panics"
)

// maxJoined is how many queue managers one StartJoined starts.
const maxJoined = 100

// StartJoined starts throwaway queue managers whose channels and clusters reach each other by name, inside this process.
// CONNAME, TLS and authority do not apply between them, only Options.Listen opens a port, and they share one clock.
// None may have a Store or a Cluster.
//
// Every script is applied before any channel starts. StartJoined returns, with the queue managers in the order given,
// once each knows the others' cluster objects and subscriptions. If one cannot start, none runs. Stop each when done.
func StartJoined(options ...Options) ([]*QueueManager, error) {
	s, err := newJoinedStart(options)
	if err != nil {
		return nil, err
	}
	if err := s.start(); err != nil {
		for _, m := range s.members {
			err = errors.Join(err, m.end(qmgr.EndImmediate, err))
		}
		return nil, err
	}
	var started []*QueueManager
	for _, m := range s.members {
		go panics.GuardEngine(m.run)()
		started = append(started, m.QueueManager)
	}
	return started, nil
}

// joinedStart takes every queue manager through each stage of a start before any begins the next.
type joinedStart struct {
	waiting []*starting
	// members are those that have begun, and so must be ended.
	members []*starting
	// commandsDone counts the commands of all the scripts that have succeeded.
	commandsDone int
}

type starting struct {
	*QueueManager
	place   home.QMgr
	options Options
}

func newJoinedStart(options []Options) (*joinedStart, error) {
	if len(options) < 1 || len(options) > maxJoined {
		return nil, fmt.Errorf("from 1 to %d queue managers can be joined, and not %d", maxJoined, len(options))
	}
	s, clock, link := &joinedStart{}, env.NewClock(time.Now), memory.New()
	for _, o := range options {
		place, err := home.Root(o.DataDir).QMgr(cmp.Or(o.Name, "QM1"))
		switch {
		case err != nil:
			return nil, err
		case o.Store != nil || o.Cluster != nil:
			return nil, fmt.Errorf("queue manager %s cannot be joined, because it has a Store or a Cluster; use Start for it", place.Name)
		case slices.ContainsFunc(s.waiting, func(m *starting) bool { return m.name == place.Name }):
			return nil, fmt.Errorf("two of the queue managers are named %s; give each a name of its own", place.Name)
		}
		o.Cluster = link
		s.waiting = append(s.waiting, &starting{&QueueManager{name: place.Name, clock: clock, done: make(chan struct{})}, place, o})
	}
	return s, nil
}

func (s *joinedStart) start() error {
	var managers []*qmgr.Manager
	acceptors := joined.Acceptors{}
	for _, m := range s.waiting {
		s.members = append(s.members, m)
		if err := m.prepare(m.place, &m.options); err != nil {
			return err
		}
		managers, acceptors[m.manager] = append(managers, m.manager), m.service.Channels.Accept
	}
	for _, m := range s.members {
		m.manager.Joined, m.service.Network.Portless = managers, true
		m.service.Channels.Dial = acceptors.Dialer(m.manager)
	}
	if err := s.setUp(); err != nil {
		return err
	}
	for _, m := range s.members {
		if err := m.admit(m.place, &m.options); err != nil {
			return err
		}
	}
	if err := s.syncClusters(); err != nil {
		return err
	}
	for _, m := range s.members {
		if err := m.open(&m.options); err != nil {
			return err
		}
		m.noteListeners()
	}
	stranded.Drain(managers) // a hierarchy's news travels as messages
	return s.syncClusters()
}

func (m *starting) noteListeners() {
	for _, l := range m.service.Network.Listeners() {
		if m.onNote != nil && m.manager.Lookup(attr.ClassListener, l.Definition.Name()) != nil {
			m.onNote("listener " + l.Definition.Name() + " " + qmgr.OpensNoPort)
		}
	}
}

func (s *joinedStart) syncClusters() error {
	for _, m := range slices.Concat(s.members, s.members) {
		if err := m.manager.Cluster.Sync(); err != nil {
			return fmt.Errorf("queue manager %s cannot join its clusters: %w", m.name, err)
		}
	}
	return nil
}

// setUp runs the scripts in turns. A command may need what another queue manager's script defines, such as a cluster topic.
// So one that fails gives up its turn, and is tried again if the others have got any further.
func (s *joinedStart) setUp() error {
	var turns []func() (error, bool)
	for _, m := range s.members {
		next, stop := iter.Pull(s.scriptsOf(m))
		defer stop()
		turns = append(turns, next)
	}
	for len(turns) > 0 {
		next := turns[0]
		err, unfinished := next()
		if turns = turns[1:]; unfinished {
			turns, err = append(turns, next), cmp.Or(err, s.syncClusters())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scriptsOf yields nil to give up its turn, and an error if the start must fail.
func (s *joinedStart) scriptsOf(m *starting) iter.Seq[error] {
	return func(yield func(error) bool) {
		wanted := true
		again := func(done bool) bool {
			if done {
				s.commandsDone++
				return false
			}
			before := s.commandsDone
			wanted = wanted && yield(nil)
			return wanted && s.commandsDone > before && s.syncClusters() == nil
		}
		if err := m.setUp(m.place, &m.options, again); err != nil && wanted {
			yield(fmt.Errorf("queue manager %s: %w", m.name, err))
		}
	}
}
