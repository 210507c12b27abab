package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/shm"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// OwnerListener is a Unix socket that only this process's user and root get through. It carries plain bytes, not frames.
type OwnerListener struct {
	listener *net.UnixListener
	file     socketFile
}

// ListenForOwner listens at path. As with Listen, a socket that is already there is stale.
func ListenForOwner(path string) (*OwnerListener, error) {
	listener, err := bind(path)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", path, err)
	}
	l := &OwnerListener{listener, noteSocketFile(path)}
	if err := os.Chmod(path, 0o600); err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

// Accept returns the next connection, or nil after Close.
func (l *OwnerListener) Accept() net.Conn {
	for {
		conn, err := l.listener.AcceptUnix()
		if errors.Is(err, net.ErrClosed) {
			return nil
		} else if err != nil {
			time.Sleep(acceptPause)
			continue
		}
		// The socket's mode is not enough, since it is set a moment after the socket appears.
		if peer, err := peerCredentials(conn); err == nil && (peer.Uid == 0 || int(peer.Uid) == os.Geteuid()) {
			return conn
		}
		_ = conn.Close() // nothing was written
	}
}

// Close removes the socket, and leaves its connections as they are.
func (l *OwnerListener) Close() error {
	return errors.Join(l.listener.Close(), l.file.remove())
}

// Listen serves engine at socketPath until Close. The caller holds the folder's lock, so a socket
// that is already there is stale. Any user may reach the socket: the engine decides who connects.
func Listen(socketPath string, engine link.Engine) (*Server, error) {
	return listenWith(timeouts{connect: transport.ConnectTimeout, lastReply: lastReplyTimeout}, socketPath, engine)
}

func listenWith(timeouts timeouts, socketPath string, engine link.Engine) (*Server, error) {
	listener, err := bind(socketPath)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", socketPath, err)
	}
	return (&Server{file: noteSocketFile(socketPath), engine: engine, timeouts: timeouts, listener: listener}).start(), nil
}

func bind(path string) (listener *net.UnixListener, err error) {
	if info, err := os.Lstat(path); err == nil {
		if info.Mode().Type() != fs.ModeSocket {
			return nil, errors.New("something that is not a socket has that name; move it away")
		}
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	if err := transport.WithAddress(path, func(address string) (err error) {
		listener, err = net.ListenUnix("unix", &net.UnixAddr{Net: "unix", Name: address})
		return err
	}); err != nil {
		return nil, err
	}
	// The address may go through a descriptor that is now closed.
	listener.SetUnlinkOnClose(false)
	if err := os.Chmod(path, 0o777); err != nil {
		return nil, errors.Join(err, listener.Close(), os.Remove(path))
	}
	return listener, nil
}

func peerCredentials(conn *net.UnixConn) (credentials *unix.Ucred, err error) {
	err = transport.WithDescriptor(conn, func(fd int) (err error) {
		credentials, err = unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
		return err
	})
	return credentials, err
}

// socketFile is the name of a Unix socket that this process has bound. Its zero value stands for none.
type socketFile struct {
	path  string
	bound os.FileInfo
}

func noteSocketFile(path string) socketFile {
	bound, _ := os.Lstat(path) // if it has gone, there is nothing to remove
	return socketFile{path, bound}
}

// remove spares the socket of an instance that has taken over in the same folder.
func (f socketFile) remove() error {
	if now, err := os.Lstat(f.path); err != nil || !os.SameFile(now, f.bound) {
		return nil
	}
	return os.RemoveAll(f.path)
}

// receiveOffer reads a local client's first bytes, and maps the memory that came with them, if that is safe.
func (s *session) receiveOffer(conn *net.UnixConn) error {
	first, control := make([]byte, protocol.InitialBuffer), make([]byte, unix.CmsgSpace(4))
	n, controlLength, _, _, err := conn.ReadMsgUnix(first, control)
	if err != nil {
		return err
	}
	spin.RaceAcquire()
	s.reader.Preload(first[:n])
	messages, _ := unix.ParseSocketControlMessage(control[:controlLength]) // the kernel wrote them
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message) // no other kind of message holds anything
		for _, fd := range fds {
			if s.offered == nil {
				s.offered, _ = shm.Accept(fd) // the socket is the fallback
			}
			_ = unix.Close(fd) // a mapping keeps its memory
		}
	}
	return nil
}
