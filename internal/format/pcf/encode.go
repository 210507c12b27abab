package pcf

import (
	"strings"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Encode returns the message in the byte order of an MQMD's Encoding.
// The strings of a list are padded with blanks to the length of the longest.
func (m *Message) Encode(encoding int32) []byte {
	e := encoder{order: orderOf(encoding)}
	e.longs(m.Type, mq.MQCFH_STRUC_LENGTH, m.Version, m.Command, m.MsgSeqNumber, m.Control, m.CompCode, m.Reason, int32(len(m.Parameters)))
	e.parameters(m.Parameters)
	return e.out
}

// Encode returns the parameter alone, in the byte order of an MQMD's Encoding.
func (p Parameter) Encode(encoding int32) []byte {
	e := encoder{order: orderOf(encoding)}
	e.parameters([]Parameter{p})
	return e.out
}

type encoder struct {
	order header.Order
	out   []byte
}

func (e *encoder) longs(values ...int32) {
	for _, value := range values {
		e.out = e.order.AppendUint32(e.out, uint32(value))
	}
}

func (e *encoder) parameters(parameters []Parameter) {
	for _, p := range parameters {
		start, s := len(e.out), shapes[p.Type]
		if p.Type == mq.MQCFT_GROUP {
			p.Ints = []int64{int64(len(p.Members))}
		}
		e.longs(p.Type, 0, p.ID)
		if s.operator {
			e.longs(p.Operator)
		}
		if s.ccsid {
			e.longs(p.CCSID)
		}
		if s.count {
			e.longs(int32(len(p.Ints) + len(p.Strings)))
		}
		if s.reserved {
			e.longs(0)
		}
		if s.intSize == 0 {
			e.strings(p.Strings)
		}
		for _, value := range p.Ints {
			if s.intSize == 8 {
				e.out = e.order.AppendUint64(e.out, uint64(value))
			} else {
				e.longs(int32(value))
			}
		}
		e.order.PutUint32(e.out[start+4:], uint32(len(e.out)-start))
		e.parameters(p.Members)
	}
}

func (e *encoder) strings(values []string) {
	width := 0
	for _, value := range values {
		width = max(width, len(value))
	}
	e.longs(int32(width))
	for _, value := range values {
		e.out = append(append(e.out, value...), strings.Repeat(" ", width-len(value))...)
	}
	e.out = append(e.out, make([]byte, -len(e.out)&3)...)
}
