package pebblestore

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/cockroachdb/pebble/v2"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %w", store.ErrDamaged, fmt.Errorf(format, args...))
}

// asDamage blames the files for an error, unless the system refused a call: then they may well be sound.
func asDamage(err error) error {
	if errors.Is(err, store.ErrDamaged) || remedy(err) != "" {
		return err
	}
	return damaged("%w", err)
}

// remedy says what to do about a call that the system refused. It is empty for any other error, and for a missing file.
func remedy(err error) string {
	errno, refused := errors.AsType[syscall.Errno](err)
	if !refused || errors.Is(errno, fs.ErrNotExist) {
		return ""
	}
	switch errno {
	case syscall.ENOSPC, syscall.EDQUOT:
		return "free some space on that disk, but delete none of the store's files"
	case syscall.EFBIG:
		return "raise the limit on file size (ulimit -f)"
	case syscall.EMFILE, syscall.ENFILE:
		return "raise the limit on open files (ulimit -n)"
	case syscall.EACCES, syscall.EPERM, syscall.EROFS:
		return "let the queue manager's owner read and write the folder and its files"
	}
	return "check the disk"
}

// withFix adds what the owner should do.
func withFix(err error) error {
	if pebble.IsCorruptionError(err) || errors.Is(err, fs.ErrNotExist) {
		err = asDamage(err)
	}
	if errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("%w; bring back a backup with emcue restore --replace", err)
	}
	if fix := remedy(err); fix != "" {
		return fmt.Errorf("%w; %s, then start the queue manager again", err, fix)
	}
	return err
}

// lockFailure tells a lock that is held from a lock file that cannot be made.
func lockFailure(dir string, err error) error {
	if _, notMade := errors.AsType[*fs.PathError](err); notMade {
		return fmt.Errorf("cannot lock the store in %s: %w", dir, withFix(err))
	}
	return fmt.Errorf("cannot lock the store in %s; end the queue manager that is using it, or wait for the backup or check: %w", dir, err)
}
