package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

// sharedStructs have the layout of their C namesakes at the newest version, so that the C library can copy a caller's
// bytes over the defaults. Only the C library follows their pointers.
var sharedStructs = [][2]string{
	{"MD", "the message descriptor"}, {"PMO", "the put options"}, {"GMO", "the get options"}, {"SRO", "the subscription request options"},
}

// vocabularyTypes gives package mq's type for each C type. Any other is an array of bytes.
var vocabularyTypes = map[string]string{
	"MQLONG": "int32", "MQCHAR": "byte", "MQCHAR48": "Name", "MQBYTE24": "ID", "MQHOBJ": "Hobj", "MQHMSG": "Hmsg", "MQPTR": "uint64",
}

// vocabularyName spells a field's name as Go does.
func vocabularyName(f tables.Field) string {
	if stem, isID := strings.CutSuffix(f.Name, "Id"); isID {
		return stem + "ID"
	}
	return f.Name
}

func vocabularyStructs(abi *tables.ABI) []byte {
	o := goFile("mq")
	o.line(`import "unsafe"`)
	for _, shared := range sharedStructs {
		name, version := shared[0], 1
		var defaults output
		lengths := "MQ" + name + "_LENGTH_1"
		o.line("\n// %[1]s is %[2]s, with the layout of MQ%[1]s.\ntype %[1]s struct {", name, shared[1])
		for _, f := range abi.Struct("MQ" + name).Fields {
			if f.Version > version {
				version = f.Version
				lengths += fmt.Sprintf(", MQ%s_LENGTH_%d", name, version)
				o.line("\n// Version %d.", version)
			}
			goType := cmp.Or(vocabularyTypes[f.Type], fmt.Sprintf("[%d]byte", f.Size))
			o.line("%s %s", vocabularyName(f), goType)
			if text, isText := tables.Unquote(f.Default); text != "" {
				defaults.line("%s: %s([]byte(%q)),", vocabularyName(f), goType, text)
			} else if !isText && f.Default != "0" && f.Default != "NULL" {
				defaults.line("%s: %s,", vocabularyName(f), f.Default)
			}
		}
		o.line(sharedFunctions, name, defaults, lengths)
	}
	return o
}

const sharedFunctions = `}

// Default%[1]s returns MQ%[1]s_DEFAULT.
func Default%[1]s() %[1]s {
	return %[1]s{
	%[2]s}
}

var lengthsOf%[1]s = [...]int{1: %[3]s}

// Bytes returns the part of s that its Version covers, or nil if its StrucID or Version is not valid.
func (s *%[1]s) Bytes() []byte {
	if string(s.StrucID[:]) != MQ%[1]s_STRUC_ID || s.Version < 1 || int(s.Version) >= len(lengthsOf%[1]s) {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(s)), lengthsOf%[1]s[s.Version])
}`
