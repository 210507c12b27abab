package session

import (
	"bytes"
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// noteUnit records when the program's unit of work began.
func (s *Session) noteUnit() {
	if s.unit.Active() && s.unitBegan.Load() == 0 {
		s.unitBegan.Store(s.env.Now().UnixNano())
	}
}

// Quiescing implements qmgr.Connections.
func (v *Service) Quiescing() bool { return v.quiescing.Load() }

// List implements qmgr.Connections.
func (v *Service) List() []qmgr.Connection {
	connections := v.manager.Servers()
	for _, s := range v.all() {
		connections = append(connections, s.status())
	}
	slices.SortFunc(connections, func(a, b qmgr.Connection) int { return bytes.Compare(a.ID[:], b.ID[:]) })
	return connections
}

func (s *Session) status() qmgr.Connection {
	c := qmgr.Connection{ID: s.id, User: s.identity.User, Program: s.program, PID: s.peer.PID, Options: s.options}
	c.Channel, c.AskedToEnd, c.UnitBegan = s.channel, s.askedToEnd.Load(), s.unitBegan.Load()
	c.ClientID = s.family().ClientID
	s.handlesMu.Lock()
	defer s.handlesMu.Unlock()
	for _, number := range slices.Sorted(maps.Keys(s.handles)) {
		h := s.handles[number]
		status := qmgr.Handle{ObjectType: h.objectType, ObjectName: h.objectName, Options: h.options, Waiting: s.waitingOn.Load() == h}
		if h.route != nil && h.route.Local != nil && !h.route.Local.Deleted() {
			status.Queue, status.Exclusive = h.route.Local.Definition().Name(), h.reader != nil && h.reader.Exclusive()
		}
		if h.publisher != nil {
			status.Topic = h.publisher.Topic
			status.Publications, status.LastPublication = h.publisher.Activity()
		}
		if h.subscription != nil {
			status.Subscription = h.subscription.ID
		}
		c.Handles = append(c.Handles, status)
	}
	return c
}

// Stop implements qmgr.Connections.
func (v *Service) Stop(id mq.ID) mq.Result {
	v.mu.Lock()
	s := v.sessions[id]
	v.mu.Unlock()
	switch {
	case slices.ContainsFunc(v.manager.Servers(), func(c qmgr.Connection) bool { return c.ID == id }):
		return mq.Fail(mq.MQRCCF_CONN_NOT_STOPPED, "the connection is part of the queue manager")
	case s == nil:
		return mq.Fail(mq.MQRCCF_CONNECTION_ID_ERROR, "no connection has that id; DISPLAY CONN(*) lists them")
	}
	if done := s.Break(link.NoticeEnded); done != nil {
		<-done
	}
	return mq.OK
}
