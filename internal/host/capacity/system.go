package capacity

import (
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
)

// unknownMemory stands for the machine's where /proc is missing.
const unknownMemory = 4 << 30

// lowestCap takes the file system's root, and the soft limits on address space and data.
func lowestCap(root fs.FS, addressSpace, data int64) Cap {
	lowest := Cap{unknownMemory, "the default"}
	if total := kilobytes(read(root, "proc/meminfo"), "MemTotal:"); total > 0 {
		lowest = Cap{total, "the machine's memory"}
	}
	status := read(root, "proc/self/status")
	for _, c := range []Cap{
		{cgroupLimit(root), "the container's limit"},
		{usableMapping(addressSpace - kilobytes(status, "VmSize:")), "ulimit -v"},
		{usableMapping(data - kilobytes(status, "VmData:")), "ulimit -d"},
	} {
		if c.Bytes < lowest.Bytes {
			lowest = c
		}
	}
	return lowest
}

// usableMapping leaves room for holes: Go never unmaps its heap, and a long message needs one run of it.
func usableMapping(bytes int64) int64 { return bytes / 3 * 2 }

// read returns nothing for a file that cannot be read, which then sets no limit.
func read(root fs.FS, name string) string {
	text, _ := fs.ReadFile(root, strings.TrimPrefix(name, "/"))
	return string(text)
}

func kilobytes(table, label string) int64 {
	_, rest, _ := strings.Cut(table, label)
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	n, _ := strconv.ParseInt(number, 10, 64)
	return n << 10
}

// cgroupLimit returns the lowest limit of this process's groups and their parents, in either version.
func cgroupLimit(root fs.FS) int64 {
	lowest := int64(math.MaxInt64)
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		mount, files := "sys/fs/cgroup", []string{"memory.max", "memory.high"}
		if slices.Contains(strings.Split(controllers, ","), "memory") {
			mount, files = path.Join(mount, controllers), []string{"memory.limit_in_bytes"}
		} else if controllers != "" {
			continue
		}
		// A container may have its own group mounted as the root, which the walk also reaches.
		for group = path.Clean("/" + group); ; group = path.Dir(group) {
			for _, file := range files {
				if n, err := strconv.ParseInt(strings.TrimSpace(read(root, path.Join(mount, group, file))), 10, 64); err == nil {
					lowest = min(lowest, n)
				}
			}
			if group == "/" {
				break
			}
		}
	}
	return lowest
}
