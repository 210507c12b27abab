package engine

import (
	"io"

	"github.com/emcue-mq/emcue/engine/internal/backup"
	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Backup writes all that a store holds, secrets included, and changes nothing in it. The store's queue manager
// must be stopped; the command emcue backup also serves for one that runs with a DataDir.
// What Backup writes after a failure is refused by Restore and CheckBackup, with that failure.
func Backup(to io.Writer, from *Store) error {
	return backup.Write(to, func() (store.Snapshot, error) { return store.Read(from) })
}

// Restore fills an empty store, of any kind, from a backup. The queue manager keeps its name if name is "".
// It checks the backup as CheckBackup does. No queue manager starts on a store that it has left half filled.
func Restore(into *Store, name string, from io.Reader) (contents string, err error) {
	return backup.Restore(into, name, from)
}

// CheckBackup reads and decodes a whole backup, and returns an error that names whatever is damaged.
// contents says what the backup holds, in words for people that may change.
func CheckBackup(from io.Reader) (contents string, err error) { return backup.Check(from) }
