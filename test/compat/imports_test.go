package compat

import (
	"slices"
	"strings"
	"testing"
)

func TestClientsLinkNoBackEnd(t *testing.T) {
	linked := func(packages ...string) (heavy []string) {
		all := goList(t, append([]string{"-deps"}, packages...)...)
		for _, library := range []string{"github.com/jackc/", "github.com/cockroachdb/pebble"} {
			if slices.ContainsFunc(all, func(name string) bool { return strings.HasPrefix(name, library) }) {
				heavy = append(heavy, library)
			}
		}
		return heavy
	}
	if heavy := linked("./mqi", "./mqi/mqitest", "./cgo/core", "./engine"); len(heavy) > 0 {
		t.Errorf("a user's program would link %v", heavy)
	}
	if heavy := linked("./cmd/emcue"); len(heavy) != 2 {
		t.Errorf("the search finds only %v in the emcue binary, which has both", heavy)
	}
}
