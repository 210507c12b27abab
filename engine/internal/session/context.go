package session

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// contextRights lists each context option of a put with the open options that allow it.
var contextRights = [...]struct{ option, allowedBy, reason int32 }{
	{mq.MQPMO_PASS_IDENTITY_CONTEXT, openContextOptions, mq.MQRC_NOT_OPEN_FOR_PASS_IDENT},
	{mq.MQPMO_PASS_ALL_CONTEXT, mq.MQOO_PASS_ALL_CONTEXT | mq.MQOO_SET_ALL_CONTEXT, mq.MQRC_NOT_OPEN_FOR_PASS_ALL},
	{mq.MQPMO_SET_IDENTITY_CONTEXT, mq.MQOO_SET_IDENTITY_CONTEXT | mq.MQOO_SET_ALL_CONTEXT, mq.MQRC_NOT_OPEN_FOR_SET_IDENT},
	{mq.MQPMO_SET_ALL_CONTEXT, mq.MQOO_SET_ALL_CONTEXT, mq.MQRC_NOT_OPEN_FOR_SET_ALL},
}

// setContext writes the context fields of a put's descriptor.
func (s *Session) setContext(h *handle, call *link.PutCall, now time.Time) mq.Result {
	options := call.PMO.Options
	for _, right := range contextRights {
		if options&right.option != 0 && h.options&right.allowedBy == 0 {
			return mq.Failf(right.reason, "the object was opened without %s", mq.NameOf("MQOO", right.option))
		}
	}
	context := s.context
	context.Origin.Stamp(now)
	given := context
	switch {
	case options&mq.MQPMO_NO_CONTEXT != 0:
		context = message.NewContext("", mq.MQAT_NO_CONTEXT, "")
	case options&(mq.MQPMO_SET_IDENTITY_CONTEXT|mq.MQPMO_SET_ALL_CONTEXT) != 0:
		given = message.ContextOf(&call.MD)
		context.Identity = given.Identity
	case options&(mq.MQPMO_PASS_IDENTITY_CONTEXT|mq.MQPMO_PASS_ALL_CONTEXT) != 0:
		source := s.handles[call.PMO.Context]
		if source == nil || source.options&mq.MQOO_SAVE_ALL_CONTEXT == 0 {
			return mq.Fail(mq.MQRC_CONTEXT_HANDLE_ERROR, "MQPMO.Context must be a handle opened with MQOO_SAVE_ALL_CONTEXT")
		}
		if source.saved == nil {
			return mq.Fail(mq.MQRC_CONTEXT_NOT_AVAILABLE, "the last call on the context handle did not get a message; a browse saves no context")
		}
		given = *source.saved
		if options&mq.MQPMO_PASS_ALL_CONTEXT != 0 {
			if source.unsaved.Failed() {
				return source.unsaved
			}
			call.Properties = mq.MergeProperties(source.savedProperties, call.Properties...)
		}
		context.Identity = given.Identity
	}
	if options&(mq.MQPMO_SET_ALL_CONTEXT|mq.MQPMO_PASS_ALL_CONTEXT) != 0 {
		context.Origin = given.Origin
	}
	context.Identity.Apply(&call.MD)
	context.Origin.Apply(&call.MD)
	return mq.OK
}

// saveContext remembers what a get found, for later puts to pass on.
func (h *handle) saveContext(e *queue.Entry, removed bool) {
	if h.options&mq.MQOO_SAVE_ALL_CONTEXT == 0 {
		return
	}
	h.saved, h.savedProperties, h.unsaved = nil, nil, mq.OK
	h.count(h.estimate())
	if !removed {
		return
	}
	h.saved = new(message.ContextOf(&e.MD))
	m, _ := rfh2.Open(header.Of(&e.MD), e.Body.Data) // what cannot be read is not context
	inHeaders, _ := m.Properties()
	properties := userContext(mq.MergeProperties(inHeaders, e.Properties...))
	if len(properties) == 0 {
		return
	}
	// The message has been got, so it is the put that would pass them on which must be refused.
	h.unsaved = h.session.checkMemoryForHandles(propertiesBytes(properties))
	if !h.unsaved.Failed() {
		h.savedProperties = message.CloneProperties(properties) // or they might keep the whole body
		h.count(h.estimate())
	}
}
