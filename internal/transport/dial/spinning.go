package dial

import (
	"io"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// TryReader is a Host's socket that can be read without waiting. A host offers that if its waits put a thread to sleep.
type TryReader interface {
	io.ReadWriteCloser
	// TryRead returns what has come. It returns 0 if that is nothing, or if Read would fail.
	TryRead(p []byte) int
}

// spinningSocket spins for an answer before it sleeps.
type spinningSocket struct {
	TryReader
	spin.Waiter
	yield func()
}

// spinIfNear makes a socket spin if its peer is on this machine. Any other answers too slowly for that to pay.
func spinIfNear(host Host, fd int) (io.ReadWriteCloser, error) {
	near := isNear(fd)
	socket, err := host.Socket(fd)
	if reader, ok := socket.(TryReader); ok && near {
		return &spinningSocket{TryReader: reader, yield: host.Yield}, err
	}
	return socket, err
}

func isNear(fd int) bool {
	own, _ := unix.Getsockname(fd) // nil is not near
	switch peer, _ := unix.Getpeername(fd); peer := peer.(type) {
	case *unix.SockaddrUnix:
		return true
	case *unix.SockaddrInet4:
		own, ok := own.(*unix.SockaddrInet4)
		return peer.Addr[0] == 127 || ok && own.Addr == peer.Addr
	case *unix.SockaddrInet6:
		own, ok := own.(*unix.SockaddrInet6)
		return ok && own.Addr == peer.Addr
	}
	return false
}

func (s *spinningSocket) Read(p []byte) (n int, err error) {
	if s.Until(s.yield, func() bool { n = s.TryRead(p); return n > 0 }) {
		return n, nil
	}
	return s.TryReader.Read(p)
}
