// Package capacity finds how much memory and how many descriptors this process may use, and fits Go's runtime to that.
// No other package sets GOMAXPROCS or paces the collector.
package capacity

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Getenv is replaced by the C library, whose Go runtime does not see the environment.
var Getenv = os.Getenv

const (
	memoryVariable = "EMCUE_MEMORY_LIMIT"
	leastMemory    = 64 << 20
)

// Cap is the most memory that a process may use.
type Cap struct {
	Bytes int64
	// Source names what sets it.
	Source string
}

// Memory returns the cap that EMCUE_MEMORY_LIMIT gives, or else the lowest that the system does.
func Memory() (Cap, error) {
	text := Getenv(memoryVariable)
	if text == "" {
		return systemCap(), nil
	}
	bytes, ok := parseSize(text)
	if !ok || bytes < leastMemory {
		return Cap{}, fmt.Errorf("%s is %q; give a size of at least %dM, such as 512M or 2G", memoryVariable, text, leastMemory>>20)
	}
	return Cap{bytes, memoryVariable}, nil
}

// systemCap is found once, because what is mapped, and the collector's limit, change afterwards.
var systemCap = sync.OnceValue(func() Cap {
	lowest := lowestCap(os.DirFS("/"), softLimit(unix.RLIMIT_AS), softLimit(unix.RLIMIT_DATA))
	if limit := debug.SetMemoryLimit(-1); limit < lowest.Bytes {
		lowest = Cap{limit, "GOMEMLIMIT"}
	}
	lowest.Bytes = max(lowest.Bytes, leastMemory)
	return lowest
})

// parseSize reads 512M, 512MB, 512Mi and 512MiB alike, in any case.
func parseSize(text string) (bytes int64, ok bool) {
	text, shift := strings.TrimSuffix(strings.ToUpper(text), "B"), 0
	for i, unit := range []string{"K", "M", "G", "T"} {
		if number, found := strings.CutSuffix(strings.TrimSuffix(text, "I"), unit); found {
			text, shift = number, 10*(i+1)
			break
		}
	}
	const most = 1 << 56 // leaves room for sums
	n, err := strconv.ParseInt(text, 10, 64)
	return n << shift, err == nil && n >= 0 && n <= most>>shift
}

// Count returns the value of a variable that holds a limit on a count.
func Count(variable string, byDefault int) (int, error) {
	text := Getenv(variable)
	if text == "" {
		return byDefault, nil
	}
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil || n < 1 {
		return 0, fmt.Errorf("%s is %q; give a number from 1 to %d", variable, text, math.MaxInt32)
	}
	return int(n), nil
}

func softLimit(resource int) int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(resource, &limit) != nil {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// Sockets returns how many descriptors connections may have. The rest are for the store, which stops if it cannot open a file.
func Sockets() int {
	const forFiles = 300
	all := int(min(softLimit(unix.RLIMIT_NOFILE), math.MaxInt32))
	return all - min(forFiles, all/2)
}
