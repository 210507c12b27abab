package bag

import (
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

const defaultWaitMillis = 30_000

// Execution is the arguments of mqExecute.
type Execution struct {
	Thread                            client.Thread
	Hconn                             mq.Hconn
	Command                           int32
	OptionsBag, AdminBag, ResponseBag Handle
	AdminQ, ResponseQ                 mq.Hobj
}

// Execute is mqExecute. Each reply becomes a system bag in the response bag, under MQHA_BAG_HANDLE.
func Execute(e Execution) mq.Result {
	wait, result := waitInterval(e.OptionsBag)
	if result.Failed() {
		return result
	}
	request, result := e.request()
	if result.Failed() {
		return result
	}
	if result := checkReceiver(e.ResponseBag); result.Failed() {
		return result
	}
	if result := Clear(e.ResponseBag); result.Failed() {
		return result
	}
	if e.AdminQ == mq.MQHO_NONE {
		od := mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: "SYSTEM.ADMIN.COMMAND.QUEUE"}
		if result := client.Open(e.Thread, e.Hconn, &od, mq.MQOO_OUTPUT|mq.MQOO_INQUIRE|mq.MQOO_FAIL_IF_QUIESCING, &e.AdminQ); result.Failed() {
			return result
		}
		defer client.Close(e.Thread, e.Hconn, &e.AdminQ, mq.MQCO_NONE)
		if result := e.checkCommandServer(); result.Failed() {
			return result
		}
	}
	md := mq.DefaultMD()
	if e.ResponseQ == mq.MQHO_NONE {
		od := mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: "SYSTEM.DEFAULT.MODEL.QUEUE", DynamicQName: "MQAI.REPLY.*"}
		if result := client.Open(e.Thread, e.Hconn, &od, mq.MQOO_INPUT_EXCLUSIVE|mq.MQOO_FAIL_IF_QUIESCING, &e.ResponseQ); result.Failed() {
			return result
		}
		defer client.Close(e.Thread, e.Hconn, &e.ResponseQ, mq.MQCO_DELETE_PURGE)
		md.ReplyToQ = mq.NewName(od.ObjectName)
	} else if result := e.inquire(e.ResponseQ, mq.MQCA_Q_NAME, nil, md.ReplyToQ[:]); result.Failed() {
		return result
	}

	md.MsgType, md.Persistence = mq.MQMT_REQUEST, mq.MQPER_NOT_PERSISTENT
	mq.Pad(md.Format[:], mq.MQFMT_ADMIN)
	pmo := mq.DefaultPMO()
	pmo.Options = mq.MQPMO_NO_SYNCPOINT | mq.MQPMO_NEW_MSG_ID | mq.MQPMO_SYNC_RESPONSE | mq.MQPMO_FAIL_IF_QUIESCING
	if result := client.Put(e.Thread, e.Hconn, e.AdminQ, &md, &pmo, client.ArrayOf(request.Encode(mq.MQENC_NATIVE))); result.Failed() {
		return result
	}
	return e.collectReplies(md.MsgID, wait)
}

func waitInterval(options Handle) (millis int32, result mq.Result) {
	millis = defaultWaitMillis
	if options == mq.MQHB_NONE {
		return millis, mq.OK
	}
	result = reading(options, func(b *bag) mq.Result {
		for position, it := range b.items {
			switch {
			case it.selector != mq.MQIACF_WAIT_INTERVAL:
				return mq.Failf(mq.MQRC_OPTIONS_ERROR, "the options bag can hold only MQIACF_WAIT_INTERVAL, not selector %d", it.selector)
			case position > 0 || it.itemType != mq.MQITEM_INTEGER || it.integer < mq.MQWI_UNLIMITED:
				return mq.Fail(mq.MQRC_WAIT_INTERVAL_ERROR, "MQIACF_WAIT_INTERVAL must be one integer: milliseconds, or MQWI_UNLIMITED")
			}
			millis = int32(it.integer)
		}
		return mq.OK
	})
	return millis, result
}

func (e *Execution) request() (request *pcf.Message, result mq.Result) {
	if e.AdminBag == mq.MQHB_NONE {
		return newBag(mq.MQCBO_ADMIN_BAG).message(e.Command)
	}
	result = reading(e.AdminBag, func(b *bag) (result mq.Result) {
		request, result = b.message(e.Command)
		if !result.Failed() && request.Type != mq.MQCFT_COMMAND {
			return mq.Fail(mq.MQRC_COMMAND_TYPE_ERROR, "the bag's MQIASY_TYPE is not MQCFT_COMMAND; make it with MQCBO_ADMIN_BAG")
		}
		return result
	})
	return request, result
}

func (e *Execution) inquire(hobj mq.Hobj, selector int32, ints []int32, chars []byte) mq.Result {
	return client.Inquire(e.Thread, e.Hconn, hobj, client.Attributes{
		Selectors: client.ArrayOf([]int32{selector}), Ints: client.ArrayOf(ints), Chars: client.ArrayOf(chars),
	})
}

// checkCommandServer keeps a command from waiting on the queue, to run long after its sender gave up.
func (e *Execution) checkCommandServer() mq.Result {
	readers := []int32{0}
	if result := e.inquire(e.AdminQ, mq.MQIA_OPEN_INPUT_COUNT, readers, nil); result.Failed() {
		return result
	}
	if readers[0] == 0 {
		return mq.Fail(mq.MQRC_CMD_SERVER_NOT_AVAILABLE, "nothing is reading SYSTEM.ADMIN.COMMAND.QUEUE; check that it has GET(ENABLED)")
	}
	return mq.OK
}

func (e *Execution) collectReplies(requestID mq.ID, waitMillis int32) mq.Result {
	outcome := mq.OK
	for count := 0; ; count++ {
		reply, result := e.nextReply(requestID, waitMillis)
		if result.Reason == mq.MQRC_NO_MSG_AVAILABLE && count > 0 {
			return mq.Warn(result.Reason, "only some of the replies came in time")
		}
		if result.Failed() {
			return result
		}
		if reply.system[-mq.MQIASY_COMP_CODE] == mq.MQCC_FAILED {
			outcome = mq.Fail(mq.MQRCCF_COMMAND_FAILED, "the cause is the MQIASY_REASON of a bag in the response bag")
		}
		last := reply.system[-mq.MQIASY_CONTROL] == mq.MQCFC_LAST
		if result := altering(e.ResponseBag, func(b *bag) mq.Result { return b.adopt(reply) }); result.Failed() {
			return result
		}
		if last {
			return outcome
		}
	}
}

func (e *Execution) nextReply(requestID mq.ID, waitMillis int32) (*bag, mq.Result) {
	md, gmo := mq.DefaultMD(), mq.DefaultGMO()
	md.CorrelID, gmo.WaitInterval = requestID, waitMillis
	gmo.Options = mq.MQGMO_WAIT | mq.MQGMO_NO_SYNCPOINT | mq.MQGMO_CONVERT | mq.MQGMO_NO_PROPERTIES | mq.MQGMO_FAIL_IF_QUIESCING
	data, result := getWhole(e.Thread, e.Hconn, e.ResponseQ, &md, &gmo)
	if !result.Failed() {
		result = checkFormat(&md)
	}
	if result.Failed() {
		return nil, result
	}
	return decode(data, stringCCSID(&md), mq.MQCBO_SYSTEM_BAG)
}

// adopt nests a reply that has no handle yet.
func (b *bag) adopt(reply *bag) mq.Result {
	if result := register(reply.owned([]*bag{reply})...); result.Failed() {
		return result
	}
	result := b.append(item{selector: mq.MQHA_BAG_HANDLE, itemType: mq.MQITEM_BAG, nested: reply, ownsNested: true})
	if result.Failed() {
		reply.unregister()
	}
	return result
}
