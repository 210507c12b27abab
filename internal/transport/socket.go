// Package transport has what the two ends of a byte stream share: heartbeats, and the plumbing of sockets.
// The client's end is in dial, and the queue manager's in serve.
package transport

import (
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// WithAddress calls use with a name for the socket at path that fits a socket address, however deep its folder is.
func WithAddress(path string, use func(address string) error) error {
	// A leading @ would name an abstract socket, which no file permission guards.
	if filepath.IsAbs(path) && len(path) < len(unix.RawSockaddrUnix{}.Path) {
		return use(path)
	}
	folder, err := unix.Open(filepath.Dir(path), unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(folder) }() // it was only a name
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder, filepath.Base(path)))
}

// ConnectTimeout is how long either end waits for the other while connecting.
const ConnectTimeout = 30 * time.Second

// IsReset reports whether err says that the other end has closed the connection.
func IsReset(err error) bool {
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ECONNRESET)
}

// Layered is a connection whose data goes by other ways, so that TLS can have the bytes that showed it to be TLS.
type Layered struct {
	net.Conn
	From io.Reader
	To   io.Writer
}

func (r Layered) Read(p []byte) (int, error) { return r.From.Read(p) }

func (r Layered) Write(p []byte) (int, error) { return r.To.Write(p) }

// WithDescriptor calls use with a socket's descriptor, unless the socket is closed. use must not keep it.
func WithDescriptor(socket syscall.Conn, use func(fd int) error) error {
	raw, err := socket.SyscallConn()
	if err != nil {
		return err
	}
	controlErr := raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return errors.Join(controlErr, err)
}

// Duplicate returns a copy of a socket's descriptor, which keeps the connection once the socket is closed.
func Duplicate(socket syscall.Conn) (copied int, err error) {
	err = WithDescriptor(socket, func(fd int) (err error) {
		copied, err = unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
		return err
	})
	return copied, err
}
