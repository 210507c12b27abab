package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// recordBytes is more than a message's record takes, besides its properties and its sender's name.
	recordBytes = 576
	// A write is on disk twice for a while: in the log and a table, or in two tables.
	diskCopies = 2
	// shortMessage is the most that a message may take to go in by an overdraft.
	shortMessage = 64 << 10
)

// charge is the disk space that a unit holds for a message, so that its commit will not be refused.
type charge struct {
	grant
	// put is the put that the charge is undone with.
	put  Savepoint
	body *message.Body
}

func (u *Unit) chargePut(q *queue.Queue, m *message.Message) mq.Result {
	return u.charge(m, 0, u.Savepoint(), mq.MQRC_Q_SPACE_NOT_AVAILABLE, func() purpose {
		switch {
		case u.Moving:
			return forRewrite
		case int64(len(m.Body.Data))+m.PropertiesBytes() > shortMessage:
		case u.draining:
			return forReply
		case q.Status().Depth == 0:
			return forEmptyQueue
		}
		return forBacklog
	})
}

// ChargeRetained sets disk space aside for a publication that a participant will store.
// The charge counts as older than the present savepoint, which a later call that fails may share.
func (u *Unit) ChargeRetained(topic string, m *message.Message) mq.Result {
	if !u.stores(m) {
		return mq.OK
	}
	return u.charge(m, len(topic), u.Savepoint()-1, mq.MQRC_PUT_NOT_RETAINED, func() purpose { return forBacklog })
}

// RefundRetained undoes the latest ChargeRetained, once the puts made since have been undone.
func (u *Unit) RefundRetained(m *message.Message) {
	if u.stores(m) {
		u.endCharges(len(u.charges)-1, false)
	}
}

func (u *Unit) stores(m *message.Message) bool { return m.Persistent() && u.journal.Durable() }

func (u *Unit) charge(m *message.Message, keyBytes int, put Savepoint, reason int32, purposeOf func() purpose) mq.Result {
	// The copies of a publication follow each other, and share one body.
	shared := len(u.charges) > 0 && u.charges[len(u.charges)-1].body == m.Body
	g, result := u.journal.charge(messageCost(m, !shared)+diskCopies*int64(keyBytes), reason, purposeOf)
	if !result.Failed() {
		u.charges = append(u.charges, charge{g, put, m.Body})
	}
	return result
}

// chargeBatch pays for the rest of a prepared batch: definitions, and whatever participants have not paid for.
func (u *Unit) chargeBatch() mq.Result {
	p := forDefinition
	if len(u.participants) > 0 {
		p = forBacklog
	}
	g, result := u.journal.chargeBatch(&u.batch, u.charged(), p, u.fullReason())
	if g.bytes > 0 {
		u.charges = append(u.charges, charge{grant: g, put: u.Savepoint()})
	}
	return result
}

func messageCost(m *message.Message, withBody bool) int64 {
	bytes := recordBytes + m.PropertiesBytes()
	if m.Sender != nil {
		bytes += int64(len(m.Sender.User) + len(m.Sender.Family.ClientID) + len(m.Sender.Anonymous))
	}
	if withBody {
		bytes += int64(len(m.Body.Data))
	}
	return diskCopies * bytes
}

// removalCost is messageCost for a stored message, as far as that is known without reading it.
func removalCost(e *queue.Entry, withBody bool) int64 {
	if withBody {
		return diskCopies * (recordBytes + int64(e.Record.Length))
	}
	return diskCopies * recordBytes
}

func (u *Unit) charged() (bytes int64) {
	for _, c := range u.charges {
		bytes += c.bytes
	}
	return bytes
}

func (u *Unit) undoCharges(since Savepoint) {
	kept := len(u.charges)
	for kept > 0 && u.charges[kept-1].put >= since {
		kept--
	}
	u.endCharges(kept, false)
}

func (u *Unit) endCharges(kept int, written bool) {
	for _, c := range u.charges[kept:] {
		u.journal.ledger.end(c.grant, written)
	}
	clear(u.charges[kept:])
	u.charges = u.charges[:kept]
}
