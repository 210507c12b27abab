package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// window is how much may wait in a member's mailbox before no further batch is begun, so that one that is away cannot fill the link's storage.
const window = 64 << 20

// sender moves one member's messages from the transmission queue to its mailbox.
// A batch's numbers are stored before it is posted, and its messages are removed only afterwards, so a restart posts the same again.
type sender struct {
	cluster *Cluster
	to      *member
	conn    *agent.Conn
	// input takes the messages that are for this member alone, and unbound those that could go to another.
	input, unbound  *agent.Input
	key, unboundKey mq.ID
	nextReroute     time.Time

	// next heads the batch that will be numbered next, and inDoubt is the one that has been.
	next    heading
	inDoubt *batch
	// unread are the batches that the member has not confirmed, and unreadBytes their size.
	unread      []posted
	unreadBytes int64
	// expected is the number that the member last said it expects, and stuck for how many beats it has said so.
	expected, stuck atomic.Int64

	stop  context.CancelFunc
	ended chan struct{}
}

type posted struct{ end, bytes int64 }

func newSender(c *Cluster, to *member) *sender {
	s := &sender{cluster: c, to: to, key: catalog.MemberKey(to.name), unboundKey: catalog.UnboundKey(to.name), conn: c.Connect(), ended: make(chan struct{})}
	s.input, _ = s.conn.Open(catalog.ClusterTransmitQueue, false) // the cluster keeps it from being deleted
	s.unbound, _ = s.conn.Open(catalog.ClusterTransmitQueue, false)
	return s
}

func (c *Cluster) startSender(m *member) {
	var ctx context.Context
	ctx, m.sender.stop = context.WithCancel(c.lifetime)
	c.sending.Go(panics.GuardEngine(func() { m.sender.run(ctx) }))
}

// take returns the member's first message under one key or, if there is none, under the other. It returns nil if there are none at all.
func (s *sender) take(withUnbound, unboundFirst bool) (e *queue.Entry, err error) {
	var result mq.Result
	for _, unbound := range [...]bool{unboundFirst, !unboundFirst} {
		switch {
		case e != nil || result.Failed():
		case !unbound:
			e, result = s.input.Take(byKey(s.key))
		case withUnbound:
			e, result = s.unbound.Take(byKey(s.unboundKey))
		}
	}
	return e, failure(result)
}

func (s *sender) hearExpected(number int64) {
	if s.expected.Swap(number) == number {
		s.stuck.Add(1)
	} else {
		s.stuck.Store(0)
	}
	s.conn.Unpark()
}

// run leaves any batch in doubt out of sight, for Close or abandon to give back.
func (s *sender) run(ctx context.Context) {
	defer close(s.ended)
	for ctx.Err() == nil {
		gone := s.inDoubt
		if gone != nil {
			if !s.postThroughCuts(ctx, gone) {
				return
			}
			s.unread, s.unreadBytes = append(s.unread, posted{gone.end(), gone.bytes}), s.unreadBytes+gone.bytes
			s.to.sent.add(len(gone.items))
		}
		// One commit removes the batch that has gone and numbers the next.
		draining := s.cluster.draining.Load() // first, so that the last look sees every message
		if s.rerouteIfAway() != nil {
			return
		}
		var err error
		s.inDoubt, err = s.gather()
		s.stopIfFaulted(ctx)
		if gone != nil || s.inDoubt != nil {
			err = errors.Join(err, s.settle(ctx, gone))
		}
		if err != nil || s.inDoubt == nil && draining { // an error is the store's, and ends the queue manager
			return
		}
		if s.inDoubt == nil {
			s.idle(ctx)
		}
	}
}

func (s *sender) mayGather() bool {
	for expected := s.expected.Load(); len(s.unread) > 0 && s.unread[0].end <= expected; s.unread = s.unread[1:] {
		s.unreadBytes -= s.unread[0].bytes
	}
	return s.cluster.joined.Load() && s.unreadBytes < window && s.cluster.xmitq.Definition().Int(mq.MQIA_INHIBIT_GET) == 0 && !s.cluster.isBlocked(s.to.name)
}

// gather numbers the messages that are waiting. It returns nil if there are none, or if they must wait longer.
func (s *sender) gather() (*batch, error) {
	if qmid := s.to.known.Load().qmid; qmid != s.next.toQMID { // the member is new, or has been created again
		s.next, s.unread, s.unreadBytes = heading{fromQMID: s.cluster.qmid, toQMID: qmid, epoch: random(), first: 1}, nil, 0
		s.expected.Store(0)
	}
	if !s.mayGather() {
		return nil, nil
	}
	b := &batch{heading: s.next, unit: s.cluster.Env.Journal.Immediate()}
	withUnbound := s.takesUnbound()
	for b.count < maxBatchMessages && b.bytes < fullBatchBytes {
		e, err := s.take(withUnbound, b.end()%2 == 0) // in turn, so that neither kind starves the other
		if err != nil {
			b.giveBack()
			return nil, err
		}
		if e == nil {
			break
		}
		b.add(b.count, e)
		b.count++
	}
	if b.count == 0 {
		return nil, nil
	}
	s.next.first = b.end()
	return b, nil
}

func (s *sender) settle(ctx context.Context, gone *batch) error {
	unit := s.cluster.Env.Journal.Immediate()
	if gone != nil {
		unit = gone.unit
		for _, stray := range gone.strays {
			if result := s.cluster.deadLetter(unit, stray, errStray, s.to.name, address{"", catalog.ClusterTransmitQueue}); result.Failed() {
				s.cluster.noteDiscard(s.to.name, catalog.ClusterTransmitQueue, result, "it could not be sent")
			}
		}
	}
	unit.AddRecords(func(changes *store.Batch) { changes.Set(store.Cluster, storeKey(sendingKey, s.to.name), s.encode()) })
	// Giving up would leave the member's messages waiting until the next start.
	unit.Retry = func(mq.Result) bool { return !s.cluster.draining.Load() && rest(ctx, s.cluster.retryPause()) }
	return failure(unit.Commit())
}

var errStray = mq.Fail(mq.MQRC_XQH_ERROR, "it was put straight to the cluster's transmission queue; name the member as ObjectQMgrName instead")

// idle waits for something to do.
func (s *sender) idle(ctx context.Context) {
	c := s.cluster
	// The member would learn of a gap only from the next batch, and there may never be one.
	if s.stuck.Load() >= 2 && max(s.expected.Load(), 1) < s.next.first && c.joined.Load() {
		s.stuck.Store(0)
		_ = c.link.Post(ctx, s.to.name, (&frame{heading: s.next}).encode()) // it is sent again while it is needed
	}
	s.conn.Wait(ctx, time.Now().Add(c.link.Beat()))
}

// post reports whether the whole batch is in the member's mailbox.
func (s *sender) post(ctx context.Context, b *batch) bool {
	var parts net.Buffers
	for _, item := range b.items {
		m := item.Entry.Message
		if m.Scope != message.OutboundPut {
			m = new(message.Message)
			pubsub.Outbound(m, item.Entry.Message)
		}
		parts = appendMessage(parts, item.Index, m)
	}
	f := frame{heading: b.heading, attempt: random()}
	for _, part := range parts {
		f.total += int64(len(part))
	}
	for s.awaitJoined(ctx) {
		f.data = make([]byte, min(f.total-f.offset, int64(s.cluster.link.MaxFrame()-frameOverhead)))
		_, _ = io.ReadFull(&parts, f.data) // they hold that much
		if !s.postFrame(ctx, f.encode()) {
			break
		}
		f.offset += int64(len(f.data))
		if f.offset == f.total {
			return true
		}
	}
	return false
}

func (s *sender) awaitJoined(ctx context.Context) bool {
	for !s.cluster.joined.Load() {
		if ctx.Err() != nil {
			return false
		}
		s.conn.Wait(ctx, time.Time{})
	}
	return true
}

func (s *sender) postFrame(ctx context.Context, data []byte) bool {
	c := s.cluster
	for failures := 0; s.awaitJoined(ctx); failures++ {
		err := c.link.Post(ctx, s.to.name, data)
		if err == nil {
			return true
		}
		if failures == 1 && ctx.Err() == nil { // one failure is usual while servers choose a leader
			c.Log.ClusterTrouble(fmt.Errorf("messages for member %s wait: %w", s.to.name, err))
		}
		if s.cluster.draining.Load() || !rest(ctx, c.retryPause()) {
			break
		}
	}
	return false
}

var errForgotten = mq.Fail(mq.MQRC_UNKNOWN_REMOTE_Q_MGR, "the member has left the cluster")

// abandon ends the sender for good. The puts that wait and cannot be rerouted become dead letters, and the publications have no subscriber any more.
func (s *sender) abandon() mq.Result {
	s.stop()
	<-s.ended
	defer s.input.Close()
	defer s.unbound.Close()
	_, err := s.reroute()
	s.inDoubt.giveBack() // only now, since the member may have had these
	if err != nil {
		return mq.Fail(mq.MQRC_RESOURCE_PROBLEM, err.Error())
	}
	unit := s.cluster.Env.Journal.Immediate()
	for bytes := 0; ; {
		e, err := s.take(true, false)
		if err != nil || e == nil {
			return unit.Commit()
		}
		start := unit.Savepoint()
		if put, to, isPut := unwrap(e.Message); isPut && s.cluster.deadLetter(unit, put, errForgotten, s.to.name, to).Failed() {
			unit.UndoPuts(start)
			s.input.GiveBack(e) // it stays on the transmission queue, with those behind it
			return unit.Commit()
		}
		unit.Got(e)
		bytes += len(e.Body.Data)
		if bytes > window || unit.Messages() >= maxBatchMessages {
			if result := unit.Commit(); result.Failed() {
				return result
			}
			bytes = 0
		}
	}
}

// SharedIn implements pubsub.Forwarder.
func (c *Cluster) SharedIn(topic string) string { return c.Catalog.ClusterOf(topic) }

// To implements pubsub.Forwarder.
func (c *Cluster) To(member string) (pubsub.Forward, string) {
	key := catalog.MemberKey(member)
	return func(unit *uow.Unit, m *message.Message, scope message.Scope) mq.Result {
		if !c.Carries(member, pubsub.TopicOf(m)) {
			return mq.OK
		}
		return c.Router.Transmit(unit, c.xmitq, pubsub.ForMember(m, scope), member, key)
	}, catalog.ClusterTransmitQueue
}
