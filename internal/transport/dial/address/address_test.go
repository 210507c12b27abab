package address

import (
	"fmt"
	"strings"
	"testing"
)

// CONN-029
func TestConnectionNameWithoutAPortGets1414(t *testing.T) {
	list, err := ParseConnName("first, second(1500)")
	if err != nil || len(list) != 2 || list[0].HostPort() != "first:1414" || list[1].HostPort() != "second:1500" {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestConnectionNames(t *testing.T) {
	for text, want := range map[string]string{
		"host":                        "[host(1414)]",
		" a (1) , 10.0.0.1( 2 ),b,":   "[a(1) 10.0.0.1(2) b(1414)]",
		"::1(5),[fe80::1%eth0](6),::": "[::1(5) fe80::1%eth0(6) ::(1414)]",
	} {
		if got, err := ParseConnName(text); err != nil || fmt.Sprint(got) != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "(1414)", "a(0)", "a(65536)", "a(1", "a(1,2)", "a b", "a,,b", "a(x)", strings.Repeat("a,", 101)} {
		if got, err := ParseConnName(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func FuzzConnectionName(f *testing.F) {
	f.Add("a(1), [::1](2),b")
	f.Fuzz(func(t *testing.T, text string) {
		list, err := ParseConnName(text)
		if err != nil {
			return
		}
		for _, a := range list {
			if again, err := ParseConnName(a.String()); err != nil || len(again) != 1 || again[0] != a {
				t.Errorf("%v read back as %v, %v", a, again, err)
			}
		}
	})
}
