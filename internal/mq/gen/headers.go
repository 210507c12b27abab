package main

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

// header is a C header. Its constants, types, structures and functions are the table rows that name it.
type header struct {
	name, guard, purpose string
	preamble             string
	writeExtra           func(*output, *tables.ABI)
}

var headers = []header{
	{name: "cmqc.h", guard: "MQC_INCLUDED", purpose: "the MQI's calls, structures and constants", preamble: cmqcPreamble},
	{name: "cmqxc.h", guard: "MQXC_INCLUDED", purpose: "channel definitions and exits. Include cmqc.h first"},
	{name: "cmqcfc.h", guard: "MQCFC_INCLUDED", purpose: "PCF commands and events. Include cmqc.h first"},
	{name: "cmqbc.h", guard: "MQBC_INCLUDED", purpose: "the MQAI's bags. Include cmqc.h first"},
	{name: "cmqpsc.h", guard: "MQPSC_INCLUDED", purpose: "names used by queued publish/subscribe"},
	{name: "cmqzc.h", guard: "MQZC_INCLUDED", purpose: "constants of installable services"},
	{name: "cmqec.h", guard: "MQEC_INCLUDED", purpose: "constants of interface entry points", preamble: cmqecPreamble},
	{name: "cmqstrc.h", guard: "MQSTRC_INCLUDED", purpose: "the names of constants. Include cmqc.h first", writeExtra: writeLookups},
}

const cmqcPreamble = `#if defined(__SIZEOF_POINTER__) && __SIZEOF_POINTER__ != 8
#error "emcue's structures have 64-bit layouts only: build a 64-bit program"
#endif

#define MQENTRY
#define MQPOINTER *
#ifndef MQ_64_BIT
#define MQ_64_BIT
#endif`

const cmqecPreamble = `#include "cmqc.h"
#include "cmqxc.h"
#include "cmqzc.h"`

func (h header) render(abi *tables.ABI) []byte {
	var o output
	o.line("/* %s */", generatedMark)
	o.line("/* %s: %s. */", h.name, h.purpose)
	o.line("/* Part of emcue, which is independent of IBM. SPDX-License-Identifier: Apache-2.0 */\n")
	o.line("#ifndef %[1]s\n#define %[1]s\n", h.guard)
	if h.preamble != "" {
		o.line("%s\n", h.preamble)
	}
	o.line("#ifdef __cplusplus\nextern \"C\" {\n#endif\n")
	h.writeConstants(&o, abi)
	h.writeTypes(&o, abi)
	h.writeStructs(&o, abi)
	h.writeFunctions(&o, abi)
	if h.writeExtra != nil {
		h.writeExtra(&o, abi)
	}
	o.gap()
	o.line("#ifdef __cplusplus\n}\n#endif\n\n#endif")
	return o
}

func (h header) writeConstants(o *output, abi *tables.ABI) {
	for _, c := range abi.Constants {
		if c.Header != h.name {
			continue
		}
		definition := fmt.Sprintf("#define %s %s", c.Name, constantLiteral(c))
		if c.Name == programsCCSID {
			definition = fmt.Sprintf("#ifndef %s\n%s\n#endif", c.Name, definition)
		}
		o.line("%s", definition)
		if c.CharList != "" {
			o.line("#define %s %s", c.CharList, charList(c.Text))
		}
	}
	o.gap()
}

func (h header) writeTypes(o *output, abi *tables.ABI) {
	parameters := map[string]string{}
	for _, f := range abi.Functions {
		parameters[f.Name] = parameterList(f)
	}
	for _, t := range abi.Types {
		if t.Header != h.name {
			continue
		}
		switch t.Kind {
		case "pointer":
			o.line("typedef %s *%s;", t.Base, t.Name)
		case "function":
			o.line("typedef void MQENTRY %s(%s", t.Name, parameters[t.Base])
		default:
			o.line("typedef %s %s%s;", t.Base, t.Name, arraySuffix(t.Count))
		}
	}
	o.gap()
}

func (h header) writeStructs(o *output, abi *tables.ABI) {
	for _, s := range abi.Structs {
		if s.Header != h.name {
			continue
		}
		// The crate libmqm-sys takes its documentation from comments of this form, and does not build if it finds none.
		o.line("/****/\n/* %s Structure -- 64-bit layout */\n/****/", s.Name)
		o.line("struct tag%s {", s.Name)
		version := 1
		for _, f := range s.Fields {
			if f.Version > version {
				version = f.Version
				o.line("  /* Version %d */", version)
			}
			o.line("  %s %s%s;", f.Type, f.Name, arraySuffix(f.Count))
		}
		o.line("};")
		writeInitialiser(o, s.Name+"_DEFAULT", s, func(f tables.Field) string { return f.Default })
		writeInitialiser(o, s.Name+"_CLIENT_CONN_DEFAULT", s, func(f tables.Field) string { return f.ClientConnDefault })
		o.gap()
	}
}

func writeInitialiser(o *output, macro string, s tables.Struct, valueOf func(tables.Field) string) {
	if valueOf(s.Fields[0]) == "" {
		return
	}
	var values []string
	for _, f := range s.Fields {
		values = append(values, fmt.Sprintf("/* %s */ %s", f.Name, fieldLiteral(f, valueOf(f))))
	}
	o.line("#define %s \\\n  %s", macro, strings.Join(values, ", \\\n  "))
}

func (h header) writeFunctions(o *output, abi *tables.ABI) {
	for _, f := range abi.Functions {
		// MQCB_FUNCTION is a type, which writeTypes has declared.
		if f.Header == h.name && f.Name != "MQCB_FUNCTION" {
			o.line("void MQENTRY %s (%s\n", f.Name, parameterList(f))
		}
	}
}

// parameterList ends a declaration. libmqm-sys needs a comment after the semicolon, and a blank before the list.
func parameterList(f tables.Function) string {
	var list []string
	for i, p := range f.Parameters {
		note := p.Direction
		if p.PointsTo != "" && p.Type != "P"+p.PointsTo {
			note += " " + p.PointsTo
		}
		end := ","
		if i == len(f.Parameters)-1 {
			end = ");"
		}
		list = append(list, fmt.Sprintf("\n  %s %s%s /* %s */", p.Type, p.Name, end, note))
	}
	return strings.Join(list, "")
}

func arraySuffix(count int) string {
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("[%d]", count)
}
