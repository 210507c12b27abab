package messages

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// record is a message as one line of JSON. Fields are only ever added.
type record struct {
	// Topic and Retained repeat properties, and DeadLetter a header, for readers. A put does not use them.
	Topic      exact            `json:"topic,omitempty"`
	Retained   bool             `json:"retained,omitempty"`
	DeadLetter *letterRecord    `json:"deadLetter,omitempty"`
	MD         json.RawMessage  `json:"md,omitempty"`
	Properties []propertyRecord `json:"properties,omitempty"`
	// One of these is the data.
	Data   *string `json:"data,omitempty"`
	Base64 *[]byte `json:"base64,omitempty"`
}

// exact is text that keeps its bytes in JSON: a string if it can be, and otherwise {"base64": ...}.
type exact string

type encoded struct {
	Base64 []byte `json:"base64"`
}

func (e exact) MarshalJSON() ([]byte, error) {
	if !suitsJSON([]byte(e)) {
		return json.Marshal(encoded{[]byte(e)})
	}
	quoted, err := text.JSON(string(e))
	return []byte(quoted), err
}

func (e *exact) UnmarshalJSON(text []byte) error {
	if !bytes.HasPrefix(text, []byte("{")) {
		return json.Unmarshal(text, (*string)(e))
	}
	var value encoded
	err := decodeStrictly(text, &value)
	*e = exact(value.Base64)
	return err
}

// suitsJSON reports whether data is text that escapes would at most about double, which bounds the length of a line.
func suitsJSON(data []byte) bool {
	if describe.Guess(data) == describe.Binary {
		return false
	}
	room := len(data) + 256
	for rest := data; len(rest) > 0 && room >= 0; {
		r, size := utf8.DecodeRune(rest)
		rest = rest[size:]
		switch {
		case r == '"' || r == '\\' || r == '\n' || r == '\r' || r == '\t':
			room--
		case !unicode.IsGraphic(r):
			room -= 5 * size
		}
	}
	return room >= 0
}

func writeJSON(w io.Writer, value any) error {
	line, err := tool.JSONLine(value)
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

// writeRecord writes the data in pieces, since it may be 100 MB.
func writeRecord(w io.Writer, m *message) (err error) {
	r := record{Topic: exact(m.topic()), Retained: m.retained()}
	if l, is := letterOf(m); is {
		r.DeadLetter = l.record()
	}
	for i := range m.properties {
		r.Properties = append(r.Properties, recordOfProperty(&m.properties[i]))
	}
	if r.MD, err = encodeMD(&m.md); err != nil {
		return err
	}
	head, err := tool.JSONLine(r)
	if err != nil {
		return err
	}
	field, write := `,"data":"`, writeText
	if !suitsJSON(m.data) {
		field, write = `,"base64":"`, writeBase64
	}
	if _, err = w.Write(append(head[:len(head)-1], field...)); err == nil {
		err = write(w, m.data)
	}
	if err == nil {
		_, err = io.WriteString(w, "\"}\n")
	}
	return err
}

func writeBase64(w io.Writer, data []byte) error {
	encoder := base64.NewEncoder(base64.StdEncoding, w)
	if _, err := encoder.Write(data); err != nil {
		return err
	}
	return encoder.Close()
}

func writeText(w io.Writer, data []byte) error {
	for len(data) > 0 {
		end := min(len(data), 32<<10)
		for end < len(data) && !utf8.RuneStart(data[end]) {
			end++
		}
		quoted, err := text.JSON(string(data[:end]))
		if err == nil {
			_, err = io.WriteString(w, quoted[1:strings.LastIndexByte(quoted, '"')])
		}
		if err != nil {
			return err
		}
		data = data[end:]
	}
	return nil
}

func decodeStrictly(text []byte, value any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(value); err != nil {
		return err
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errors.New("something follows the object")
	}
	return nil
}

// plainMessage is one with only data. Its format says whether that is text.
func plainMessage(data []byte) *message {
	m := &message{md: newMD(), data: data}
	if describe.Guess(data) != describe.Binary {
		mq.Pad(m.md.Format[:], mq.MQFMT_STRING)
		m.md.CodedCharSetID = charset.UTF8
	}
	return m
}

// readRecord is the reverse of writeRecord. What the line leaves out is as in a plain message.
func readRecord(line []byte) (m *message, hasContext bool, err error) {
	var r record
	if !utf8.Valid(line) { // the decoder would replace the bytes
		return nil, false, errors.New(`it is not UTF-8; put other bytes in "base64"`)
	}
	if err := decodeStrictly(line, &r); err != nil {
		return nil, false, err
	}
	switch {
	case (r.Data == nil) == (r.Base64 == nil):
		return nil, false, errors.New(`it needs either "data" or "base64"`)
	case r.Data != nil:
		m = plainMessage([]byte(*r.Data))
	default:
		m = plainMessage(*r.Base64)
	}
	for _, p := range r.Properties {
		decoded, err := p.property()
		if err != nil {
			return nil, false, fmt.Errorf("property %.100q: %w", p.Name, err)
		}
		m.properties = append(m.properties, decoded)
	}
	if r.MD != nil {
		hasContext, err = decodeMD(r.MD, &m.md)
	}
	return m, hasContext, err
}
