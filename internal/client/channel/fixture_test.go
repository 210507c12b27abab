package channel

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// env is a host with an environment of its own.
type env map[string]string

type testHost struct {
	dial.GoHost
	env env
}

func (h testHost) Getenv(name string) string { return h.env[name] }

func (e env) find(name string, cno *mq.CNO) (*Route, mq.Result) {
	return Find(testHost{env: e}, name, cno)
}

func (e env) mustFind(t *testing.T, name string, cno *mq.CNO) *Route {
	t.Helper()
	route, result := e.find(name, cno)
	if result.Failed() {
		t.Fatal(result)
	}
	return route
}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func iniFile(t *testing.T, text string) string { return write(t, t.TempDir(), "client.ini", text) }

// entry is a table's channel. management is the members of its connectionManagement.
func entry(name, qmgr, management string) string {
	return fmt.Sprintf(`{"name": %q, "type": "clientConnection", "connectionManagement": {%s},
		"clientConnection": {"queueManager": %q, "connection": [{"host": "127.0.0.1"}]}}`, name, management, qmgr)
}

func tableOf(entries ...string) string { return `{"channel": [` + strings.Join(entries, ",") + `]}` }

func tableFile(t *testing.T, entries ...string) string {
	return write(t, t.TempDir(), "ccdt.json", tableOf(entries...))
}

func channelNames(route *Route) string {
	var names []string
	for _, channel := range route.order() {
		names = append(names, channel.Name)
	}
	return strings.Join(names, " ")
}

func newCD(name, connection string) *mq.CD {
	cd := mq.DefaultCD()
	cd.Name, cd.ConnectionName = name, connection
	return &cd
}

func want(t *testing.T, got mq.Result, reason int32, words string) {
	t.Helper()
	if got.Reason != reason || !strings.Contains(got.Why, words) || strings.Contains(got.Why, "secret") {
		t.Errorf("got %v, want %d and %q, and no secret", got, reason, words)
	}
}
