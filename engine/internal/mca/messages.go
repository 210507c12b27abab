package mca

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Transmission is a message without its MQXQH, and the address that was in that.
// What crosses the channel is MD, Body, Properties, Origin and the time left until Expires. Sender is nil on arrival.
type Transmission struct {
	*message.Message
	QMgrName, QName string
	// Fast is set on a non-persistent message of a channel with NPMSPEED(FAST), which is discarded rather than end the channel.
	Fast bool
}

// Departure decides what becomes of each message at the sending end.
type Departure interface {
	// Prepare may give t another Message, as CONVERT does, but must not change the one that it has. A failure leads to Reject.
	// The agreed MAXMSGL is applied afterwards.
	Prepare(t *Transmission) mq.Result
	// Reject disposes of a message that cannot be sent, in a unit that will also remove it from the transmission queue.
	// If it has no proper MQXQH, t is the whole message, addressed to the transmission queue.
	// If Reject fails, its puts are undone, the message stays, and the conversation ends as Undeliverable.
	Reject(unit *uow.Unit, t *Transmission, refusal mq.Result) mq.Result
}

// Arrival decides what becomes of each message at the receiving end.
type Arrival interface {
	// Deliver puts a message where it belongs, or disposes of it, in d's unit. It may change or keep the message.
	// If it fails, its puts are undone, the message stays with the sender, and the conversation ends as Undeliverable.
	Deliver(d *Delivery, t *Transmission) mq.Result
}

// Delivery is the receiving end's work on one batch.
type Delivery struct {
	Unit *uow.Unit
	// Pause is for message retry, when the present message has added nothing to Unit. It commits the earlier messages,
	// so that programs can make room, and waits by the queue manager's clock. If it returns false, Deliver must fail at once.
	Pause func(time.Duration) bool
}
