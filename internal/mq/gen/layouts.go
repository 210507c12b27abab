package main

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

// convertedStructs are those that can be in a message's data, apart from PCF.
var convertedStructs = strings.Fields("MQCIH MQDH MQDLH MQIIH MQMDE MQOR MQRFH MQRFH2 MQRMH MQTM MQWIH MQXQH")

// conversionLayouts tells internal/format/convert where each structure has its integers and its text.
func conversionLayouts(abi *tables.ABI) []byte {
	var o output
	o.line("// %s\n\npackage convert", generatedMark)
	for _, name := range convertedStructs {
		fields := flatFields(abi, name, 0)
		least := 0
		for _, f := range fields {
			if f.Version == fields[0].Version {
				least = f.Offset + f.Size
			}
		}
		o.line("\nvar layout%s = layout{\nleast: %d,\nfields: []field{", name, least)
		for _, f := range fields {
			switch {
			case f.Type == "MQLONG":
				o.line("{integer, %d, %d, %q},", f.Offset, f.Size, f.Name)
			case strings.HasPrefix(f.Type, "MQCHAR"):
				o.line("{characters, %d, %d, %q},", f.Offset, f.Size, f.Name)
			}
		}
		o.line("},\n}")
	}
	return o
}

// flatFields puts the fields of an inner structure in its place.
func flatFields(abi *tables.ABI, name string, offset int) (fields []tables.Field) {
	for _, f := range abi.Struct(name).Fields {
		f.Offset += offset
		if inner := flatFields(abi, f.Type, f.Offset); inner != nil {
			fields = append(fields, inner...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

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
