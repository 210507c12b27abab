package compat

import (
	"strings"
	"testing"
)

func TestOnlyTheBinaryLinksTheBackEnds(t *testing.T) {
	clients := strings.Join(goList(t, "-deps", "./mqi", "./mqi/mqitest", "./cgo/core", "./engine"), "\n")
	binary := strings.Join(goList(t, "-deps", "./cmd/emcue"), "\n")
	for _, library := range []string{"github.com/jackc/", "github.com/cockroachdb/pebble", "github.com/nats-io/"} {
		if strings.Contains(clients, library) {
			t.Errorf("a user's program would link %s", library)
		}
		if !strings.Contains(binary, library) {
			t.Errorf("the search does not find %s in the emcue binary, which has it", library)
		}
	}
}
