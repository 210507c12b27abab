package main

import (
	"bytes"
	"encoding/binary"
	"reflect"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// The C library copies callers' bytes over these Go structures.
func TestGoStructuresMatchTheTables(t *testing.T) {
	abi := loadTables(t)
	for name, value := range map[string]any{
		"MQMD": mq.DefaultMD(), "MQPMO": mq.DefaultPMO(), "MQGMO": mq.DefaultGMO(), "MQSRO": mq.DefaultSRO(),
	} {
		t.Run(name, func(t *testing.T) {
			goType, fields := reflect.TypeOf(value), structNamed(t, abi, name).Fields
			if goType.NumField() != len(fields) {
				t.Fatalf("has %d fields, want %d", goType.NumField(), len(fields))
			}
			for i, want := range fields {
				got := goType.Field(i)
				if !strings.EqualFold(got.Name, want.Name) || int(got.Offset) != want.Offset || int(got.Type.Size()) != want.Size {
					t.Errorf("%s has %d bytes at %d, want %s with %d at %d", got.Name, got.Type.Size(), got.Offset, want.Name, want.Size, want.Offset)
				}
			}
			got := testkit.Value(binary.Append(nil, binary.LittleEndian, value))(t)
			if want := defaultImage(t, abi, name, ordinaryDefault); !bytes.Equal(got, want) || int(goType.Size()) != len(want) {
				t.Errorf("the default, of %d bytes, is\n%x, want\n%x", goType.Size(), got, want)
			}
		})
	}
}

func TestNameOf(t *testing.T) {
	for _, c := range loadTables(t).Constants {
		if got := mq.NameOf(c.Lookup, int32(c.Number)); c.Lookup != "" && got != c.Name {
			t.Errorf("NameOf(%q, %d) = %q, want %q", c.Lookup, c.Number, got, c.Name)
		}
	}
	if got := mq.NameOf("MQRC", 2035); got != "MQRC_NOT_AUTHORIZED" {
		t.Errorf("2035 is named %q", got)
	}
	if got := mq.NameOf("MQRC", -7) + mq.NameOf("NO_SUCH_GROUP", 0); got != "" {
		t.Errorf("an unknown value or group is named %q", got)
	}
}
