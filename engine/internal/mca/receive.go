package mca

import (
	"context"
	"errors"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxExpiry is the longest that an MQMD can ask for.
const maxExpiry = (1<<31 - 1) * int64(100*time.Millisecond)

// receiver is the receiving end of a conversation.
//
// It holds a batch until it is asked to commit. From then on the sender has the batch in doubt, so the receiver may commit any first part.
// That lets it keep what came before a message that cannot be delivered, and lets programs empty a full queue during message retry.
type receiver struct {
	*Conversation
	record  *record
	arrival Arrival

	// held is the batch so far, in which numbered messages are not fast. messages and bytes also count what has not been held.
	held               []incoming
	numbered, messages int
	bytes              int64
}

type incoming struct {
	Transmission
	frame frame
}

// Receive is the other end of Send. It first ends an earlier conversation with the same sender, as Adopted.
func (c *Conversation) Receive(ctx context.Context, a Arrival, running func()) *Ending {
	defer c.watch(ctx)()
	c.run(c.Terms.maxFrame())
	record, why := c.claim(ctx, false)
	if why != nil {
		return c.end(why)
	}
	defer c.release(record)
	r := &receiver{Conversation: c, record: record, arrival: a}
	c.enter(mq.MQCHSSTATE_RESYNCHING)
	why = r.resume()
	c.show(record)
	if why == nil {
		if running != nil {
			running()
		}
		why = r.receive()
	}
	r.dropBatch()
	c.show(record)
	return c.end(why)
}

func (r *receiver) resume() *Ending {
	own, _ := r.record.read()
	if why := r.wire.send(positionFrame, mark{batch: own.last, generation: own.generation}.encode()); why != nil {
		return why
	}
	start, why := r.wire.expect(startFrame)
	wrap := int64(r.Terms.SeqWrap)
	switch expected := own.next(wrap); {
	case why != nil:
	case start.next < 1 || start.next > wrap:
		why = garbled("the sequence number %d", start.next)
	case start.next != expected && !start.reset:
		why = ending(OutOfSequence, "%s sent the sequence number %d, and %s expected %d. One end has been created again, restored or reset. "+
			"Check that no message is missing or repeated, and then on %[1]s run RESET CHANNEL('%[5]s') SEQNUM(%[4]d)",
			r.Peer.QMgrName, start.next, r.agents.env.Name, expected, r.channel.Name())
		why.Sent, why.Expected = start.next, expected
	default:
		why = r.start(r.record, start, own.reset, func(*state) {})
	}
	if why != nil {
		return why
	}
	return r.wire.send(startedFrame, nil)
}

// receive asks the sender before it stops, so that no fast message is on its way. The sender agrees once its batch has ended.
func (r *receiver) receive() (why *Ending) {
	for quiescing := r.quiescing; why == nil; {
		r.enter(mq.MQCHSSTATE_RECEIVING)
		select {
		case <-quiescing:
			quiescing = nil
			why = r.wire.send(quiesceFrame, nil)
		case f, open := <-r.wire.frames:
			if !open {
				return r.wire.why
			}
			why = r.handle(f)
		}
	}
	return why
}

func (r *receiver) handle(f frame) *Ending {
	switch f.Verb {
	case messageFrame:
		return r.accept(f)
	case probeFrame:
		return r.wire.send(echoFrame, f.payload)
	case readyFrame:
		return errStopped
	}
	asked, why := f.mark(commitFrame)
	if why == nil && asked.count != int64(r.numbered) {
		why = garbled("%d messages as a batch of %d", r.numbered, asked.count)
	}
	if why != nil {
		return why
	}
	return r.commit(asked.batch)
}

// accept holds a message, or delivers a fast one that need not wait for others.
func (r *receiver) accept(f frame) *Ending {
	t, err := r.decode(f)
	if err == nil && (r.messages >= int(r.Terms.BatchSize) || r.bytes >= maxBatchBytes) {
		err = errors.New("its batch is full")
	}
	if err != nil {
		f.free()
		return garbled("a message, and %v", err)
	}
	r.messages, r.bytes = r.messages+1, r.bytes+int64(f.Length)
	r.countMessage(!t.Fast)
	f.payload = nil
	in := incoming{t, f}
	switch {
	case t.Fast && (len(r.held) == 0 || f.Flags&flagOvertakes != 0):
		r.deliverFast(&in)
	case t.Fast:
		r.held = append(r.held, in)
	default:
		r.held, r.numbered = append(r.held, in), r.numbered+1
	}
	return nil
}

func (r *receiver) decode(f frame) (t Transmission, _ error) {
	envelopes, err := transfer.Decode(f.payload, 1)
	switch {
	case err != nil:
		return t, err
	case len(envelopes) == 0:
		return t, errors.New("it is empty")
	}
	e, fast := envelopes[0], f.Flags&flagFast != 0
	switch {
	case e.Fault != nil:
		return t, e.Fault
	case e.Expires < 0 || fast && e.Persistent() || len(e.Body.Data) > int(r.Terms.MaxMsgLength):
		return t, errors.New("its expiry, persistence or length is out of range")
	}
	now := r.agents.env.Now
	if e.Expires != 0 {
		e.Expires = now().UnixNano() + min(e.Expires, maxExpiry)
	}
	e.Scope, e.MD.Expiry = message.ScopeAll, message.Remaining(e.Expires, now)
	return Transmission{e.Message, e.QMgrName, e.QName, fast}, nil
}

// deliver leaves nothing in the unit if it fails.
func (r *receiver) deliver(unit *uow.Unit, in *incoming, beforePause func() bool) mq.Result {
	in.frame.free() // its queue counts it from here
	r.enter(mq.MQCHSSTATE_IN_MQPUT)
	start := unit.Savepoint()
	result := r.arrival.Deliver(&Delivery{Unit: unit, Pause: func(interval time.Duration) bool {
		start = 0
		return beforePause() && r.pause(interval)
	}}, &in.Transmission)
	if result.Failed() {
		unit.UndoPuts(start)
	}
	return result
}

func (r *receiver) deliverFast(in *incoming) {
	unit := r.agents.env.Journal.Immediate()
	result := r.deliver(unit, in, func() bool { return true })
	if result.Failed() {
		unit.Cancel()
	} else {
		result = unit.Commit()
	}
	if result.Failed() {
		r.discard(in, result)
	}
}

func (r *receiver) discard(in *incoming, result mq.Result) {
	result.Why += ". It is not persistent, and channel " + r.channel.Name() + " has NPMSPEED(FAST)"
	r.agents.env.NoteDiscard(env.Message, in.QName, result)
}

// pause reports whether it has waited for the whole interval.
func (r *receiver) pause(interval time.Duration) bool {
	due, stop := r.agents.env.At(r.agents.env.Now().Add(interval))
	defer stop()
	r.note(func(s *Status) { s.Paused = true })
	defer r.note(func(s *Status) { s.Paused = false })
	select {
	case <-due:
		return true
	case <-r.quiescing:
	case <-r.wire.gone:
	}
	return false
}

// commit delivers the batch as far as it can, and tells the sender how far that is.
func (r *receiver) commit(asked batch) (why *Ending) {
	unit := r.agents.env.Journal.Immediate()
	var delivered, committed int64
	var refusal mq.Result
	save := func() bool {
		if refusal = r.save(unit, batch{asked.luwid, delivered}, delivered-committed); !refusal.Failed() {
			committed = delivered
		}
		return !refusal.Failed()
	}
	rest := r.held
	for ; len(rest) > 0 && why == nil && !refusal.Failed(); rest = rest[1:] {
		in := &rest[0]
		switch result := r.deliver(unit, in, save); {
		case !result.Failed() && !in.Fast:
			delivered++
		case !result.Failed():
		case in.Fast:
			r.discard(in, result)
		case r.isQuiescing():
			why = errStopped
		default:
			why = failed(Undeliverable, in.QName, result)
		}
	}
	if refusal.Failed() || !save() {
		why = unstored(refusal)
		if !uow.Refused(refusal) { // nothing is known of the write, so the batch must stay in doubt
			return why
		}
	}
	for i := range rest {
		if rest[i].Fast { // the sender no longer has it
			r.deliverFast(&rest[i])
		}
	}
	if why == nil {
		r.note(func(s *Status) { s.countBatch(r.messages) })
	}
	r.dropBatch()
	r.show(r.record)
	if failure := r.wire.send(committedFrame, mark{batch: batch{asked.luwid, committed}}.encode()); failure != nil {
		return failure
	}
	return why
}

// save commits a unit with the position that it reaches, which is more messages on from the last.
func (r *receiver) save(unit *uow.Unit, reached batch, more int64) mq.Result {
	r.enter(mq.MQCHSSTATE_END_OF_BATCH)
	if more == 0 {
		return unit.Commit()
	}
	return r.record.commit(unit, func(s *state) { s.last, s.sequence = reached, after(s.sequence, more, int64(r.Terms.SeqWrap)) })
}

func (r *receiver) dropBatch() {
	for i := range r.held {
		r.held[i].frame.free()
	}
	clear(r.held)
	r.held, r.numbered, r.messages, r.bytes = r.held[:0], 0, 0, 0
}
