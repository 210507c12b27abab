package arrival

import (
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Prepare implements mca.Departure. It carries out CONVERT(YES), which leaves alone a segment, and data that has no format.
func (e *End) Prepare(t *mca.Transmission) mq.Result {
	channel, from := e.peer.Definition, header.Of(&t.MD)
	isSegment := t.MD.MsgFlags&(mq.MQMF_SEGMENT|mq.MQMF_LAST_SEGMENT) != 0
	if channel.Int(mq.MQIACH_DATA_CONVERSION) == mq.MQCDC_NO_SENDER_CONVERSION || isSegment || from.Is(mq.MQFMT_NONE) {
		return mq.OK
	}
	out, result := convert.Message(from, t.Body.Data, convert.Target{CCSID: e.peer.Hello.CCSID, Encoding: mq.MQENC_NATIVE})
	switch {
	case result.Reason == mq.MQRC_FORMAT_ERROR && t.Origin == message.Generated: // no program could give it another format
		return mq.OK
	case result.Reason != mq.MQRC_NONE:
		e.manager.Events.NotConverted(channel.Name(), channel.Text(mq.MQCACH_XMIT_Q_NAME), e.address(), mq.Trim(from.Format[:]), result.Reason)
		return mq.Failf(result.Reason, "the channel has CONVERT(YES), and a message cannot be converted to CCSID %d: %s", e.peer.Hello.CCSID, result.Why)
	}
	converted := new(message.Message)
	converted.CopyFrom(t.Message)
	converted.SetData(out.Data)
	out.Apply(&converted.MD)
	t.Message = converted
	return mq.OK
}
