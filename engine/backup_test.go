package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/admin/backupfile"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/mqi"
)

func backupOf(t *testing.T, s *engine.Store) []byte {
	t.Helper()
	var stream bytes.Buffer
	testkit.Must(t, engine.Backup(&stream, s))
	return stream.Bytes()
}

func restoredInMemory(t *testing.T, name string, backup []byte) *engine.Store {
	t.Helper()
	s := storetest.NewMemory().Backend()
	_, err := engine.Restore(s, name, bytes.NewReader(backup))
	testkit.Must(t, err)
	return s
}

func contentOf(t *testing.T, s *engine.Store) []string {
	t.Helper()
	snapshot, err := store.Read(s)
	testkit.Must(t, err)
	lines, err := storetest.Content(snapshot)
	testkit.Must(t, errors.Join(err, snapshot.Close()))
	return lines
}

// tamper changes a store behind its queue manager's back.
func tamper(t *testing.T, backend *engine.Store, change func(store.Store, *store.Batch)) {
	t.Helper()
	s, err := store.Open(backend)
	testkit.Must(t, err)
	var batch store.Batch
	change(s, &batch)
	testkit.Must(t, errors.Join(s.Apply(&batch), s.Close()))
}

func TestABackupMovesEverythingBetweenBackEnds(t *testing.T) {
	first := restoredInMemory(t, "", backupFixture(t, backupfile.Version))
	tamper(t, first, func(_ store.Store, batch *store.Batch) {
		batch.Set(0xFE, []byte("from"), []byte("a later release"))
		batch.Set(0xFE, []byte("empty"), []byte{})
		batch.Bodies = []store.Body{storetest.Body(1<<40, 5<<20), storetest.Body(1<<41, 0)}
	})
	second := disk.At(t.TempDir())
	contents, err := engine.Restore(second, "", bytes.NewReader(backupOf(t, first)))
	if err != nil || !strings.Contains(contents, "2 records in tables that only a newer release knows") {
		t.Fatalf("restored %q, %v", contents, err)
	}
	if got, want := contentOf(t, restoredInMemory(t, "QM1", backupOf(t, second))), contentOf(t, first); !slices.Equal(got, want) {
		t.Errorf("%d records and bodies became %d others", len(want), len(got))
	}
	if _, err := engine.Restore(second, "", bytes.NewReader(backupOf(t, first))); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("a second restore gave %v", err)
	}
}

func TestAHalfRestoredStoreNeverStarts(t *testing.T) {
	original := restoredInMemory(t, "", backupFixture(t, backupfile.Version))
	tamper(t, original, func(_ store.Store, batch *store.Batch) { batch.Bodies = []store.Body{storetest.Body(1<<40, 5<<20)} })
	backup, half := backupOf(t, original), storetest.NewMemory().Backend()
	if _, err := engine.Restore(half, "", bytes.NewReader(backup[:len(backup)-1])); !errors.Is(err, backupfile.ErrCutShort) {
		t.Fatalf("the restore gave %v", err)
	}
	if _, err := engine.Start(engine.Options{Store: half}); err == nil || !strings.Contains(err.Error(), "a restore into it never finished") {
		t.Fatalf("the start gave %v", err)
	}
}

func TestARenamedQueueManagerFeedsItsSubscriptions(t *testing.T) {
	s := storetest.NewMemory().Backend()
	r := start(t, s, "DEFINE QLOCAL(Q)\nDEFINE SUB(S) TOPICSTR('news') DEST(Q) DESTQMGR(QM1)")
	r.subscribe("managed", "news", mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	r.put(topicOD("news"), "before", 0)
	testkit.Must(t, r.qmgr.Stop())

	qmgr, err := engine.Start(engine.Options{Name: "OTHER", Store: restoredInMemory(t, "OTHER", backupOf(t, s))})
	testkit.Must(t, err)
	defer func() { testkit.Must(t, qmgr.Stop()) }()
	r = (&rig{t: t, qmgr: qmgr}).another()
	r.put(topicOD("news"), "after", 0)
	managed, _ := r.subscribe("managed", "", mqi.MQSO_RESUME)
	r.expect(managed, "before after")
	r.expect(r.open("Q"), "before after")
	if shown := r.mqsc("DISPLAY QMGR QMID"); !strings.Contains(shown, "QMID(OTHER_") {
		t.Errorf("the copy kept its identifier: %s", shown)
	}
}

func TestCheckNamesEachKindOfDamage(t *testing.T) {
	// first finds a table's first record that holds the text.
	first := func(s store.Store, table store.Table, text string) (key, value []byte) {
		testkit.Must(t, s.Load(table, func(k, v []byte) error {
			if key == nil && bytes.Contains(v, []byte(text)) {
				key, value = bytes.Clone(k), bytes.Clone(v)
			}
			return nil
		}))
		return key, value
	}
	cut := func(table store.Table, text string) func(store.Store, *store.Batch) {
		return func(s store.Store, batch *store.Batch) {
			key, value := first(s, table, text)
			batch.Set(table, key, value[:len(value)-1])
		}
	}
	remove := func(text string) func(store.Store, *store.Batch) {
		return func(s store.Store, batch *store.Batch) {
			key, _ := first(s, store.Objects, text)
			batch.Delete(store.Objects, key)
		}
	}
	dropBody := func(table store.Table) func(store.Store, *store.Batch) {
		return func(s store.Store, batch *store.Batch) {
			_, value := first(s, table, "")
			_, body, err := new(message.Message).Decode(value)
			testkit.Must(t, err)
			batch.DroppedBodies = []uint64{body.ID}
		}
	}
	rewrite := func(change func(key []byte, place *message.Place, body *message.StoredBody)) func(store.Store, *store.Batch) {
		return func(s store.Store, batch *store.Batch) {
			key, value := first(s, store.Messages, "")
			var m message.Message
			place, reference, err := m.Decode(value)
			testkit.Must(t, err)
			body := &message.StoredBody{ID: reference.ID, Length: int32(reference.Length)}
			change(key, &place, body)
			batch.Set(store.Messages, key, m.Encode(place, body))
		}
	}
	for _, c := range []struct {
		want   string
		damage bool
		change func(store.Store, *store.Batch)
	}{
		{"on QLOCAL(FIX.Q): its body of 300000 bytes is missing", true, dropBody(store.Messages)},
		{`retained publication on "fix/news": its body of`, true, dropBody(store.Retained)},
		{"its body has 300000 bytes, not 5", true, rewrite(func(_ []byte, _ *message.Place, b *message.StoredBody) { b.Length = 5 })},
		{"it has priority 10", true, rewrite(func(_ []byte, p *message.Place, _ *message.StoredBody) { p.Rank = 10 })},
		{"that is not a local queue", true, rewrite(func(_ []byte, p *message.Place, _ *message.StoredBody) { p.QueueID = 1 })},
		{"another message claims its body", true, rewrite(func(key []byte, _ *message.Place, _ *message.StoredBody) { key[0] = 1 })},
		{"message record 0000", true, cut(store.Messages, "")},
		{`retained publication on "fix/news": a record is cut short`, true, cut(store.Retained, "")},
		{"  object ", true, cut(store.Objects, "FIX.Q")},
		{"  subscription ", true, cut(store.Subscriptions, "FIX.SUB")},
		{"  authority record ", true, cut(store.Authorities, "")},
		{`  user "ann"`, true, cut(store.Users, "")},
		{"  CHLAUTH record ", true, cut(store.ChannelRules, "FIX.")},
		{`subscription "managed": its queue SYSTEM.MANAGED.DURABLE.`, true, remove("SYSTEM.MANAGED.DURABLE.")},
		{"the queue manager's own definition is missing", true, remove("ibmwebspheremq")},
		{"messages of deleted queues", false, remove("FIX.Q")},
		{`subscription "FIX.SUB" sends to queue FIX.COPIES, which is not defined`, false, remove("FIX.COPIES")},
	} {
		s := restoredInMemory(t, "", backupFixture(t, 1))
		tamper(t, s, c.change)
		backup := backupOf(t, s)
		contents, err := engine.CheckBackup(bytes.NewReader(backup))
		if !strings.Contains(fmt.Sprint(contents, err), c.want) || errors.Is(err, backupfile.ErrDamaged) != c.damage {
			t.Errorf("got %q, %v; want %q and damage %v", contents, err, c.want, c.damage)
		}
		if _, err := engine.Restore(storetest.NewMemory().Backend(), "", bytes.NewReader(backup)); (err != nil) != c.damage {
			t.Errorf("with %q the restore gave %v", c.want, err)
		}
	}
}

func TestABackupOfANewerStoreIsRefused(t *testing.T) {
	var stream bytes.Buffer
	w := backupfile.NewWriter(&stream)
	testkit.Must(t, errors.Join(w.Header(backupfile.Header{StoreFormat: store.FormatVersion + 1}), w.End()))
	if _, err := engine.CheckBackup(&stream); err == nil || !strings.Contains(err.Error(), "use the newer emcue") {
		t.Errorf("got %v", err)
	}
}

func TestStalledBackupsKeepTheirMomentAndDelayNobody(t *testing.T) {
	root := home.Root(t.TempDir())
	place, err := root.QMgr("QM1")
	testkit.Must(t, err)
	qmgr, err := engine.Start(engine.Options{DataDir: string(root), Store: disk.At(place.StoreDir())})
	testkit.Must(t, err)
	defer func() { _ = qmgr.Stop() }() // checked below
	r := (&rig{t: t, qmgr: qmgr}).another()
	r.mqsc("DEFINE QLOCAL(BALLAST)\nDEFINE QLOCAL(Q)")
	r.put(queueOD("BALLAST"), strings.Repeat("more than a socket holds ", 100_000), 0)
	r.put(queueOD("Q"), "committed", 0)
	r.put(queueOD("Q"), "uncommitted", mqi.MQPMO_SYNCPOINT)
	begin := func() (io.Reader, error) {
		conn, err := dial.AsOwner(place.BackupSocket())
		testkit.Must(t, err)
		t.Cleanup(func() { testkit.Must(t, conn.Close()) })
		_, stream, err := backupfile.PeekHeader(conn)
		return stream, err
	}
	var stalled [4]io.Reader
	for i := range stalled {
		stalled[i], err = begin()
		testkit.Must(t, err)
	}
	if _, err := begin(); err == nil || !strings.Contains(err.Error(), "which is the limit") {
		t.Errorf("a fifth backup gave %v", err)
	}

	testkit.Must(t, r.conn.Cmit())
	r.expect(r.open("Q"), "committed uncommitted")
	r.mqsc("DELETE QLOCAL(BALLAST) PURGE")
	backup, err := io.ReadAll(stalled[0])
	testkit.Must(t, errors.Join(err, qmgr.Stop()))
	if _, err := engine.CheckBackup(stalled[1]); !errors.Is(err, backupfile.ErrCutShort) {
		t.Errorf("a backup that the end overtook gave %v", err)
	}

	r = start(t, restoredInMemory(t, "", backup), "")
	r.expect(r.open("Q"), "committed")
	if shown := r.mqsc("DISPLAY QLOCAL(BALLAST)"); !strings.Contains(shown, "CURDEPTH(1)") {
		t.Errorf("the deleted queue came back as %s", shown)
	}
}
