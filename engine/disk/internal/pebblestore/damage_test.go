package pebblestore

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cockroachdb/pebble/v2/vfs"
	"github.com/cockroachdb/pebble/v2/vfs/errorfs"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// oneLog fills several blocks of a log, but not the memory table.
var oneLog = slices.Repeat(workload{1000}, 100)

func stoppedStore(t *testing.T) *vfs.MemFS {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	_, err := oneLog.apply(s)
	testkit.Must(t, err)
	testkit.Must(t, s.Close())
	return disk
}

func newestLog(t *testing.T, fs vfs.FS) string { return slices.Max(filesLike(t, fs, ".log")) }

// usedLength leaves out the zeros that were written ahead.
func usedLength(content []byte) int { return len(bytes.TrimRight(content, "\x00")) }

func flipBit(t *testing.T, fs vfs.FS, path string, at func(length int) int) {
	content := readFile(t, fs, path)
	content[at(usedLength(content))] ^= 4
	writeFile(t, fs, path, content)
}

func wantDamaged(t *testing.T, fs vfs.FS) {
	t.Helper()
	// A refusal must not wear off.
	for range 2 {
		if _, err := Open(fs, testDir); !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), testDir) {
			t.Fatalf("opening gave %v, want ErrDamaged and the folder", err)
		}
	}
}

func TestDamageAfterACleanStopIsReported(t *testing.T) {
	middle := func(length int) int { return length / 2 }
	for name, damage := range map[string]func(*testing.T, vfs.FS){
		"deleted log": func(t *testing.T, fs vfs.FS) { testkit.Must(t, fs.Remove(newestLog(t, fs))) },
		"empty log":   func(t *testing.T, fs vfs.FS) { writeFile(t, fs, newestLog(t, fs), nil) },
		"truncated log": func(t *testing.T, fs vfs.FS) {
			content := readFile(t, fs, newestLog(t, fs))
			writeFile(t, fs, newestLog(t, fs), content[:usedLength(content)-100])
		},
		"bit early in the log": func(t *testing.T, fs vfs.FS) { flipBit(t, fs, newestLog(t, fs), func(int) int { return 100 }) },
		"bit in the log's end": func(t *testing.T, fs vfs.FS) { flipBit(t, fs, newestLog(t, fs), func(n int) int { return n - 100 }) },
		"bit in the mark":      func(t *testing.T, fs vfs.FS) { flipBit(t, fs, filesLike(t, fs, markName)[0], middle) },
		"empty mark":           func(t *testing.T, fs vfs.FS) { writeFile(t, fs, filesLike(t, fs, markName)[0], nil) },
		"deleted mark":         func(t *testing.T, fs vfs.FS) { testkit.Must(t, fs.Remove(filesLike(t, fs, markName)[0])) },
		"deleted table": func(t *testing.T, fs vfs.FS) {
			testkit.Must(t, mustOpen(t, fs).Close())
			testkit.Must(t, fs.Remove(filesLike(t, fs, ".sst")[0]))
		},
		"only the mark left": func(t *testing.T, fs vfs.FS) {
			for _, path := range filesLike(t, fs, "") {
				if fs.PathBase(path) != markName {
					testkit.Must(t, fs.Remove(path))
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			disk := stoppedStore(t)
			damage(t, disk)
			wantDamaged(t, disk)
		})
	}
}

func TestARefusedStoreKeepsItsLog(t *testing.T) {
	disk := stoppedStore(t)
	log := newestLog(t, disk)
	whole := readFile(t, disk, log)
	writeFile(t, disk, log, bytes.Clone(whole[:len(whole)/2]))
	wantDamaged(t, disk)
	writeFile(t, disk, log, whole)
	if got := oneLog.recovered(t, disk); got != len(oneLog) {
		t.Fatalf("%d of %d messages came back with the log", got, len(oneLog))
	}
}

func TestALostOlderLogIsReported(t *testing.T) {
	disk := newDisk(t)
	mayFlush := make(chan struct{})
	s := mustOpen(t, errorfs.Wrap(disk, errorfs.InjectorFunc(func(op errorfs.Op) error {
		if strings.HasSuffix(op.Path, ".sst") {
			<-mayFlush
		}
		return nil
	})))
	first := newestLog(t, disk)
	_, err := slices.Repeat(workload{100 << 10}, 10).apply(s)
	testkit.Must(t, err)
	crashed := afterPowerCut(t, disk)
	close(mayFlush)
	testkit.Must(t, s.Close())
	if newestLog(t, crashed) == first {
		t.Fatal("the workload used only one log")
	}
	testkit.Must(t, crashed.Remove(first))
	wantDamaged(t, crashed)
}

func TestACorruptTableIsReportedWhenRead(t *testing.T) {
	disk := stoppedStore(t)
	testkit.Must(t, mustOpen(t, disk).Close())
	flipBit(t, disk, filesLike(t, disk, ".sst")[0], func(length int) int { return length / 2 })
	s := mustOpen(t, disk)
	var err error
	for id := 0; id < len(oneLog) && err == nil; id++ {
		_, err = s.ReadBody(uint64(id))
	}
	if closeErr := s.Close(); !errors.Is(err, store.ErrDamaged) || !errors.Is(closeErr, store.ErrDamaged) {
		t.Fatalf("got %v and then %v, want ErrDamaged", err, closeErr)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	disk := stoppedStore(t)
	newer := store.FormatVersion + 1
	writeFile(t, disk, filesLike(t, disk, markName)[0], []byte(sealMark(fmt.Sprintf(markVersion+"something new\n", newer))))
	_, err := Open(disk, testDir)
	if err == nil || errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), fmt.Sprint("format version ", newer)) {
		t.Fatalf("got %v, want the version to be named", err)
	}
}

func TestTheMarksBytes(t *testing.T) {
	disk := stoppedStore(t)
	const want = "emcue store format 1\nbatch 100\ncrc32 a7d5be16\n"
	if got := string(readFile(t, disk, testDir+"/EMCUE")); got != want {
		t.Fatalf("the mark is %q, want %q", got, want)
	}
}

func TestTheMarkFollowsCommitsAndThenRests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		disk := newDisk(t)
		keeper := &markKeeper{fs: disk, dir: testDir, fuse: newFuse(testDir)}
		keeper.synced(8)
		keeper.synced(7)
		<-time.After(markInterval) // on synctest's clock
		synctest.Wait()
		if batch, err := readMark(disk, testDir); batch != 8 || err != nil {
			t.Fatalf("the mark has batch %d (%v), want 8", batch, err)
		}
		if keeper.timer != nil {
			t.Fatal("a timer runs although nothing has changed")
		}
	})
}
