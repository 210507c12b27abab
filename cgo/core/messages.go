package main

// #include "functions_gen.h"
import "C"

import (
	"context"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

func put(thread client.Thread, hconn mq.Hconn, hobj mq.Hobj, md *mq.MD, pmo *mq.PMO, buffer client.Array[byte]) mq.Result {
	if hasRecords(pmo) {
		return putWithRecords(thread, hconn, hobj, nil, nil, md, pmo, buffer)
	}
	return client.Put(thread, hconn, hobj, md, pmo, buffer)
}

func put1(thread client.Thread, hconn mq.Hconn, c *C.MQOD, md *mq.MD, pmo *mq.PMO, buffer client.Array[byte]) mq.Result {
	od := readOD(c)
	responses, result := responsesOf(c, &od)
	if od.Objects == nil {
		result = client.Put1(thread, hconn, &od, md, pmo, buffer)
	} else if !result.Failed() {
		result = putWithRecords(thread, hconn, mq.MQHO_NONE, &od, responses, md, pmo, buffer)
	}
	if !result.Failed() {
		writeOD(c, &od)
	}
	return result
}

func get(thread client.Thread, hconn mq.Hconn, hobj mq.Hobj, md *mq.MD, gmo *mq.GMO, buffer client.Array[byte], dataLength *int32) mq.Result {
	result := client.Get(context.Background(), thread, hconn, hobj, md, gmo, buffer, dataLength)
	if onValgrind && !result.Failed() && dataLength != nil {
		markReceived(buffer.First, min(buffer.Count, *dataLength))
	}
	return result
}
