package bag

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// itemTypes gives the type of item that each PCF structure holds.
var itemTypes = func() map[int32]int32 {
	types := map[int32]int32{}
	for itemType, k := range kinds {
		types[k.single] = itemType
		types[cmp.Or(k.list, k.single)] = itemType
	}
	return types
}()

// FromBuffer is mqBufferToBag. The buffer may be longer than its message. A failure leaves the bag as it was.
func FromBuffer(options Handle, buffer client.Array[byte], handle Handle) mq.Result {
	if options != mq.MQHB_NONE {
		return errReservedOptions
	}
	if result := checkReceiver(handle); result.Failed() {
		return result
	}
	data, result := client.CheckBuffer(buffer)
	if result.Failed() {
		return result
	}
	return load(handle, data, mq.MQCCSI_DEFAULT)
}

// checkReceiver checks that a bag can take a message, before one is taken from a queue.
func checkReceiver(handle Handle) mq.Result {
	return altering(handle, func(b *bag) mq.Result {
		if b.has(mq.MQCBO_GROUP_BAG) {
			return errGroupBag
		}
		return mq.OK
	})
}

// load replaces a bag's contents with a message.
func load(handle Handle, data []byte, ccsid int32) mq.Result {
	return altering(handle, func(b *bag) mq.Result {
		loaded, result := decode(data, ccsid, b.options)
		if result.Failed() {
			return result
		}
		if result := register(loaded.owned(nil)...); result.Failed() {
			return result
		}
		b.clear()
		b.system, b.items = loaded.system, loaded.items
		return mq.OK
	})
}

// decode makes a bag that has no handle yet. ccsid is that of the strings that name none.
func decode(data []byte, ccsid, options int32) (*bag, mq.Result) {
	m, result := pcf.DecodeLeading(data[:min(len(data), mq.MaxMessageLength)], mq.MQENC_NATIVE)
	if result.Failed() {
		return nil, mq.Fail(mq.MQRC_BAG_CONVERSION_ERROR, result.Why)
	}
	b := newBag(options)
	b.system[-mq.MQIASY_TYPE], b.system[-mq.MQIASY_VERSION], b.system[-mq.MQIASY_COMMAND] = m.Type, m.Version, m.Command
	b.system[-mq.MQIASY_MSG_SEQ_NUMBER], b.system[-mq.MQIASY_CONTROL] = m.MsgSeqNumber, m.Control
	b.system[-mq.MQIASY_COMP_CODE], b.system[-mq.MQIASY_REASON] = m.CompCode, m.Reason
	r := reader{ccsid: ccsid}
	return b, r.fill(b, m.Parameters)
}

type reader struct {
	ccsid int32
	items int
}

func (r *reader) fill(b *bag, parameters []pcf.Parameter) (result mq.Result) {
	add := func(it item) {
		r.items++
		if r.items > maxItems {
			result = errTooMany
		} else if !result.Failed() {
			result = b.add(it)
		}
	}
	for _, p := range parameters {
		it := item{selector: p.ID, itemType: itemTypes[p.Type], operator: p.Operator}
		if kinds[it.itemType].chars {
			it.ccsid = cmp.Or(p.CCSID, r.ccsid)
		}
		if p.Type == mq.MQCFT_GROUP {
			it.nested, it.ownsNested = newBag(mq.MQCBO_SYSTEM_BAG|mq.MQCBO_GROUP_BAG), true
			result = r.fill(it.nested, p.Members)
			add(it)
		}
		for _, it.integer = range p.Ints {
			add(it)
		}
		for _, it.text = range p.Strings {
			add(it)
		}
		if result.Failed() {
			return result
		}
	}
	b.positions = nil // of thousands of replies, most are never searched
	return mq.OK
}
