// Package convert puts a message's data in another character set and encoding, as MQGMO_CONVERT asks.
package convert

import (
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Target is the representation that a program asks for.
type Target struct{ CCSID, Encoding int32 }

func (t Target) matches(d header.Description) bool { return t == Target{d.CCSID, d.Encoding} }

func (t Target) describe(d header.Description) header.Description {
	return header.Description{Format: d.Format, Encoding: t.Encoding, CCSID: t.CCSID}
}

// Output is a message after conversion, whether or not that succeeded.
type Output struct {
	header.Description
	// Data may be the data that was given.
	Data []byte

	// text is the length of the converted string that ends Data, if one does, and set is its character set.
	text int
	set  charset.Set
}

// Cut returns at most room bytes of the data, stopping short rather than split a character of its text.
func (o *Output) Cut(room int) []byte {
	start := len(o.Data) - o.text
	if room >= len(o.Data) || room <= start {
		return o.Data[:min(room, len(o.Data))]
	}
	return o.Data[:start+len(o.set.Whole(o.Data[start:room]))]
}

// Message converts data, which it never changes, and allocates nothing if no byte has to change.
//
// The result is at worst a warning. The part that could not be converted then comes back as it was, behind any headers
// that could be, and each description in the output is true of what follows it.
func Message(d header.Description, data []byte, to Target) (Output, mq.Result) {
	return Truncated(d, data, len(data), to)
}

// Truncated is Message for a get that keeps only the first length bytes. Text beyond those is left out, with any
// character that they split. Other formats are converted whole, which spares each from handling half a structure.
func Truncated(d header.Description, data []byte, length int, to Target) (Output, mq.Result) {
	unchanged := Output{Description: d, Data: data}
	if settled(d, data, to) {
		return unchanged, mq.OK
	}
	if needsOnlyALabel(d, to) {
		unchanged.Encoding = to.Encoding
		return unchanged, mq.OK
	}
	c := converter{to: to, lost: max(len(data)-length, 0), Output: Output{Data: make([]byte, 0, min(length, len(data)))}}
	var result mq.Result
	c.Description, result = c.part(d, data, 0)
	if !result.Failed() {
		return c.Output, mq.OK
	}
	result.CompCode = mq.MQCC_WARNING
	if result.Reason == mq.MQRC_CONVERTED_STRING_TOO_BIG {
		return unchanged, result
	}
	return c.Output, result
}

// MaxGrowth is how many times longer conversion can make a message.
const MaxGrowth = 4

// Changes reports whether converting data would make a copy of it. It reads only the headers.
func Changes(d header.Description, data []byte, to Target) bool {
	return !needsOnlyALabel(d, to) && !settled(d, data, to)
}

// needsOnlyALabel is true of text that is in the wanted character set, and has no byte order.
func needsOnlyALabel(d header.Description, to Target) bool {
	return isText(d) && d.CCSID == to.CCSID && !charset.IsUTF16(d.CCSID)
}

// settled reports whether every part that could be converted already is as wanted, the first part included.
func settled(d header.Description, data []byte, to Target) bool {
	for depth := 0; len(data) > 0 && depth <= header.MaxChain; depth++ {
		s := structureOf(d)
		if !to.matches(d) {
			return depth > 0 && s == nil && bodyOf(d) == nil
		}
		if s == nil {
			break
		}
		found, result := s.read(d, data)
		if result.Failed() {
			break
		}
		d, data = found.next, data[len(found.bytes):]
	}
	return true
}

type converter struct {
	Output
	to Target
	// lost is how many bytes at the end of the message are truncated before conversion.
	lost int
}

// part appends data, converted as far as it can be, and returns the description of what it appended.
func (c *converter) part(d header.Description, data []byte, depth int) (header.Description, mq.Result) {
	start, converted := len(c.Data), false
	var result mq.Result
	switch s, body := structureOf(d), bodyOf(d); {
	case len(data) == 0, s == nil && c.to.matches(d), depth > 0 && d.Is(mq.MQFMT_NONE):
	case s != nil && depth == header.MaxChain:
		result = mq.Failf(mq.MQRC_FORMAT_ERROR, "at most %d headers of a message are converted", header.MaxChain)
	case s != nil:
		converted, result = c.structure(s, d, data, depth)
	case body != nil:
		result = body(c, d, data)
		converted = !result.Failed()
	default:
		result = mq.Failf(mq.MQRC_FORMAT_ERROR, "data with the Format %q cannot be converted; put text with MQFMT_STRING", mq.Trim(d.Format[:]))
	}
	if converted {
		return c.to.describe(d), result
	}
	c.Data = append(c.Data[:start], data...)
	return d, result
}

// sets returns the character sets on both sides.
func (c *converter) sets(d header.Description) (from, to charset.Set, result mq.Result) {
	from, result = charset.Source(d.CCSID, d.Encoding)
	if !result.Failed() {
		to, result = charset.Target(c.to.CCSID, c.to.Encoding)
	}
	if !result.Failed() && (from.Wide() || to.Wide()) {
		result = c.checkIntegers(d)
	}
	return from, to, result
}

// checkIntegers refuses an Encoding that names no byte order. One left undefined is taken as this machine's.
func (c *converter) checkIntegers(d header.Description) mq.Result {
	const why = "%d is not an Encoding; use MQENC_NATIVE"
	switch {
	case d.Encoding&mq.MQENC_INTEGER_MASK > mq.MQENC_INTEGER_REVERSED:
		return mq.Failf(mq.MQRC_SOURCE_INTEGER_ENC_ERROR, why, d.Encoding)
	case c.to.Encoding&mq.MQENC_INTEGER_MASK > mq.MQENC_INTEGER_REVERSED:
		return mq.Failf(mq.MQRC_TARGET_INTEGER_ENC_ERROR, why, c.to.Encoding)
	}
	return mq.OK
}

func damaged(d header.Description) mq.Result {
	return mq.Failf(mq.MQRC_FORMAT_ERROR, "the data does not have the Format %q: an identifier, length or offset is wrong; check Encoding too", mq.Trim(d.Format[:]))
}
