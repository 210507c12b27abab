package client

import (
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Subscribe is MQSUB.
func Subscribe(thread Thread, hconn mq.Hconn, sd *mq.SD, hobj, hsub *mq.Hobj) mq.Result {
	if hsub != nil {
		*hsub = mq.MQHO_UNUSABLE_HOBJ
	}
	return onConnection(thread, hconn, func(c *connection) (result mq.Result) {
		if sd == nil || sd.Version != mq.MQSD_VERSION_1 {
			return badStructure(mq.MQRC_SD_ERROR, "MQSD")
		}
		if hobj == nil || hsub == nil {
			return errNullHobj
		}
		sent := *sd
		if result = checkVarStrings(
			varField{"ObjectString", &sent.ObjectString, mq.MQRC_OBJECT_STRING_ERROR},
			varField{"SubName", &sent.SubName, mq.MQRC_SUB_NAME_ERROR},
			varField{"SubUserData", &sent.SubUserData, mq.MQRC_SUB_USER_DATA_ERROR},
			varField{"SelectionString", &sent.SelectionString, mq.MQRC_SELECTION_STRING_ERROR},
			varField{"ResObjectString", &sent.ResObjectString, mq.MQRC_RES_OBJECT_STRING_ERROR},
		); result.Failed() {
			return result
		}
		if result = checkOutputCCSIDs(&sd.SubUserData, &sd.SelectionString, &sd.ResObjectString); result.Failed() {
			return result
		}
		call := link.SubscribeCall{SD: sent, Destination: *hobj}
		if result = c.use().Subscribe(&call); !result.Failed() {
			returnSD(sd, &sent, &call.SD)
			*hobj, *hsub = call.Destination, call.Subscription
		}
		return result
	})
}

// RequestPublications is MQSUBRQ. sro may be nil.
func RequestPublications(thread Thread, hconn mq.Hconn, hsub mq.Hobj, action int32, sro *mq.SRO) mq.Result {
	return onConnection(thread, hconn, func(c *connection) (result mq.Result) {
		if sro == nil {
			sro = new(mq.DefaultSRO())
		}
		if sro.Bytes() == nil {
			return badStructure(mq.MQRC_SRO_ERROR, "MQSRO")
		}
		call := link.RequestPublicationsCall{Subscription: hsub, Action: action, Options: sro.Options}
		result = c.use().RequestPublications(&call)
		sro.NumPubs = call.NumPubs
		return result
	})
}
