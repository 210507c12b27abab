package main

/*
#include <stdlib.h>
#include "wait.h"
*/
import "C"

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/wire"
)

// cHost is the wire.Host of a C program: a call waits on its own thread, in C.
type cHost struct{}

func (cHost) Getenv(name string) string {
	terminated := append([]byte(name), 0)
	return C.GoString(C.getenv(firstChar(terminated)))
}

func (cHost) Socket(fd int) (io.ReadWriteCloser, error) {
	adopted := C.emcue_adopt_socket(C.int(fd))
	if adopted == nil {
		_ = syscall.Close(fd) // the first error is the one to report
		return nil, syscall.ENOMEM
	}
	return &socket{fd: fd, adopted: adopted}, nil
}

func (cHost) NewParker() wire.Parker { return new(parker) }

func (cHost) Yield() { wire.YieldThread() }

func firstChar(b []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(b))) }

type socket struct {
	fd      int
	adopted *C.emcue_socket
	closed  atomic.Bool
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
	switch count := C.emcue_receive(C.int(s.fd), firstChar(buffer), C.size_t(len(buffer))); {
	case count < 0:
		return 0, syscall.Errno(-count)
	case count == 0:
		return 0, io.EOF
	default:
		return int(count), nil
	}
}

// Glance implements wire.Glancer.
func (s *socket) Glance(buffer []byte) int {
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
		count := C.emcue_send(C.int(s.fd), firstChar(data[sent:]), C.size_t(len(data)-sent))
		if count < 0 {
			return sent, syscall.Errno(-count)
		}
		sent += int(count)
	}
	return sent, nil
}

func (s *socket) Close() error {
	if s.closed.Swap(true) {
		return os.ErrClosed
	}
	_ = syscall.Shutdown(s.fd, syscall.SHUT_RDWR) // ends any wait; it fails only if the peer already has
	s.inUse.Lock()
	defer s.inUse.Unlock()
	C.emcue_close_socket(s.adopted)
	return nil
}

// parker is a futex.
type parker struct{ state uint32 }

const (
	idle = iota
	sleeping
	unparked
)

func (p *parker) Park(deadline time.Time) bool {
	limit := time.Duration(-1)
	if !deadline.IsZero() {
		limit = max(0, time.Until(deadline))
	}
	if atomic.CompareAndSwapUint32(&p.state, idle, sleeping) {
		C.emcue_sleep((*C.uint32_t)(&p.state), sleeping, C.int64_t(limit))
	}
	atomic.StoreUint32(&p.state, idle)
	return true
}

func (p *parker) Unpark() {
	if atomic.SwapUint32(&p.state, unparked) == sleeping {
		C.emcue_wake((*C.uint32_t)(&p.state))
	}
}
