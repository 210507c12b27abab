package main

// #include "functions_gen.h"
import "C"

import (
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

//export emcueMQOPEN
func emcueMQOPEN(call *C.emcue_call, hconn C.MQHCONN, objDesc C.PMQVOID, options C.MQLONG, hobj C.PMQHOBJ) {
	serve(call, func(thread client.Thread) mq.Result {
		od := readOD((*C.MQOD)(objDesc))
		responses, result := responsesOf((*C.MQOD)(objDesc), &od)
		if result.Failed() {
			return result
		}
		result = client.Open(thread, mq.Hconn(hconn), &od, int32(options), (*mq.Hobj)(unsafe.Pointer(hobj)))
		copy(responses, od.Responses)
		if !result.Failed() {
			writeOD((*C.MQOD)(objDesc), &od)
		}
		return result
	})
}

//export emcueMQCLOSE
func emcueMQCLOSE(call *C.emcue_call, hconn C.MQHCONN, hobj C.PMQHOBJ, options C.MQLONG) {
	orderWithCallbacks(hconn)
	defer orderWithCallbacks(hconn)
	serve(call, func(thread client.Thread) mq.Result {
		return client.Close(thread, mq.Hconn(hconn), (*mq.Hobj)(unsafe.Pointer(hobj)), int32(options))
	})
}

//export emcueMQINQ
func emcueMQINQ(call *C.emcue_call, hconn C.MQHCONN, hobj C.MQHOBJ,
	selectorCount C.MQLONG, selectors C.PMQLONG, intCount C.MQLONG, ints C.PMQLONG, charLength C.MQLONG, chars C.PMQCHAR,
) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.Inquire(thread, mq.Hconn(hconn), mq.Hobj(hobj), attributes(selectorCount, selectors, intCount, ints, charLength, chars))
	})
}

//export emcueMQSET
func emcueMQSET(call *C.emcue_call, hconn C.MQHCONN, hobj C.MQHOBJ,
	selectorCount C.MQLONG, selectors C.PMQLONG, intCount C.MQLONG, ints C.PMQLONG, charLength C.MQLONG, chars C.PMQCHAR,
) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.Set(thread, mq.Hconn(hconn), mq.Hobj(hobj), attributes(selectorCount, selectors, intCount, ints, charLength, chars))
	})
}

func attributes(selectorCount C.MQLONG, selectors C.PMQLONG, intCount C.MQLONG, ints C.PMQLONG, charLength C.MQLONG, chars C.PMQCHAR) client.Attributes {
	return client.Attributes{
		Selectors: arrayOf[int32](unsafe.Pointer(selectors), selectorCount),
		Ints:      arrayOf[int32](unsafe.Pointer(ints), intCount),
		Chars:     arrayOf[byte](unsafe.Pointer(chars), charLength),
	}
}

func readOD(c *C.MQOD) (od mq.OD) {
	if c == nil {
		return od
	}
	od.Version = checkedVersion(c.StrucId[:], mq.MQOD_STRUC_ID, &c.Version, mq.MQOD_CURRENT_VERSION)
	if od.Version >= mq.MQOD_VERSION_1 {
		od.ObjectType = int32(c.ObjectType)
		od.ObjectName, od.ObjectQMgrName = readName(c.ObjectName[:]), readName(c.ObjectQMgrName[:])
		od.DynamicQName, od.AlternateUserID = readName(c.DynamicQName[:]), readName(c.AlternateUserId[:])
	}
	if od.Version >= mq.MQOD_VERSION_2 {
		od.RecsPresent, od.Objects = int32(c.RecsPresent), readObjects(c)
	}
	if od.Version >= mq.MQOD_VERSION_4 {
		base := unsafe.Pointer(c)
		od.ObjectString, od.SelectionString = readVarString(base, &c.ObjectString), readVarString(base, &c.SelectionString)
		od.ResObjectString = readVarBuffer(base, &c.ResObjectString)
	}
	return od
}

func writeOD(c *C.MQOD, od *mq.OD) {
	updateName(c.ObjectName[:], od.ObjectName)
	updateName(c.ObjectQMgrName[:], od.ObjectQMgrName)
	if od.Version >= mq.MQOD_VERSION_2 {
		c.KnownDestCount, c.UnknownDestCount = C.MQLONG(od.KnownDestCount), C.MQLONG(od.UnknownDestCount)
		c.InvalidDestCount = C.MQLONG(od.InvalidDestCount)
	}
	if od.Version >= mq.MQOD_VERSION_3 {
		writeName(c.ResolvedQName[:], od.ResolvedQName)
		writeName(c.ResolvedQMgrName[:], od.ResolvedQMgrName)
	}
	if od.Version >= mq.MQOD_VERSION_4 {
		writeVarString(unsafe.Pointer(c), &c.ResObjectString, od.ResObjectString.Text)
		c.ResolvedType = C.MQLONG(od.ResolvedType)
	}
}
