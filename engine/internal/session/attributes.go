package session

import (
	"bytes"
	"os"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// subject returns the object that MQINQ or MQSET concerns, if the handle was opened with option.
func (s *Session) subject(number mq.Hobj, option, notOpen int32) (*catalog.Object, mq.Result) {
	h, result := s.use(number, 0)
	switch {
	case result.Failed():
		return nil, result
	case h.subscription != nil:
		return nil, errUnknownHobj
	case h.options&option == 0:
		return nil, mq.Failf(notOpen, "the object was opened without %s", mq.NameOf("MQOO", option))
	case h.route != nil:
		return h.route.First(), h.route.Check(0)
	}
	return h.object, mq.OK
}

func isCharSelector(id int32) bool { return id >= mq.MQCA_FIRST && id <= mq.MQCA_LAST }

func badSelector(id int32, verb string) mq.Result {
	return mq.Failf(mq.MQRC_SELECTOR_ERROR, "%s cannot use selector %d with this type of object", verb, id)
}

func (s *Session) mqInquire(call *link.AttributesCall) mq.Result {
	o, result := s.subject(call.Handle, mq.MQOO_INQUIRE, mq.MQRC_NOT_OPEN_FOR_INQUIRE)
	if result.Failed() {
		return result
	}
	snapshot := o.Snapshot()
	call.Ints, call.Chars = nil, nil
	var notForType, intsCut, charsCut bool
	for _, id := range call.Selectors {
		object := snapshot
		if object.Kind() == attr.QMgr && attr.Installation.Attribute(id) != nil {
			object = attr.New(attr.Installation, mq.InstallationName).With(attr.Text(mq.MQCA_INSTALLATION_PATH, os.Getenv("MQ_INSTALLATION_PATH")))
		}
		class := object.Kind().Class()
		if object.Kind() == attr.ClusterQueue {
			class = attr.ClassQueue
		}
		if id > mq.MQCA_LAST || !class.Has(id) {
			return badSelector(id, "MQINQ")
		}
		notForType = notForType || !object.Has(id)
		if isCharSelector(id) {
			value := charAttribute(object, id)
			charsCut = charsCut || len(call.Chars)+len(value) > int(call.CharRoom)
			if !charsCut {
				call.Chars = append(call.Chars, value...)
			}
		} else if intsCut = len(call.Ints) >= int(call.IntRoom); !intsCut {
			call.Ints = append(call.Ints, intAttribute(object, id))
		}
	}
	s.reportInquiry(s.handles[call.Handle], snapshot, call.Selectors)
	switch {
	case notForType:
		return mq.Warn(mq.MQRC_SELECTOR_NOT_FOR_TYPE, "a selector belongs to another type of queue")
	case intsCut:
		return mq.Warn(mq.MQRC_INT_ATTR_COUNT_TOO_SMALL, "IntAttrs has no room for every integer attribute")
	case charsCut:
		return mq.Warn(mq.MQRC_CHAR_ATTRS_TOO_SHORT, "CharAttrs has no room for every character attribute")
	}
	return mq.OK
}

func intAttribute(object *attr.Object, id int32) int32 {
	if !object.Has(id) {
		return mq.MQIAV_NOT_APPLICABLE
	}
	if items := object.Get(id).Ints(); len(items) > 0 {
		return items[0] // MQINQ has room for only one item of a list
	}
	return 0
}

func charAttribute(object *attr.Object, id int32) []byte {
	width, _ := attr.Width(id)
	if !object.Has(id) {
		return bytes.Repeat([]byte{'*'}, width)
	}
	row := object.Kind().Attribute(id)
	items := []string{object.Text(id)}
	if row.Type == attr.StringList {
		items, width = object.Get(id).Texts(), row.Width
	}
	if row.Secret {
		items = []string{""}
	}
	value := make([]byte, width*len(items))
	for i, item := range items {
		mq.Pad(value[i*width:][:width], item)
	}
	return value
}

func (s *Session) mqSet(call *link.AttributesCall) mq.Result {
	o, result := s.subject(call.Handle, mq.MQOO_SET, mq.MQRC_NOT_OPEN_FOR_SET)
	if result.Failed() {
		return result
	}
	settings, result := settingsOf(call, o.Definition())
	if result.Failed() {
		return result
	}
	how := catalog.Manner{By: &catalog.Author{User: s.identity.User, Origin: mq.MQEVO_MQSET}}
	return s.catalog.Update(attr.ClassQueue, o.Definition().Name(), how, func(existing *attr.Object) (*attr.Object, mq.Result) {
		if o.Deleted() {
			return nil, mq.Fail(mq.MQRC_Q_DELETED, "the queue has been deleted; close the handle")
		}
		return existing.With(settings...), mq.OK
	})
}

func settingsOf(call *link.AttributesCall, object *attr.Object) ([]attr.Setting, mq.Result) {
	var settings []attr.Setting
	ints, chars := call.Ints, call.Chars
	for _, id := range call.Selectors {
		if !attr.MQSettable(id) || !object.Has(id) {
			return nil, badSelector(id, "MQSET")
		}
		if width, _ := attr.Width(id); isCharSelector(id) {
			if len(chars) < width {
				return nil, mq.Failf(mq.MQRC_CHAR_ATTR_LENGTH_ERROR, "selector %d needs %d characters of CharAttrs", id, width)
			}
			settings, chars = append(settings, attr.Text(id, mq.Trim(chars[:width]))), chars[width:]
			continue
		}
		if len(ints) == 0 {
			return nil, mq.Fail(mq.MQRC_INT_ATTR_COUNT_ERROR, "IntAttrs needs a value for every integer selector")
		}
		setting := attr.Int(id, ints[0])
		if result := attr.Validate(object.Kind(), setting); result.Failed() {
			return nil, result
		}
		settings, ints = append(settings, setting), ints[1:]
	}
	return settings, mq.OK
}
