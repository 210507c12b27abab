package mqi

import (
	"maps"
	"slices"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Inq returns attributes by selector: an int32 for an MQIA_ selector and a string for an MQCA_ one.
// MQCA_NAMES gives a []string, provided that MQIA_NAME_COUNT is asked for too. After a warning the map is nil.
func (o MQObject) Inq(selectors []int32) (map[int32]any, error) {
	if !o.usable() {
		return nil, outcome("MQINQ", errNotOpen)
	}
	var intCount, charCount int
	// The client refuses more selectors than this, so they need no room.
	for _, selector := range selectors[:min(len(selectors), mq.MaxSelectors)] {
		if isInteger(selector) {
			intCount++
		} else {
			charCount += roomFor(selector)
		}
	}
	ints, chars := make([]int32, intCount), make([]byte, charCount)
	if err := outcome("MQINQ", client.Inquire(client.AnyThread, o.qm.hconn, o.hobj, attributes(selectors, ints, chars))); err != nil {
		return nil, err
	}
	return valuesBySelector(selectors, ints, chars), nil
}

// InqMap is the same as [MQObject.Inq].
func (o MQObject) InqMap(selectors []int32) (map[int32]any, error) { return o.Inq(selectors) }

func valuesBySelector(selectors, ints []int32, chars []byte) map[int32]any {
	values := make(map[int32]any, len(selectors))
	for _, selector := range selectors {
		if isInteger(selector) {
			values[selector], ints = ints[0], ints[1:]
		}
	}
	text := reader{rest: chars}
	for _, selector := range selectors {
		if selector == MQCA_NAMES {
			if count, asked := values[MQIA_NAME_COUNT].(int32); asked {
				values[selector] = text.texts(count, MQ_OBJECT_NAME_LENGTH)
			}
		} else if !isInteger(selector) {
			values[selector] = text.text(int32(roomFor(selector)))
		}
	}
	if key, _ := values[MQCA_INITIAL_KEY].(string); key != "" {
		values[MQCA_INITIAL_KEY] = "********"
	}
	return values
}

// Set changes attributes. An MQIA_ selector takes an int32 or an int, and an MQCA_ one takes a string.
func (o MQObject) Set(values map[int32]any) error {
	if !o.usable() {
		return outcome("MQSET", errNotOpen)
	}
	selectors := slices.Sorted(maps.Keys(values))
	var ints []int32
	var chars []byte
	for _, selector := range selectors[:min(len(selectors), mq.MaxSelectors)] {
		width := roomFor(selector)
		number, isNumber := asInt32(values[selector])
		text, isText := values[selector].(string)
		switch {
		case isInteger(selector) && isNumber:
			ints = append(ints, number)
		case isInteger(selector):
			return outcome("MQSET", wrongValue(MQRC_INT_ATTRS_ARRAY_ERROR, selector, "an int32, or an int that fits one", values[selector]))
		case width > 0 && !isText:
			return outcome("MQSET", wrongValue(MQRC_CHAR_ATTRS_ERROR, selector, "a string", values[selector]))
		default:
			chars = appendText(chars, text, int32(width))
		}
	}
	return outcome("MQSET", client.Set(client.AnyThread, o.qm.hconn, o.hobj, attributes(selectors, ints, chars)))
}

func asInt32(value any) (int32, bool) {
	if n, ok := value.(int); ok {
		return int32(n), int(int32(n)) == n
	}
	n, ok := value.(int32)
	return n, ok
}

func wrongValue(reason, selector int32, want string, got any) mq.Result {
	return mq.Failf(reason, "selector %d takes %s, not %T %#v", selector, want, got, got)
}

func isInteger(selector int32) bool { return MQIA_FIRST <= selector && selector <= MQIA_LAST }

// roomFor returns the most bytes that a character attribute takes, or 0 for any other selector.
func roomFor(selector int32) int {
	if selector == MQCA_NAMES {
		return mq.MQNC_MAX_NAMELIST_NAME_COUNT * mq.MQ_OBJECT_NAME_LENGTH
	}
	width, _ := attr.Width(selector)
	return width
}

func attributes(selectors, ints []int32, chars []byte) client.Attributes {
	return client.Attributes{Selectors: client.ArrayOf(selectors), Ints: client.ArrayOf(ints), Chars: client.ArrayOf(chars)}
}
