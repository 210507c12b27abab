// Package joined connects the message channels of queue managers that were started together in one process.
// A channel finds its partner by name, and reaches it over a pair of sockets that has no address.
package joined

import (
	"context"
	"errors"
	"net"
	"os"
	"syscall"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
)

// Acceptors gives, for each queue manager, what serves a trusted caller until its conversation ends. It never changes.
type Acceptors map[*qmgr.Manager]func(net.Conn)

// Dialer returns what stands in for dialling on one of the queue managers. It never uses the network.
func (a Acceptors) Dialer(from *qmgr.Manager) func(context.Context, *attr.Object) (net.Conn, error) {
	return func(_ context.Context, channel *attr.Object) (net.Conn, error) {
		partner, why := Partner(from, channel)
		if why != nil {
			return nil, why
		}
		if partner.Connections.Ending() {
			return nil, &mca.Ending{Cause: mca.Unreachable, Why: "queue manager " + partner.Name() + " has ended"}
		}
		near, far, err := socketPair()
		if err != nil {
			return nil, err
		}
		go panics.GuardEngine(func() { a[partner](far) })()
		return near, nil
	}
}

// socketPair is used because net.Pipe has no buffer, so two ends that wrote at once would wait for each other.
func socketPair() (near, far net.Conn, err error) {
	pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, os.NewSyscallError("socketpair", err)
	}
	near, nearErr := connOf(pair[0])
	far, farErr := connOf(pair[1])
	if err = errors.Join(nearErr, farErr); err == nil {
		return near, far, nil
	}
	for _, conn := range []net.Conn{near, far} {
		if conn != nil {
			_ = conn.Close() // nothing has been written
		}
	}
	return nil, nil, err
}

func connOf(descriptor int) (net.Conn, error) {
	file := os.NewFile(uintptr(descriptor), "channel")
	defer func() { _ = file.Close() }() // the connection has a copy
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, err
	}
	return loopback{conn}, nil
}

// loopback gives a connection the address that a status shows.
type loopback struct{ net.Conn }

func (loopback) LocalAddr() net.Addr  { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
func (loopback) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
