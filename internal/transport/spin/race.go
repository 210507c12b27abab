//go:build race

package spin

import "syscall"

// An empty read or write reaches the detector as those of net.Conn do, so the other end may be one.
var null, _ = syscall.Open("/dev/null", syscall.O_RDWR|syscall.O_CLOEXEC, 0)

func RaceRelease() { _, _ = syscall.Write(null, nil) }

func RaceAcquire() { _, _ = syscall.Read(null, nil) }
