// Package pebblestore implements store.Store on Pebble, over any file system.
package pebblestore

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"

	"github.com/cockroachdb/pebble/v2"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

const (
	// chunkLength is the most of a body that one key holds. It is part of the format.
	chunkLength = 256 << 10
	// maxInlineBodies is how many bytes of bodies go into a batch's own commit. The rest are written
	// ahead of it in small steps, because one large commit takes many times its size in memory and stalls the others.
	maxInlineBodies = chunkLength
	// maxCommitLength keeps a batch's records well within what Pebble can encode.
	maxCommitLength = 1 << 30
)

type pebbleStore struct {
	db    *pebble.DB
	fuse  *fuse
	lock  io.Closer
	marks *markKeeper

	reclaimer *reclaimer
	gate      compactionGate
	// ballasted is set once the ballast has been laid.
	ballasted atomic.Bool

	// order makes commits enter the log in the order of their numbers.
	order      sync.Mutex
	lastNumber uint64

	chunks store.ChunkCounts
}

// Apply implements store.Store.
func (s *pebbleStore) Apply(batch *store.Batch) error {
	if err := s.fuse.err(); err != nil || batch.Empty() {
		return err
	}
	final := s.newChanges()
	if err := s.addBodies(final, batch.Bodies); err != nil {
		return err
	}
	deletions := 0
	for _, id := range batch.DroppedBodies {
		chunks := s.chunks.Of(id)
		s.chunks.Forget(id)
		final.dropBody(id, chunks)
		deletions += int(chunks)
	}
	for _, record := range batch.Records {
		if final.batch.Len()+len(record.Key)+len(record.Value) > maxCommitLength {
			return s.fuse.blow(fmt.Errorf("the records of one batch exceed %d bytes; commit more often", maxCommitLength))
		}
		if key := final.recordKey(record.Table, record.Key); record.Value == nil {
			final.delete(key)
			deletions++
		} else {
			final.set(key, record.Value)
		}
	}
	defer s.reclaimer.deleted(deletions)
	return s.commit(final, pebble.Sync)
}

// addBodies makes the bodies part of final, having first written the chunks that do not fit in it.
// The log keeps its order, so the sync of final covers those too.
func (s *pebbleStore) addBodies(final *changes, bodies []store.Body) error {
	var ahead *changes
	inline := 0
	for _, body := range bodies {
		final.setNumber(final.bodyKey(lengthPrefix, body.ID), uint64(len(body.Data)))
		if inline+len(body.Data) <= maxInlineBodies {
			inline += len(body.Data)
			final.set(final.chunkKey(body.ID, 0), body.Data)
			continue
		}
		count := chunkCount(len(body.Data))
		for n := range count {
			if ahead == nil {
				ahead = s.newChanges()
			}
			if n == 0 {
				ahead.setNumber(ahead.bodyKey(aheadPrefix, body.ID), uint64(count))
			}
			rest := body.Data[int(n)*chunkLength:]
			ahead.set(ahead.chunkKey(body.ID, n), rest[:min(len(rest), chunkLength)])
			if ahead.batch.Len() >= chunkLength {
				if err := s.commit(ahead, pebble.NoSync); err != nil {
					return err
				}
				ahead = nil
			}
		}
		if count == 1 {
			final.delete(final.bodyKey(aheadPrefix, body.ID))
		} else {
			s.chunks.Remember(body.ID, count)
		}
	}
	if ahead == nil {
		return nil
	}
	return s.commit(ahead, pebble.NoSync)
}

func chunkCount(length int) uint32 { return uint32(max(1, (length+chunkLength-1)/chunkLength)) }

// commit numbers the changes and applies them. It waits for the sync with no lock held, so that commits share it.
func (s *pebbleStore) commit(c *changes, options *pebble.WriteOptions) error {
	return s.fuse.guard(func() error {
		number, err := s.enterLog(c.batch, options)
		if err != nil {
			return err
		}
		if options.Sync {
			if err := c.batch.SyncWait(); err != nil {
				return err
			}
			s.marks.synced(number)
		}
		return c.batch.Close()
	})
}

func (s *pebbleStore) enterLog(batch *pebble.Batch, options *pebble.WriteOptions) (number uint64, err error) {
	s.order.Lock()
	defer s.order.Unlock()
	s.lastNumber++
	if err := batch.Merge([]byte{tallyKey}, tally{count: 1, last: s.lastNumber}.encode(), nil); err != nil {
		return 0, err
	}
	if !options.Sync {
		return s.lastNumber, s.db.Apply(batch, options)
	}
	return s.lastNumber, s.db.ApplyNoSyncWait(batch, options)
}

// Close implements store.Store. After a failure it returns that failure, and frees only the folder.
func (s *pebbleStore) Close() error {
	s.reclaimer.close()
	err := s.marks.close()
	if err == nil {
		err = s.fuse.guard(s.db.Close)
	}
	s.fuse.dismiss()
	s.fuse.awaitWrites()
	if unlockErr := s.lock.Close(); err == nil {
		err = unlockErr
	}
	return err
}
