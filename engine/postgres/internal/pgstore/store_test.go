//go:build postgres

package pgstore

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is one test's queue manager, in a database that all share.
type rig struct {
	*testing.T
	server         *postgrestest.Server
	database, qmgr string
}

func TestPostgresStore(t *testing.T) {
	// A session must overrule each of these.
	server := postgrestest.Start(t, "synchronous_commit = off\nfull_page_writes = off\ndefault_transaction_isolation = serializable", nil)
	database := server.NewDatabase(t)
	var qmgrs atomic.Int32
	newRig := func(t *testing.T) rig { return rig{t, server, database, fmt.Sprint("Q/M.%_", qmgrs.Add(1))} }
	t.Run("first starts at once", func(t *testing.T) { checkRace(newRig(t)) })
	t.Run("contract", func(t *testing.T) {
		storetest.Contract(t, func(t *testing.T) *store.Backend { return newRig(t).backend(server.Address, "1m") })
	})
	for name, check := range map[string]func(rig){
		"settings": checkSettings, "newer format": checkNewerFormat, "damage": checkDamage, "grouping": checkGrouping, "scale": checkScale,
		"the fence": checkFence, "cut off in a transaction": checkCutOff, "own lease": checkOwnLease,
		"connect errors": checkConnectErrors, "bystanders": checkBystanders, "undoing a creation": checkUndoCreate,
		"a full disk": checkFull,
	} {
		t.Run(name, func(t *testing.T) { check(newRig(t)) })
	}
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) want(err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Fatalf("got %v, want %v", err, want)
	}
}

// backend stands for another instance each time.
func (r rig) backend(address, lease string) *store.Backend {
	return r.instance(address, lease).Backend(r.qmgr)
}

func (r rig) instance(address, lease string) *Database {
	db, err := New(r.server.URL(address, r.database) + "?emcue_lease=" + lease)
	r.must(err)
	return db
}

func (r rig) open(backend *store.Backend) *pgStore {
	r.Helper()
	s, err := store.Open(backend)
	r.must(err)
	return s.(*pgStore)
}

func (r rig) openDirect() *pgStore { return r.open(r.backend(r.server.Address, "1m")) }

func (r rig) sql(format string, args ...any) string {
	return r.server.Query(r, r.database, fmt.Sprintf(format, args...))
}

func setting(key, value string) *store.Batch {
	return &store.Batch{Records: []store.Record{{Table: store.Objects, Key: []byte(key), Value: []byte(value)}}}
}

func checkSettings(r rig) {
	s := r.openDirect()
	var got string
	_, err := s.committer.writer.row("SELECT current_setting('synchronous_commit')", nil, &got)
	if r.must(errors.Join(err, s.Close())); got != "on" {
		r.Errorf("commits are made with synchronous_commit=%s", got)
	}
	if warnings := s.Warnings(); len(warnings) != 1 || !strings.Contains(warnings[0], "full_page_writes=off") {
		r.Errorf("the warnings are %q", warnings)
	}
}

// checkConnectErrors uses a server without TLS, which is the cause only if the URL requires it.
func checkConnectErrors(r rig) {
	for _, c := range []struct {
		url, phrase string
		want        int
	}{
		{r.server.URL(r.server.Address, "absent"), "refused TLS", 0},
		{r.server.URL(r.server.Address, r.database) + "?sslmode=require", "refused TLS", 1},
		{r.server.URL(testkit.FreeAddress(r), r.database), "connection refused", 1},
	} {
		db, err := New(c.url)
		r.must(err)
		if _, err = db.Holds(r.Context(), r.qmgr); err == nil || strings.Count(err.Error(), c.phrase) != c.want {
			r.Errorf("got %v, want %q %d times", err, c.phrase, c.want)
		}
	}
}

func checkNewerFormat(r rig) {
	s := r.openDirect()
	r.must(errors.Join(s.Apply(setting("a", "1")), s.Close()))
	r.sql("UPDATE emcue_qmgrs SET format = format + 1 WHERE store = %d", s.number)
	backend := r.backend(r.server.Address, "1m")
	_, openErr := store.Open(backend)
	_, readErr := store.Read(backend)
	for _, err := range []error{openErr, readErr} {
		if err == nil || !strings.Contains(err.Error(), "use a newer release") || errors.Is(err, store.ErrUnavailable) {
			r.Errorf("got %v", err)
		}
	}
}

func checkDamage(r rig) {
	s := r.openDirect()
	for id := range uint64(3) {
		r.must(s.Apply(&store.Batch{Bodies: []store.Body{storetest.Body(id, 3*chunkLength)}}))
		r.sql(`DELETE FROM %s WHERE key = '\x%x'`, s.table, chunkKey(id, uint32(id)))
		_, err := s.ReadBody(id)
		r.want(err, store.ErrDamaged)
	}
	r.must(s.Close())
	r.sql("DROP TABLE %s", s.table)
	_, err := store.Open(r.backend(r.server.Address, "1m"))
	r.want(err, store.ErrDamaged)
}

func checkGrouping(r rig) {
	const writers = 20
	s := r.openDirect()
	s.committer.writing.Lock()
	var writing sync.WaitGroup
	for i := range writers {
		writing.Go(func() {
			if err := s.Apply(setting(strconv.Itoa(i), "value")); err != nil {
				r.Error(err)
			}
		})
	}
	testkit.Eventually(r, func() error {
		s.committer.mu.Lock()
		defer s.committer.mu.Unlock()
		if len(s.committer.waiting) < writers {
			return errors.New("not every batch is waiting")
		}
		return nil
	})
	s.committer.writing.Unlock()
	writing.Wait()
	if got := r.sql("SELECT count(*) || ' in ' || count(DISTINCT xmin::text) FROM %s", s.table); got != "20 in 1" {
		r.Errorf("rows in transactions: %s", got)
	}
	r.must(s.Close())
}

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func checkScale(r rig) {
	const messages, longest = 100_000, 100 << 20
	s := r.openDirect()
	body := storetest.Body(0, longest)
	if used := allocatedBy(func() { r.must(s.Apply(&store.Batch{Bodies: []store.Body{body}})) }); used > 4*longest {
		r.Errorf("writing a body allocated %d MB", used>>20)
	}
	data, err := s.ReadBody(0)
	if r.must(err); !bytes.Equal(data, body.Data) {
		r.Error("the body came back changed")
	}
	batch := store.Batch{DroppedBodies: []uint64{0}}
	for id := range uint64(messages) {
		batch.Set(store.Messages, binary.BigEndian.AppendUint64(nil, id), body.Data[:200])
		batch.Bodies = append(batch.Bodies, store.Body{ID: id + 1, Data: body.Data[:10]})
	}
	r.must(s.Apply(&batch))
	var records, bodies uint64
	used := allocatedBy(func() {
		r.must(s.Load(store.Messages, func(key, _ []byte) error {
			if records++; binary.BigEndian.Uint64(key) != records-1 {
				return fmt.Errorf("record %d has the key %X", records, key)
			}
			return nil
		}))
		r.must(s.BodyIDs(func(uint64) error { bodies++; return nil }))
	})
	if rows := r.sql("SELECT count(*) FROM %s", s.table); records != messages || bodies != messages || rows != strconv.Itoa(2*messages) || used > 20*messages {
		r.Errorf("loading %d records and %d bodies from %s rows allocated %d bytes", records, bodies, rows, used)
	}
	r.must(s.Close())
}
