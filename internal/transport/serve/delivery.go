package serve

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

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
)

func (d *dispatcher) runGet(ctx context.Context, call *link.GetCall) mq.Result {
	r := d.resumable
	if r != nil {
		call.Keep, r.acknowledges = r.keepDelivery, call.Acknowledge
	}
	result := d.link.Get(ctx, call)
	if r.delivering() && !r.acknowledges && r.delivery.HasReports() {
		r.confirm()
	}
	call.Acknowledge = r.awaitsAcknowledgement()
	return result
}

func (r *resumable) keepDelivery(delivery link.Delivery) { r.delivery = delivery }

func (r *resumable) delivering() bool { return r != nil && r.delivery != nil }

func (r *resumable) awaitsAcknowledgement() bool { return r.delivering() && r.acknowledges }

func (r *resumable) confirm() { r.settle(link.Delivery.Confirm) }

func (r *resumable) restore() {
	r.settle(func(delivery link.Delivery) {
		delivery.Restore()
		r.restored = true
	})
}

// giveUp takes silence as a sign of trouble only from a client that acknowledges.
func (r *resumable) giveUp() {
	if r.acknowledges {
		r.settle(link.Delivery.GiveUp)
	} else {
		r.confirm()
	}
}

// settle returns once the delivery, if any, has been settled, by this caller or by another.
func (r *resumable) settle(how func(link.Delivery)) {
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
		h, _, err := s.reader.Next(0)
		if err == nil && h.Kind == protocol.KindAcknowledgement {
			r.confirm()
		} else if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
	}
}
