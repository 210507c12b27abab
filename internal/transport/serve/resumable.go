package serve

// The queue manager's half of reconnection: it tells a client that comes back what became of its last call.
// The client's half is package reconnect.
//
// Invariants:
//
//   - A client has one call in progress, so a connection needs to remember only its last call and that call's reply.
//   - A fate is told only once the old connection has ended and its work is backed out. So a call that has not run never will.
//   - A fate can be asked for again, since the connect's own reply can be lost. It is forgotten at the new connection's
//     first call, which shows that the client has heard it.
//   - Forgetting is always safe: the fate is then FateUnknown.
//   - A delivery is settled exactly once. delivery.go says how.
//
// Steps:
//
//  1. add gives a connection its token, and note records each call and reply.
//  2. When the connection ends, keep copies the last reply, and starts the time for which it is remembered.
//  3. A connect that names the token calls takeOver. That hangs up on the old connection, waits for step 2, and settles its delivery.
//  4. If the connect is admitted, tell compares the client's last request id with the one that was recorded, and gives the fate.
//  5. remove forgets the connection: at the new one's first call, when the time or room runs out, or with its engine.

import (
	"container/list"
	"crypto/rand"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

// What is remembered of ended connections. Past a limit the oldest is forgotten, and its last call's fate is unknown.
// Replies and deliveries each have these limits, so that a run of ordinary disconnections cannot push out a message.
const (
	maxRemembered      = 10_000
	maxRememberedBytes = 128 << 20
	// Each is also held to this part of the process's memory. The engine's budget counts deliveries, and not replies.
	repliesShare, deliveriesShare = 16, 4
)

// rememberFor is a variable for tests.
var rememberFor = 30 * time.Minute

// resumable is a connection whose client may come back to ask how its last call ended.
type resumable struct {
	token  link.ResumeToken
	engine link.Engine
	hangUp func()
	ended  chan struct{}

	// These belong to the connection's goroutine until ended is closed.
	last         protocol.Header
	reply        []byte
	acknowledges bool

	// delivery is the last get's message, until it is settled. After the end, settling guards it and restored.
	settling sync.Mutex
	delivery link.Delivery
	restored bool

	// These belong to the table. among is nil unless the connection has ended and is remembered.
	among  *remembered
	place  *list.Element
	bytes  int
	expiry *time.Timer
}

// resumables spans the process, because a client may come back through another listener.
var resumables = resumableTable{byToken: map[link.ResumeToken]*resumable{}}

type resumableTable struct {
	mu                  sync.Mutex
	byToken             map[link.ResumeToken]*resumable
	replies, deliveries remembered
}

// remembered holds ended connections in order of age.
type remembered struct {
	list.List
	bytes int
}

// add gives a channel its token. It returns nil for one that will not be resumed.
func (t *resumableTable) add(engine link.Engine, channel *link.ChannelCall, hangUp func()) *resumable {
	if !channel.Resumable {
		return nil
	}
	r := &resumable{engine: engine, hangUp: hangUp, ended: make(chan struct{})}
	rand.Read(r.token[:])
	channel.Token = r.token
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byToken[r.token] = r
	return r
}

func (r *resumable) note(call protocol.Header, reply []byte) {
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
	among, share := &t.replies, repliesShare
	if r.delivery != nil { // its reply is of no use: a client that lacks it makes the get again
		among, share, r.bytes, r.reply = &t.deliveries, deliveriesShare, r.delivery.Bytes(), nil
	} else if r.restored {
		r.reply = nil
	} else if len(r.reply) >= protocol.HeaderLength {
		r.reply = append([]byte(nil), r.reply[protocol.HeaderLength:]...)
		r.bytes = len(r.reply)
	}
	t.remember(r, among)
	limit := memoryShare(share, maxRememberedBytes)
	for oldest := t.surplus(among, limit); oldest != nil; oldest = t.surplus(among, limit) {
		t.remove(oldest)
	}
}

func (t *resumableTable) remember(r *resumable, among *remembered) {
	t.mu.Lock()
	defer t.mu.Unlock()
	r.hangUp, r.among, r.place = nil, among, among.PushBack(r)
	r.expiry = time.AfterFunc(rememberFor, panics.GuardEngine(func() { t.remove(r) }))
	among.bytes += r.bytes
}

// surplus returns the oldest connection if there are too many. The only one always stays, however long its message.
func (t *resumableTable) surplus(among *remembered, maxBytes int) *resumable {
	t.mu.Lock()
	defer t.mu.Unlock()
	if among.Len() > maxRemembered || among.Len() > 1 && among.bytes > maxBytes {
		return among.Front().Value.(*resumable)
	}
	return nil
}

// remove forgets a connection that has ended. It settles first, so that Forget can wait for that.
func (t *resumableTable) remove(r *resumable) {
	r.giveUp()
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.among != nil {
		delete(t.byToken, r.token)
		r.among.Remove(r.place)
		r.expiry.Stop()
		r.among.bytes -= r.bytes
		r.among = nil
	}
}

// Forget lets go of what is remembered of an engine's connections, once its servers have closed.
// The engine hears nothing of them afterwards.
func Forget(engine link.Engine) {
	for _, r := range resumables.endedOf(engine) {
		resumables.remove(r)
	}
}

func (t *resumableTable) endedOf(engine link.Engine) (ended []*resumable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.byToken {
		if r.engine == engine && r.among != nil {
			ended = append(ended, r)
		}
	}
	return ended
}

// takeOver ends the connection that a channel resumes, which may not have noticed that its client has gone.
// Its exclusive handles, subscriptions and unit of work are released by the time that this returns, and its delivery is settled.
func (t *resumableTable) takeOver(engine link.Engine, channel *link.ChannelCall) *resumable {
	if channel == nil || channel.Resume == nil {
		return nil
	}
	t.mu.Lock()
	r := t.byToken[channel.Resume.Token]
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
	if r.last.ID == channel.Resume.CallID {
		r.restore()
	} else {
		r.confirm()
	}
	t.noteSettled(r)
	return r
}

// noteSettled stops counting a connection among those with deliveries, where it could push out one that is still kept.
func (t *resumableTable) noteSettled(r *resumable) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if r.among == &t.deliveries {
		t.deliveries.Remove(r.place)
		t.deliveries.bytes -= r.bytes
		r.among, r.place, r.bytes = &t.replies, t.replies.PushBack(r), 0
	}
}

// tell fills in the fate of the call that a client was making.
func (r *resumable) tell(b *link.Break) {
	switch {
	case r == nil:
	case r.last.ID != b.CallID, r.restored:
		b.Fate = link.FateNotRun
	case r.reply == nil:
	case protocol.ResultOf(r.reply).Reason != mq.MQRC_CONNECTION_BROKEN:
		b.Fate, b.Reply = link.FateRan, r.reply
	case r.last.Verb == protocol.Get.Code || r.last.Verb == protocol.Await.Code: // the break ended its wait
		b.Fate = link.FateNotRun
	}
}
