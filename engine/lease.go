package engine

import (
	"errors"
	"fmt"
	"syscall"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// claim takes the queue manager's folder, if it has one. A shared store is opened first, and returned, because its lease
// decides who is active: a start that loses leaves no trace in the folder, and one that wins outranks a paused instance there.
func (q *QueueManager) claim(place home.QMgr, options *Options) (shared store.Store, err error) {
	lock := place.Lock
	if store.Shared(options.Store) {
		if shared, err = store.Open(options.Store); err != nil {
			return nil, fmt.Errorf("queue manager %s cannot start: %w", q.name, err)
		}
		lock = place.Seize
	}
	if options.DataDir != "" {
		q.lock, err = lock()
	}
	if err == nil {
		// On a full disk the store is about to make room, and a held lock with no status already shows as Starting.
		if err = q.setStatus(home.Starting); errors.Is(err, syscall.ENOSPC) {
			err = nil
		}
	}
	if err != nil && shared != nil {
		return nil, errors.Join(err, shared.Close())
	}
	return shared, err
}

// final keeps an instance that was asked to end, and then lost its database, from going back to standing by.
func final(err error) error {
	if errors.Is(err, store.ErrUnavailable) {
		return errors.New(err.Error())
	}
	return err
}
