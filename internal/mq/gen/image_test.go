package main

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq/tables"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func loadTables(t *testing.T) *tables.ABI {
	t.Helper()
	abi := testkit.Value(tables.Load())(t)
	return abi
}

func structNamed(t *testing.T, abi *tables.ABI, name string) tables.Struct {
	t.Helper()
	i := slices.IndexFunc(abi.Structs, func(s tables.Struct) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("structs.tsv has no %s", name)
	}
	return abi.Structs[i]
}

func ordinaryDefault(f tables.Field) string   { return f.Default }
func clientConnDefault(f tables.Field) string { return f.ClientConnDefault }

// defaultImage lays out a structure's defaults as bytes. It shares no code with the generator, which it checks.
func defaultImage(t *testing.T, abi *tables.ABI, name string, valueOf func(tables.Field) string) []byte {
	t.Helper()
	size := abi.Types[slices.IndexFunc(abi.Types, func(t tables.Type) bool { return t.Name == name })].Size
	image := make([]byte, size)
	for _, f := range structNamed(t, abi, name).Fields {
		field, value := image[f.Offset:f.Offset+f.Size], valueOf(f)
		if text, isText := tables.Unquote(value); isText {
			copy(field, text)
		} else if nested, isNested := strings.CutSuffix(value, "_DEFAULT"); isNested {
			copy(field, defaultImage(t, abi, nested, ordinaryDefault))
		} else if value != "NULL" {
			putNumbers(t, field, strings.Split(value, ","))
		}
	}
	return image
}

func putNumbers(t *testing.T, field []byte, numbers []string) {
	t.Helper()
	width := len(field) / len(numbers)
	for i, number := range numbers {
		n := testkit.Value(strconv.ParseInt(number, 10, 64))(t)
		copy(field[i*width:], binary.LittleEndian.AppendUint64(nil, uint64(n))[:width])
	}
}
