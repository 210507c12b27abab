package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
)

const (
	sessionLife                     = 12 * time.Hour
	maxSessions, maxSessionsPerUser = 10_000, 1000
)

// session is a sign-in that a cookie stands for. It holds no password.
type session struct {
	// key is a digest of the cookie, so that the time of a look-up says nothing about any cookie.
	key     [sha256.Size]byte
	peer    link.WebPeer
	started time.Time
	life    context.Context
	cancel  func()
}

type sessions struct {
	mu    sync.Mutex
	byKey map[[sha256.Size]byte]*session
}

// begin returns a new session's cookie. At a limit, the oldest session of that user, or else of all, ends.
func (s *sessions) begin(peer link.WebPeer) (cookie string) {
	cookie, peer.Password = rand.Text(), ""
	begun := &session{key: sha256.Sum256([]byte(cookie)), peer: peer, started: time.Now()}
	begun.life, begun.cancel = context.WithTimeout(context.Background(), sessionLife)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byKey == nil {
		s.byKey = map[[sha256.Size]byte]*session{}
	}
	s.trim(maxSessionsPerUser, func(other *session) bool { return other.peer.User == peer.User })
	s.trim(maxSessions, func(*session) bool { return true })
	s.byKey[begun.key] = begun
	return cookie
}

func (s *sessions) trim(limit int, counts func(*session) bool) {
	var oldest *session
	for _, one := range s.byKey {
		if counts(one) {
			limit--
			if oldest == nil || one.started.Before(oldest.started) {
				oldest = one
			}
		}
	}
	if limit <= 0 {
		oldest.cancel()
		delete(s.byKey, oldest.key)
	}
}

func (s *sessions) find(cookie string) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.byKey[sha256.Sum256([]byte(cookie))]; found != nil && found.life.Err() == nil {
		return found
	}
	return nil
}

func (s *sessions) end(ended *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ended.cancel()
	delete(s.byKey, ended.key)
}
