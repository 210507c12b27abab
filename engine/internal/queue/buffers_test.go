package queue

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// A reply that Buffers counted and the transport did not report would never stop counting.
func TestBuffersAndTheTransportAgreeOnWhatIsShort(t *testing.T) {
	if uncountedBytes != link.ShortFrame {
		t.Errorf("Buffers leaves out %d bytes, and the transport %d", uncountedBytes, link.ShortFrame)
	}
}

func TestOneLongReplyAtATimeAlwaysHasRoom(t *testing.T) {
	memory, e := &Memory{Limit: 1 << 20}, NewUnstored()
	e.SetData(make([]byte, 2<<20))
	first, second := memory.NewBuffers(), memory.NewBuffers()
	want := func(b *Buffers, reason int32) {
		t.Helper()
		if result := b.send(e, nil, false, false); result.Reason != reason {
			t.Fatalf("got %+v, want reason %d", result, reason)
		}
	}
	want(first, mq.MQRC_NONE)
	want(second, mq.MQRC_STORAGE_NOT_AVAILABLE)
	first.Idle(0)
	want(second, mq.MQRC_NONE)
	if second.Idle(0); memory.Total() != 0 {
		t.Errorf("%d bytes are still counted", memory.Total())
	}
}
