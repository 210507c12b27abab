package wire

import "os"

// socketFile is the name of a Unix socket that this process has bound. Its zero value stands for none.
type socketFile struct {
	path  string
	bound os.FileInfo
}

func noteSocketFile(path string) socketFile {
	bound, _ := os.Lstat(path) // if it has gone, there is nothing to remove
	return socketFile{path, bound}
}

// remove spares the socket of an instance that has taken over in the same folder.
func (f socketFile) remove() error {
	if now, err := os.Lstat(f.path); err != nil || !os.SameFile(now, f.bound) {
		return nil
	}
	return os.RemoveAll(f.path)
}
