package pebblestore

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

func TestReclaimingKeepsWhatIsHeldThroughAPowerCut(t *testing.T) {
	disk := newDisk(t)
	s := mustOpen(t, disk)
	s.reclaimer.close() // the test takes the timer's place
	r := newReclaimer(s)
	bodies := make([]store.Body, 8)
	for i := range bodies {
		bodies[i] = store.Body{ID: uint64(i), Data: make([]byte, 2*chunkLength)}
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(bodies[i].Data) // it never fails
	}
	tables := func() uint64 {
		size, err := s.db.EstimateDiskUsage([]byte{0}, []byte{0xFF})
		must(t, err)
		return size
	}
	must(t, s.Apply(&store.Batch{Bodies: bodies}))
	must(t, s.db.Flush())

	must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{0}}))
	must(t, r.compactIfWasteful())
	if size := tables(); size < 16*chunkLength {
		t.Errorf("the store was rewritten, to %d bytes, for one body in eight", size)
	}

	must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{1, 2, 4, 5, 6, 7}}))
	must(t, r.compactIfWasteful())
	if size := tables(); size > 3*chunkLength {
		t.Errorf("one body of two chunks takes %d bytes", size)
	}

	recovered := mustOpen(t, afterPowerCut(t, disk))
	if body, err := recovered.ReadBody(3); err != nil || !bytes.Equal(body, bodies[3].Data) {
		t.Errorf("the body that was kept has changed: %v", err)
	}
	must(t, recovered.Close())
	must(t, s.Close())
}
