package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq/tables"
)

const (
	copybookFolder = "include/cobol/"

	// Fixed format reads columns 8 to 72, and free format reads those too.
	cobolMargin   = "       "
	cobolLastCell = 72

	cobolLong = "PIC S9(9) BINARY"
)

// constantCopybooks names the copybook that has each header's constants.
var constantCopybooks = map[string]string{"cmqc.h": "CMQV", "cmqcfc.h": "CMQCFV", "cmqpsc.h": "CMQPSV", "cmqxc.h": "CMQXV"}

// shortStems keep a copybook's name within eight characters.
var shortStems = map[string]string{"MQCHARV": "CMQCHRV", "MQCFIL64": "CMQCFXL", "MQCFIN64": "CMQCFXN"}

// copybookStem is the name of a structure's copybooks without the V or L, or "" if COBOL has none.
func copybookStem(s tables.Struct) string {
	if s.Header == "cmqxc.h" && !slices.Contains([]string{"MQCD", "MQCXP", "MQDXP"}, s.Name) {
		return ""
	}
	return cmp.Or(shortStems[s.Name], "C"+s.Name)
}

// copybooks returns each copybook under its name.
func copybooks(abi *tables.ABI) map[string][]byte {
	books := map[string][]byte{}
	for header, name := range constantCopybooks {
		book := newCopybook(abi, name+": the constants of "+header, true)
		for _, c := range abi.Constants {
			if c.Header == header {
				book.constant(c)
			}
		}
		books[name] = book.output
	}
	for _, s := range abi.Structs {
		stem := copybookStem(s)
		if stem == "" {
			continue
		}
		for suffix, purpose := range map[string]string{"V": "with initial values", "L": "for the LINKAGE SECTION"} {
			book := newCopybook(abi, fmt.Sprintf("%s%s: %s, 64-bit, %s", stem, suffix, s.Name, purpose), suffix == "V")
			book.group(10, s.Name, s)
			books[stem+suffix] = book.output
		}
	}
	return books
}

type copybook struct {
	output
	abi        *tables.ABI
	withValues bool
}

func newCopybook(abi *tables.ABI, title string, withValues bool) *copybook {
	b := &copybook{abi: abi, withValues: withValues}
	for _, comment := range []string{generatedMark, title + ".", "Part of emcue, which is independent of IBM.", "SPDX-License-Identifier: Apache-2.0"} {
		b.line("      *> %s", comment)
	}
	return b
}

// item declares a data item, and starts a new line at each clause that would not fit.
func (b *copybook) item(level int, name string, clauses ...string) {
	text := fmt.Sprintf("%s%*d %s", cobolMargin, level/5, level, name)
	for _, clause := range clauses {
		if strings.HasPrefix(clause, "VALUE ") && !b.withValues {
			continue
		}
		if len(text+" "+clause+".") > cobolLastCell {
			b.line("%s", text)
			text = cobolMargin + "   "
		}
		text += " " + clause
	}
	b.line("%s.", text)
}

func (b *copybook) constant(c tables.Constant) {
	name := strings.ReplaceAll(c.Name, "_", "-")
	switch c.Kind {
	case "int":
		b.item(10, name, cobolLong, fmt.Sprint("VALUE ", c.Number))
	case "int64":
		b.item(10, name, "PIC S9(18) BINARY", fmt.Sprint("VALUE ", c.Number))
	case "char":
		b.item(10, name, cobolText(1), cobolTextValue(string([]byte{byte(c.Number)})))
	default:
		b.item(10, name, cobolText(len(c.Text)), cobolTextValue(c.Text))
	}
}

// group declares a structure, with the padding that a C compiler would add.
func (b *copybook) group(level int, name string, s tables.Struct) {
	b.item(level, name)
	end := 0
	padTo := func(offset int) {
		if offset > end {
			b.item(level+5, "FILLER", cobolText(offset-end), "VALUE LOW-VALUES")
		}
	}
	for _, f := range s.Fields {
		padTo(f.Offset)
		if f.Count == 1 {
			return // A program declares the variable tail of a PCF structure itself, after the copybook.
		}
		b.field(level+5, name+"-"+strings.ToUpper(f.Name), f)
		end = f.Offset + f.Size
	}
	padTo(b.typeNamed(s.Name).Size)
}

func (b *copybook) field(level int, name string, f tables.Field) {
	text, _ := tables.Unquote(f.Default)
	if character, err := strconv.Atoi(f.Default); err == nil && f.Size == 1 {
		text = string([]byte{byte(character)})
	}
	switch t := b.typeNamed(f.Type); {
	case t.Kind == "struct":
		b.group(level, name, b.nested(f))
	case t.Kind == "pointer":
		b.item(level, name, "POINTER", "VALUE NULL")
	case strings.HasPrefix(t.Name, "MQCHAR"):
		b.item(level, name, cobolText(f.Size), cobolTextValue(cmp.Or(text, " ")))
	case strings.HasPrefix(t.Name, "MQBYTE"):
		b.item(level, name, cobolText(f.Size), cobolTextValue(cmp.Or(text, "\x00")))
	case f.Count > 0:
		b.numbers(level, name, f)
	case f.Size == 8:
		b.item(level, name, "PIC S9(18) BINARY", "VALUE "+cmp.Or(f.Default, "0"))
	default:
		b.item(level, name, cobolLong, "VALUE "+cmp.Or(f.Default, "0"))
	}
}

// numbers declares a table. Its elements can only differ in value by redefining a list of them.
func (b *copybook) numbers(level int, name string, f tables.Field) {
	occurs := fmt.Sprint("OCCURS ", f.Count)
	if !b.withValues || f.Default == "" {
		b.item(level, name, cobolLong, occurs, "VALUE 0")
		return
	}
	b.item(level, name+"-V")
	for value := range strings.SplitSeq(f.Default, ",") {
		b.item(level+5, "FILLER", cobolLong, "VALUE "+value)
	}
	b.item(level, "FILLER", "REDEFINES "+name+"-V")
	b.item(level+5, name, cobolLong, occurs)
}

// nested returns the structure of a field, with the field's own defaults if it lists any.
func (b *copybook) nested(f tables.Field) tables.Struct {
	s := b.abi.Struct(f.Type)
	if values := strings.Split(f.Default, ","); len(values) > 1 {
		s.Fields = slices.Clone(s.Fields)
		for i, value := range values {
			s.Fields[i].Default = value
		}
	}
	return s
}

func (b *copybook) typeNamed(name string) tables.Type {
	t := b.abi.Types[slices.IndexFunc(b.abi.Types, func(t tables.Type) bool { return t.Name == name })]
	if t.Kind == "alias" {
		return b.typeNamed(t.Base)
	}
	return t
}

func cobolText(length int) string { return fmt.Sprintf("PIC X(%d)", length) }

func cobolTextValue(text string) string {
	switch {
	case strings.Trim(text, " ") == "":
		return "VALUE SPACES"
	case strings.Trim(text, "\x00") == "":
		return "VALUE LOW-VALUES"
	case strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }):
		return fmt.Sprintf("VALUE X'%X'", text)
	default:
		return "VALUE '" + strings.ReplaceAll(strings.TrimRight(text, " "), "'", "''") + "'"
	}
}
