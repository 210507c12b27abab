// Package protocol_test checks docs/internals/protocol.md against a running queue manager.
package protocol_test

// This client imports nothing of emcue's. It takes every verb's number and layout from the page's tables.

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// fields holds values by name: int, bool as 0 or 1, string for all kinds of bytes, []any, fields, or nil for an absent one.
type fields map[string]any

type row struct{ frame, name, kind, note string }

// layout is a verb, a structure or a record.
type layout struct {
	verb     int
	enclosed bool
	rows     []row
}

var (
	generated = regexp.MustCompile(`(?s)<!-- generated.*?<!-- end -->`)
	heading   = regexp.MustCompile(`^### (\w+), (?:verb (\d+)|a (\w+))`)
	tableRow  = regexp.MustCompile(`^(?:\| (call|reply) )?\| ([\w.]+) \| ([^|]+) \| ([^|]*) \|$`)
	widths    = map[string]int{"byte": 1, "bool": 1, "int32": 4, "uint32": 4, "size": 4, "int64": 8}
)

type layouts map[string]*layout

func readLayouts(page string) layouts {
	all := layouts{}
	for _, block := range generated.FindAllString(page, -1) {
		current := new(layout)
		for line := range strings.SplitSeq(block, "\n") {
			if m := heading.FindStringSubmatch(line); m != nil {
				verb, _ := strconv.Atoi(m[2]) // 0 for a structure
				current = &layout{verb: verb, enclosed: m[3] == "structure"}
				all[m[1]] = current
			} else if m := tableRow.FindStringSubmatch(line); m != nil && m[2] != "Field" {
				current.rows = append(current.rows, row{m[1], m[2], m[3], m[4]})
			}
		}
	}
	return all
}

func fixedWidth(kind string) (width int) {
	_, _ = fmt.Sscanf(kind, "byte[%d]", &width) // 0 for any other type
	return width
}

// encode writes a value as part of a call. nil stands for zero.
func (all layouts) encode(kind string, value any) (b []byte) {
	number, _ := value.(int)
	text, _ := value.(string)
	if element, ok := strings.CutPrefix(kind, "list of "); ok {
		items, _ := value.([]any)
		b = all.encode("uint32", len(items))
		for _, item := range items {
			b = append(b, all.encode(element, item)...)
		}
		return b
	}
	switch inner, optional := strings.CutPrefix(kind, "optional "); {
	case optional && value == nil:
		return []byte{0}
	case optional:
		return append([]byte{1}, all.encode(inner, value)...)
	case widths[kind] > 0:
		return binary.LittleEndian.AppendUint64(nil, uint64(number))[:widths[kind]]
	case fixedWidth(kind) > 0:
		return append([]byte(text), make([]byte, fixedWidth(kind)-len(text))...)
	case kind == "text", kind == "bytes":
		return append(all.encode("uint32", len(text)), text...)
	}
	given, _ := value.(fields)
	needed := 0
	for _, r := range all[kind].rows {
		if r.frame == "reply" {
			continue
		}
		field := all.encode(r.kind, given[r.name])
		b = append(b, field...)
		if !strings.Contains(r.note, "Trailing.") || len(bytes.Trim(field, "\x00")) > 0 {
			needed = len(b)
		}
	}
	b = b[:needed]
	if all[kind].enclosed {
		return all.encode("bytes", string(b))
	}
	return b
}

// decode reads a value from a call or a reply. The fields of a reply can depend on those of its call.
func (all layouts) decode(in *bytes.Buffer, kind, frame string, call fields) any {
	if element, ok := strings.CutPrefix(kind, "list of "); ok {
		items := make([]any, all.decode(in, "uint32", frame, nil).(int))
		for i := range items {
			items[i] = all.decode(in, element, frame, nil)
		}
		return items
	}
	switch inner, optional := strings.CutPrefix(kind, "optional "); {
	case optional:
		if all.decode(in, "bool", frame, nil) == 0 {
			return nil
		}
		return all.decode(in, inner, frame, call)
	case widths[kind] > 0:
		var padded [8]byte
		copy(padded[:], in.Next(widths[kind]))
		if kind == "int32" {
			return int(int32(binary.LittleEndian.Uint32(padded[:])))
		}
		return int(binary.LittleEndian.Uint64(padded[:]))
	case fixedWidth(kind) > 0:
		return string(in.Next(fixedWidth(kind)))
	case kind == "text", kind == "bytes":
		return string(in.Next(all.decode(in, "uint32", frame, nil).(int)))
	case all[kind].enclosed:
		in = bytes.NewBufferString(all.decode(in, "bytes", frame, nil).(string))
	}
	got := fields{}
	for _, r := range all[kind].rows {
		if (r.frame == "" || r.frame == frame) && r.follows(call) {
			asked, _ := call[r.name].(fields)
			got[r.name] = all.decode(in, r.kind, frame, asked)
		}
	}
	if all[kind].enclosed && in.Len() > 0 { // a real client skips these, but here they show a gap in the page
		panic(fmt.Sprintf("the page leaves out the last %d bytes of %s", in.Len(), kind))
	}
	return got
}

var condition = regexp.MustCompile(`Only if the call has (a|no) (\w+)`)

// follows reports whether the field is in the reply to a call.
func (r row) follows(call fields) bool {
	m := condition.FindStringSubmatch(r.note)
	return m == nil || (m[1] == "a") == (call[m[2]] != nil)
}

const greeting = "EMCUE\r\n\x00\x01\x00\x01\x00"

type client struct {
	layouts
	stream io.ReadWriter
	lastID uint32
}

type header struct {
	Length      uint32
	Kind, Flags byte
	Verb        uint16
	ID          uint32
}

// call makes one round trip, and fails if the call does.
func (c *client) call(verb string, inputs fields) (fields, error) {
	const kindCall, kindReply, failed = 1, 2, 2
	c.lastID++
	payload := c.encode(verb, inputs)
	frame, _ := binary.Append(nil, binary.LittleEndian, header{uint32(len(payload)), kindCall, 0, uint16(c.layouts[verb].verb), c.lastID})
	if _, err := c.stream.Write(append(frame, payload...)); err != nil {
		return nil, err
	}
	var h header
	for h.Kind != kindReply {
		if err := binary.Read(c.stream, binary.LittleEndian, &h); err != nil {
			return nil, err
		}
	}
	var reply bytes.Buffer
	if _, err := io.CopyN(&reply, c.stream, int64(h.Length)); err != nil {
		return nil, err
	}
	if result := c.decode(&reply, "Result", "reply", nil).(fields); result["CompCode"] == failed {
		return nil, fmt.Errorf("%s: %v", verb, result)
	}
	return c.decode(&reply, verb, "reply", inputs).(fields), nil
}
