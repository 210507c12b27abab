package uow

import (
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/record"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Read is queue.Env.Read.
func (j *Journal) Read(e *queue.Entry, needsBody func(*mq.MD) bool) (*message.Message, mq.Result) {
	m := new(message.Message)
	stored, err := j.store.ReadRecord(store.Messages, record.Key(e.ID()))
	if err == nil {
		_, _, err = m.Decode(stored)
	}
	if err == nil && needsBody(&m.MD) {
		err = j.readBody(m, e.Record, e.SoleRecord)
	}
	if err != nil {
		return nil, j.stop(err)
	}
	return m, mq.OK
}

func (j *Journal) readBody(m *message.Message, body *message.StoredBody, sole bool) error {
	data, err := j.store.ReadBody(body.ID)
	if err != nil {
		return fmt.Errorf("message %X: %w", m.MD.MsgID, err)
	}
	if len(data) != int(body.Length) {
		return fmt.Errorf("%w: message %X has %d of its %d bytes", store.ErrDamaged, m.MD.MsgID, len(data), body.Length)
	}
	if sole {
		m.SetData(data)
	} else {
		m.Body = &message.Body{Data: data}
	}
	m.Body.Stored = body
	return nil
}
