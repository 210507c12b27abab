//go:build race

package ordering

import "syscall"

// An empty read or write reaches the detector as those of net.Conn do, so the other end may be one.
var null, _ = syscall.Open("/dev/null", syscall.O_RDWR|syscall.O_CLOEXEC, 0)

func Sending() { _, _ = syscall.Write(null, nil) }

func Received() { _, _ = syscall.Read(null, nil) }
