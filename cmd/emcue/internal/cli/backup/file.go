package backup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

// outputFile is where a backup goes. An ordinary file gets its name only once it is whole and synced.
type outputFile struct {
	*os.File
	// path is "" for a pipe or device, which is written directly.
	path    string
	replace bool
}

// createFile prepares to write to path, or to standard output.
func createFile(path string, replace bool) (*outputFile, error) {
	if path == standardStream {
		return direct(os.Stdout)
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file in it", path)
	case !info.Mode().IsRegular():
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return direct(file)
	case !replace:
		return nil, fileExists(path)
	default:
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".emcue-unfinished-*")
	if err != nil {
		return nil, fmt.Errorf("cannot write in %s (%w); name a file in a folder that you can write", filepath.Dir(path), cmp.Or(errors.Unwrap(err), err))
	}
	return &outputFile{file, path, replace}, nil
}

func fileExists(path string) error {
	return fmt.Errorf("%s exists; choose another name, or add --replace", path)
}

func direct(file *os.File) (*outputFile, error) {
	if tool.IsTerminal(file) {
		return nil, errors.New("a backup cannot go to a terminal; pipe it into a command, or name a file")
	}
	if isRegular(file) {
		_ = file.Chmod(0o600) // the shell made it, perhaps for another user, whose choice then stands
	}
	return &outputFile{File: file}, nil
}

func isRegular(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

// Temporary reports whether Abandon has anything to remove.
func (f *outputFile) Temporary() bool { return f.path != "" }

func (f *outputFile) Write(p []byte) (int, error) {
	n, err := f.File.Write(p)
	return n, cannotWrite(err)
}

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the backup (%w); make room, or write it elsewhere", cmp.Or(errors.Unwrap(err), err))
}

// Finish makes the backup durable, under its name.
func (f *outputFile) Finish() error {
	if isRegular(f.File) {
		if err := f.Sync(); err != nil {
			return cannotWrite(err)
		}
	}
	if err := f.Close(); err != nil || !f.Temporary() {
		return cannotWrite(err)
	}
	rename := renameToNew
	if f.replace {
		rename = os.Rename
	}
	if err := rename(f.Name(), f.path); errors.Is(err, fs.ErrExist) {
		return fileExists(f.path)
	} else if err != nil {
		return err
	}
	return syncFolder(filepath.Dir(f.path))
}

// Abandon removes the file, unless Finish has named it.
func (f *outputFile) Abandon() {
	if f.Temporary() {
		_, _ = f.Close(), os.Remove(f.Name()) // after Finish neither is left to do
	}
}

// renameToNew fails with fs.ErrExist if the name is taken.
func renameToNew(from, to string) error {
	err := unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
	if !unsupported(err) {
		return err
	}
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

// unsupported recognises a file system, such as NFS, that lacks a feature.
func unsupported(err error) bool {
	return errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported)
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		err = cmp.Or(folder.Sync(), folder.Close())
	}
	if unsupported(err) || errors.Is(err, fs.ErrPermission) { // as in a folder that may only be written
		return nil
	}
	return err
}
