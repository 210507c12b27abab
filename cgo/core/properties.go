package main

// #include "functions_gen.h"
import "C"

import (
	"strings"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

//export emcueMQCRTMH
func emcueMQCRTMH(call *C.emcue_call, hconn C.MQHCONN, options C.PMQVOID, hmsg C.PMQHMSG) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.CreateHandle(thread, mq.Hconn(hconn), (*mq.HandleOptions)(options), (*mq.Hmsg)(unsafe.Pointer(hmsg)))
	})
}

//export emcueMQDLTMH
func emcueMQDLTMH(call *C.emcue_call, hconn C.MQHCONN, hmsg C.PMQHMSG, options C.PMQVOID) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.DeleteHandle(thread, mq.Hconn(hconn), (*mq.Hmsg)(unsafe.Pointer(hmsg)), (*mq.HandleOptions)(options))
	})
}

//export emcueMQSETMP
func emcueMQSETMP(call *C.emcue_call, hconn C.MQHCONN, hmsg C.MQHMSG, options, name, pd C.PMQVOID, kind, length C.MQLONG, value C.PMQVOID) {
	serve(call, func(thread client.Thread) mq.Result {
		if kind == mq.MQTYPE_STRING && length == mq.MQVL_NULL_TERMINATED {
			length = 1 // so that a null pointer is refused as one
			if value != nil {
				length = C.MQLONG(len(readTerminated(unsafe.Pointer(value), mq.MaxMessageLength+1)))
			}
		}
		return client.SetProperty(thread, mq.Hconn(hconn), mq.Hmsg(hmsg), (*mq.SMPO)(options), readPropertyName(name), (*mq.PD)(pd),
			int32(kind), arrayOf[byte](unsafe.Pointer(value), length))
	})
}

//export emcueMQINQMP
func emcueMQINQMP(call *C.emcue_call, hconn C.MQHCONN, hmsg C.MQHMSG, options, name, pd C.PMQVOID,
	kind C.PMQLONG, length C.MQLONG, value C.PMQVOID, dataLength C.PMQLONG,
) {
	serve(call, func(thread client.Thread) mq.Result {
		callers := (*C.MQIMPO)(options)
		impo := readIMPO(callers)
		result := client.InquireProperty(thread, mq.Hconn(hconn), mq.Hmsg(hmsg), &impo, readPropertyName(name), (*mq.PD)(pd),
			(*int32)(unsafe.Pointer(kind)), arrayOf[byte](unsafe.Pointer(value), length), (*int32)(unsafe.Pointer(dataLength)))
		if impo.ReturnedName.Text != "" { // a property was found, even if it did not fit
			callers.ReturnedEncoding, callers.ReturnedCCSID = C.MQLONG(impo.ReturnedEncoding), C.MQLONG(impo.ReturnedCCSID)
			callers.ReturnedName.VSCCSID = C.MQLONG(impo.ReturnedName.CCSID)
			writeVarString(unsafe.Pointer(callers), &callers.ReturnedName, impo.ReturnedName.Text)
		}
		return result
	})
}

//export emcueMQDLTMP
func emcueMQDLTMP(call *C.emcue_call, hconn C.MQHCONN, hmsg C.MQHMSG, options, name C.PMQVOID) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.DeleteProperty(thread, mq.Hconn(hconn), mq.Hmsg(hmsg), (*mq.HandleOptions)(options), readPropertyName(name))
	})
}

//export emcueMQBUFMH
func emcueMQBUFMH(call *C.emcue_call, hconn C.MQHCONN, hmsg C.MQHMSG, options, md C.PMQVOID, length C.MQLONG, buffer C.PMQVOID, dataLength C.PMQLONG) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.BufferToHandle(thread, mq.Hconn(hconn), mq.Hmsg(hmsg), (*mq.HandleOptions)(options), (*mq.MD)(md),
			arrayOf[byte](unsafe.Pointer(buffer), length), (*int32)(unsafe.Pointer(dataLength)))
	})
}

//export emcueMQMHBUF
func emcueMQMHBUF(call *C.emcue_call, hconn C.MQHCONN, hmsg C.MQHMSG, options, name, md C.PMQVOID, length C.MQLONG, buffer C.PMQVOID, dataLength C.PMQLONG) {
	serve(call, func(thread client.Thread) mq.Result {
		return client.HandleToBuffer(thread, mq.Hconn(hconn), mq.Hmsg(hmsg), (*mq.HandleOptions)(options), readPropertyName(name), (*mq.MD)(md),
			arrayOf[byte](unsafe.Pointer(buffer), length), (*int32)(unsafe.Pointer(dataLength)))
	})
}

// readPropertyName reads an MQCHARV that stands alone. One too long to read becomes a name that the client refuses for its length.
func readPropertyName(name C.PMQVOID) mq.VarString {
	v := (*C.MQCHARV)(name)
	if v == nil {
		return mq.VarString{Malformed: true}
	}
	if v.VSPtr != nil { // IBM's binding for Node leaves VSOffset uninitialised.
		v = &C.MQCHARV{VSPtr: v.VSPtr, VSLength: v.VSLength, VSCCSID: v.VSCCSID}
	}
	read := readVarString(unsafe.Pointer(v), v)
	if address, _ := locate(unsafe.Pointer(v), unsafe.Pointer(v.VSPtr), v.VSOffset); read.Malformed && address != nil && v.VSLength >= mq.MQVS_NULL_TERMINATED {
		return mq.VarString{Text: strings.Repeat("_", mq.MQ_MAX_PROPERTY_NAME_LENGTH+1)}
	}
	return read
}

func readIMPO(c *C.MQIMPO) (impo mq.IMPO) {
	if c == nil || checkedVersion(c.StrucId[:], mq.MQIMPO_STRUC_ID, &c.Version, mq.MQIMPO_CURRENT_VERSION) == 0 {
		return impo
	}
	impo.HandleOptions = *as[mq.HandleOptions](c)
	impo.RequestedEncoding, impo.RequestedCCSID = int32(c.RequestedEncoding), int32(c.RequestedCCSID)
	impo.ReturnedEncoding, impo.ReturnedCCSID = int32(c.ReturnedEncoding), int32(c.ReturnedCCSID)
	impo.ReturnedName = readVarBuffer(unsafe.Pointer(c), &c.ReturnedName)
	if c.ReturnedName.VSPtr != nil || c.ReturnedName.VSOffset != 0 {
		impo.NameRoom = int32(c.ReturnedName.VSBufSize)
	}
	return impo
}
