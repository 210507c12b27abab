package web

import (
	"context"
	"maps"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// One source may give maxWrong wrong passwords for one user in guessPeriod.
const (
	maxWrong    = 10
	guessPeriod = time.Minute
)

// guesses slows the guessing of passwords. It stays small, since each wrong one costs a slow hash and is soon forgotten.
type guesses struct {
	mu       sync.Mutex
	guessers map[guesserKey]*guesser
}

type guesserKey struct {
	source netip.Prefix
	user   string
}

type guesser struct {
	// lock keeps attempts in single file, or a right password's quick answer would overtake the wrong ones.
	lock chan struct{}
	// The rest is under guesses.mu.
	waiting, wrong int
	until          time.Time
}

// attempt calls try once the earlier attempts are over, unless there have been too many wrong passwords.
func (g *guesses) attempt(ctx context.Context, peer *link.WebPeer, try func() (wrong bool)) (wrong bool, _ *Problem) {
	key := guesserKey{sourceOf(peer.Address), strings.Clone(peer.User[:min(len(peer.User), mq.MQ_CLIENT_USER_ID_LENGTH)])}
	one := g.join(key)
	defer g.leave(key, one)
	select {
	case one.lock <- struct{}{}:
		defer func() { <-one.lock }()
	case <-ctx.Done():
		return false, Problemf(http.StatusRequestTimeout, "", "The request ended before its password was checked.")
	}
	if wait := g.penalty(one); wait > 0 {
		seconds := strconv.Itoa(int(wait/time.Second) + 1)
		return false, Problemf(http.StatusTooManyRequests, "", "This address has given %d wrong passwords for this user.", maxWrong).
			Fix("Wait "+seconds+" seconds, and look for a program that keeps giving a wrong one.").with("Retry-After", seconds)
	}
	wrong = try()
	if wrong {
		g.noteWrong(one)
	}
	return wrong, nil
}

func (g *guesses) join(key guesserKey) *guesser {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.guessers == nil {
		g.guessers = map[guesserKey]*guesser{}
	}
	if g.guessers[key] == nil {
		g.guessers[key] = &guesser{lock: make(chan struct{}, 1)}
	}
	g.guessers[key].waiting++
	return g.guessers[key]
}

func (g *guesses) leave(key guesserKey, one *guesser) {
	g.mu.Lock()
	defer g.mu.Unlock()
	one.waiting--
	if one.idle() {
		delete(g.guessers, key)
	}
}

func (one *guesser) idle() bool { return one.waiting == 0 && time.Now().After(one.until) }

func (g *guesses) penalty(one *guesser) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	if one.wrong < maxWrong {
		return 0
	}
	return time.Until(one.until)
}

func (g *guesses) noteWrong(one *guesser) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now := time.Now(); now.After(one.until) {
		one.wrong, one.until = 0, now.Add(guessPeriod)
	}
	one.wrong++
	maps.DeleteFunc(g.guessers, func(_ guesserKey, other *guesser) bool { return other.idle() })
}
