package storetest

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Contract checks what store.Store promises. newBackend returns a new, empty store each time.
func Contract(t *testing.T, newBackend func(*testing.T) *store.Backend) {
	for name, check := range map[string]func(*subject){
		"records":              checkRecords,
		"one record":           checkReadRecord,
		"several records":      checkReadRecords,
		"many records":         checkManyRecords,
		"long keys":            checkLongKeys,
		"bodies":               checkBodies,
		"many bodies":          checkManyBodies,
		"keeps no reference":   checkNoReference,
		"a visit's error":      checkVisitError,
		"concurrent batches":   checkConcurrentBatches,
		"one opener at a time": checkOneOpener,
		"a snapshot":           checkSnapshot,
		"snapshots under load": checkSnapshotsUnderLoad,
		"a snapshot's visit":   checkSnapshotVisitError,
		"reading when closed":  checkRead,
	} {
		t.Run(name, func(t *testing.T) {
			s := &subject{t: t, backend: newBackend(t)}
			s.open()
			check(s)
			s.must(s.Close())
		})
	}
}

// Body returns length bytes that depend only on id, and do not compress.
func Body(id uint64, length int) store.Body {
	data := make([]byte, length)
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], id)
	_, _ = rand.NewChaCha8(seed).Read(data) // it never fails
	return store.Body{ID: id, Data: data}
}

type subject struct {
	store.Store
	t       *testing.T
	backend *store.Backend
}

func (s *subject) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *subject) open() {
	var err error
	s.Store, err = store.Open(s.backend)
	s.must(err)
}

// nowAndReopened runs a check before and after a restart.
func (s *subject) nowAndReopened(check func()) {
	check()
	s.must(s.Close())
	s.open()
	check()
}

func (s *subject) wantRecords(table store.Table, want ...string) {
	s.t.Helper()
	var got []string
	s.must(s.Load(table, func(key, value []byte) error {
		got = append(got, string(key)+"="+string(value))
		return nil
	}))
	if !slices.Equal(got, want) {
		s.t.Fatalf("table %d has %d records, want %d:\n got %.500s\nwant %.500s", table, len(got), len(want), fmt.Sprint(got), fmt.Sprint(want))
	}
}

// wantBodies takes the bodies in the order of their ids.
func (s *subject) wantBodies(want ...store.Body) {
	s.t.Helper()
	var ids []uint64
	s.must(s.BodyIDs(func(id uint64) error {
		ids = append(ids, id)
		return nil
	}))
	slices.Sort(ids)
	if !slices.EqualFunc(ids, want, func(id uint64, body store.Body) bool { return id == body.ID }) {
		s.t.Fatalf("the body ids are %v, want %d others", ids, len(want))
	}
	for _, body := range want {
		data, err := s.ReadBody(body.ID)
		s.must(err)
		if !bytes.Equal(data, body.Data) {
			s.t.Fatalf("body %d came back changed, with %d of %d bytes", body.ID, len(data), len(body.Data))
		}
		clear(data) // the caller owns it
	}
}

func checkRecords(s *subject) {
	s.must(s.Apply(&store.Batch{}))
	var batch store.Batch
	batch.Set(store.Objects, []byte("b"), []byte("old"))
	batch.Set(store.Objects, []byte("b"), []byte("new"))
	batch.Set(store.Objects, []byte("gone"), []byte("1"))
	batch.Delete(store.Objects, []byte("gone"))
	batch.Delete(store.Objects, []byte("a"))
	batch.Set(store.Objects, []byte("a"), []byte{})
	batch.Set(store.Objects, []byte("later"), []byte("1"))
	batch.Set(0, nil, []byte("first"))
	batch.Set(0xFF, []byte("\xff\xff"), []byte("last"))
	s.must(s.Apply(&batch))
	s.must(s.Apply(&store.Batch{Records: []store.Record{{Table: store.Objects, Key: []byte("later")}}}))
	s.nowAndReopened(func() {
		s.wantRecords(store.Objects, "a=", "b=new")
		s.wantRecords(0, "=first")
		s.wantRecords(0xFF, "\xff\xff=last")
		s.wantRecords(store.Messages)
	})
}

func checkManyRecords(s *subject) {
	var batch store.Batch
	var want []string
	for i := range 3000 {
		key, value := fmt.Sprintf("%05d", i), fmt.Sprintf("%01000d", i)
		batch.Set(store.Messages, []byte(key), []byte(value))
		want = append(want, key+"="+value)
	}
	slices.Reverse(batch.Records)
	s.must(s.Apply(&batch))
	s.nowAndReopened(func() { s.wantRecords(store.Messages, want...) })
}

// A retained publication's key is its topic string.
func checkLongKeys(s *subject) {
	var batch store.Batch
	var want []string
	stem := fmt.Sprintf("%x", Body(1, 5000).Data)
	keys := []string{"!", stem[:1023], stem[:1024], stem[:1025], stem + "1", stem + "2", stem + "2a", stem + "3", stem + "4", "~"}
	for _, key := range keys {
		batch.Set(store.Retained, []byte(key), []byte("value"))
		want = append(want, key+"=value")
	}
	batch.Set(store.Retained, []byte(stem), []byte("gone"))
	s.must(s.Apply(&batch))
	s.must(s.Apply(&store.Batch{Records: []store.Record{{Table: store.Retained, Key: []byte(stem)}}}))
	s.nowAndReopened(func() {
		s.wantRecords(store.Retained, want...)
		s.content(s.Snapshot())
		if value, err := s.ReadRecord(store.Retained, []byte(stem+"3")); err != nil || string(value) != "value" {
			s.t.Errorf("read %q, %v", value, err)
		}
	})
}

func checkBodies(s *subject) {
	var bodies []store.Body
	for i, length := range []int{0, 1, 2048, 256<<10 - 1, 256 << 10, 256<<10 + 1, 1 << 20, 5<<20 + 7} {
		bodies = append(bodies, Body(uint64(i), length))
		s.must(s.Apply(&store.Batch{Bodies: bodies[i:]}))
	}
	s.nowAndReopened(func() { s.wantBodies(bodies...) })

	s.must(s.Apply(&store.Batch{Bodies: []store.Body{Body(50, 1<<20)}, DroppedBodies: []uint64{0, 6, 7, 50, 99}}))
	if _, err := s.ReadBody(7); !errors.Is(err, store.ErrDamaged) {
		s.t.Fatalf("reading a dropped body gave %v, want ErrDamaged", err)
	}
	reused := Body(7, 10)
	s.must(s.Apply(&store.Batch{Bodies: []store.Body{reused}}))
	s.nowAndReopened(func() { s.wantBodies(append(bodies[1:6:6], reused)...) })
}

func checkManyBodies(s *subject) {
	var batch store.Batch
	for id := range uint64(500) {
		batch.Bodies = append(batch.Bodies, Body(id, 2048))
	}
	s.must(s.Apply(&batch))
	s.nowAndReopened(func() { s.wantBodies(batch.Bodies...) })
}

func checkNoReference(s *subject) {
	batch := store.Batch{Bodies: []store.Body{Body(1, 100)}}
	batch.Set(store.Retained, []byte("key"), []byte("value"))
	s.must(s.Apply(&batch))
	clear(batch.Bodies[0].Data)
	clear(batch.Records[0].Key)
	clear(batch.Records[0].Value)
	s.wantRecords(store.Retained, "key=value")
	s.wantBodies(Body(1, 100))
}

func checkVisitError(s *subject) {
	batch := store.Batch{Bodies: []store.Body{Body(1, 1), Body(2, 1)}}
	batch.Set(store.Objects, []byte("a"), []byte("1"))
	batch.Set(store.Objects, []byte("b"), []byte("2"))
	s.must(s.Apply(&batch))
	enough, visits := errors.New("enough"), 0
	loadErr := s.Load(store.Objects, func(_, _ []byte) error { visits++; return enough })
	idsErr := s.BodyIDs(func(uint64) error { visits++; return enough })
	if !errors.Is(loadErr, enough) || !errors.Is(idsErr, enough) || visits != 2 {
		s.t.Fatalf("got %v and %v after %d visits, want the visitor's error after one each", loadErr, idsErr, visits)
	}
	s.wantRecords(store.Objects, "a=1", "b=2")
}

func checkConcurrentBatches(s *subject) {
	const writers, each = 8, 20
	var bodies []store.Body
	for id := range uint64(writers * each) {
		bodies = append(bodies, Body(id, 500))
	}
	var writing sync.WaitGroup
	for share := range slices.Chunk(bodies, each) {
		writing.Go(func() {
			for i := range share {
				if err := s.Apply(&store.Batch{Bodies: share[i : i+1]}); err != nil {
					s.t.Error(err)
				}
			}
		})
	}
	writing.Wait()
	s.nowAndReopened(func() { s.wantBodies(bodies...) })
}

func checkOneOpener(s *subject) {
	if _, err := store.Open(s.backend); err == nil {
		s.t.Fatal("the store opened twice")
	}
}

func checkReadRecord(s *subject) {
	var batch store.Batch
	batch.Set(store.Messages, []byte("kept"), []byte("value"))
	batch.Set(store.Objects, []byte("elsewhere"), []byte("other"))
	s.must(s.Apply(&batch))
	s.nowAndReopened(func() {
		if value, err := s.ReadRecord(store.Messages, []byte("kept")); err != nil || string(value) != "value" {
			s.t.Errorf("read %q, %v", value, err)
		}
		if _, err := s.ReadRecord(store.Messages, []byte("elsewhere")); !errors.Is(err, store.ErrDamaged) {
			s.t.Errorf("a missing record gave %v", err)
		}
	})
}

func checkReadRecords(s *subject) {
	var batch store.Batch
	for _, key := range []string{"a", "b", "c", "d"} {
		batch.Set(store.Messages, []byte(key), []byte(key+key))
	}
	batch.Delete(store.Messages, []byte("b"))
	batch.Set(store.Objects, []byte("e"), []byte("other"))
	s.must(s.Apply(&batch))
	read := func(keys string) (string, error) {
		values, err := store.ReadRecords(s.Store, store.Messages, bytes.Fields([]byte(keys)))
		return string(bytes.Join(values, []byte(" "))), err
	}
	s.nowAndReopened(func() {
		if values, err := read("c d a"); err != nil || values != "cc dd aa" {
			s.t.Errorf("read %q, %v", values, err)
		}
		for _, keys := range []string{"a b c", "d e"} {
			if _, err := read(keys); !errors.Is(err, store.ErrDamaged) {
				s.t.Errorf("the keys %s, of which one is missing, gave %v", keys, err)
			}
		}
	})
}
