// Package delay delivers the messages on the staging queue when they are due.
//
// Invariants:
//
//   - A message leaves the staging queue in the commit that puts it on its queue or on the dead-letter queue,
//     so a crash neither loses nor repeats it.
//   - Messages are tried in order of due time, and then of put. The queue's schedule keeps that order, and lists only messages
//     that have a message.Delay. One that a program put straight on the queue has none, and is never touched.
//   - A message that can go nowhere, and must not be discarded, stays on the staging queue and joins its target's line.
//     Later ones for that target queue up behind it, and only the first of each line is tried again.
//   - The queue is open only while messages are being moved, so it can be cleared or deleted.
package delay

import (
	"context"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/attr"
)

const (
	// retry is how often the processor tries what it could not do.
	retry = time.Second
	// restRatio keeps very many lines from taking more than a small share of a processor.
	restRatio = 10
	// A commit moves messages until it has either of these.
	batchLength = 256
	batchBytes  = 1 << 20
)

// Processor is the delivery delay processor.
type Processor struct {
	conn    *agent.Conn
	catalog *catalog.Catalog
	broker  *pubsub.Broker

	// mu is held for a pass, and guards the rest.
	mu sync.Mutex
	// in is nil between passes.
	in   *agent.Input
	unit *uow.Unit
	// bytes is the length of the messages in the unit.
	bytes int64
	// moved has those messages, in order for each target.
	moved map[lineKey][]queue.Ticket
	lines lines
	// retryAt is when the lines are next tried, by the machine's clock.
	retryAt time.Time
}

// New returns a processor, which conn's Unpark must wake when the staging queue's schedule or any definition changes.
func New(conn *agent.Conn, c *catalog.Catalog, broker *pubsub.Broker) *Processor {
	return &Processor{conn: conn, catalog: c, broker: broker, unit: conn.Env.Journal.Immediate(),
		moved: map[lineKey][]queue.Ticket{}, lines: newLines()}
}

// Run delivers messages until ctx ends. With none waiting, it sleeps with no timer.
func (p *Processor) Run(ctx context.Context) {
	for ctx.Err() == nil {
		p.conn.Wait(ctx, p.pass(ctx, false))
	}
}

// CatchUp returns once everything that is due has been tried. It is for a clock that has jumped.
func (p *Processor) CatchUp(ctx context.Context) {
	p.pass(ctx, true)
	p.conn.Unpark() // Run's timer is out of date
}

// pass moves what is due, and returns when the next pass is needed, or the zero time for never.
func (p *Processor) pass(ctx context.Context, retryNow bool) (next time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := p.catalog.Find(attr.ClassQueue, route.StagingQueue)
	if o == nil || o.Queue == nil {
		p.lines = newLines()
		return time.Time{}
	}
	retrying := !p.lines.empty() && (retryNow || !time.Now().Before(p.retryAt))
	if (retrying || message.Passed(o.Queue.NextDue(), p.conn.Env.Now)) && !p.moveAll(ctx, retrying) {
		return time.Now().Add(retry)
	}
	if due := o.Queue.NextDue(); due != 0 {
		next = time.Now().Add(time.Unix(0, due).Sub(p.conn.Env.Now()))
	}
	if !p.lines.empty() && (next.IsZero() || p.retryAt.Before(next)) {
		return p.retryAt
	}
	return next
}

// moveAll reports false if the staging queue or the store cannot be read, or a commit is refused.
func (p *Processor) moveAll(ctx context.Context, retrying bool) bool {
	in, result := p.conn.Open(route.StagingQueue, false)
	if result.Failed() {
		return false
	}
	p.in = in
	defer func() {
		if p.unit.Active() { // the store has failed
			p.unit.Cancel()
		}
		in.Close()
		p.in = nil
	}()
	if in.Check().Failed() {
		return false
	}
	if retrying && !p.moveLines(ctx) {
		return false
	}
	// What falls due meanwhile is for the next pass, so that a steady flow cannot keep the lines from their turn.
	for now := p.conn.Env.Now().UnixNano(); ctx.Err() == nil; {
		ticket, found := in.Queue.Queue.PopDue(now)
		if !found {
			break
		}
		if !p.lines.holds(ticket) && !p.moveNew(ticket) {
			return false
		}
	}
	return p.commit()
}

func (p *Processor) moveLines(ctx context.Context) bool {
	began := time.Now()
	for key := range p.lines.byKey {
		if !p.moveLine(ctx, key) {
			return false
		}
	}
	p.retryAt = time.Now().Add(max(retry, restRatio*time.Since(began)))
	return true
}

// moveLine moves a line's messages, up to the first that must stay and hold up the rest.
func (p *Processor) moveLine(ctx context.Context, key lineKey) bool {
	for ticket, found := p.lines.first(key); found && ctx.Err() == nil; ticket, found = p.lines.first(key) {
		e, m, result := p.in.TakeTicket(ticket)
		if result.Failed() {
			return false
		}
		var refusal pubsub.Refusal
		if e != nil {
			refusal = p.move(ticket, e, m)
		}
		if refusal.Failed() && keyFor(key.to, ticket, refusal.Reason) == key {
			break
		}
		p.lines.dropFirst(key)
		if refusal.Failed() {
			p.hold(key.to, ticket, refusal)
		}
		if !p.commitIfFull() {
			return false
		}
	}
	return true
}

// moveNew deals with a message that has just fallen due.
func (p *Processor) moveNew(ticket queue.Ticket) bool {
	e, m, result := p.in.TakeTicket(ticket)
	if e == nil {
		return !result.Failed()
	}
	if key := (lineKey{to: m.Delay.To}); m.Persistent() && p.lines.byKey[key] != nil {
		p.in.GiveBack(e)
		p.lines.add(key, ticket)
	} else if refusal := p.move(ticket, e, m); refusal.Failed() {
		p.hold(m.Delay.To, ticket, refusal)
	}
	return p.commitIfFull()
}

func (p *Processor) hold(to message.Target, ticket queue.Ticket, refusal pubsub.Refusal) {
	if p.lines.empty() {
		p.retryAt = time.Now().Add(retry)
	}
	p.conn.Env.Log.DelayedMessageHeld(refusal.By.QName, refusal.Result)
	p.lines.add(keyFor(to, ticket, refusal.Reason), ticket)
}

// move adds a message's move to the unit, or gives the message back and returns why.
func (p *Processor) move(ticket queue.Ticket, e *queue.Entry, m *message.Message) pubsub.Refusal {
	p.unit.Moving = e.SoleRecord // or messages that fill the disk would stay where no consumer can get them
	if refusal := p.deliver(m); refusal.Failed() && !p.dispose(m, refusal) {
		p.in.GiveBack(e)
		return refusal
	}
	p.in.Remove(p.unit, e)
	p.bytes += m.Bytes()
	key := lineKey{to: m.Delay.To}
	p.moved[key] = append(p.moved[key], ticket)
	return pubsub.Refusal{}
}

func (p *Processor) commitIfFull() bool {
	return p.unit.Messages() < batchLength && p.bytes < batchBytes || p.commit()
}

// commit reports false if the store refuses. The unit's messages then go to the front of their lines, to keep their order.
func (p *Processor) commit() bool {
	refused := p.unit.Commit().Failed()
	if refused {
		p.retryAt = time.Now().Add(retry)
		for key, tickets := range p.moved {
			p.lines.addFirst(key, tickets)
		}
	}
	p.bytes = 0
	clear(p.moved)
	return !refused
}
