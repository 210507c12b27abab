package message

import (
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Delay says when and where a message on the staging queue is to be delivered. It is no part of the message's data
// or descriptor, so no program can forge one. It does not change once its message is on a queue.
type Delay struct {
	// Due is in Unix nanoseconds.
	Due int64
	To  Target
}

// Target is a queue, a subscription, or another queue manager whose subscribers want a publication.
type Target struct {
	// QMgrName and QName are a queue, as the sender named it.
	QMgrName, QName string
	// TemporaryID is the id of a temporary queue, whose name a later one may take.
	TemporaryID  uint64
	Subscription mq.ID
	Peer         string
}

// The fields of a stored delay.
const (
	tagDue store.Tag = iota + 1
	tagTargetQMgr
	tagTargetQ
	tagTargetTemporary
	tagTargetSubscription
	tagTargetPeer
)

func (d *Delay) encode() []byte {
	b := store.Builder{}.Int(tagDue, d.Due)
	switch to := &d.To; {
	case to.Subscription != mq.ID{}:
		return b.Bytes(tagTargetSubscription, to.Subscription[:])
	case to.Peer != "":
		return b.Text(tagTargetPeer, to.Peer)
	default:
		return b.Text(tagTargetQMgr, to.QMgrName).Text(tagTargetQ, to.QName).Int(tagTargetTemporary, int64(to.TemporaryID))
	}
}

func (d *Delay) decode(stored []byte) error {
	return store.ReadFields(stored, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagDue:
			d.Due = f.Int()
		case tagTargetQMgr:
			d.To.QMgrName = string(f)
		case tagTargetQ:
			d.To.QName = string(f)
		case tagTargetTemporary:
			d.To.TemporaryID = uint64(f.Int())
		case tagTargetSubscription:
			copy(d.To.Subscription[:], f)
		case tagTargetPeer:
			d.To.Peer = string(f)
		}
		return nil
	})
}
