package mqi

import (
	"context"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Get reads a message into buffer. It returns the message's full length, which exceeds len(buffer) after a truncation.
func (o MQObject) Get(md *MQMD, gmo *MQGMO, buffer []byte) (int, error) {
	length, hidden, result := o.get(context.Background(), md, gmo, buffer, nil)
	if hidden > 0 {
		copy(buffer, buffer[hidden:])
	}
	return length - hidden, outcome("MQGET", result)
}

// GetSlice reads a message into the whole capacity of buffer. It returns the part that was filled
// and the message's full length.
func (o MQObject) GetSlice(md *MQMD, gmo *MQGMO, buffer []byte) ([]byte, int, error) {
	length, hidden, result := o.get(context.Background(), md, gmo, buffer[:cap(buffer)], nil)
	return buffer[hidden:min(length, cap(buffer))], length, outcome("MQGET", result)
}

// get returns the message's full length, and how many bytes at the start of buffer a hook wants hidden.
// If larger is not nil, it receives a new buffer for a message that conversion makes too long for this one.
func (o *MQObject) get(ctx context.Context, md *MQMD, gmo *MQGMO, buffer []byte, larger *[]byte) (length, hidden int, result mq.Result) {
	if result = md.check(); result.Failed() {
		return 0, 0, result
	}
	if result = gmo.check(); result.Failed() {
		return 0, 0, result
	}
	if !o.usable() {
		return 0, 0, errNotOpen
	}
	// Hooks get a copy of the object, so that a get without hooks keeps it off the heap.
	forHooks := gmo.OtelOpts
	if hooks.GetTraceBefore != nil {
		hooks.GetTraceBefore(forHooks, o.qm, new(*o), gmo, false)
	}
	descriptor, options := md.encode(), gmo.encode()
	var dataLength int32
	result = client.Get(ctx, client.AnyThread, o.qm.hconn, o.hobj, &descriptor, &options, client.ArrayOf(buffer), &dataLength)
	if result.Reason == MQRC_CONVERTED_MSG_TOO_BIG && larger != nil {
		buffer, result = client.ConvertOutgrown(o.qm.hconn, md.CodedCharSetId, md.Encoding, &descriptor, buffer[:dataLength])
		*larger, dataLength = buffer, int32(len(buffer))
	}
	md.decode(&descriptor)
	gmo.copyFrom(&options)
	length = int(dataLength)
	if hooks.GetTraceAfter != nil && (result.CompCode == MQCC_OK || result.Reason == MQRC_TRUNCATED_MSG_ACCEPTED) {
		data := buffer[:min(length, len(buffer))]
		hidden = min(max(hooks.GetTraceAfter(forHooks, new(*o), gmo, md, data, false), 0), len(data))
	}
	return length, hidden, result
}

var defaultGMO = mq.DefaultGMO()

// NewMQGMO returns the default get options. As in mq-golang, and unlike C, WaitInterval is MQWI_UNLIMITED.
func NewMQGMO() *MQGMO {
	gmo := &MQGMO{MsgToken: make([]byte, MQ_MSG_TOKEN_LENGTH)}
	gmo.copyFrom(&defaultGMO)
	gmo.WaitInterval = MQWI_UNLIMITED
	return gmo
}

func (gmo *MQGMO) check() mq.Result {
	switch {
	case gmo == nil:
		return nilStructure(MQRC_GMO_ERROR, "MQGMO")
	case len(gmo.MsgToken) != mq.MQ_MSG_TOKEN_LENGTH:
		return wrongLength(MQRC_GMO_ERROR, "MsgToken", len(gmo.MsgToken), mq.MQ_MSG_TOKEN_LENGTH)
	}
	return mq.OK
}

func (gmo *MQGMO) encode() (out mq.GMO) {
	gmo.copyTo(&out)
	out.StrucID, out.Options = defaultGMO.StrucID, gmo.Options|MQGMO_FAIL_IF_QUIESCING
	if out.MsgHandle != mq.MQHM_NONE {
		out.Version = max(gmo.Version, MQGMO_VERSION_4)
	}
	return out
}
