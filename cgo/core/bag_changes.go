package main

// #include "functions_gen.h"
import "C"

import (
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/client/bag"
	"github.com/emcue-mq/emcue/internal/mq"
)

func integerValue(itemType int32, value int64, operator C.MQLONG) bag.Value {
	return bag.Value{Type: itemType, Integer: value, Operator: int32(operator)}
}

func textValue(itemType int32, buffer unsafe.Pointer, length, operator C.MQLONG) bag.Value {
	return bag.Value{Type: itemType, Buffer: arrayOf[byte](buffer, length), Operator: int32(operator)}
}

func addItem(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, value bag.Value) {
	serve(call, func(client.Thread) mq.Result {
		return bag.Add(bag.Handle(hbag), int32(selector), value)
	})
}

func setItem(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value bag.Value) {
	serve(call, func(client.Thread) mq.Result {
		return bag.Set(bag.Handle(hbag), int32(selector), int32(index), value)
	})
}

//export emcuemqAddInteger
func emcuemqAddInteger(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, value C.MQLONG) {
	addItem(call, hbag, selector, integerValue(mq.MQITEM_INTEGER, int64(value), 0))
}

//export emcuemqSetInteger
func emcuemqSetInteger(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value C.MQLONG) {
	setItem(call, hbag, selector, index, integerValue(mq.MQITEM_INTEGER, int64(value), 0))
}

//export emcuemqAddInteger64
func emcuemqAddInteger64(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, value C.MQINT64) {
	addItem(call, hbag, selector, integerValue(mq.MQITEM_INTEGER64, int64(value), 0))
}

//export emcuemqSetInteger64
func emcuemqSetInteger64(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value C.MQINT64) {
	setItem(call, hbag, selector, index, integerValue(mq.MQITEM_INTEGER64, int64(value), 0))
}

//export emcuemqAddIntegerFilter
func emcuemqAddIntegerFilter(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, value, operator C.MQLONG) {
	addItem(call, hbag, selector, integerValue(mq.MQITEM_INTEGER_FILTER, int64(value), operator))
}

//export emcuemqSetIntegerFilter
func emcuemqSetIntegerFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, value, operator C.MQLONG) {
	setItem(call, hbag, selector, index, integerValue(mq.MQITEM_INTEGER_FILTER, int64(value), operator))
}

//export emcuemqAddString
func emcuemqAddString(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, length C.MQLONG, buffer C.PMQCHAR) {
	addItem(call, hbag, selector, textValue(mq.MQITEM_STRING, unsafe.Pointer(buffer), length, 0))
}

//export emcuemqSetString
func emcuemqSetString(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, length C.MQLONG, buffer C.PMQCHAR) {
	setItem(call, hbag, selector, index, textValue(mq.MQITEM_STRING, unsafe.Pointer(buffer), length, 0))
}

//export emcuemqAddStringFilter
func emcuemqAddStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, length C.MQLONG, buffer C.PMQCHAR, operator C.MQLONG) {
	addItem(call, hbag, selector, textValue(mq.MQITEM_STRING_FILTER, unsafe.Pointer(buffer), length, operator))
}

//export emcuemqSetStringFilter
func emcuemqSetStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, length C.MQLONG, buffer C.PMQCHAR, operator C.MQLONG) {
	setItem(call, hbag, selector, index, textValue(mq.MQITEM_STRING_FILTER, unsafe.Pointer(buffer), length, operator))
}

//export emcuemqAddByteString
func emcuemqAddByteString(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, length C.MQLONG, buffer C.PMQBYTE) {
	addItem(call, hbag, selector, textValue(mq.MQITEM_BYTE_STRING, unsafe.Pointer(buffer), length, 0))
}

//export emcuemqSetByteString
func emcuemqSetByteString(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, length C.MQLONG, buffer C.PMQBYTE) {
	setItem(call, hbag, selector, index, textValue(mq.MQITEM_BYTE_STRING, unsafe.Pointer(buffer), length, 0))
}

//export emcuemqAddByteStringFilter
func emcuemqAddByteStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, length C.MQLONG, buffer C.PMQBYTE, operator C.MQLONG) {
	addItem(call, hbag, selector, textValue(mq.MQITEM_BYTE_STRING_FILTER, unsafe.Pointer(buffer), length, operator))
}

//export emcuemqSetByteStringFilter
func emcuemqSetByteStringFilter(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG, length C.MQLONG, buffer C.PMQBYTE, operator C.MQLONG) {
	setItem(call, hbag, selector, index, textValue(mq.MQITEM_BYTE_STRING_FILTER, unsafe.Pointer(buffer), length, operator))
}

//export emcuemqAddInquiry
func emcuemqAddInquiry(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bag.AddInquiry(bag.Handle(hbag), int32(selector))
	})
}

//export emcuemqAddBag
func emcuemqAddBag(call *C.emcue_call, hbag C.MQHBAG, selector C.MQLONG, group C.MQHBAG) {
	serve(call, func(client.Thread) mq.Result {
		return bag.AddBag(bag.Handle(hbag), int32(selector), bag.Handle(group))
	})
}

//export emcuemqDeleteItem
func emcuemqDeleteItem(call *C.emcue_call, hbag C.MQHBAG, selector, index C.MQLONG) {
	serve(call, func(client.Thread) mq.Result {
		return bag.DeleteItem(bag.Handle(hbag), int32(selector), int32(index))
	})
}
