package nats

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/nats-io/nats-server/v2/server"
)

const (
	deadline = 2 * time.Minute
	// serverVariable makes this program a NATS server with that configuration file.
	serverVariable = "EMCUE_TEST_NATS_CONFIG"
)

func TestMain(m *testing.M) {
	if path := os.Getenv(serverVariable); path != "" {
		fmt.Println(serveNATS(path))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func serveNATS(path string) error {
	options, err := server.ProcessConfigFile(path)
	if err != nil {
		return err
	}
	s, err := server.NewServer(options)
	if err != nil {
		return err
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	return nil
}

// process is a program that can be started again with the same arguments.
type process struct {
	testkit.Process
	t         testing.TB
	argv, env []string
}

func (p *process) launch(ready string) {
	p.t.Helper()
	command := exec.Command(p.argv[0], p.argv[1:]...)
	command.Env = append(os.Environ(), p.env...)
	p.Start(p.t, command)
	p.Await(ready)
}

func (p *process) kill() { p.End(syscall.SIGKILL) }

func (p *process) awaitPrinted(text string) {
	p.t.Helper()
	await(p.t, text, func() bool { return strings.Contains(p.Output(), text) })
}

func await(t testing.TB, what string, met func() bool) {
	t.Helper()
	for began := time.Now(); !met(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > deadline {
			t.Fatalf("never saw %s", what)
		}
	}
}

// node is a NATS server.
type node struct {
	process
	name, address, store, configPath string
}

func (n *node) start() { n.t.Helper(); n.launch("Server is ready") }

func freeAddresses(t testing.TB, count int) (addresses []string) {
	for range count {
		listener := testkit.Value(net.Listen("tcp", "127.0.0.1:0"))(t)
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// configure returns servers that have not been started. Each has more in its configuration.
func configure(t testing.TB, count int, more string) (nodes []*node, urls string) {
	addresses := freeAddresses(t, 2*count)
	for i, address := range addresses[:count] {
		folder := t.TempDir()
		n := &node{name: fmt.Sprint("n", i), address: address, store: filepath.Join(folder, "store")}
		config := fmt.Sprintf("server_name: %s\nlisten: %s\njetstream { store_dir: %q, sync_interval: always }\n%s\n", n.name, address, n.store, more)
		if count > 1 {
			config += fmt.Sprintf("cluster { name: test, listen: %s, routes: [\"nats://%s\"] }\n", addresses[count+i], strings.Join(addresses[count:], `", "nats://`))
		}
		n.configPath = filepath.Join(folder, "nats.conf")
		testkit.Must(t, os.WriteFile(n.configPath, []byte(config), 0o600))
		n.t, n.argv, n.env = t, []string{testkit.Value(os.Executable())(t)}, []string{serverVariable + "=" + n.configPath}
		nodes, urls = append(nodes, n), urls+",nats://"+address
	}
	return nodes, urls[1:]
}

func startNATS(t testing.TB, count int) ([]*node, string) {
	nodes, urls := configure(t, count, "")
	for _, n := range nodes {
		n.start()
	}
	return nodes, urls
}
