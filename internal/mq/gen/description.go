package main

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

// describedStructs are those that cmd/emcue/internal/describe shows field by field.
var describedStructs = strings.Fields("MQDH MQDLH MQMD MQMDE MQRFH MQRFH2 MQRMH MQTM MQWIH MQXQH")

// describedLayouts lists each structure's own fields. The only inner structure is the MQMD of an MQXQH.
func describedLayouts(abi *tables.ABI) []byte {
	var o output
	o.line("// %s\n\npackage describe\n\nvar layouts = map[string][]slot{", generatedMark)
	for _, s := range abi.Structs {
		if !slices.Contains(describedStructs, s.Name) {
			continue
		}
		o.line("%q: {", s.Name)
		for _, f := range s.Fields {
			kind := "descriptor"
			switch {
			case f.Type == "MQLONG":
				kind = "integer"
			case strings.HasPrefix(f.Type, "MQCHAR"):
				kind = "characters"
			case strings.HasPrefix(f.Type, "MQBYTE"):
				kind = "octets"
			}
			o.line("{%q, %s, %d, %d},", f.Name, kind, f.Offset, f.Size)
		}
		o.line("},")
	}
	o.line("}")
	return o
}
