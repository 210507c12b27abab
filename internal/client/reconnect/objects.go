package reconnect

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// object is how to open something again.
type object struct {
	od      mq.OD
	options int32
	// model is set for a dynamic queue that this handle made, and which od names.
	model string
}

func newObject(asked *link.OpenCall, name string) *object {
	o := &object{od: asked.OD, options: asked.Options &^ mq.MQOO_FAIL_IF_QUIESCING}
	o.od.Objects = slices.Clone(o.od.Objects)
	if o.od.ObjectType == mq.MQOT_Q && o.od.RecsPresent == 0 && name != o.od.ObjectName {
		o.model, o.od.ObjectName = o.od.ObjectName, name
	}
	return o
}

func (o *object) reopen(conn link.Link) (mq.Hobj, mq.Result) {
	call := link.OpenCall{OD: o.od, Options: o.options}
	if o.model != "" {
		inquiry, result := inquireOn(conn, mq.OD{ObjectType: mq.MQOT_Q, ObjectName: o.od.ObjectName}, mq.MQIA_DEFINITION_TYPE)
		if result.Reason == mq.MQRC_CONNECTION_BROKEN {
			return 0, result
		}
		// A temporary queue of that name is another program's, and making ours fails as it should.
		// A user who may not inquire is refused whether or not the queue is there, and so tries the model first.
		if result.Failed() || slices.Contains(inquiry.Ints, mq.MQQDT_TEMPORARY_DYNAMIC) {
			fromModel := call
			fromModel.OD.ObjectName, fromModel.OD.DynamicQName = o.model, o.od.ObjectName
			if made := conn.Open(&fromModel); made.Reason != mq.MQRC_OBJECT_ALREADY_EXISTS || !result.Failed() {
				return fromModel.Handle, made
			}
		}
	}
	result := conn.Open(&call)
	return call.Handle, result
}

// Open implements link.Link.
func (l *Link) Open(call *link.OpenCall) mq.Result {
	asked, unsure := *call, false
	open := func(conn link.Link) mq.Result {
		*call = asked
		result := conn.Open(call)
		if unsure && result.Reason == mq.MQRC_OBJECT_ALREADY_EXISTS && !strings.HasSuffix(asked.OD.DynamicQName, "*") {
			// The call that was cut made it.
			*call = asked
			call.OD.ObjectName = asked.OD.DynamicQName
			result = conn.Open(call)
		}
		if !result.Failed() {
			call.Handle = l.handles.add(&handle{remote: call.Handle, object: newObject(&asked, call.OD.ObjectName)}).number
		}
		return result
	}
	return l.run(open, func(b *link.Break) (mq.Result, bool) {
		if b.Fate == link.FateRan { // the handle is then restored with the others
			return open(dial.Replay(b)), true
		}
		unsure = unsure || b.Fate == link.FateUnknown
		return mq.OK, false
	})
}
