package compat

import (
	"slices"
	"strings"
	"testing"
)

func TestOnlyTheBinaryLinksNATS(t *testing.T) {
	linksNATS := func(path string) bool {
		return slices.ContainsFunc(goList(t, "-deps", module+path), func(p string) bool { return strings.HasPrefix(p, "github.com/nats-io/") })
	}
	for path, want := range map[string]bool{"mqi": false, "mqi/mqitest": false, "engine": false, "cgo/core": false, "cmd/emcue": true} {
		if got := linksNATS(path); got != want {
			t.Errorf("%s links NATS: %v, want %v", path, got, want)
		}
	}
}
