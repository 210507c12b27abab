package describe

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Body is the data after a message's headers. Unless it is empty, it has either Text or Hex.
type Body struct {
	Format string `json:"format"`
	CCSID  int32  `json:"ccsid"`
	// Length is that of the whole body in bytes, of which Shown are here.
	Length int    `json:"length"`
	Shown  int    `json:"shown"`
	Text   string `json:"text,omitempty"`
	Hex    string `json:"hex,omitempty"`
}

func (d *decoder) body(description header.Description, data []byte, limit int) *Body {
	b := &Body{Format: shown(mq.Trim(description.Format[:])), CCSID: description.CCSID, Length: len(data) + d.missing}
	if limit > 0 && len(data) > limit {
		data = data[:limit]
	}
	set, result := charset.Source(description.CCSID, description.Encoding)
	whole, text := data, []byte(nil)
	if !result.Failed() {
		if len(data) < b.Length {
			whole = set.Whole(data)
		}
		text, result = charset.Append(nil, whole, set, charset.Set{})
	}
	// Many programs put text with no Format, so the data itself may show that it is text.
	declared := description.Is(mq.MQFMT_STRING)
	if !result.Failed() && (declared && utf8.Valid(text) || Guess(text) == PlainText) {
		b.Text, b.Shown = string(text), len(whole)
		return b
	}
	if declared && len(data) > 0 {
		d.problem("the Format says text, but the data cannot be read as CCSID %d", description.CCSID)
	}
	b.Hex, b.Shown = fmt.Sprintf("%X", data), len(data)
	return b
}

// Content is what data with no Format seems to be.
type Content int

// The guesses. Text that has control characters is still sent as text, but is clearer to a reader in hexadecimal.
const (
	Binary Content = iota
	TextWithControls
	PlainText
)

// Guess takes UTF-8 with no null for text.
func Guess(data []byte) Content {
	switch {
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Binary
	case bytes.ContainsFunc(data, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\r' && r != '\t' }):
		return TextWithControls
	}
	return PlainText
}
