package uow

import (
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// readTogether is how many short records are read at a time.
const readTogether = 256

// Read is queue.Env.Read.
func (j *Journal) Read(r queue.Reading) mq.Result {
	for rest := r.Messages; len(rest) > 0; {
		count := 1
		for count < min(len(rest), readTogether) && !rest[count-1].Long {
			count++
		}
		if err := j.readSome(r, rest[:count]); err != nil {
			return j.stop(err)
		}
		rest = rest[count:]
	}
	return mq.OK
}

func (j *Journal) readSome(r queue.Reading, messages []queue.Stored) error {
	records, err := j.readRecords(messages)
	if err != nil && !errors.Is(err, store.ErrDamaged) {
		return err
	}
	for i, at := range messages {
		var m *message.Message
		if records != nil {
			m, err = j.decode(at, records[i], r.NeedsBody)
		} else { // one is missing, and only single reads say which
			m, err = j.readOne(at, r.NeedsBody)
		}
		switch {
		case err == nil:
			r.Visit(at, m)
		case !errors.Is(err, store.ErrDamaged) || r.Left == nil || !r.Left(at):
			return err
		}
	}
	return nil
}

// readRecords returns nil for a single message, whose record is cheaper to read alone.
func (j *Journal) readRecords(messages []queue.Stored) ([][]byte, error) {
	if len(messages) == 1 {
		return nil, nil
	}
	keys := make([][]byte, len(messages))
	for i, at := range messages {
		keys[i] = store.Key(at.Entry.ID())
	}
	return store.ReadRecords(j.store, store.Messages, keys)
}

func (j *Journal) readOne(at queue.Stored, needsBody func(*mq.MD) bool) (*message.Message, error) {
	stored, err := j.store.ReadRecord(store.Messages, store.Key(at.Entry.ID()))
	if err != nil {
		return nil, err
	}
	return j.decode(at, stored, needsBody)
}

func (j *Journal) decode(at queue.Stored, stored []byte, needsBody func(*mq.MD) bool) (*message.Message, error) {
	m := new(message.Message)
	_, _, err := m.Decode(stored)
	if err == nil && needsBody != nil && needsBody(&m.MD) {
		err = j.readBody(m, at.Body, at.SoleBody)
	}
	return m, err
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
