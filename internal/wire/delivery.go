package wire

// A client that can reconnect acknowledges each message that it gets outside syncpoint, before its program sees it.
// Until then the queue manager keeps the message. What ends the wait:
//
//	an acknowledgement, a later call, or a Resume that names a later call    Confirm
//	a reply that was not sent in full, or a Resume that names this get       Restore
//	the end of the time or room to remember the connection, or of the engine GiveUp
//
// So a message is restored only when it is certain that the program has not seen it.
// An older client sends no acknowledgement, and would put back a damaged copy. Its message is kept until its next call,
// unless that would delay a report.

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Delivery is a message that a get has removed, and that the queue manager still keeps.
// One of Confirm, Restore and GiveUp is called once, on any goroutine, perhaps after the connection has ended.
type Delivery interface {
	// Confirm lets the message go, because the client has it.
	Confirm()
	// Restore returns the message to its place, as if the get had not run.
	Restore()
	// GiveUp lets the message go, though nobody knows whether the client has it.
	GiveUp()
	// Bytes is the length of the message.
	Bytes() int
	// HasReports reports whether Confirm will show any reports of delivery.
	HasReports() bool
}

func (l *remoteLink) Get(ctx context.Context, call *GetCall) mq.Result {
	call.acknowledge = l.channel != nil && l.channel.Resumable
	result := invoke(ctx, l, verbGet, getFields, call)
	if call.acknowledge && l.ended.Load() == nil {
		l.out.startFrame(header{kind: kindAcknowledgement, verb: verbGet, id: l.lastID})
		if err := l.carrier.send(l.out.buf); err != nil {
			l.end(err.Error()) // for the next call, whose Break then shows that this one was answered
		}
	}
	call.acknowledge = false
	return result
}

func (d *dispatcher) runGet(ctx context.Context, call *GetCall) mq.Result {
	r := d.resumable
	if r != nil {
		call.Keep, r.acknowledges = r.keepDelivery, call.acknowledge
	}
	result := d.link.Get(ctx, call)
	if r.delivering() && !r.acknowledges && r.delivery.HasReports() {
		r.confirm()
	}
	call.acknowledge = r.awaitsAcknowledgement()
	return result
}

func (r *resumable) keepDelivery(delivery Delivery) { r.delivery = delivery }

func (r *resumable) delivering() bool { return r != nil && r.delivery != nil }

func (r *resumable) awaitsAcknowledgement() bool { return r.delivering() && r.acknowledges }

func (r *resumable) confirm() { r.settle(Delivery.Confirm) }

func (r *resumable) restore() {
	r.settle(func(delivery Delivery) {
		delivery.Restore()
		r.restored = true
	})
}

// giveUp takes silence as a sign of trouble only from a client that acknowledges.
func (r *resumable) giveUp() {
	if r.acknowledges {
		r.settle(Delivery.GiveUp)
	} else {
		r.confirm()
	}
}

// settle returns once the delivery, if any, has been settled, by this caller or by another.
func (r *resumable) settle(how func(Delivery)) {
	if r == nil {
		return
	}
	r.settling.Lock()
	defer r.settling.Unlock()
	if delivery := r.delivery; delivery != nil {
		r.delivery = nil
		how(delivery)
	}
}

// writeReply reports whether the reply has gone. If it has not, its message is restored.
func (s *session) writeReply(reply []byte) bool {
	r := s.dispatcher.resumable
	// The first write to a dead TCP peer succeeds.
	if r.delivering() && s.conn.hungUp() || !s.write(reply) {
		r.restore()
		return false
	}
	return true
}

// lastAcknowledgementTimeout is how long a connection that the queue manager is ending waits for one.
const lastAcknowledgementTimeout = time.Second

// awaitLastAcknowledgement keeps an orderly end from leaving a delivery in doubt.
func (s *session) awaitLastAcknowledgement() {
	r := s.dispatcher.resumable
	for deadline := time.Now().Add(lastAcknowledgementTimeout); r.awaitsAcknowledgement() && time.Now().Before(deadline); {
		s.readUntil(deadline)
		h, _, err := s.reader.next(0)
		if err == nil && h.kind == kindAcknowledgement {
			r.confirm()
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
	}
}
