package pebblestore

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/testkit"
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
		testkit.Must(t, err)
		return size
	}
	testkit.Must(t, s.Apply(&store.Batch{Bodies: bodies}))
	testkit.Must(t, s.db.Flush())

	testkit.Must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{0}}))
	testkit.Must(t, r.compactIfWasteful())
	if size := tables(); size < 16*chunkLength {
		t.Errorf("the store was rewritten, to %d bytes, for one body in eight", size)
	}

	testkit.Must(t, s.Apply(&store.Batch{DroppedBodies: []uint64{1, 2, 4, 5, 6, 7}}))
	testkit.Must(t, r.compactIfWasteful())
	if size := tables(); size > 3*chunkLength {
		t.Errorf("one body of two chunks takes %d bytes", size)
	}

	recovered := mustOpen(t, afterPowerCut(t, disk))
	if body, err := recovered.ReadBody(3); err != nil || !bytes.Equal(body, bodies[3].Data) {
		t.Errorf("the body that was kept has changed: %v", err)
	}
	testkit.Must(t, recovered.Close())
	testkit.Must(t, s.Close())
}
