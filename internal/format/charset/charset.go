// Package charset converts text between the character sets that CCSIDs name.
package charset

import (
	"unicode/utf16"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/mq"
)

//go:generate go test -run "TestTheDocumentListsEveryCCSID|TestTheJavaClientHasEveryPage" -update

// UTF8 is the CCSID of the text that emcue itself holds.
const UTF8 = 1208

const (
	substitute    = 0x1A // SUB, which stands for a character that the target lacks
	nextLine      = 0x85 // EBCDIC's NL
	byteOrderMark = 0xFEFF
	reversedMark  = 0xFFFE
	ebcdicBlank   = 0x40
)

// Set is a character set, with its byte order if it has one. The zero value is UTF-8.
// Sets are equal if text is the same in both.
type Set struct {
	page            *page
	mixed           *mixedPage
	wide, bigEndian bool
}

// IsUTF16 reports whether a CCSID is one of those of UTF-16.
func IsUTF16(ccsid int32) bool { return ccsid == 1200 || ccsid == 13488 || ccsid == 17584 }

// Lookup finds a CCSID. The integer part of an MQMD's Encoding gives UTF-16 its byte order.
func Lookup(ccsid, encoding int32) (s Set, supported bool) {
	switch {
	case ccsid == UTF8:
		return Set{}, true
	case IsUTF16(ccsid):
		return Set{wide: true, bigEndian: encoding&mq.MQENC_INTEGER_MASK == mq.MQENC_INTEGER_NORMAL}, true
	}
	if p := pages()[ccsid]; p != nil {
		p.parse.Do(p.load)
		return Set{page: p}, true
	}
	s.mixed = findMixed(ccsid)
	return s, s.mixed != nil
}

// Source is Lookup for text that is to be read. It fails with MQRC_SOURCE_CCSID_ERROR.
func Source(ccsid, encoding int32) (Set, mq.Result) {
	return lookupFor(mq.MQRC_SOURCE_CCSID_ERROR, ccsid, encoding)
}

// Target is Lookup for text that is to be written. It fails with MQRC_TARGET_CCSID_ERROR.
func Target(ccsid, encoding int32) (Set, mq.Result) {
	return lookupFor(mq.MQRC_TARGET_CCSID_ERROR, ccsid, encoding)
}

func lookupFor(reason, ccsid, encoding int32) (Set, mq.Result) {
	s, supported := Lookup(ccsid, encoding)
	if !supported {
		return s, mq.Failf(reason, "CCSID %d is not supported; docs/reference/conversion.md lists those that are", ccsid)
	}
	return s, mq.OK
}

// Wide reports whether the set is UTF-16, which has no single-byte characters.
func (s Set) Wide() bool { return s.wide }

// EBCDIC reports whether the set is an EBCDIC page.
func (s Set) EBCDIC() bool { return s.page != nil && s.page.runes[ebcdicBlank] == ' ' }

// HasASCII reports whether names are ASCII in the set, as they must be in that of a queue manager or a client.
func (s Set) HasASCII() bool { return !s.Wide() && !s.EBCDIC() }

// Convert returns text in another CCSID, with UTF-16 in this machine's byte order. The result may be text itself.
// It fails as Source, Target and Append do.
func Convert(text []byte, fromCCSID, toCCSID int32) ([]byte, mq.Result) {
	if fromCCSID == toCCSID {
		return text, mq.OK
	}
	from, result := Source(fromCCSID, mq.MQENC_NATIVE)
	if result.Failed() {
		return nil, result
	}
	to, result := Target(toCCSID, mq.MQENC_NATIVE)
	if result.Failed() {
		return nil, result
	}
	return Append(make([]byte, 0, len(text)), text, from, to)
}

// Append converts text onto the end of out, where it takes at most four times its length.
// A character that the target lacks becomes SUB, and EBCDIC's NL becomes LF outside EBCDIC.
// Malformed text fails with MQRC_NOT_CONVERTED, and out comes back as it was.
func Append(out, text []byte, from, to Set) ([]byte, mq.Result) {
	if from == to {
		return append(out, text...), mq.OK
	}
	start, leavesEBCDIC := len(out), from.EBCDIC() && !to.EBCDIC()
	from, at := from.afterMark(text)
	for at < len(text) {
		r, size := from.decode(text[at:])
		if size == 0 {
			return out[:start], mq.Failf(mq.MQRC_NOT_CONVERTED, "the text is not valid in its CCSID at byte %d; check the CCSID that its sender gave", at)
		}
		if r == nextLine && leavesEBCDIC {
			r = '\n'
		}
		out, at = to.appendRune(out, r), at+size
	}
	return out, mq.OK
}

// afterMark returns the set as a byte order mark at the start of UTF-16 text corrects it, and the mark's length.
func (s Set) afterMark(text []byte) (Set, int) {
	if !s.wide || len(text) < 2 {
		return s, 0
	}
	switch s.unit(text) {
	case reversedMark:
		s.bigEndian = !s.bigEndian
		return s, 2
	case byteOrderMark:
		return s, 2
	}
	return s, 0
}

func (s Set) unit(text []byte) rune {
	if s.bigEndian {
		return rune(text[0])<<8 | rune(text[1])
	}
	return rune(text[1])<<8 | rune(text[0])
}

// decode reads the first character of text. Its size is 0 if it is malformed or incomplete.
func (s Set) decode(text []byte) (r rune, size int) {
	switch {
	case s.page != nil:
		return s.page.runes[text[0]], 1
	case s.mixed != nil:
		if r, size = s.mixed.decode(text); r == utf8.RuneError && size < 4 { // only GB 18030 has a code for U+FFFD itself
			r = substitute
		}
		return r, size
	case !s.wide:
		r, size = utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			return r, 0
		}
		return r, size
	case len(text) >= 2 && !utf16.IsSurrogate(s.unit(text)):
		return s.unit(text), 2
	case len(text) >= 4:
		r = utf16.DecodeRune(s.unit(text), s.unit(text[2:]))
		if r != utf8.RuneError {
			return r, 4
		}
	}
	return utf8.RuneError, 0
}

func (s Set) appendRune(out []byte, r rune) []byte {
	switch {
	case s.page != nil:
		return append(out, s.page.encode(r))
	case s.mixed != nil:
		return s.mixed.appendRune(out, r)
	case !s.wide:
		return utf8.AppendRune(out, r)
	case utf16.RuneLen(r) == 2:
		high, low := utf16.EncodeRune(r)
		return s.appendRune(s.appendRune(out, high), low)
	case s.bigEndian:
		return append(out, byte(r>>8), byte(r))
	}
	return append(out, byte(r), byte(r>>8))
}
