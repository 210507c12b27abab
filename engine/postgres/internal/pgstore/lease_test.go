//go:build postgres

package pgstore

import (
	"errors"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

func checkRace(r rig) {
	const instances = 5
	stores, errs := make(chan store.Store, instances), make(chan error, instances)
	for range instances {
		backend := r.backend(r.server.Address, "1m")
		go func() {
			s, err := store.Open(backend)
			if err == nil {
				stores <- s
			}
			errs <- err
		}()
	}
	for range instances {
		if err := <-errs; err != nil {
			r.want(err, store.ErrHeld)
		}
	}
	if len(stores) != 1 {
		r.Fatalf("%d instances became active", len(stores))
	}
	r.must((<-stores).Close())
}

// checkFence raises the epoch behind the back of an instance whose sessions and lease still seem sound, so only the fence can stop it.
func checkFence(r rig) {
	for _, length := range []int{10, 3 * statementLength} {
		s := r.openDirect()
		r.must(s.Apply(setting("kept", "1")))
		r.sql("UPDATE emcue_qmgrs SET epoch = nextval('emcue_numbers') WHERE store = %d", s.number)
		late := &store.Batch{Bodies: []store.Body{storetest.Body(1, length)}}
		late.Delete(store.Objects, []byte("kept"))
		r.must(s.CheckLease())
		r.want(s.Apply(late), errFenced)
		r.want(s.CheckLease(), errFenced)
		r.want(s.Close(), errFenced)
		if got := r.sql("SELECT string_agg(encode(key, 'escape'), ' ') FROM %s", s.table); got != "rokept" {
			r.Errorf("the table holds %q", got)
		}
		r.sql("UPDATE emcue_leases SET expires = '-infinity' WHERE token = %d", s.token)
	}
}

// checkCutOff leaves a transaction open in the database, with the epoch's row and a body's locked.
func checkCutOff(r rig) {
	relay := postgrestest.NewRelay(r, r.server.Address)
	old := r.open(r.backend(relay.Address, "3s"))
	lost := make(chan error, 1)
	old.OnLoss(func(err error) { lost <- err })
	r.must(old.Apply(setting("a", "old")))
	relay.FreezeAfter(2 * statementLength)
	applied := make(chan error)
	go func() { applied <- old.Apply(&store.Batch{Bodies: []store.Body{storetest.Body(1, 4*statementLength)}}) }()
	testkit.Eventually(r, func() error {
		if r.sql("SELECT 1 FROM emcue_qmgrs WHERE store = %d FOR UPDATE SKIP LOCKED", old.number) != "" {
			return errors.New("the epoch's row is not locked")
		}
		return nil
	})

	var successor store.Store
	standby := r.backend(r.server.Address, "1m")
	testkit.Eventually(r, func() (err error) {
		if successor, err = store.Open(standby); err != nil {
			r.want(err, store.ErrHeld) // and not a wait for the locks
		}
		return err
	})
	r.want(old.CheckLease(), store.ErrUnavailable)
	r.want(<-lost, store.ErrUnavailable)
	r.want(<-applied, store.ErrUnavailable)
	_, err := old.ReadRecord(store.Objects, []byte("a"))
	r.want(err, store.ErrUnavailable)
	r.want(old.Close(), store.ErrUnavailable)

	r.must(successor.Apply(&store.Batch{Bodies: []store.Body{storetest.Body(1, 5)}}))
	relay.Thaw()
	snapshot, err := successor.Snapshot()
	r.must(err)
	lines, err := storetest.Content(snapshot)
	r.must(errors.Join(err, snapshot.Close(), successor.Close()))
	if len(lines) != 2 || !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "body 1: 5 bytes") }) {
		r.Errorf("the store holds %q", lines)
	}
}

// checkOwnLease ends an instance's sessions. It alone knows that it has stopped, so it alone need not wait.
func checkOwnLease(r rig) {
	backend := r.backend(r.server.Address, "10m")
	s := r.open(backend)
	r.sql("SELECT pg_terminate_backend(%d, 60000)", s.committer.writer.pg.PID())
	r.want(s.Apply(setting("a", "1")), store.ErrUnavailable)
	r.want(s.Close(), store.ErrUnavailable)
	_, err := store.Open(r.backend(r.server.Address, "1m"))
	r.want(err, store.ErrHeld)
	r.must(r.open(backend).Close())
}

// checkBystanders takes leases beside sessions that hold the same advisory locks as a former holder would.
func checkBystanders(r rig) {
	program, err := r.instance(r.server.Address, "1m").connect(r.Context())
	r.must(err)
	defer program.close()
	r.must(program.exec("SELECT pg_advisory_lock_shared(0)"))
	original := r.openDirect()
	r.must(program.exec("SELECT"))

	copied := r
	copied.database = r.server.NewDatabase(r)
	r.must(copied.openDirect().Close())
	copied.sql("UPDATE emcue_leases SET token = %d", original.token)
	r.must(copied.openDirect().Close())
	r.must(errors.Join(original.Apply(setting("a", "1")), original.Close()))
}

// checkUndoCreate stands for an instance that is paused before or after its failed first start, while another does work.
func checkUndoCreate(r rig) {
	slow, other := r.instance(r.server.Address, "1m"), r.instance(r.server.Address, "1m")
	undoAfter := func(turns ...*Database) (kept bool) {
		for _, instance := range turns {
			s := r.open(instance.Backend(r.qmgr))
			r.must(errors.Join(s.Apply(setting("a", "1")), s.Close()))
		}
		r.must(slow.UndoCreate(r.qmgr))
		kept, err := other.Holds(r.Context(), r.qmgr)
		r.must(errors.Join(err, other.Delete(r.qmgr)))
		return kept
	}
	if undoAfter(slow) {
		r.Error("a queue manager that nobody else had used is still there")
	}
	if !undoAfter(slow, other) || !undoAfter(other, slow) {
		r.Error("another instance's work was deleted")
	}
}
