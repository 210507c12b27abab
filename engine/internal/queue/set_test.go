package queue

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/mq"
)

func TestALargeIndexGoesWithTheLastMessage(t *testing.T) {
	var s set
	f := newFixture(t)
	for _, count := range []int{keptIndexKeys, keptIndexKeys + 1, 1} {
		entries := make([]*Entry, count)
		for i := range entries {
			entries[i] = f.reserve(0, 0, nil)
			entries[i].msgID = mq.ID{1, byte(i), byte(i >> 8)}
			s.add(entries[i])
		}
		for _, e := range entries {
			if found, _ := s.candidates(&mq.Match{MsgID: e.msgID}); found.first != e {
				t.Fatalf("message %X of %d is not in the index", e.msgID, count)
			}
			s.remove(e)
		}
		if kept := s.indexes[byMsgID] != nil; kept != (count <= keptIndexKeys) {
			t.Errorf("after %d messages, the index was kept: %t", count, kept)
		}
	}
}
