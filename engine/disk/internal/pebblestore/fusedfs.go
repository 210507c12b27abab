package pebblestore

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/cockroachdb/pebble/v2/vfs"
)

// fusedFS is the file system as Pebble sees it: a change either succeeds or never returns.
type fusedFS struct {
	vfs.FS
	fuse *fuse
}

// change makes one change to the files, unless the fuse has blown.
func (f *fuse) change(do func() error) error {
	f.writes.RLock()
	err := f.err()
	if err == nil {
		err = do()
	}
	f.writes.RUnlock()
	if err != nil {
		f.halt(err)
	}
	return nil
}

func (f fusedFS) open(do func() (vfs.File, error)) (vfs.File, error) {
	file := fusedFile{fuse: f.fuse}
	err := f.fuse.change(func() (err error) {
		file.File, err = do()
		return err
	})
	return file, err
}

func (f fusedFS) Create(name string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return f.open(func() (vfs.File, error) {
		// A marker names the current manifest, and Pebble syncs the two folder entries together.
		// A power cut could keep only the marker, and that store would never open.
		if strings.HasPrefix(f.PathBase(name), "marker.") {
			if err := syncFolder(f.FS, f.PathDir(name)); err != nil {
				return nil, err
			}
		}
		file, err := f.FS.Create(name, category)
		if err == nil && strings.HasSuffix(name, ".log") {
			file = &newLog{File: file}
		}
		return file, err
	})
}

func (f fusedFS) OpenReadWrite(name string, category vfs.DiskWriteCategory, options ...vfs.OpenOption) (vfs.File, error) {
	return f.open(func() (vfs.File, error) { return f.FS.OpenReadWrite(name, category, options...) })
}

func (f fusedFS) ReuseForWrite(oldName, newName string, category vfs.DiskWriteCategory) (vfs.File, error) {
	return f.open(func() (vfs.File, error) { return f.FS.ReuseForWrite(oldName, newName, category) })
}

func (f fusedFS) OpenDir(name string) (vfs.File, error) {
	folder, err := f.FS.OpenDir(name)
	if err != nil {
		return nil, err
	}
	return fusedFile{folder, f.fuse}, nil
}

// List is fused too. If its last one fails, pebble.Open frees memory that its own goroutines still use, and they panic.
func (f fusedFS) List(dir string) ([]string, error) {
	names, err := f.FS.List(dir)
	if err != nil {
		f.fuse.halt(err)
	}
	return names, nil
}

func (f fusedFS) Link(oldName, newName string) error {
	return f.fuse.change(func() error { return f.FS.Link(oldName, newName) })
}

func (f fusedFS) Rename(oldName, newName string) error {
	return f.fuse.change(func() error { return f.FS.Rename(oldName, newName) })
}

func (f fusedFS) Remove(name string) error {
	return f.fuse.change(func() error {
		if err := f.FS.Remove(name); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
}

func (f fusedFS) RemoveAll(name string) error {
	return f.fuse.change(func() error { return f.FS.RemoveAll(name) })
}

// Lock does nothing. The store holds the lock itself, so that it can let go when Pebble has halted.
func (fusedFS) Lock(string) (io.Closer, error) { return io.NopCloser(nil), nil }

func (f fusedFS) Unwrap() vfs.FS { return f.FS }

type fusedFile struct {
	vfs.File
	fuse *fuse
}

func (f fusedFile) Write(p []byte) (int, error) {
	return len(p), f.fuse.change(func() error {
		_, err := f.File.Write(p)
		return err
	})
}

func (f fusedFile) WriteAt(p []byte, offset int64) (int, error) {
	return len(p), f.fuse.change(func() error {
		_, err := f.File.WriteAt(p, offset)
		return err
	})
}

func (f fusedFile) SyncTo(length int64) (fullSync bool, err error) {
	err = f.fuse.change(func() (err error) {
		fullSync, err = f.File.SyncTo(length)
		return err
	})
	return fullSync, err
}

func (f fusedFile) Sync() error     { return f.fuse.change(f.File.Sync) }
func (f fusedFile) SyncData() error { return f.fuse.change(f.File.SyncData) }
func (f fusedFile) Close() error    { return f.fuse.change(f.File.Close) }

// Syncing a file that has grown also syncs the file system's journal, which takes as long again.
// Pebble avoids that by reusing old logs. In a new one, zeros are written ahead of small commits, in growing steps.
const (
	smallWrite = 16 << 10
	leastAhead = 16 << 10
)

var zeros [512 << 10]byte

type newLog struct {
	vfs.File
	written, zeroed int64
}

func (l *newLog) Write(p []byte) (int, error) {
	n, err := l.File.Write(p)
	l.written += int64(n)
	if err == nil && n < smallWrite && l.written > l.zeroed {
		ahead := min(max(leastAhead, l.written), int64(len(zeros)))
		_, err = l.WriteAt(zeros[:ahead], l.written)
		l.zeroed = l.written + ahead
	}
	return n, err
}
