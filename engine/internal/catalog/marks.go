package catalog

import (
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Marks are what is stored with a message channel's definition, and is none of its attributes.
type Marks struct {
	// Dormant is set on a channel whose record has no marks, and so was written by a release that ran no message channels.
	Dormant bool
	// Started makes the channel start again with the queue manager.
	Started bool
	// TriggerOff is set while the channel owes its transmission queue a TRIGGER.
	TriggerOff bool
	// Retries is as it was when the queue manager last ended in good order.
	Retries Retries
}

// Retries counts how many of SHORTRTY and LONGRTY have been used.
type Retries struct{ Short, Long int32 }

// The fields of stored marks. Each is left out if it is zero.
const (
	tagStarted store.Tag = iota + 1
	tagTriggerOff
	tagShortRetries
	tagLongRetries
)

// IsMessageChannel recognises a sender, receiver, server or requester.
func IsMessageChannel(definition *attr.Object) bool {
	kind := definition.Kind()
	return kind == attr.Sender || kind == attr.Receiver || kind == attr.Server || kind == attr.Requester
}

// Marks returns a message channel's marks.
func (o *Object) Marks() Marks {
	if marks := o.marks.Load(); marks != nil {
		return *marks
	}
	return Marks{}
}

// SetMarks stores a message channel's marks, if they have changed.
func (c *Catalog) SetMarks(o *Object, marks Marks) mq.Result {
	old := o.Marks()
	if marks == old {
		return mq.OK
	}
	c.storing.Lock()
	defer c.storing.Unlock()
	o.marks.Store(&marks)
	var batch store.Batch
	c.Write(&batch, o)
	result := c.env.Journal.Rewrite(&batch) // a full disk must not keep a channel from emptying its queue
	if result.Failed() {
		o.marks.Store(&old)
	}
	return result
}

func (m Marks) encode() (fields store.Builder) {
	if m.Started {
		fields = fields.Int(tagStarted, 1)
	}
	if m.TriggerOff {
		fields = fields.Int(tagTriggerOff, 1)
	}
	if m.Retries != (Retries{}) {
		fields = fields.Int(tagShortRetries, int64(m.Retries.Short)).Int(tagLongRetries, int64(m.Retries.Long))
	}
	return fields
}

func decodeMarks(fields []byte) (m Marks, err error) {
	err = store.ReadFields(fields, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagStarted:
			m.Started = true
		case tagTriggerOff:
			m.TriggerOff = true
		case tagShortRetries:
			m.Retries.Short = int32(f.Int())
		case tagLongRetries:
			m.Retries.Long = int32(f.Int())
		}
		return nil
	})
	return m, err
}
