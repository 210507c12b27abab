// Package conversion carries out MQGMO_CONVERT around a get: it decides how much to fetch, and what the buffer, the lengths and
// the warning then are. The queue manager and the client both call it, so a program cannot tell which of them converted.
package conversion

import (
	"cmp"
	"fmt"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/unsettled"
)

// Asked reports whether a get has anything to convert.
func Asked(call *link.GetCall) bool { return call.GMO.Options&mq.MQGMO_CONVERT != 0 && call.Room > 0 }

// Wanted returns the representation that a get's descriptor asks for. ccsid is the meaning of MQCCSI_Q_MGR.
func Wanted(md *mq.MD, ccsid int32) convert.Target {
	return convert.Target{CCSID: cmp.Or(md.CodedCharSetID, ccsid), Encoding: md.Encoding}
}

// Caller names the maker of a get, for a strict run.
type Caller struct{ QMgr, Program string }

// Get calls get, which must fill in call with a message as it was put, and converts that.
func Get(call *link.GetCall, wanted convert.Target, by Caller, get func() mq.Result) mq.Result {
	room, mayCut := call.Room, call.GMO.Options&mq.MQGMO_ACCEPT_TRUNCATED_MSG != 0
	if mayCut {
		// convert.Truncated needs the whole of a structure that the buffer would split.
		call.Room = max(room, mq.MaxMessageLength)
	}
	got := get()
	call.Room = room
	if got.Failed() || got.Reason == mq.MQRC_TRUNCATED_MSG_FAILED {
		return got
	}
	if call.Convert { // the message has been removed, so its reply must not be too long to send
		room = min(room, int32(call.RoomInReply()))
	}
	out, result := convert.Truncated(header.Of(&call.MD), call.Data, int(room), wanted)
	switch fits := len(out.Data) <= int(room); {
	case !fits && !mayCut:
		return mq.Warn(mq.MQRC_CONVERTED_MSG_TOO_BIG, "the message would outgrow the buffer, so it is not converted; text can grow to four times its length")
	case fits && call.DataLength <= room:
		call.Data, call.DataLength = out.Data, int32(len(out.Data))
		call.GMO.ReturnedLength = call.DataLength
	default:
		// DataLength stays that of the unconverted message, and nulls follow the last whole character.
		call.Data = out.Cut(int(room))
		call.GMO.ReturnedLength = int32(len(call.Data))
		if spare := int(room) - len(call.Data); spare > 0 {
			call.Data = append(call.Data[:len(call.Data):len(call.Data)], make([]byte, spare)...)
		}
		result = mq.Warn(mq.MQRC_TRUNCATED_MSG_ACCEPTED, "the buffer is too small, and holds only the start of the message")
	}
	if charset.CrossesLanguages(call.MD.CodedCharSetID, out.CCSID) {
		unsettled.ConversionAcrossLanguages.Report(by.QMgr, by.Program, fmt.Sprintf("%d to %d", call.MD.CodedCharSetID, out.CCSID))
	}
	out.Apply(&call.MD)
	return cmp.Or(result, got)
}
