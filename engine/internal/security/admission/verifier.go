package admission

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"runtime"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/keys/password"
)

const (
	// maxWaiting is how many checks one source may have waiting, and maxWait how long each waits.
	maxWaiting = 1000
	maxWait    = 20 * time.Second
	// maxRemembered bounds the proofs. At the limit an arbitrary one is forgotten.
	maxRemembered = 10_000
)

// proof stands for a password that matched a hash, under a key that never leaves memory.
// It holds for one source only, or the speed of the answer would let others guess without the slow hash.
type proof [sha256.Size]byte

// verifier checks passwords. Sources take turns, and at most half the processors hash at once.
type verifier struct {
	key     [sha256.Size]byte
	workers chan struct{}
	matches func(password.Hash, string) bool

	mu     sync.Mutex
	proofs map[proof]bool
	lines  map[string]*line
}

// line is the checks of one source.
type line struct {
	turn    chan struct{}
	waiting int
}

func newVerifier() *verifier {
	v := &verifier{
		workers: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)), matches: password.Hash.Matches,
		proofs: map[proof]bool{}, lines: map[string]*line{},
	}
	rand.Read(v.key[:])
	return v
}

// verify reports whether a password matches. checked is false if its turn never came.
func (v *verifier) verify(source string, hash password.Hash, secret string) (matches, checked bool) {
	mac := hmac.New(sha256.New, v.key[:])
	mac.Write([]byte(source + "\x00" + hash.Encode() + "\x00" + secret))
	seen := proof(mac.Sum(nil))
	if v.remembers(seen) {
		return true, true
	}
	l, length := v.join(source)
	defer v.leave(source, l)
	patience := time.NewTimer(maxWait)
	defer patience.Stop()
	if length > maxWaiting || !acquire(l.turn, patience) {
		return false, false
	}
	defer func() { <-l.turn }()
	if v.remembers(seen) { // a pool opens many connections at once
		return true, true
	}
	if !acquire(v.workers, patience) {
		return false, false
	}
	defer func() { <-v.workers }()
	matches = v.matches(hash, secret)
	if matches {
		v.remember(seen)
	}
	return matches, true
}

func acquire(places chan struct{}, patience *time.Timer) bool {
	select {
	case places <- struct{}{}:
		return true
	case <-patience.C:
		return false
	}
}

func (v *verifier) join(source string) (l *line, length int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	l = v.lines[source]
	if l == nil {
		l = &line{turn: make(chan struct{}, 1)}
		v.lines[source] = l
	}
	l.waiting++
	return l, l.waiting
}

func (v *verifier) leave(source string, l *line) {
	v.mu.Lock()
	defer v.mu.Unlock()
	l.waiting--
	if l.waiting == 0 {
		delete(v.lines, source)
	}
}

func (v *verifier) remembers(seen proof) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.proofs[seen]
}

func (v *verifier) remember(seen proof) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for old := range v.proofs {
		if len(v.proofs) < maxRemembered {
			break
		}
		delete(v.proofs, old)
	}
	v.proofs[seen] = true
}
