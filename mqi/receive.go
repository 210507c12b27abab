package mqi

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"sync"
)

// Message is what [MQObject.Receive] returns. It shares no memory with any other message.
type Message struct {
	MD   *MQMD
	Data []byte
}

// scratch holds the buffers of a first attempt. A longer message costs a second get.
var scratch = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// Receive gets one whole message, whatever its length.
//
// match and gmo are as for Get, but are not changed, and MQGMO_ACCEPT_TRUNCATED_MSG has no effect. A nil match takes
// any message. A nil gmo waits without limit and gets outside a unit of work.
//
// If ctx ends first, Receive returns ctx.Err() and no message has been removed. A message that was removed is always
// returned, even as ctx ends, and even with a warning: it is there whenever its MD is not nil.
func (o MQObject) Receive(ctx context.Context, match *MQMD, gmo *MQGMO) (Message, error) {
	first := scratch.Get().(*[64 << 10]byte)
	defer scratch.Put(first)
	// Another program may take the message between attempts. The buffer grows each time, so they come to an end.
	for buffer := first[:]; ctx.Err() == nil; {
		md, options := copyMatch(match), copyOptions(gmo)
		length, hidden, result := o.get(ctx, md, options, buffer, &buffer)
		switch {
		case result.Reason == MQRC_TRUNCATED_MSG_FAILED && length > len(buffer):
			buffer = make([]byte, length)
		case result.Reason == MQRC_NO_MSG_AVAILABLE && ctx.Err() != nil:
			return Message{}, ctx.Err()
		case result.Failed():
			return Message{}, outcome("MQGET", result)
		default:
			data := buffer[hidden:min(length, len(buffer))]
			if len(buffer) <= len(first) {
				data = bytes.Clone(data)
			}
			return Message{MD: md, Data: data}, outcome("MQGET", result)
		}
	}
	return Message{}, ctx.Err()
}

// Messages calls [MQObject.Receive] once for each iteration of a loop. Nothing is read ahead, so leaving the loop loses nothing.
//
// The loop ends quietly when gmo's wait, if any, finds no message. Any other failure, or the end of ctx, is its last
// value. A warning comes with its message, and the loop goes on. MQGMO_BROWSE_FIRST applies to the first message,
// and MQGMO_BROWSE_NEXT to the rest.
func (o MQObject) Messages(ctx context.Context, match *MQMD, gmo *MQGMO) iter.Seq2[Message, error] {
	return func(yield func(Message, error) bool) {
		options := copyOptions(gmo)
		for {
			message, err := o.Receive(ctx, match, options)
			if errors.Is(err, ErrNoMsgAvailable) || !yield(message, err) || message.MD == nil {
				return
			}
			if options.Options&MQGMO_BROWSE_FIRST != 0 {
				options.Options = options.Options&^MQGMO_BROWSE_FIRST | MQGMO_BROWSE_NEXT
			}
		}
	}
}

func copyMatch(match *MQMD) *MQMD {
	if match == nil {
		md := NewMQMD()
		md.Version = MQMD_VERSION_2 // so that group fields arrive here, and not in front of the data
		return md
	}
	md := *match
	md.MsgId, md.CorrelId = bytes.Clone(md.MsgId), bytes.Clone(md.CorrelId)
	md.GroupId, md.AccountingToken = bytes.Clone(md.GroupId), bytes.Clone(md.AccountingToken)
	return &md
}

func copyOptions(gmo *MQGMO) *MQGMO {
	if gmo == nil {
		options := NewMQGMO()
		options.Options = MQGMO_WAIT | MQGMO_NO_SYNCPOINT
		return options
	}
	options := *gmo
	options.Options &^= MQGMO_ACCEPT_TRUNCATED_MSG
	options.MsgToken = bytes.Clone(options.MsgToken)
	return &options
}
