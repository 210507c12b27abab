package pgstore

import (
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// committer groups commits. The batches that arrive during one statement share the next, which the first of them sends.
type committer struct {
	statement string

	mu      sync.Mutex
	waiting []*commit

	// turn is held by the one transaction that is changing records, so that two can never deadlock. It guards writer and changes.
	turn    sync.Mutex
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
		return s.fail(s.applyLarge(batch))
	}
	g, own := &s.committer, &commit{batch: batch, length: length, woken: make(chan bool, 1)}
	g.mu.Lock()
	g.waiting = append(g.waiting, own)
	first := len(g.waiting) == 1
	g.mu.Unlock()
	if first || !<-own.woken {
		s.sendGroup()
	}
	return own.err
}

// sendGroup is called by the first commit that is waiting.
func (s *pgStore) sendGroup() {
	g := &s.committer
	g.turn.Lock()
	group := g.nextGroup()
	g.changes.store, g.changes.conn = s, g.writer
	for _, c := range group {
		g.changes.addBodies(c.batch.Bodies)
		g.changes.addRest(c.batch)
	}
	g.changes.send()
	err := s.fail(g.changes.err)
	g.turn.Unlock()

	g.mu.Lock()
	defer g.mu.Unlock()
	for _, c := range group {
		c.err = err
		c.woken <- true
	}
	if g.waiting = slices.Delete(g.waiting, 0, len(group)); len(g.waiting) > 0 {
		g.waiting[0].woken <- false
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
		g.turn.Lock()
		defer g.turn.Unlock()
		c.addRest(batch)
		if c.send(); c.err != nil {
			return s.fail(c.err) // before the session goes back, with its transaction open
		}
		return session.exec("COMMIT")
	})
}
