package storetest

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// Content returns a line for each record and body of a snapshot, in the order visited. It checks Size too.
func Content(snapshot store.Snapshot) (lines []string, err error) {
	tables, err := snapshot.Tables()
	size := 0
	for _, table := range tables {
		before := len(lines)
		err = errors.Join(err, snapshot.Load(table, func(key, value []byte) error {
			lines, size = append(lines, recordLine(table, string(key), string(value))), size+len(key)+len(value)
			return nil
		}))
		if len(lines) == before {
			err = errors.Join(err, fmt.Errorf("table %d is listed, but is empty", table))
		}
	}
	err = errors.Join(err, snapshot.Bodies(func(body store.Body) error {
		lines, size = append(lines, bodyLine(body)), size+len(body.Data)
		return nil
	}))
	if claimed, sizeErr := snapshot.Size(); sizeErr != nil || claimed != int64(size) {
		err = errors.Join(err, sizeErr, fmt.Errorf("the size is %d, want %d", claimed, size))
	}
	return lines, err
}

func recordLine(table store.Table, key, value string) string {
	return fmt.Sprintf("table %d: %q=%q", table, key, value)
}

func bodyLine(body store.Body) string {
	return fmt.Sprintf("body %d: %d bytes, %x", body.ID, len(body.Data), sha256.Sum256(body.Data))
}

func (s *subject) content(snapshot store.Snapshot, err error) []string {
	s.t.Helper()
	s.must(err)
	lines, err := Content(snapshot)
	s.must(errors.Join(err, snapshot.Close()))
	return lines
}

func (s *subject) wantLines(got, want []string) {
	s.t.Helper()
	if !slices.Equal(got, want) {
		s.t.Fatalf("the snapshot holds\n%q, want\n%q", got, want)
	}
}

// fill applies a little of everything, and returns its Content.
func (s *subject) fill() []string {
	batch := store.Batch{Bodies: []store.Body{Body(1<<63, 5), Body(2, 600<<10), Body(1, 0), Body(300, 256<<10)}}
	batch.Set(0xFF, []byte("\xff"), []byte("last"))
	batch.Set(store.Objects, []byte("b"), []byte("2"))
	batch.Set(store.Objects, []byte("a"), []byte{})
	batch.Set(0, nil, []byte("first"))
	batch.Set(store.Users, []byte("gone"), []byte("3"))
	batch.Delete(store.Users, []byte("gone"))
	s.must(s.Apply(&batch))
	return []string{
		recordLine(0, "", "first"), recordLine(store.Objects, "a", ""), recordLine(store.Objects, "b", "2"), recordLine(0xFF, "\xff", "last"),
		bodyLine(Body(1, 0)), bodyLine(Body(2, 600<<10)), bodyLine(Body(300, 256<<10)), bodyLine(Body(1<<63, 5)),
	}
}

func checkSnapshot(s *subject) {
	s.wantLines(s.content(s.Snapshot()), nil)
	want := s.fill()
	snapshot, err := s.Snapshot()
	s.must(err)
	later := store.Batch{Bodies: []store.Body{Body(3, 1<<20)}, DroppedBodies: []uint64{2, 300}}
	later.Set(store.Objects, []byte("b"), []byte("changed"))
	later.Set(store.Messages, []byte("new"), []byte("4"))
	later.Delete(0, nil)
	// From within a visit, to show that a slow reader holds nothing that writers need.
	s.must(snapshot.Load(0, func(_, _ []byte) error { return s.Apply(&later) }))
	s.wantRecords(store.Messages, "new=4")
	s.wantLines(s.content(snapshot, nil), want)
}

// checkSnapshotsUnderLoad has writers replace a record and its body together, so half a batch would show.
func checkSnapshotsUnderLoad(s *subject) {
	const writers, steps = 3, 12
	state := func(writer, step uint64) (key, value string, body store.Body) {
		return fmt.Sprint(writer), fmt.Sprint(step), Body(writer*100+step, 100+int(step%3)*(150<<10))
	}
	applied := make(chan struct{}, writers*steps)
	var writing sync.WaitGroup
	defer writing.Wait()
	for writer := range uint64(writers) {
		writing.Go(func() {
			for step := uint64(1); step <= steps; step++ {
				key, value, body := state(writer, step)
				batch := store.Batch{Bodies: []store.Body{body}, DroppedBodies: []uint64{body.ID - 1}}
				batch.Set(store.Messages, []byte(key), []byte(value))
				if err := s.Apply(&batch); err != nil {
					s.t.Error(err)
				}
				applied <- struct{}{}
			}
		})
	}
	for acknowledged := 1; acknowledged <= writers*steps; acknowledged++ {
		<-applied
		got := s.content(s.Snapshot())
		var records, bodies []string
		batches := 0
		for writer := range uint64(writers) {
			for step := uint64(1); step <= steps; step++ {
				if line := recordLine(store.Messages, fmt.Sprint(writer), fmt.Sprint(step)); slices.Contains(got, line) {
					_, _, body := state(writer, step)
					records, bodies, batches = append(records, line), append(bodies, bodyLine(body)), batches+int(step)
				}
			}
		}
		s.wantLines(got, append(records, bodies...))
		if batches < acknowledged {
			s.t.Fatalf("a snapshot holds %d batches after %d were acknowledged", batches, acknowledged)
		}
	}
}

func checkSnapshotVisitError(s *subject) {
	want := s.fill()
	snapshot, err := s.Snapshot()
	s.must(err)
	enough, visits := errors.New("enough"), 0
	loadErr := snapshot.Load(store.Objects, func(_, _ []byte) error { visits++; return enough })
	bodiesErr := snapshot.Bodies(func(store.Body) error { visits++; return enough })
	if !errors.Is(loadErr, enough) || !errors.Is(bodiesErr, enough) || visits != 2 {
		s.t.Errorf("got %v and %v after %d visits, want the visitor's error after one each", loadErr, bodiesErr, visits)
	}
	s.wantLines(s.content(snapshot, nil), want)
}

func checkRead(s *subject) {
	want := s.fill()
	s.must(s.Close())
	s.wantLines(s.content(store.Read(s.backend)), want)
	s.open()
	s.wantLines(s.content(s.Snapshot()), want)
}
