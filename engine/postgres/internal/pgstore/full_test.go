//go:build postgres

package pgstore

import (
	"bytes"
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// checkFull has a trigger give a full disk's error, so that it can choose the batch. The commands' tests fill a real disk.
func checkFull(r rig) {
	s := r.openDirect()
	kept := storetest.Body(1, 3*chunkLength)
	r.must(s.Apply(&store.Batch{Bodies: []store.Body{kept}}))
	r.sql(`CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
		CREATE TRIGGER no_room BEFORE INSERT ON %s FOR EACH ROW WHEN (NEW.value = 'no room') EXECUTE FUNCTION no_room()`, s.table)

	for _, length := range []int{2 * chunkLength, 2 * statementLength} {
		refused := setting("refused", "no room")
		refused.Bodies, refused.DroppedBodies = []store.Body{storetest.Body(2, length)}, []uint64{kept.ID}
		r.want(s.Apply(refused), store.ErrFull)
		_, err := s.ReadBody(2)
		r.want(err, store.ErrDamaged)
		data, err := s.ReadBody(kept.ID)
		if r.must(err); !bytes.Equal(data, kept.Data) {
			r.Fatal("a refused batch changed a body")
		}
	}

	s.committer.writing.Lock()
	refused, freeing := make(chan error), make(chan error)
	go func() { refused <- s.Apply(setting("refused", "no room")) }()
	go func() { freeing <- s.Apply(&store.Batch{DroppedBodies: []uint64{kept.ID}}) }()
	testkit.Eventually(r, func() error {
		s.committer.mu.Lock()
		defer s.committer.mu.Unlock()
		if len(s.committer.waiting) < 2 {
			return errors.New("not every batch is waiting")
		}
		return nil
	})
	s.committer.writing.Unlock()
	r.want(<-refused, store.ErrFull)
	r.must(<-freeing)
	if rows := r.sql("SELECT count(*) FROM %s", s.table); rows != "0" {
		r.Errorf("%s rows are left of a dropped body and three refused batches", rows)
	}
	r.must(s.Close())
}
