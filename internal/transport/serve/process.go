package serve

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// processLookInterval spares a busy connection the cost of a look, which is about that of a whole call.
const processLookInterval = 100 * time.Millisecond

// clientProcess is a local client's process. After a SIGKILL its socket stays open until the kernel has freed its memory.
type clientProcess struct {
	// pid is 0 if the client is on the network, or in a namespace that this process cannot see.
	pid      int
	nextLook atomic.Int64
	dying    atomic.Bool
}

// killed reports whether the process has been seen to have a SIGKILL pending.
func (p *clientProcess) killed() bool {
	if now := spin.Now(); p.pid != 0 && int64(now) >= p.nextLook.Load() {
		p.nextLook.Store(int64(now + processLookInterval))
		if pendingSignals(p.pid)&(1<<(syscall.SIGKILL-1)) != 0 {
			p.dying.Store(true)
		}
	}
	return p.dying.Load()
}

// pendingSignals returns none if /proc does not show the process.
func pendingSignals(pid int) uint64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "\nShdPnd:\t")
	mask, _, _ := strings.Cut(rest, "\n")
	signals, _ := strconv.ParseUint(mask, 16, 64)
	return signals
}
