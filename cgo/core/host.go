package main

/*
#include <stdlib.h>
#include "wait.h"
*/
import "C"

import (
	"io"
	"syscall"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// cHost is the dial.Host of a C program: a call waits on its own thread, in C.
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

func (cHost) NewParker() link.Parker { return new(parker) }

func (cHost) Yield() { spin.YieldThread() }

func firstChar(b []byte) *C.char { return (*C.char)(unsafe.Pointer(unsafe.SliceData(b))) }
