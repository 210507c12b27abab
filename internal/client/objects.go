package client

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

var errNullHobj = mq.Fail(mq.MQRC_HOBJ_ERROR, "the Hobj pointer is null")

// Open is MQOPEN.
func Open(thread Thread, hconn mq.Hconn, od *mq.OD, options int32, hobj *mq.Hobj) mq.Result {
	if hobj != nil {
		*hobj = mq.MQHO_UNUSABLE_HOBJ
	}
	return onConnection(thread, hconn, func(c *connection) (result mq.Result) {
		call := link.OpenCall{Options: options}
		call.OD, result = checkOD(od)
		if result.Failed() {
			return result
		}
		if hobj == nil {
			return errNullHobj
		}
		if result = c.use().Open(&call); !result.Failed() {
			returnOD(od, &call.OD)
			*hobj = call.Handle
		}
		od.Responses = call.OD.Responses
		return result
	})
}

func closeObject(thread Thread, hconn mq.Hconn, hobj *mq.Hobj, options int32) mq.Result {
	return onConnection(thread, hconn, func(c *connection) (result mq.Result) {
		if hobj == nil {
			return errNullHobj
		}
		if result = c.use().Close(&link.CloseCall{Handle: *hobj, Options: options}); !result.Failed() {
			*hobj = mq.MQHO_UNUSABLE_HOBJ
		}
		return result
	})
}

// Attributes are the arrays of MQINQ and MQSET.
type Attributes struct {
	Selectors Array[int32]
	Ints      Array[int32]
	Chars     Array[byte]
}

func (a Attributes) check(hobj mq.Hobj) (link.AttributesCall, mq.Result) {
	if a.Selectors.Count > mq.MaxSelectors {
		return link.AttributesCall{}, mq.Failf(mq.MQRC_SELECTOR_LIMIT_EXCEEDED, "one call takes at most %d selectors", mq.MaxSelectors)
	}
	selectors, ofSelectors := a.Selectors.check("Selectors", mq.MQRC_SELECTOR_COUNT_ERROR, mq.MQRC_SELECTOR_ERROR)
	ints, ofInts := a.Ints.check("IntAttrs", mq.MQRC_INT_ATTR_COUNT_ERROR, mq.MQRC_INT_ATTRS_ARRAY_ERROR)
	chars, ofChars := a.Chars.check("CharAttrs", mq.MQRC_CHAR_ATTR_LENGTH_ERROR, mq.MQRC_CHAR_ATTRS_ERROR)
	return link.AttributesCall{Handle: hobj, Selectors: selectors, Ints: ints, Chars: chars}, cmp.Or(ofSelectors, ofInts, ofChars)
}

// Inquire is MQINQ.
func Inquire(thread Thread, hconn mq.Hconn, hobj mq.Hobj, attributes Attributes) mq.Result {
	return onConnection(thread, hconn, func(c *connection) mq.Result {
		callers, result := attributes.check(hobj)
		if result.Failed() {
			return result
		}
		call := link.AttributesCall{
			Handle: hobj, Selectors: callers.Selectors,
			IntRoom: attributes.Ints.Count, CharRoom: attributes.Chars.Count,
		}
		if result = c.use().Inquire(&call); !result.Failed() {
			copy(callers.Ints, call.Ints)
			copy(callers.Chars, call.Chars)
		}
		return result
	})
}

// maxSetChars is more than the selectors of one MQSET can use.
const maxSetChars = mq.MaxSelectors * mq.MQ_TRIGGER_DATA_LENGTH

// Set is MQSET.
func Set(thread Thread, hconn mq.Hconn, hobj mq.Hobj, attributes Attributes) mq.Result {
	return onConnection(thread, hconn, func(c *connection) mq.Result {
		call, result := attributes.check(hobj)
		if result.Failed() {
			return result
		}
		call.Ints = call.Ints[:min(len(call.Ints), mq.MaxSelectors)]
		call.Chars = call.Chars[:min(len(call.Chars), maxSetChars)]
		return c.use().Set(&call)
	})
}

// Command runs one MQSC command, and fills in the call's outputs.
func Command(thread Thread, hconn mq.Hconn, call *link.CommandCall) mq.Result {
	return onConnection(thread, hconn, func(c *connection) mq.Result { return c.use().Command(call) })
}

// Refuse answers a verb that emcue does not have, after the checks that every verb makes of its connection.
func Refuse(thread Thread, hconn mq.Hconn, verb string) mq.Result {
	return onConnection(thread, hconn, func(*connection) mq.Result { return mq.Unsupported(verb) })
}
