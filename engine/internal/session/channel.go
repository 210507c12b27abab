package session

import (
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// findChannel returns the server-connection channel that a client on the network asks for, or nil for a local one.
func (v *Service) findChannel(call *link.ConnectCall, peer link.Peer) (*attr.Object, mq.Result) {
	if peer.Network == nil {
		return nil, mq.OK
	}
	return v.Network.Find(call.Channel, peer.Network)
}

// useChannel notes what a client and its channel have agreed.
func (s *Session) useChannel(agreed *link.ChannelCall) {
	s.maxLength, s.reconnectable = agreed.MaxMsgLength, agreed.Resumable
	s.channel = &qmgr.Channel{
		Name: agreed.Name, Peer: s.peer.Network, Started: s.env.Now(),
		Heartbeat: agreed.Heartbeat, MaxMsgLength: agreed.MaxMsgLength, SharedConversations: agreed.SharedConversations,
	}
}

// beginInstance gives an admitted client its place on its channel, or ends its connection.
func (s *Session) beginInstance(definition *attr.Object) (result mq.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, "the queue manager ended the connection as it began")
	}
	if s.instance, result = s.service.Network.Begin(definition, s.peer.Network, s); result.Failed() {
		s.end()
	}
	return result
}

var errChannelQuiescing = mq.Fail(mq.MQRC_CONNECTION_QUIESCING, "the channel is being stopped; finish the unit of work and disconnect")

// InCall implements channel.Connection.
func (s *Session) InCall() bool {
	if !s.mu.TryLock() {
		return true
	}
	defer s.mu.Unlock()
	return false
}

// AskToEnd implements channel.Connection.
func (s *Session) AskToEnd() {
	s.askedToEnd.Store(true)
	s.peer.Parker.Unpark()
}

// Break implements channel.Connection.
func (s *Session) Break(notice link.Notice) <-chan struct{} {
	s.broken.Store(true)
	go panics.GuardEngine(func() {
		s.Abandon()
		s.notify(notice)
	})()
	// A connection that is running a command may be running the one that would wait for it.
	if s.commanding.Load() {
		return nil
	}
	return s.done
}
