package capacity

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheLowestCapWins(t *testing.T) {
	const none, container = math.MaxInt64, "the container's limit"
	for name, c := range map[string]struct {
		files              map[string]string
		addressSpace, data int64
		want               Cap
	}{
		"no limit": {map[string]string{"proc/self/cgroup": "0::/a\n", "sys/fs/cgroup/a/memory.max": "max\n"}, none, none, Cap{8 << 30, "the machine's memory"}},
		"version 2, in a parent": {map[string]string{
			"proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/b/memory.max": "2000\n", "sys/fs/cgroup/a/memory.max": "1000\n",
		}, none, none, Cap{1000, container}},
		"version 2, throttled": {map[string]string{"proc/self/cgroup": "0::/\n", "sys/fs/cgroup/memory.high": "500\n"}, none, none, Cap{500, container}},
		"version 1, mounted at its own group": {map[string]string{
			"proc/self/cgroup": "5:cpu:/x\n4:memory:/docker/1\n0::/\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "3000\n",
		}, none, none, Cap{3000, container}},
		"address space": {nil, 1324 << 20, none, Cap{200 << 20, "ulimit -v"}},
		"data":          {nil, 4 << 30, 604 << 20, Cap{400 << 20, "ulimit -d"}},
	} {
		root := fstest.MapFS{
			"proc/meminfo":     {Data: []byte("MemTotal:  8388608 kB\nMemFree: 1 kB\n")},
			"proc/self/status": {Data: []byte("VmSize:\t 1048576 kB\nVmData:\t 4096 kB\n")},
		}
		for file, text := range c.files {
			root[file] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := lowestCap(root, c.addressSpace, c.data); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheVariableTakesTheUsualSpellings(t *testing.T) {
	for _, text := range []string{"512M", "512mb", "512Mi", "512MiB", "524288K", "536870912"} {
		t.Setenv(memoryVariable, text)
		if got, err := Memory(); got.Bytes != 512<<20 || err != nil {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"512", "-1G", "lots", "1.5G", "G", "99999999999T"} {
		t.Setenv(memoryVariable, text)
		if _, err := Memory(); err == nil || !strings.Contains(err.Error(), "such as 512M") {
			t.Errorf("%s gave %v", text, err)
		}
	}
}
