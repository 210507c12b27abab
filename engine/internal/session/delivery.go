package session

import (
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// delivery is a message on its way to a client that can reconnect. It implements link.Delivery.
type delivery struct {
	work    *uow.Unit
	service *Service
	queue   *catalog.Object
	program string
	msgID   mq.ID
	bytes   int
}

// ownsTemporary reports whether the handle made its queue, which then ends with the connection.
func (h *handle) ownsTemporary() bool {
	return (h.created || h.fromSubscribe) && h.route != nil && !h.route.Local.Queue.Durable()
}

// removeNow ends a get outside syncpoint.
func (s *Session) removeNow(h *handle, call *link.GetCall, e *queue.Entry, joined []*queue.Entry) mq.Result {
	s.remove(s.immediate, e, joined)
	// If a break deletes the queue, there is nowhere to restore a message. The client is then given the lost reply instead.
	if call.Keep == nil || s.temporaries[h.route.Local] {
		return s.immediate.Commit()
	}
	d := &delivery{service: s.service, queue: h.route.Local, program: s.program, msgID: e.MD.MsgID, bytes: len(e.Body.Data)}
	for _, segment := range joined {
		d.bytes += len(segment.Body.Data)
	}
	result := s.immediate.Prepare()
	if !result.Failed() {
		result = s.immediate.Write()
	}
	if !result.Failed() {
		d.work = s.immediate.Detach()
		d.work.BeforeSync = s.peer.Blocking // the connection may be the one that restores it
		call.Keep(d)
	}
	return result
}

func (d *delivery) Bytes() int { return d.bytes }

func (d *delivery) HasReports() bool { return d.work.HasPuts() }

func (d *delivery) Confirm() { d.work.Settle() }

func (d *delivery) GiveUp() {
	d.service.manager.Log.DeliveryInDoubt(d.queue.Definition().Name(), d.msgID, d.program)
	d.work.Settle()
}

func (d *delivery) Restore() {
	m := d.service.manager
	if result := d.work.Cancel(); result.Failed() {
		m.Log.NotStoredAgain(d.queue.Definition().Name(), d.msgID, result)
	}
	// The getter's handle may have closed on a queue that then looked empty.
	m.InputClosed(d.queue)
}
