package mca

import (
	"context"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxBatchBytes ends a batch whatever BATCHLIM says, since the receiver holds it in memory until it commits.
const maxBatchBytes = 16 << 20

// sender is the sending end of a conversation.
//
// A batch costs it one sync: the commit that puts a batch in doubt also removes the one before.
// So a batch that the receiver has confirmed stays in doubt in the store, until the next is ready or the sender would wait.
type sender struct {
	*Conversation
	ctx       context.Context
	record    *record
	from      *Source
	departure Departure
	// arrived is how much of the batch in doubt has been confirmed, and confirmed whether the receiver has spoken of it.
	arrived   int64
	confirmed bool
}

// outgoing is a batch that is being sent.
type outgoing struct {
	// items are the numbered messages, and messages counts the fast ones too.
	items    []transfer.Item
	messages int
	bytes    int64
}

// Send resolves any batch in doubt, and then sends until the conversation ends. The end of ctx stops it at once.
// running, which may be nil, is called once the sequence numbers have been agreed.
func (c *Conversation) Send(ctx context.Context, from *Source, d Departure, running func()) *Ending {
	defer c.watch(ctx)()
	c.run(0)
	r, why := c.claim(ctx, true)
	if why != nil {
		return c.end(why)
	}
	defer c.release(r)
	ctx, cancel := context.WithCancel(ctx)
	go panics.GuardEngine(func() { <-c.wire.gone; cancel() })()
	s := &sender{Conversation: c, ctx: ctx, record: r, from: from, departure: d}
	c.show(r)
	c.enter(mq.MQCHSSTATE_RESYNCHING)
	if why = s.resume(); why == nil && running != nil {
		running()
	}
	for why == nil {
		why = s.sendBatch()
	}
	_ = s.settle() // if it fails, the batch stays in doubt until the next start
	c.show(r)
	return c.end(why)
}

// resume resolves any batch in doubt from the receiver's position, and agrees the next number.
func (s *sender) resume() *Ending {
	theirs, why := s.wire.expect(positionFrame)
	if why == nil {
		why = s.resolve(theirs)
	}
	if why != nil {
		return why
	}
	own, _ := s.record.read()
	start := mark{next: own.next(int64(s.Terms.SeqWrap)), reset: own.reset != 0}
	if why := s.wire.send(startFrame, start.encode()); why != nil {
		return why
	}
	if _, why := s.wire.expect(startedFrame); why != nil {
		return why
	}
	defer s.show(s.record)
	return s.start(s.record, start, own.reset, func(own *state) {
		own.generation, own.last, own.xmitQ = theirs.generation, theirs.batch, s.from.Input.Queue.Definition().Name()
	})
}

// start stores what the two ends have agreed. reset is the one that has been used, since another may have come meanwhile.
func (c *Conversation) start(r *record, agreed mark, reset int64, change func(*state)) *Ending {
	result := r.commit(c.agents.env.Journal.Immediate(), func(s *state) {
		if s.reset == reset {
			s.reset = 0
		}
		if after(s.sequence, 1, int64(c.Terms.SeqWrap)) != agreed.next {
			s.sequence = agreed.next - 1
		}
		s.connName = c.ConnName
		change(s)
	})
	if result.Failed() {
		return unstored(result)
	}
	return nil
}

func (s *sender) resolve(theirs mark) *Ending {
	switch own, _ := s.record.read(); {
	case own.doubt.count == 0:
		return nil
	case theirs.generation != own.generation:
		return s.inDoubtWith(s.Peer.QMgrName, "which has been created again since, or has had its channel deleted, so it cannot say whether the batch arrived")
	case theirs.luwid == own.doubt.luwid && theirs.count <= own.doubt.count:
		s.arrived = theirs.count
	case theirs.batch != own.last:
		return s.inDoubtWith(s.Peer.QMgrName, "which knows neither that batch nor the one before, so one end has been restored from a backup")
	}
	s.confirmed = true
	return s.settle()
}

// settle removes the batch that the receiver has confirmed.
func (s *sender) settle() *Ending {
	if !s.confirmed {
		return nil
	}
	return s.advance(nil)
}

// advance settles the confirmed batch, and puts the next in doubt.
func (s *sender) advance(next []transfer.Item) *Ending {
	s.enter(mq.MQCHSSTATE_IN_MQI_CALL)
	arrived := s.arrived
	s.arrived, s.confirmed = 0, false
	result := s.record.advance(arrived, s.from.Input, next, func(own *state) {
		if len(next) > 0 {
			own.doubt, own.wrap = batch{random(), int64(len(next))}, int64(s.Terms.SeqWrap)
		}
	})
	if result.Failed() {
		return unstored(result)
	}
	return nil
}

func (s *sender) sendBatch() *Ending {
	var b outgoing
	why := s.fill(&b)
	if why == nil || b.messages > 0 && (why.Cause == Undeliverable || why.Cause == QueueUnusable) && !why.Remote { // the earlier messages still go
		if failure := s.confirm(&b); failure != nil {
			return failure
		}
	}
	giveBack(s.agents.env.Journal, b.items)
	return why
}

// fill waits for a message, and sends messages until the batch should end.
func (s *sender) fill(b *outgoing) *Ending {
	now := s.agents.env.Now
	var deadline time.Time
	if seconds := s.channel.Int(mq.MQIACH_DISC_INTERVAL); seconds > 0 {
		deadline = now().Add(time.Duration(seconds) * time.Second)
	}
	limit := int64(maxBatchBytes)
	if kilobytes := int64(s.channel.Int(mq.MQIACH_BATCH_DATA_LIMIT)); kilobytes > 0 {
		limit = min(limit, kilobytes<<10)
	}
	for b.messages < int(s.Terms.BatchSize) && b.bytes < limit && !s.isQuiescing() {
		e, why := s.take(b.messages == 0)
		switch {
		case why != nil:
		case e != nil:
			if b.messages == 0 {
				deadline = now().Add(time.Duration(s.channel.Int(mq.MQIACH_BATCH_INTERVAL)) * time.Millisecond)
			}
			why = s.transmit(b, e)
			if b.messages == 0 { // it was rejected, so DISCINT starts again
				return why
			}
		case deadline.IsZero() || now().Before(deadline):
			why = s.wait(deadline)
		case b.messages > 0:
			return nil
		default:
			why = ending(Idle, "nothing has been sent for the %d seconds of DISCINT", s.channel.Int(mq.MQIACH_DISC_INTERVAL))
		}
		if why != nil {
			return why
		}
	}
	if b.messages == 0 {
		return s.stopped()
	}
	return nil
}

// stopped tells a receiver that has asked to stop that it now may.
func (s *sender) stopped() *Ending {
	if !s.peerAsked.Load() {
		return errStopped
	}
	if why := s.wire.send(readyFrame, nil); why != nil {
		return why
	}
	_, why := s.wire.expect(endFrame)
	return why
}

// take returns the first message of the transmission queue, or nil.
func (s *sender) take(first bool) (*queue.Entry, *Ending) {
	if s.ctx.Err() != nil {
		<-s.wire.gone
		return nil, s.wire.why
	}
	input := s.from.Input
	if first && s.Hook != nil && input.Queue.Queue.Status().Depth > 0 {
		if why := s.settle(); why != nil {
			return nil, why
		}
		if why := s.hook(BeforeBatch); why != nil {
			return nil, why
		}
	}
	var e *queue.Entry
	result := input.Check()
	if !result.Failed() {
		e, result = input.Take(queue.Match{})
	}
	if result.Failed() {
		return nil, failed(QueueUnusable, input.Name, result)
	}
	return e, nil
}

func (s *sender) hook(at Point) *Ending {
	if s.Hook != nil {
		if err := s.Hook(s.ctx, at); err != nil {
			return ending(Broken, "%v", err)
		}
	}
	return nil
}

// wait sleeps until there may be something to do. deadline may be zero.
func (s *sender) wait(deadline time.Time) *Ending {
	if why := s.wire.flush(); why != nil {
		return why
	}
	if why := s.settle(); why != nil {
		return why
	}
	var due <-chan struct{}
	if !deadline.IsZero() {
		var stop func()
		due, stop = s.agents.env.At(deadline)
		defer stop()
	}
	s.enter(mq.MQCHSSTATE_IN_MQGET)
	select {
	case <-s.from.conn.Woken():
	case <-due:
	case <-s.quiescing:
	case f, open := <-s.wire.frames:
		if open {
			return garbled("the frame %d unasked", f.Verb)
		}
		return s.wire.why
	}
	return nil
}

// confirm puts a batch in doubt, and has the receiver commit it. It takes over b's items, or gives them back.
func (s *sender) confirm(b *outgoing) *Ending {
	if b.messages == 0 {
		return nil
	}
	items := b.items
	b.items = nil
	if why := s.checkPeer(); why != nil {
		giveBack(s.agents.env.Journal, items)
		return why
	}
	if len(items) > 0 || s.confirmed {
		if why := s.advance(items); why != nil {
			return why
		}
	}
	s.show(s.record)
	if why := s.hook(BeforeConfirm); why != nil {
		return why
	}
	own, _ := s.record.read()
	s.enter(mq.MQCHSSTATE_RECEIVING)
	began := time.Now()
	if why := s.wire.send(commitFrame, mark{batch: own.doubt}.encode()); why != nil {
		return why
	}
	done, why := s.wire.expect(committedFrame)
	if why == nil && (done.luwid != own.doubt.luwid || done.count > own.doubt.count) {
		why = garbled("the confirmation of another batch")
	}
	if why == nil {
		why = s.hook(AfterConfirm)
	}
	if why != nil {
		return why
	}
	s.arrived, s.confirmed = done.count, own.doubt.count > 0
	if done.count < own.doubt.count { // and the receiver says why
		_, why = s.wire.expect(endFrame)
		return why
	}
	own.settle(done.count)
	s.note(func(status *Status) {
		status.Position = own.position()
		status.countBatch(b.messages)
		average(&status.NetTime, time.Since(began).Microseconds())
	})
	return nil
}

// checkPeer sends the batch's messages, so that the receiver reads them during the sync. It is also BATCHHB:
// a receiver that has been quiet for that long must answer before the batch is put in doubt.
func (s *sender) checkPeer() *Ending {
	interval := time.Duration(s.channel.Int(mq.MQIACH_BATCH_HB)) * time.Millisecond
	if interval == 0 || time.Since(time.Unix(0, s.wire.lastHeard.Load())) < interval {
		return s.wire.flush()
	}
	s.enter(mq.MQCHSSTATE_HEARTBEATING)
	if why := s.wire.send(probeFrame, nil); why != nil {
		return why
	}
	_, why := s.wire.expect(echoFrame)
	return why
}
