// Package pcf reads and writes messages in the programmable command format, in either byte order.
// Strings are left in the character set that they came in.
package pcf

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Message is an MQCFH and the structures after it.
type Message struct {
	Type, Version, Command int32
	MsgSeqNumber, Control  int32
	CompCode, Reason       int32
	Parameters             []Parameter
}

// Parameter is any of the structures that follow a header. Type says which, and so which other fields count.
type Parameter struct {
	Type     int32 // an MQCFT value
	ID       int32
	Operator int32 // of a filter
	CCSID    int32 // of strings; 0 is that of the message
	// Ints and Strings hold a list, or one value. Strings keep their padding, and byte strings are among them.
	Ints    []int64
	Strings []string
	Members []Parameter // of a group
}

// Int returns an MQCFIN.
func Int(id, value int32) Parameter {
	return Parameter{Type: mq.MQCFT_INTEGER, ID: id, Ints: []int64{int64(value)}}
}

// String returns an MQCFST.
func String(id int32, value string) Parameter {
	return Parameter{Type: mq.MQCFT_STRING, ID: id, Strings: []string{value}}
}

// shape lists the fields that a structure has after its type, length and id, in their order.
type shape struct {
	operator, ccsid, count, reserved bool
	// intSize is the size of each integer. It is 0 for strings, which have their length next.
	intSize int
	// The reasons for a wrong StrucLength, Count and string length.
	badLength, badCount, badWidth int32
}

var shapes = map[int32]shape{
	mq.MQCFT_INTEGER:        {intSize: 4, badLength: mq.MQRCCF_CFIN_LENGTH_ERROR},
	mq.MQCFT_INTEGER64:      {reserved: true, intSize: 8, badLength: mq.MQRCCF_CFIN_LENGTH_ERROR},
	mq.MQCFT_INTEGER_LIST:   {count: true, intSize: 4, badLength: mq.MQRCCF_CFIL_LENGTH_ERROR, badCount: mq.MQRCCF_CFIL_COUNT_ERROR},
	mq.MQCFT_INTEGER64_LIST: {count: true, intSize: 8, badLength: mq.MQRCCF_CFIL_LENGTH_ERROR, badCount: mq.MQRCCF_CFIL_COUNT_ERROR},
	mq.MQCFT_INTEGER_FILTER: {operator: true, intSize: 4, badLength: mq.MQRCCF_CFIF_LENGTH_ERROR},
	mq.MQCFT_STRING:         {ccsid: true, badLength: mq.MQRCCF_CFST_LENGTH_ERROR, badWidth: mq.MQRCCF_CFST_STRING_LENGTH_ERR},
	mq.MQCFT_STRING_LIST: {
		ccsid: true, count: true,
		badLength: mq.MQRCCF_CFSL_LENGTH_ERROR, badCount: mq.MQRCCF_CFSL_COUNT_ERROR, badWidth: mq.MQRCCF_CFSL_STRING_LENGTH_ERR,
	},
	mq.MQCFT_STRING_FILTER:      {operator: true, ccsid: true, badLength: mq.MQRCCF_CFSF_LENGTH_ERROR, badWidth: mq.MQRCCF_CFSF_FILTER_VAL_LEN_ERR},
	mq.MQCFT_BYTE_STRING:        {badLength: mq.MQRCCF_CFBS_LENGTH_ERROR, badWidth: mq.MQRCCF_CFBS_STRING_LENGTH_ERR},
	mq.MQCFT_BYTE_STRING_FILTER: {operator: true, badLength: mq.MQRCCF_CFBF_LENGTH_ERROR, badWidth: mq.MQRCCF_CFBF_FILTER_VAL_LEN_ERR},
	// A group is laid out as one integer: the number of its members, which follow it.
	mq.MQCFT_GROUP: {intSize: 4, badLength: mq.MQRCCF_CFGR_LENGTH_ERROR},
}

func orderOf(encoding int32) header.Order { return header.Description{Encoding: encoding}.Order() }

// ConvertStrings puts every character string in another CCSID. ccsid and encoding are those that the message came with.
// After a failure the message is converted in part, and of no use.
func (m *Message) ConvertStrings(ccsid, encoding, toCCSID, toEncoding int32) mq.Result {
	to, result := charset.Target(toCCSID, toEncoding)
	if result.Failed() {
		return result
	}
	var convert func([]Parameter) mq.Result
	convert = func(parameters []Parameter) (result mq.Result) {
		for i := 0; i < len(parameters) && !result.Failed(); i++ {
			p := &parameters[i]
			if !shapes[p.Type].ccsid {
				result = convert(p.Members)
				continue
			}
			result = p.convertStrings(cmp.Or(p.CCSID, ccsid), encoding, to)
			if p.CCSID != mq.MQCCSI_DEFAULT {
				p.CCSID = toCCSID
			}
		}
		return result
	}
	return convert(m.Parameters)
}

func (p *Parameter) convertStrings(ccsid, encoding int32, to charset.Set) mq.Result {
	from, result := charset.Source(ccsid, encoding)
	if result.Failed() || from == to {
		return result
	}
	converted, width := make([][]byte, len(p.Strings)), 0
	for i, text := range p.Strings {
		if converted[i], result = charset.Append(nil, []byte(text), from, to); result.Failed() {
			return result
		}
		width = max(width, len(converted[i]))
	}
	for i, text := range converted {
		p.Strings[i] = string(to.Pad(text, width))
	}
	return mq.OK
}
