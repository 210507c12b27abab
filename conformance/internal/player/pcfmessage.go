package player

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
)

// PCF is laid out here so that the suite does not lean on the PCF code that it tests.
const (
	pcfHeaderLength    = 36
	pcfParameterPrefix = 12
)

func longs(values ...int32) (out []byte) {
	for _, value := range values {
		out = binary.NativeEndian.AppendUint32(out, uint32(value))
	}
	return out
}

// pcfParameter lays out one structure: its type, length and id, then the fields, then the text.
func pcfParameter(structure string, id int32, text string, fields ...int32) []byte {
	body := slices.Concat(longs(fields...), []byte(text), make([]byte, -len(text)&3))
	return append(longs(constant(structure), int32(pcfParameterPrefix+len(body)), id), body...)
}

func pcfCommand(command int32, parameters ...[]byte) []byte {
	header := longs(constant("MQCFT_COMMAND"), pcfHeaderLength, 3, command, 1, constant("MQCFC_LAST"), 0, 0, int32(len(parameters)))
	return append(header, slices.Concat(parameters...)...)
}

// escapeCommand wraps MQSC text in a PCF escape command.
func escapeCommand(text string) []byte {
	return pcfCommand(constant("MQCMD_ESCAPE"),
		pcfParameter("MQCFT_INTEGER", constant("MQIACF_ESCAPE_TYPE"), "", constant("MQET_MQSC")),
		pcfParameter("MQCFT_STRING", constant("MQCACF_ESCAPE_TEXT"), text, 0, int32(len(text))))
}

type pcfReply struct {
	msgType, command, reason int32
	failed, last             bool
	// values holds integers, strings and byte strings by id. A string list is its items, joined by commas.
	values map[int32]any
	// kind is the header's Type, and groups has the id of each group. Their members are among the values, where the last one wins.
	kind   int32
	groups []int32
}

var errDamagedReply = errors.New("the command server's reply is not well-formed PCF")

func readReply(message []byte) (pcfReply, error) {
	if len(message) < pcfHeaderLength {
		return pcfReply{}, errDamagedReply
	}
	// The header's length tells the queue manager's byte order.
	var order binary.ByteOrder = binary.LittleEndian
	if order.Uint32(message[4:]) != pcfHeaderLength {
		order = binary.BigEndian
	}
	damaged := false
	field := func(index int) int32 {
		if len(message) < 4*index+4 {
			damaged = true
			return 0
		}
		return int32(order.Uint32(message[4*index:]))
	}
	text := func(start int, length int32) string {
		if length < 0 || start+int(length) > int(field(1)) {
			damaged = true
			return ""
		}
		return string(message[start:][:length])
	}
	reply := pcfReply{kind: field(0), command: field(3), last: field(5) == constant("MQCFC_LAST"), failed: field(6) == constant("MQCC_FAILED"), reason: field(7), values: map[int32]any{}}
	for message = message[pcfHeaderLength:]; len(message) > 0 && !damaged; message = message[field(1):] {
		if field(1) < pcfParameterPrefix || int(field(1)) > len(message) {
			return pcfReply{}, errDamagedReply
		}
		switch field(0) {
		case constant("MQCFT_INTEGER"):
			reply.values[field(2)] = field(3)
		case constant("MQCFT_GROUP"):
			reply.groups = append(reply.groups, field(2))
		case constant("MQCFT_STRING"):
			reply.values[field(2)] = text(20, field(4))
		case constant("MQCFT_BYTE_STRING"):
			reply.values[field(2)] = []byte(text(16, field(3)))
		case constant("MQCFT_STRING_LIST"):
			var items []string
			for i := 0; i < int(field(4)) && field(5) != 0 && !damaged; i++ {
				items = append(items, strings.TrimRight(text(24+i*int(field(5)), field(5)), " "))
			}
			reply.values[field(2)] = strings.Join(items, ",")
		}
	}
	if damaged {
		return pcfReply{}, errDamagedReply
	}
	return reply, nil
}
