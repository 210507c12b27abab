package powercut

import (
	"math/rand/v2"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// afterPowerCut returns what was synced, and this percentage of the other 4 KB blocks and folder entries.
func afterPowerCut(disk *vfs.MemFS, percentKept int, random *rand.Rand) *vfs.MemFS {
	return disk.CrashClone(vfs.CrashCloneCfg{UnsyncedDataPercent: percentKept, RNG: random})
}

// copyOf is for a disk that has nothing unsynced.
func copyOf(disk *vfs.MemFS) *vfs.MemFS { return afterPowerCut(disk, 0, nil) }

// syncHook is called instead of each sync of a file or folder.
type syncHook func(path string, sync func() error) error

type hookedFS struct {
	vfs.FS
	hook syncHook
}

func (fs hookedFS) Unwrap() vfs.FS { return fs.FS }

func (fs hookedFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := fs.FS.Create(name, category)
	return hookedFile{file, name, fs.hook}, err
}

func (fs hookedFS) ReuseForWrite(oldName, name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	file, err := fs.FS.ReuseForWrite(oldName, name, category)
	return hookedFile{file, name, fs.hook}, err
}

func (fs hookedFS) OpenReadWrite(name string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	file, err := fs.FS.OpenReadWrite(name, category, options...)
	return hookedFile{file, name, fs.hook}, err
}

func (fs hookedFS) OpenDir(name string) (vfs.File, error) {
	file, err := fs.FS.OpenDir(name)
	return hookedFile{file, name, fs.hook}, err
}

type hookedFile struct {
	vfs.File
	path string
	hook syncHook
}

func (f hookedFile) Sync() error     { return f.hook(f.path, f.File.Sync) }
func (f hookedFile) SyncData() error { return f.hook(f.path, f.File.SyncData) }
