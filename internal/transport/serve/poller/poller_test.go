package poller

import (
	"errors"
	"io"
	"os"
	"runtime"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestALateEventDoesNotEndTheNextConnectionOnItsDescriptor(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	sockets := func() [2]int {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		must(err)
		t.Cleanup(func() { must(errors.Join(unix.Close(pair[0]), unix.Close(pair[1]))) })
		return pair
	}
	// With its events made here, the poller starts no goroutine, and the test takes that part.
	set, err := newEvents()
	must(err)
	defer set.close()
	p, first, second := &poller{events: set, conns: map[int32]*Conn{}}, sockets(), sockets()

	old := &Conn{fd: first[0]}
	must(p.join(old))
	must(unix.Shutdown(first[1], unix.SHUT_RDWR))
	late := set.take()
	if p.deliver(late); !old.hungUp.Load() {
		t.Fatalf("the events %v do not end their own connection", late)
	}
	p.leave(old)

	must(unix.Dup3(second[0], old.fd, 0))
	next := &Conn{fd: old.fd}
	must(p.join(next))
	if p.deliver(late); next.hungUp.Load() {
		t.Error("the new connection was given the old one's hang-up")
	}
}

func TestAPollerSleepsWhileItsConnectionsAreIdle(t *testing.T) {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	client, server := os.NewFile(uintptr(pair[0]), "client"), os.NewFile(uintptr(pair[1]), "server")
	defer func() { _, _ = client.Close(), server.Close() }()
	conn, err := Adopt(server, nil)
	if err != nil {
		t.Fatal(err)
	}
	go conn.Serve(func() { _, _ = io.Copy(conn, conn) }) // an echo, until the client closes

	asleep := func() bool {
		conn.poller.mu.Lock()
		defer conn.poller.mu.Unlock()
		return conn.poller.asleep
	}
	// The second exchange shows that it wakes again.
	for range 2 {
		if _, err := client.Write([]byte{1}); err != nil {
			t.Fatal(err)
		}
		if _, err := client.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		for deadline := time.Now().Add(time.Minute); !asleep(); runtime.Gosched() {
			if time.Now().After(deadline) {
				t.Fatal("the poller is still awake after a minute")
			}
		}
	}
}
