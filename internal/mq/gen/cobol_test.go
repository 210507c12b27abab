//go:build cobol

package main

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq/tables"
	"github.com/emcue-mq/emcue/internal/testkit"
)

const cobolReporter = `#include <stdio.h>
int show(unsigned char *group, unsigned char *item, int size) {
  printf("%d ", (int)(item - group));
  for (int i = 0; i < size; i++) printf("%02x", item[i]);
  puts("");
  return 0;
}`

// cobolProbe is a program that prints the offset and bytes of items, with the line that each should print.
type cobolProbe struct {
	storage, linkage, procedure output
	items, want                 []string
}

func (p *cobolProbe) expect(group, item string, offset int, content []byte) {
	p.procedure.line("CALL 'show' USING BY VALUE ADDRESS OF %s\nBY REFERENCE %s\nBY VALUE LENGTH OF\n%[2]s", group, item)
	p.items = append(p.items, item)
	p.want = append(p.want, fmt.Sprintf("%d %x", offset, content))
}

func (p *cobolProbe) addConstants(abi *tables.ABI, header, book string) {
	var image []byte
	for _, c := range abi.Constants {
		if c.Header == header {
			width := map[string]int{"char": 1, "int": 4, "int64": 8}[c.Kind]
			image = append(append(image, binary.LittleEndian.AppendUint64(nil, uint64(c.Number))[:width]...), c.Text...)
		}
	}
	p.storage.line("01 %[1]s-ALL. COPY %[1]s.", book)
	p.expect(book+"-ALL", book+"-ALL", 0, image)
}

// addStruct lays the linkage form over the form with values, so both must show the same bytes.
func (p *cobolProbe) addStruct(t *testing.T, abi *tables.ABI, s tables.Struct) {
	image := defaultImage(t, abi, s.Name, func(f tables.Field) string { return cmp.Or(f.Default, "NULL") })
	fields := cobolItems(t, abi, s, s.Name, 0)
	if tail := fields[len(fields)-1]; tail.Count == 1 {
		fields, image = fields[:len(fields)-1], image[:tail.Offset]
	}
	for _, f := range fields {
		if text := image[f.Offset:][:f.Size]; strings.HasPrefix(f.Type, "MQCHAR") {
			copy(text, bytes.ReplaceAll(text, []byte{0}, []byte{' '})) // COBOL pads text with blanks.
		}
	}
	stem := copybookStem(s)
	p.storage.line("01 %[1]s. COPY %[1]s.", stem+"V")
	p.linkage.line("01 %[1]s. COPY %[1]s.", stem+"L")
	p.procedure.line("SET ADDRESS OF %[1]sL TO ADDRESS OF %[1]sV", stem)
	for _, group := range []string{stem + "V", stem + "L"} {
		p.expect(group, s.Name+" OF "+group, 0, image)
		for _, f := range fields {
			if f.Type == "MQLONG" && f.Count > 0 {
				p.expect(group, fmt.Sprintf("%s OF %s (%d)", f.Name, group, f.Count), f.Offset+f.Size-4, image[f.Offset+f.Size-4:][:4])
			} else {
				p.expect(group, f.Name+" OF "+group, f.Offset, image[f.Offset:][:f.Size])
			}
		}
	}
}

func cobolItems(t *testing.T, abi *tables.ABI, s tables.Struct, prefix string, offset int) (fields []tables.Field) {
	for _, f := range s.Fields {
		f.Name, f.Offset = prefix+"-"+strings.ToUpper(f.Name), offset+f.Offset
		if slices.ContainsFunc(abi.Structs, func(s tables.Struct) bool { return s.Name == f.Type }) {
			fields = append(fields, cobolItems(t, abi, structNamed(t, abi, f.Type), f.Name, f.Offset)...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

func (p *cobolProbe) run(t *testing.T, format string) []string {
	source := fmt.Sprintf("IDENTIFICATION DIVISION. PROGRAM-ID. PROBE.\nDATA DIVISION. WORKING-STORAGE SECTION.\n%sLINKAGE SECTION.\n%sPROCEDURE DIVISION.\n%sSTOP RUN.",
		p.storage, p.linkage, p.procedure)
	dir := t.TempDir()
	for name, text := range map[string]string{"probe.cbl": cobolMargin + strings.ReplaceAll(source, "\n", "\n"+cobolMargin) + "\n", "show.c": cobolReporter} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	compile := exec.CommandContext(t.Context(), "cobc", "-x", format, "-O0", "-Werror", "-fstatic-call", "-fbinary-byteorder=native",
		"-I", filepath.Join(repositoryRoot, copybookFolder), "-o", dir+"/probe", dir+"/probe.cbl", dir+"/show.c")
	testkit.Run(t, compile, 0)
	out := testkit.Value(exec.CommandContext(t.Context(), dir+"/probe").Output())(t)
	return strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
}

// TestHeadersMatchTheTablesInC99 holds the C structures to the same tables.
func TestCopybooksMatchTheTablesInGnuCOBOL(t *testing.T) {
	abi := loadTables(t)
	var probe cobolProbe
	for _, header := range slices.Sorted(maps.Keys(constantCopybooks)) {
		probe.addConstants(abi, header, constantCopybooks[header])
	}
	for _, s := range abi.Structs {
		if copybookStem(s) != "" {
			probe.addStruct(t, abi, s)
		}
	}
	for _, format := range []string{"-fixed", "-free"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			got := probe.run(t, format)
			if len(got) != len(probe.want) {
				t.Fatalf("the program printed %d lines, want %d", len(got), len(probe.want))
			}
			for i, want := range probe.want {
				if got[i] != want {
					t.Errorf("%s has the offset and bytes\n%.900s, want\n%.900s", probe.items[i], got[i], want)
				}
			}
		})
	}
}
