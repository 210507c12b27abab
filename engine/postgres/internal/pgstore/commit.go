package pgstore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// committer groups commits. The batches that arrive during one statement share the next, which the first of them sends.
type committer struct {
	statement string

	mu      sync.Mutex
	waiting []*commit

	// writing is held by the one transaction that is changing records, so that two can never deadlock. It guards writer and changes.
	writing sync.Mutex
	writer  *conn
	changes changes

	// large lets one large batch in at a time, which leaves sessions for reads.
	large sync.Mutex
}

type commit struct {
	batch  *store.Batch
	length int
	// woken gets true once err is set, or false when this commit is to send the next group.
	woken chan bool
	err   error
}

func batchLength(batch *store.Batch) int {
	length := rowOverhead * (len(batch.Records) + len(batch.Bodies) + len(batch.DroppedBodies))
	for _, record := range batch.Records {
		length += len(record.Key) + len(record.Value)
	}
	for _, body := range batch.Bodies {
		length += len(body.Data)
	}
	return length
}

// Apply implements store.Store.
func (s *pgStore) Apply(batch *store.Batch) error {
	if err := s.CheckLease(); err != nil || batch.Empty() {
		return err
	}
	length := batchLength(batch)
	if length > statementLength {
		return s.conclude(batch, s.applyLarge(batch))
	}
	g, own := &s.committer, &commit{batch: batch, length: length, woken: make(chan bool, 1)}
	g.mu.Lock()
	g.waiting = append(g.waiting, own)
	first := len(g.waiting) == 1
	g.mu.Unlock()
	if first || !<-own.woken {
		s.sendGroup()
	}
	return s.conclude(batch, own.err)
}

// conclude takes the outcome of a batch's own statements, and returns Apply's.
func (s *pgStore) conclude(batch *store.Batch, err error) error {
	if undone, is := errors.AsType[*rolledBack](err); is && s.CheckLease() == nil {
		for _, body := range batch.Bodies {
			s.chunks.Forget(body.ID)
		}
		return fmt.Errorf("%w: PostgreSQL %s; free some space on the database's disk, or get some messages and vacuum", store.ErrFull, undone.message)
	}
	for _, id := range batch.DroppedBodies {
		s.chunks.Forget(id)
	}
	return s.fail(err)
}

// sendGroup is called by the first commit that is waiting.
func (s *pgStore) sendGroup() {
	g := &s.committer
	g.writing.Lock()
	group := g.nextGroup()
	s.send(group)
	if len(group) > 1 && isRolledBack(group[0].err) {
		for i := range group { // one batch's want of room must not fail the others, least of all those that free some
			s.send(group[i : i+1])
		}
	}
	g.writing.Unlock()

	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range group {
		c.woken <- true
	}
	g.waiting = slices.Delete(g.waiting, 0, len(group))
	if len(g.waiting) > 0 {
		g.waiting[0].woken <- false
	}
}

// send needs the lock for writing. It ends the lease at once after a failure, so that no later batch is written.
func (s *pgStore) send(group []*commit) {
	changes := &s.committer.changes
	changes.store, changes.conn, changes.err = s, s.committer.writer, nil
	for _, c := range group {
		changes.addBodies(c.batch.Bodies)
		changes.addRest(c.batch)
	}
	changes.send()
	if !isRolledBack(changes.err) {
		changes.err = s.fail(changes.err)
	}
	for _, c := range group {
		c.err = changes.err
	}
}

func (g *committer) nextGroup() []*commit {
	g.mu.Lock()
	defer g.mu.Unlock()
	count, length := 0, 0
	for ; count < len(g.waiting) && length+g.waiting[count].length <= statementLength; count++ {
		length += g.waiting[count].length
	}
	return g.waiting[:count]
}

// applyLarge takes a transaction of many statements. Other commits go on while its bodies are written.
func (s *pgStore) applyLarge(batch *store.Batch) error {
	g := &s.committer
	g.large.Lock()
	defer g.large.Unlock()
	return s.borrow(func(session *conn) error {
		if err := session.exec("BEGIN"); err != nil {
			return err
		}
		c := changes{store: s, conn: session, splits: true}
		c.addBodies(batch.Bodies)
		g.writing.Lock()
		defer g.writing.Unlock()
		c.addRest(batch)
		c.send()
		if isRolledBack(c.err) {
			return cmp.Or(s.fail(session.exec("ROLLBACK")), c.err)
		} else if c.err != nil {
			return s.fail(c.err) // before the session goes back, with its transaction open
		}
		return session.exec("COMMIT")
	})
}
