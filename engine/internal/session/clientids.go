package session

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/security/guard"
	"github.com/emcue-mq/emcue/internal/admin/grant"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is the families of JMS connections, and the rule that one family at a time holds a client id.

// departureWait is how long a connect waits for the holders of its client id to end, if their clients have gone.
const departureWait = 10 * time.Second

// joinFamily notes which JMS connection this one is part of, if any.
func (s *Session) joinFamily(call *link.ConnectCall) mq.Result {
	switch {
	case len(call.ClientID) > link.MaxClientIDLength:
		return mq.Failf(mq.MQRC_CONN_TAG_NOT_USABLE, "the client id has %d bytes, and the limit is %d", len(call.ClientID), link.MaxClientIDLength)
	case !utf8.ValidString(call.ClientID):
		return mq.Fail(mq.MQRC_CONN_TAG_NOT_USABLE, "the client id is not UTF-8")
	case call.ClientID != "" && call.Family == (mq.ID{}):
		return mq.Fail(mq.MQRC_CONN_TAG_NOT_USABLE, "a client id needs a Family to hold it")
	}
	s.publishesAs = &message.Identity{User: s.identity.User, UID: s.identity.UID, Family: message.Family{ID: call.Family, ClientID: call.ClientID}}
	return mq.OK
}

func (s *Session) family() message.Family { return s.publishesAs.Family }

func (s *Session) forJMS() bool { return s.family().ID != mq.ID{} }

// clientIDs has the connections that hold each client id. Service.mu guards it.
type clientIDs map[string]map[*Session]bool

func (c clientIDs) add(s *Session) {
	id := s.family().ClientID
	if id == "" {
		return
	}
	if c[id] == nil {
		c[id] = map[*Session]bool{}
	}
	c[id][s] = true
}

func (c clientIDs) remove(s *Session) {
	id := s.family().ClientID
	delete(c[id], s)
	if len(c[id]) == 0 {
		delete(c, id)
	}
}

// rivals returns, oldest first, the connections of another family that hold the client id that s wants.
func (c clientIDs) rivals(s *Session) []*Session {
	holders := c[s.family().ClientID]
	for holder := range holders {
		if holder.family().ID == s.family().ID { // then they all are
			return nil
		}
	}
	return slices.SortedFunc(maps.Keys(holders), func(a, b *Session) int { return bytes.Compare(a.id[:], b.id[:]) })
}

// admitWithClientID is admit, with a second try if the id's holders are about to end.
// A program that restarts can connect before the queue manager has read the end of its old sockets.
func (v *Service) admitWithClientID(s *Session) mq.Result {
	rivals, result := v.admit(s)
	if rivals != nil && s.awaitDeparture(rivals) {
		rivals, result = v.admit(s)
	}
	if rivals != nil {
		return s.clientIDInUse(rivals[0])
	}
	return result
}

// awaitDeparture reports whether connections have ended. It waits only if none has a client any more.
func (s *Session) awaitDeparture(others []*Session) bool {
	if slices.ContainsFunc(others, func(other *Session) bool { return !(getter{other}).Gone() }) {
		return false
	}
	if s.peer.Blocking != nil {
		s.peer.Blocking()
	}
	deadline := time.NewTimer(departureWait)
	defer deadline.Stop()
	for _, other := range others {
		select {
		case <-other.done:
		case <-deadline.C:
			return false
		}
	}
	return true
}

// clientIDInUse describes the holder only to its own user, and to one who may run DISPLAY CONN.
func (s *Session) clientIDInUse(holder *Session) mq.Result {
	user, described := s.identity.User, "a connection of another user"
	if user == holder.identity.User || s.guard.Decide(s.guard.Directory.Principal(user), guard.OnQMgr(grant.Display)).Allowed {
		described = holder.describe()
	}
	return mq.Failf(mq.MQRC_CONN_TAG_IN_USE, "the client id %q is held by %s; close that JMS connection, or choose another id", s.family().ClientID, described)
}

func (s *Session) describe() string {
	from := fmt.Sprintf("process %d", s.peer.PID)
	if s.onChannel() {
		from = s.peer.Network.Address.Addr().Unmap().String()
	}
	return fmt.Sprintf("connection %X (program %q, user %q, %s)", s.id[:], s.program, s.identity.User, from)
}
