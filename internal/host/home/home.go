// Package home knows where queue managers live on this machine, and whether each one is running.
package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"

	"golang.org/x/sys/unix"
)

// Root is the folder that holds all queue managers: EMCUE_DATA or its default.
type Root string

// Find returns the root that the environment names.
func Find(getenv func(string) string) (Root, error) {
	if dir := getenv("EMCUE_DATA"); dir != "" {
		return Root(dir), nil
	}
	root := Personal(getenv)
	if lacksHome(getenv, root) {
		if spare, found := existingSpare(getenv); found {
			return spare, nil
		}
	}
	if root == "" {
		return "", errors.New("none of EMCUE_DATA, XDG_STATE_HOME and HOME is set; set EMCUE_DATA to the folder where queue managers should live")
	}
	return root, nil
}

// Personal returns emcue's folder among the user's own files, or "" if the environment names none.
func Personal(getenv func(string) string) Root {
	if dir := getenv("XDG_STATE_HOME"); dir != "" {
		return Root(filepath.Join(dir, "emcue"))
	}
	if dir := getenv("HOME"); dir != "" {
		return Root(filepath.Join(dir, ".local", "state", "emcue"))
	}
	return ""
}

// QMgr returns the place of the named queue manager, which need not exist.
func (r Root) QMgr(name string) (QMgr, error) {
	if !mq.ValidName(name) {
		return QMgr{}, fmt.Errorf("%q cannot name a queue manager; use 1 to 48 of A-Z a-z 0-9 . / _ %%", name)
	}
	// Neither stand-in is valid in a name, so the mapping can be reversed.
	folder := strings.ReplaceAll(name, "/", "&")
	if folder[0] == '.' {
		folder = "!" + folder[1:]
	}
	return QMgr{Name: name, Dir: filepath.Join(string(r), "qmgrs", folder)}, nil
}

// List returns the queue managers that exist, in name order.
func (r Root) List() ([]QMgr, error) {
	entries, err := os.ReadDir(filepath.Join(string(r), "qmgrs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var found []QMgr
	for _, entry := range entries {
		if q, err := r.QMgr(strings.NewReplacer("&", "/", "!", ".").Replace(entry.Name())); err == nil && q.Exists() {
			found = append(found, q)
		}
	}
	slices.SortFunc(found, func(a, b QMgr) int { return strings.Compare(a.Name, b.Name) })
	return found, nil
}

// Closed reports whether this user is kept out of the root, which then looks empty.
func (r Root) Closed() bool {
	_, err := os.Stat(r.defaultFile())
	return errors.Is(err, fs.ErrPermission)
}

// Default returns the name of the default queue manager, or "" if there is none.
func (r Root) Default() string {
	name, _ := r.ReadDefault() // an unreadable file names nothing
	return name
}

// ReadDefault is Default, with the reason why the name could not be read.
func (r Root) ReadDefault() (string, error) {
	name, err := os.ReadFile(r.defaultFile())
	return strings.TrimSpace(string(name)), err
}

// SetDefault makes name the default queue manager. An empty name leaves none.
func (r Root) SetDefault(name string) error { return replaceFile(r.defaultFile(), name+"\n") }

func (r Root) defaultFile() string { return filepath.Join(string(r), "default") }

// QMgr is the folder of one queue manager.
type QMgr struct{ Name, Dir string }

// Exists reports whether the queue manager has been created.
func (q QMgr) Exists() bool {
	info, err := os.Stat(q.Dir)
	return err == nil && info.IsDir()
}

// Socket is where local clients connect.
func (q QMgr) Socket() string { return filepath.Join(q.Dir, "socket") }

// BackupSocket is where the owner gets a backup from a running queue manager.
func (q QMgr) BackupSocket() string { return filepath.Join(q.Dir, "backup.socket") }

// StoreDir holds the messages and definitions. Only the owner may enter it.
func (q QMgr) StoreDir() string { return filepath.Join(q.Dir, "store") }

// ErrorLog is the current error log.
func (q QMgr) ErrorLog() string { return filepath.Join(q.Dir, "errors", "AMQERR01.LOG") }

// OpenErrorLog opens the error log for appending, and creates it if need be.
func (q QMgr) OpenErrorLog() (*os.File, error) {
	if err := os.MkdirAll(filepath.Dir(q.ErrorLog()), 0o700); err != nil {
		return nil, err
	}
	return os.OpenFile(q.ErrorLog(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
}

// replaceFile never lets a reader see half of the text.
func replaceFile(path, text string) error {
	temporary := fmt.Sprintf("%s.%d", path, os.Getpid())
	err := os.WriteFile(temporary, []byte(text), 0o644)
	if err == nil {
		err = os.Chmod(temporary, 0o644) // other users read it, whatever the umask
	}
	if errors.Is(err, unix.ENOSPC) || errors.Is(err, unix.EDQUOT) {
		err = fmt.Errorf("%w; free some space on that disk, but delete none of the store's files", err)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(temporary))
	}
	return os.Rename(temporary, path)
}
