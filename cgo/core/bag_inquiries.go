package main

// #include "functions_gen.h"
import "C"

import (
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/client/bag"
	"github.com/emcue-mq/emcue/internal/mq"
)

func bagQuery(hbag C.MQHBAG, selector, index C.MQLONG) bag.Query {
	return bag.Query{Bag: bag.Handle(hbag), Selector: int32(selector), Index: int32(index)}
}

func textOutputs(buffer unsafe.Pointer, room C.MQLONG, length, ccsid, operator C.PMQLONG) bag.TextOutputs {
	return bag.TextOutputs{Buffer: arrayOf[byte](buffer, room), Length: as[int32](length), CCSID: as[int32](ccsid), Operator: as[int32](operator)}
}

func inquireText(call *C.emcue_call, query bag.Query, itemType int32, outputs bag.TextOutputs) {
	serve(call, func(client.Thread) mq.Result { return query.Text(itemType, outputs) })
}

//export emcuemqCountItems
func emcuemqCountItems(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, count C.PMQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bag.Count(bag.Handle(hbag), int32(selector), as[int32](count))
	})
}

//export emcuemqInquireItemInfo
func emcuemqInquireItemInfo(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, outSelector, itemType C.PMQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bagQuery(hbag, selector, index).Info(as[int32](outSelector), as[int32](itemType))
	})
}

//export emcuemqInquireBag
func emcuemqInquireBag(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value C.PMQHBAG) {
	serve(call, func(client.Thread) mq.Result {
		return bagQuery(hbag, selector, index).Nested(as[bag.Handle](value))
	})
}

//export emcuemqInquireInteger
func emcuemqInquireInteger(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value C.PMQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bagQuery(hbag, selector, index).Integer(as[int32](value))
	})
}

//export emcuemqInquireInteger64
func emcuemqInquireInteger64(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value C.PMQINT64) {
	serve(call, func(client.Thread) mq.Result {
		return bagQuery(hbag, selector, index).Integer64(as[int64](value))
	})
}

//export emcuemqInquireIntegerFilter
func emcuemqInquireIntegerFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value, operator C.PMQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bagQuery(hbag, selector, index).IntegerFilter(as[int32](value), as[int32](operator))
	})
}

//export emcuemqInquireString
func emcuemqInquireString(call *C.emcue_call, hbag C.MQHBAG, selector, index, room C.MQLONG, buffer C.PMQCHAR, length, ccsid C.PMQLONG) {
	inquireText(call, bagQuery(hbag, selector, index), mq.MQITEM_STRING, textOutputs(unsafe.Pointer(buffer), room, length, ccsid, nil))
}

//export emcuemqInquireStringFilter
func emcuemqInquireStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index, room C.MQLONG, buffer C.PMQCHAR, length, ccsid, operator C.PMQLONG) {
	inquireText(call, bagQuery(hbag, selector, index), mq.MQITEM_STRING_FILTER, textOutputs(unsafe.Pointer(buffer), room, length, ccsid, operator))
}

//export emcuemqInquireByteString
func emcuemqInquireByteString(call *C.emcue_call, hbag C.MQHBAG, selector, index, room C.MQLONG, buffer C.PMQBYTE, length C.PMQLONG) {
	inquireText(call, bagQuery(hbag, selector, index), mq.MQITEM_BYTE_STRING, textOutputs(unsafe.Pointer(buffer), room, length, nil, nil))
}

//export emcuemqInquireByteStringFilter
func emcuemqInquireByteStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index, room C.MQLONG, buffer C.PMQBYTE, length, operator C.PMQLONG) {
	inquireText(call, bagQuery(hbag, selector, index), mq.MQITEM_BYTE_STRING_FILTER, textOutputs(unsafe.Pointer(buffer), room, length, nil, operator))
}
