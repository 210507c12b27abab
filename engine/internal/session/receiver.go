package session

import (
	"cmp"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// receiver fills in the outputs of a get from the message that it finds.
type receiver struct {
	call *link.GetCall
	// control is the PROPCTL of the queue that was opened.
	control int32
	env     *env.Env
	catalog *catalog.Catalog
	// expected, if set, is what the caller asked for when logical order chose for it.
	expected       *queue.Match
	unitInProgress bool
	// roomInUnit is how many more messages MAXUMSGS allows, if the get has a syncpoint option.
	roomInUnit int
	// keepsWhole is set if a message that is removed must be in memory, whole, even if the caller takes only its start.
	keepsWhole bool
	// maxLength is the most that the connection's channel carries, if it has one.
	onChannel bool
	maxLength int32

	fits   bool
	result mq.Result
}

var errTooLongToReturn = mq.Fail(mq.MQRC_DATA_LENGTH_ERROR, "in this form the message and its properties are too long to return, "+
	"so it is still on the queue; get the properties in a message handle, as an MQRFH2, or not at all")

// Receive implements queue.Receiver.
func (r *receiver) Receive(e *queue.Entry, later []*queue.Entry) int {
	if r.result = r.checkParts(e, later); !r.result.Failed() {
		r.result = r.checkRoomInUnit(e)
	}
	if r.result.Failed() {
		return 0
	}
	call := r.call
	md, gmo := &call.MD, &call.GMO
	version := md.Version
	*md = e.MD
	md.Version, md.Expiry = version, message.Remaining(e.Expires, r.env.Now)
	data, joined, leftOut := e.Body.Data, 0, 0
	if later != nil {
		j := planJoin(e, later)
		data = j.join(md, e, r.bytesNeeded(e, &j))
		joined, leftOut, r.result = len(j.segments), j.length-len(data), j.warning
	}
	data = r.present(data, e.Properties)
	if version < mq.MQMD_VERSION_2 {
		data = header.PrependExtension(md, data, r.catalog.QMgr().Int(mq.MQIA_CODED_CHAR_SET_ID))
	}

	call.DataLength, call.Data = int32(len(data)+leftOut), data[:min(len(data), int(call.Room))]
	gmo.ReturnedLength, gmo.MsgToken = int32(len(call.Data)), e.Token()
	gmo.GroupStatus = status(md.MsgFlags, mq.MQMF_MSG_IN_GROUP, mq.MQMF_LAST_MSG_IN_GROUP, mq.MQGS_MSG_IN_GROUP)
	gmo.SegmentStatus = status(md.MsgFlags, mq.MQMF_SEGMENT, mq.MQMF_LAST_SEGMENT, mq.MQSS_SEGMENT)
	gmo.Segmentation = status(md.MsgFlags, mq.MQMF_SEGMENTATION_ALLOWED, 0, mq.MQSEG_ALLOWED)
	if !call.FitsReply() {
		r.fits, r.result, call.Data, call.Properties = false, errTooLongToReturn, nil, nil
		return 0
	}
	if r.onChannel {
		if result := link.CheckChannelLength(len(call.Data), r.maxLength); result.Failed() {
			r.fits, r.result, call.Data, call.Properties = false, result, nil, nil
			return 0
		}
	}
	r.fits = int(call.DataLength) == len(call.Data) || gmo.Options&mq.MQGMO_ACCEPT_TRUNCATED_MSG != 0
	r.result = cmp.Or(r.truncation(), r.result)
	if !r.fits {
		return 0
	}
	return 1 + joined
}

var errNoRoomInUnit = mq.Fail(mq.MQRC_SYNCPOINT_LIMIT_REACHED,
	"this message, with any report of its delivery, would take the unit of work past MAXUMSGS; commit sooner, or raise MAXUMSGS")

func (r *receiver) checkRoomInUnit(e *queue.Entry) mq.Result {
	if mq.GetsUnderSyncpoint(r.call.GMO.Options, e.Persistent()) && (r.roomInUnit < 1 || r.roomInUnit < withReport && route.Delivery.Asked(e.Message)) {
		return errNoRoomInUnit
	}
	return mq.OK
}

// status returns an MQGMO status character: 'L' for the last of something, letter for another part, or blank.
func status(flags, part, last int32, letter byte) byte {
	switch {
	case flags&last != 0:
		return mq.MQGS_LAST_MSG_IN_GROUP
	case flags&part != 0:
		return letter
	}
	return mq.MQGS_NOT_IN_GROUP
}

func (r *receiver) truncation() mq.Result {
	switch {
	case !r.fits:
		return mq.Warn(mq.MQRC_TRUNCATED_MSG_FAILED, "the buffer is too small, so the message is still on the queue; get it again with DataLength bytes")
	case int(r.call.DataLength) > len(r.call.Data):
		return mq.Warn(mq.MQRC_TRUNCATED_MSG_ACCEPTED, "the buffer is too small, and holds only the start of the message")
	}
	return mq.OK
}

// present returns the data with the properties moved to the caller's message handle, shown as MQRFH2 folders, or
// left out, as the options and PROPCTL say.
func (r *receiver) present(data []byte, properties []mq.Property) []byte {
	call := r.call
	md, control, toHandle := &call.MD, r.control, call.GMO.MsgHandle != mq.MQHM_NONE
	switch call.GMO.Options & propertyOptions {
	case mq.MQGMO_PROPERTIES_FORCE_MQRFH2:
		control = mq.MQPROP_FORCE_MQRFH2
	case mq.MQGMO_NO_PROPERTIES:
		control, toHandle = mq.MQPROP_NONE, false
	case mq.MQGMO_PROPERTIES_COMPATIBILITY:
		control, toHandle = mq.MQPROP_COMPATIBILITY, false
	case mq.MQGMO_PROPERTIES_IN_HANDLE:
		control = mq.MQPROP_ALL
	}
	// The Java client sends a list in place of the MQRFH2 that V6COMPAT would leave in the data.
	if control == mq.MQPROP_V6COMPAT && rfh2.FromJMS(properties) {
		control = mq.MQPROP_FORCE_MQRFH2
	}
	toHandle = toHandle && control != mq.MQPROP_FORCE_MQRFH2
	call.Properties = nil
	if toHandle {
		call.Properties, properties = properties, nil
	}
	onlyForJMS := control == mq.MQPROP_COMPATIBILITY || control == mq.MQPROP_V6COMPAT
	if !header.Starts(&md.Format) && (len(properties) == 0 || control == mq.MQPROP_NONE || onlyForJMS && !rfh2.ForJMS(properties)) ||
		md.Offset != 0 && md.MsgType != mq.MQMT_REPORT {
		return data
	}
	m, _ := rfh2.Open(header.Of(md), data) // a damaged header is passed on as data
	switch {
	case control == mq.MQPROP_V6COMPAT && !rfh2.ForJMS(properties): // the sender's own header is left as it is
	case toHandle:
		call.Properties = mq.MergeProperties(m.TakeAll(), call.Properties...)
	case control == mq.MQPROP_NONE, onlyForJMS && !m.ForJMS(properties):
		m.TakeAll()
	default:
		m.Add(properties)
	}
	return m.Bytes(md)
}
