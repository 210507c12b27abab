package player

import (
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"syscall"
)

// relay is a loopback address that passes connections on to the queue manager, unless it has been cut.
// It breaks a scenario's connections without disturbing anybody else's.
type relay struct {
	listener net.Listener
	onward   string

	mu      sync.Mutex
	down    bool
	carried []net.Conn
}

func startRelay(onward string) (*relay, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &relay{listener: listener, onward: onward}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go r.carry(near)
		}
	}()
	return r, nil
}

func (r *relay) carry(near net.Conn) {
	defer near.Close()
	if !r.admit(near) {
		return
	}
	far, err := net.DialTimeout("tcp", r.onward, patience)
	if err != nil {
		return
	}
	// The end of either direction, for whatever reason, is passed on by closing.
	go func() {
		_, _ = io.Copy(far, near)
		far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func (r *relay) admit(near net.Conn) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.down {
		r.carried = append(r.carried, near)
	}
	return !r.down
}

// cut ends every connection, and hangs up on new ones until mend.
func (r *relay) cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, near := range r.carried {
		near.Close()
	}
	r.down, r.carried = true, nil
}

func (r *relay) mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = false
}

func (r *relay) port() int { return r.listener.Addr().(*net.TCPAddr).Port }

func (r *relay) close() error {
	r.cut()
	return r.listener.Close()
}

// holdClosedPort binds a loopback port without listening, so that it refuses connections and nobody else can take it.
func holdClosedPort() (port int, release func() error, err error) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, nil, err
	}
	release = func() error { return syscall.Close(socket) }
	var bound syscall.Sockaddr
	if err = syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err == nil {
		bound, err = syscall.Getsockname(socket)
	}
	if err != nil {
		return 0, nil, errors.Join(fmt.Errorf("reserving a loopback port: %w", err), release())
	}
	return bound.(*syscall.SockaddrInet4).Port, release, nil
}
