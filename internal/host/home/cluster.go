package home

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Cluster returns the address that SetCluster recorded, or "".
func (q QMgr) Cluster() (string, error) {
	text, err := os.ReadFile(q.clusterFile())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(text)), err
}

// SetCluster records where the queue manager's cluster meets, for later starts. The address has no credentials, and is "" for none.
func (q QMgr) SetCluster(address string) error {
	if address == "" {
		return os.RemoveAll(q.clusterFile())
	}
	return q.replaceFile(q.clusterFile(), address+"\n")
}

func (q QMgr) clusterFile() string { return filepath.Join(q.Dir, "cluster") }
