package wire

import (
	chain "container/list"
	"crypto/rand"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/panics"
)

// What is remembered of ended connections. Past a limit the oldest is forgotten, and its last call's fate is unknown.
const (
	maxRemembered      = 10_000
	maxRememberedBytes = 128 << 20
	rememberFor        = 30 * time.Minute
)

// resumeToken is a secret that only a connection's two ends know.
type resumeToken [16]byte

// resumable is a connection whose client may come back to ask how its last call ended.
type resumable struct {
	token  resumeToken
	engine Engine
	hangUp func()
	ended  chan struct{}

	// These belong to the connection's goroutine until ended is closed.
	last  header
	reply []byte

	place  *chain.Element
	expiry *time.Timer
}

// resumables spans the process, because a client may come back through another listener.
var resumables = resumableTable{byToken: map[resumeToken]*resumable{}}

type resumableTable struct {
	mu      sync.Mutex
	byToken map[resumeToken]*resumable
	// ended is in order of age, and bytes is the length of its replies.
	ended chain.List
	bytes int
}

// add gives a channel its token. It returns nil for one that will not be resumed.
func (t *resumableTable) add(engine Engine, channel *ChannelCall, hangUp func()) *resumable {
	if !channel.Resumable {
		return nil
	}
	r := &resumable{engine: engine, hangUp: hangUp, ended: make(chan struct{})}
	rand.Read(r.token[:])
	channel.token = r.token
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byToken[r.token] = r
	return r
}

func (r *resumable) note(call header, reply []byte) {
	if r != nil {
		r.last, r.reply = call, reply
	}
}

// keep remembers a connection that has ended, and whose work has been backed out.
func (t *resumableTable) keep(r *resumable) {
	if r == nil {
		return
	}
	defer close(r.ended)
	if len(r.reply) >= headerLength {
		r.reply = append([]byte(nil), r.reply[headerLength:]...)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	r.hangUp, r.place, r.expiry = nil, t.ended.PushBack(r), time.AfterFunc(rememberFor, panics.GuardEngine(func() { t.remove(r) }))
	for t.bytes += len(r.reply); t.ended.Len() > maxRemembered || t.bytes > maxRememberedBytes; {
		t.forget(t.ended.Front().Value.(*resumable))
	}
}

func (t *resumableTable) remove(r *resumable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.forget(r)
}

func (t *resumableTable) forget(r *resumable) {
	if r.place != nil {
		delete(t.byToken, r.token)
		t.ended.Remove(r.place)
		r.expiry.Stop()
		r.place, t.bytes = nil, t.bytes-len(r.reply)
	}
}

// Forget lets go of what is remembered of an engine's connections, once its servers have closed.
func Forget(engine Engine) {
	resumables.mu.Lock()
	defer resumables.mu.Unlock()
	for _, r := range resumables.byToken {
		if r.engine == engine {
			resumables.forget(r)
		}
	}
}

// takeOver ends the connection that a channel resumes, which may not have noticed that its client has gone.
// Its exclusive handles, subscriptions and unit of work are released by the time that this returns.
func (t *resumableTable) takeOver(engine Engine, channel *ChannelCall) *resumable {
	if channel == nil || channel.Resume == nil {
		return nil
	}
	t.mu.Lock()
	r := t.byToken[channel.Resume.token]
	if r == nil || r.engine != engine {
		t.mu.Unlock()
		return nil
	}
	hangUp := r.hangUp
	t.mu.Unlock()
	if hangUp != nil {
		hangUp()
	}
	<-r.ended
	return r
}

// tell fills in the fate of the call that a client was making.
func (r *resumable) tell(b *Break) {
	switch {
	case r == nil:
	case r.last.id != b.callID:
		b.Fate = FateNotRun
	case r.reply == nil:
	case !isBroken(r.reply):
		b.Fate, b.reply = FateRan, r.reply
	case r.last.verb == verbGet || r.last.verb == verbAwait: // the break ended its wait
		b.Fate = FateNotRun
	}
}

func isBroken(reply []byte) bool {
	var c codec
	var result mq.Result
	c.startPayload(kindReply, reply)
	resultFields(&c, &result)
	return result.Reason == mq.MQRC_CONNECTION_BROKEN
}
