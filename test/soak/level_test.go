package soak

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// gauge is something that could leak.
type gauge struct {
	name string
	read func() int64
	// slack is how far above its earlier level it may settle, for pools and caches.
	slack int64
}

// levels remembers where some gauges stood.
type levels struct {
	gauges []gauge
	before []int64
}

func measure(gauges ...gauge) levels {
	l := levels{gauges: gauges}
	for _, g := range gauges {
		l.before = append(l.before, g.read())
	}
	return l
}

// raised names each gauge that is not back at its level.
func (l levels) raised() (err error) {
	for i, g := range l.gauges {
		if now := g.read(); now > l.before[i]+g.slack {
			err = errors.Join(err, fmt.Errorf("%s rose from %d to %d", g.name, l.before[i], now))
		}
	}
	return err
}

func (l levels) String() string {
	var text strings.Builder
	for i, g := range l.gauges {
		fmt.Fprintf(&text, "\n%s: %d before, %d now", g.name, l.before[i], g.read())
	}
	return text.String()
}

func liveHeap() (stats runtime.MemStats) {
	runtime.GC()
	runtime.GC() // a sync.Pool outlasts one
	runtime.ReadMemStats(&stats)
	return stats
}

func processGauges(t *testing.T) []gauge {
	return []gauge{
		{"heap bytes", func() int64 { return int64(liveHeap().HeapAlloc) }, 2 << 20},
		{"heap objects", func() int64 { return int64(liveHeap().HeapObjects) }, 1000},
		// The store keeps an idle goroutine for each commit that it has had in progress at once.
		{"goroutines", func() int64 { return int64(runtime.NumGoroutine()) }, 2 * churners},
		// The store keeps a few tables open.
		{"descriptors", func() int64 { return descriptors(t, "self") }, 8},
	}
}

func sharedMappings(t *testing.T) gauge {
	return gauge{name: "shared mappings", read: func() int64 { return int64(strings.Count(testkit.ReadFile(t, "/proc/self/maps"), " rw-s ")) }}
}

func descriptors(t *testing.T, process string) int64 {
	open := testkit.Value(os.ReadDir("/proc/" + process + "/fd"))(t)
	return int64(len(open))
}

// diskGauges tells the store's logs from the rest, because it keeps a few for reuse.
func diskGauges(t *testing.T, dir string) []gauge {
	isLog := func(name string) bool { return strings.HasSuffix(name, ".log") }
	return []gauge{
		{"bytes of the store's logs", func() int64 { return diskSpace(t, dir, isLog) }, 32 << 20},
		{"other bytes on disk", func() int64 { return diskSpace(t, dir, func(name string) bool { return !isLog(name) }) }, 2 << 20},
	}
}

func diskSpace(t *testing.T, dir string, counts func(name string) bool) (bytes int64) {
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && counts(path) {
			bytes += info.Sys().(*syscall.Stat_t).Blocks * 512
		}
		if errors.Is(err, fs.ErrNotExist) { // the store has just deleted it
			return nil
		}
		return err
	})
	testkit.Must(t, err)
	return bytes
}

func TestPlantedLeaksAreFound(t *testing.T) {
	dir := t.TempDir()
	l := measure(slices.Concat(processGauges(t), diskGauges(t, dir), []gauge{sharedMappings(t)})...)
	for range 100 {
		kept := make([]*[2000]byte, 100)
		for i := range kept {
			kept[i] = new([2000]byte)
		}
		file, createErr := os.CreateTemp(dir, "")
		_, writeErr := file.Write(make([]byte, 30<<10))
		mapping, mapErr := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
		testkit.Must(t, errors.Join(createErr, writeErr, mapErr))
		ended := make(chan error)
		go func() {
			<-t.Context().Done()
			runtime.KeepAlive(kept)
			ended <- errors.Join(syscall.Munmap(mapping), file.Close())
		}()
		t.Cleanup(func() {
			if err := <-ended; err != nil {
				t.Error(err)
			}
		})
	}
	found := fmt.Sprint(l.raised())
	for _, name := range []string{"heap bytes", "heap objects", "goroutines", "descriptors", "shared mappings", "other bytes on disk"} {
		if !strings.Contains(found, name) {
			t.Errorf("leaked %s were missed: %s", name, found)
		}
	}
}
