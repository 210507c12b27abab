package wire

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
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

// DialAsOwner connects to an OwnerListener.
func DialAsOwner(path string) (conn io.ReadCloser, err error) {
	err = withAddress(path, func(address string) (err error) {
		conn, err = net.Dial("unix", address)
		return err
	})
	return conn, err
}
