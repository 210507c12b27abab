package home

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
)

// RunByCaller reports whether the queue manager was last started by the user of this process.
func (q QMgr) RunByCaller() bool {
	info, err := os.Stat(q.statusFile())
	return err == nil && int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid()
}

// Suspended reports whether a signal or a debugger has stopped the queue manager's process, whose id came from Status.
// That id may come from another container, so it is false unless the process can be seen to hold the folder.
func (q QMgr) Suspended(pid int) bool {
	stat, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(pid), "stat")) // a process that has gone is not suspended
	afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
	stopped := bytes.HasPrefix(afterName, []byte(" T")) || bytes.HasPrefix(afterName, []byte(" t"))
	return stopped && (hasOpen(pid, q.lockFile()) || hasOpen(pid, q.instancesFile()))
}
