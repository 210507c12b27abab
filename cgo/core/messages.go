package main

// #include "functions_gen.h"
import "C"

import (
	"context"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

//export emcueMQPUT
func emcueMQPUT(call *C.emcue_call, hconn C.MQHCONN, hobj C.MQHOBJ, md, pmo C.PMQVOID, length C.MQLONG, buffer C.PMQVOID) {
	serve(call, func(thread client.Thread) mq.Result {
		if hasRecords((*mq.PMO)(pmo)) {
			return putWithRecords(thread, hconn, hobj, nil, nil, (*mq.MD)(md), (*mq.PMO)(pmo), arrayOf[byte](unsafe.Pointer(buffer), length))
		}
		return client.Put(thread, mq.Hconn(hconn), mq.Hobj(hobj), (*mq.MD)(md), (*mq.PMO)(pmo), arrayOf[byte](unsafe.Pointer(buffer), length))
	})
}

//export emcueMQPUT1
func emcueMQPUT1(call *C.emcue_call, hconn C.MQHCONN, objDesc, md, pmo C.PMQVOID, length C.MQLONG, buffer C.PMQVOID) {
	serve(call, func(thread client.Thread) mq.Result {
		od := readOD((*C.MQOD)(objDesc))
		body := arrayOf[byte](unsafe.Pointer(buffer), length)
		responses, result := responsesOf((*C.MQOD)(objDesc), &od)
		if od.Objects == nil {
			result = client.Put1(thread, mq.Hconn(hconn), &od, (*mq.MD)(md), (*mq.PMO)(pmo), body)
		} else if !result.Failed() {
			result = putWithRecords(thread, hconn, C.MQHO_NONE, &od, responses, (*mq.MD)(md), (*mq.PMO)(pmo), body)
		}
		if !result.Failed() {
			writeOD((*C.MQOD)(objDesc), &od)
		}
		return result
	})
}

//export emcueMQGET
func emcueMQGET(call *C.emcue_call, hconn C.MQHCONN, hobj C.MQHOBJ, md, gmo C.PMQVOID, length C.MQLONG, buffer C.PMQVOID, dataLength C.PMQLONG) {
	serve(call, func(thread client.Thread) mq.Result {
		result := client.Get(context.Background(), thread, mq.Hconn(hconn), mq.Hobj(hobj), (*mq.MD)(md), (*mq.GMO)(gmo),
			arrayOf[byte](unsafe.Pointer(buffer), length), (*int32)(unsafe.Pointer(dataLength)))
		if onValgrind && !result.Failed() {
			markReceived(buffer, length, dataLength)
		}
		return result
	})
}

//export emcueMQCMIT
func emcueMQCMIT(call *C.emcue_call, hconn C.MQHCONN) {
	serve(call, func(thread client.Thread) mq.Result { return client.Commit(thread, mq.Hconn(hconn)) })
}

//export emcueMQBACK
func emcueMQBACK(call *C.emcue_call, hconn C.MQHCONN) {
	serve(call, func(thread client.Thread) mq.Result { return client.Backout(thread, mq.Hconn(hconn)) })
}

//export emcueMQXCNVC
func emcueMQXCNVC(call *C.emcue_call, hconn C.MQHCONN, options, sourceCCSID, sourceLength C.MQLONG, source C.PMQCHAR,
	targetCCSID, targetLength C.MQLONG, target C.PMQCHAR, dataLength C.PMQLONG,
) {
	serve(call, func(client.Thread) mq.Result {
		return client.ConvertCharacters(mq.Hconn(hconn), int32(options),
			client.Characters{CCSID: int32(sourceCCSID), Text: arrayOf[byte](unsafe.Pointer(source), sourceLength)},
			client.Characters{CCSID: int32(targetCCSID), Text: arrayOf[byte](unsafe.Pointer(target), targetLength)},
			(*int32)(unsafe.Pointer(dataLength)))
	})
}
