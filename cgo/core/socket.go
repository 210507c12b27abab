package main

// #include "wait.h"
import "C"

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"
)

type socket struct {
	fd      int
	adopted *C.emcue_socket
	closed  atomic.Bool
	closing sync.Mutex
	// inUse keeps the descriptor's number from being reused under a read or a write.
	inUse sync.RWMutex
}

func (s *socket) Read(buffer []byte) (int, error) {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	if s.closed.Load() {
		return 0, os.ErrClosed
	}
	if len(buffer) == 0 {
		return 0, nil
	}
	count := s.receive(buffer)
	if count == wouldBlock {
		count = s.retryWhenReady(syscall.RawConn.Read, func() C.long { return s.receive(buffer) })
	}
	switch {
	case count < 0:
		return 0, syscall.Errno(-count)
	case count == 0:
		return 0, io.EOF
	default:
		return int(count), nil
	}
}

func (s *socket) receive(buffer []byte) C.long {
	return C.emcue_receive(C.int(s.fd), firstChar(buffer), C.size_t(len(buffer)))
}

// TryRead implements dial.TryReader.
func (s *socket) TryRead(buffer []byte) int {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	if s.closed.Load() {
		return 0
	}
	count, _, errno := syscall.RawSyscall6(syscall.SYS_RECVFROM, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(buffer))), uintptr(len(buffer)), syscall.MSG_DONTWAIT, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(count)
}

func (s *socket) Write(data []byte) (sent int, err error) {
	s.inUse.RLock()
	defer s.inUse.RUnlock()
	if s.closed.Load() {
		return 0, os.ErrClosed
	}
	for sent < len(data) {
		rest := data[sent:]
		count := s.send(rest)
		if count == wouldBlock {
			count = s.retryWhenReady(syscall.RawConn.Write, func() C.long { return s.send(rest) })
		}
		if count < 0 {
			return sent, syscall.Errno(-count)
		}
		sent += int(count)
	}
	return sent, nil
}

func (s *socket) send(data []byte) C.long {
	return C.emcue_send(C.int(s.fd), firstChar(data), C.size_t(len(data)))
}

// Close returns only once the descriptor is closed, by whichever call, since the host may then close and reuse its number.
func (s *socket) Close() error {
	s.closing.Lock()
	defer s.closing.Unlock()
	if s.closed.Swap(true) {
		return os.ErrClosed
	}
	_ = syscall.Shutdown(s.fd, syscall.SHUT_RDWR) // ends any wait; it fails only if the peer already has
	s.inUse.Lock()
	defer s.inUse.Unlock()
	C.emcue_close_socket(s.adopted)
	return nil
}

const wouldBlock = -C.long(syscall.EAGAIN)

// retryWhenReady makes a goroutine of the library's wait in Go's poller, where it needs no thread. It returns as try does.
func (s *socket) retryWhenReady(wait func(syscall.RawConn, func(uintptr) bool) error, try func() C.long) (count C.long) {
	fd, _, errno := syscall.Syscall(syscall.SYS_FCNTL, uintptr(s.fd), syscall.F_DUPFD_CLOEXEC, 0)
	if errno != 0 {
		return -C.long(errno)
	}
	_ = syscall.SetNonblock(int(fd), true) // if this fails, so does the wait
	file := os.NewFile(fd, "queue manager socket")
	defer func() { _ = file.Close() }() // it is only a copy
	raw, err := file.SyscallConn()
	if err == nil {
		err = wait(raw, func(uintptr) bool {
			count = try()
			return count != wouldBlock
		})
	}
	if err != nil {
		return -C.long(syscall.EMFILE) // the poller could not open its own descriptors
	}
	return count
}
