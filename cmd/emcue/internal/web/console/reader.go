package console

import (
	"context"
	"strings"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// reader gets messages with their properties. Its handles end with the request's connection.
type reader struct {
	ctx    context.Context
	conn   mq.Hconn
	object mq.Hobj
	// gmo has each get's inputs, apart from its options, and then its outputs.
	gmo mq.GMO
}

func newReader(ctx context.Context, caller *web.Caller) (r *reader, result mq.Result) {
	r = &reader{ctx: ctx, conn: caller.Conn, gmo: mq.DefaultGMO()}
	r.gmo.Version, r.gmo.MatchOptions, r.gmo.WaitInterval = mq.MQGMO_VERSION_4, mq.MQMO_NONE, mq.MQWI_UNLIMITED
	r.gmo.MsgHandle, result = caller.NewHandle(mq.MQCMHO_NO_VALIDATION)
	return r, result
}

func browserOf(ctx context.Context, caller *web.Caller, queue string) (*reader, *web.Problem) {
	if !mq.ValidName(queue) {
		return nil, notAQueueName(queue)
	}
	r, result := newReader(ctx, caller)
	if !result.Failed() {
		od := mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: queue}
		result = client.Open(client.AnyThread, r.conn, &od, mq.MQOO_BROWSE|mq.MQOO_FAIL_IF_QUIESCING, &r.object)
	}
	if result.Failed() {
		return nil, web.Refusal(result)
	}
	return r, nil
}

func notAQueueName(name string) *web.Problem {
	return badRequest("%.100q cannot be a queue's name.", name).Fix("Use 1 to 48 letters, digits, and . / _ or %.")
}

// next returns as much of a message as fits in buffer.
func (r *reader) next(options int32, buffer []byte) (describe.Input, mq.Result) {
	if options&mq.MQGMO_PROPERTIES_FORCE_MQRFH2 == 0 {
		options |= mq.MQGMO_PROPERTIES_IN_HANDLE
	}
	r.gmo.Options = options | mq.MQGMO_ACCEPT_TRUNCATED_MSG | mq.MQGMO_FAIL_IF_QUIESCING
	in := describe.Input{MD: mq.DefaultMD()}
	in.MD.Version = mq.MQMD_VERSION_2
	var length int32
	result := client.Get(r.ctx, client.AnyThread, r.conn, r.object, &in.MD, &r.gmo, client.ArrayOf(buffer), &length)
	if result.Failed() {
		return in, result
	}
	in.Length, in.Data = int(length), buffer[:min(len(buffer), int(length))]
	in.Properties, result = client.HandleProperties(client.AnyThread, r.conn, r.gmo.MsgHandle)
	return in, result
}

// summary is a message as one row of a list.
type summary struct {
	// Token finds a message again on its queue.
	Token   string `json:"token"`
	PutDate string `json:"putDate"`
	PutTime string `json:"putTime"`
	Length  int    `json:"length"`
	// Kind is the Format, and Note is a dead letter's reason.
	Kind    string `json:"kind"`
	Note    string `json:"note,omitempty"`
	Preview string `json:"preview"`
	Binary  bool   `json:"binary,omitempty"`
}

const previewBytes = 160

func summarize(in describe.Input) summary {
	in.BodyLimit = previewBytes
	m := describe.Decode(in)
	s := summary{
		PutDate: m.Find("MQMD", "PutDate").Value, PutTime: m.Find("MQMD", "PutTime").Value, Length: in.Length,
		Kind: m.Find("MQMD", "Format").Value, Note: m.Find("MQDLH", "Reason").Meaning,
	}
	switch {
	case m.Body == nil:
		s.Preview = strings.TrimSuffix(m.Find("MQCFH", "Command").Meaning+" "+m.Find("MQCFH", "Reason").Meaning, " MQRC_NONE")
	case m.Body.Hex != "":
		s.Preview, s.Binary = m.Body.Hex, true
	default:
		s.Preview = m.Body.Text
	}
	return s
}
