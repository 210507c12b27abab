package powercut

import (
	"errors"
	"strings"
	"testing"

	"github.com/cockroachdb/pebble/v2/vfs"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func TestANearlyFullDiskRefusesPutsAndLetsQueuesDrain(t *testing.T) {
	disk := vfs.NewCrashableMem()
	setFree := func(bytes uint64) { disk.TestingSetDiskUsage(vfs.DiskUsage{AvailBytes: bytes, TotalBytes: 1 << 30}) }
	setFree(1 << 20)
	q, err := start(disk, nil)
	testkit.Must(t, err)
	defer func() { testkit.Must(t, q.stop()) }()
	_, err = q.MQSC("DEFINE QLOCAL(BACKLOG)\nDEFINE QLOCAL(REPLIES)")
	testkit.Must(t, err)
	r, err := q.connect("W0")
	testkit.Must(t, err)
	wantRefused := func(queue string, msg message) {
		t.Helper()
		err := r.put(queueOD(queue), msg, false)
		if call, failed := errors.AsType[*mqi.MQReturn](err); !failed || call.MQRC != mqi.MQRC_Q_SPACE_NOT_AVAILABLE || !strings.Contains(call.Why(), "nearly full") {
			t.Fatalf("putting %s to %s gave %v, want 2056 and its cause", msg, queue, err)
		}
	}
	small := message{actor: "W0", length: 100, persistent: true}
	large := message{actor: "W0", length: longestBody, persistent: true}

	wantRefused("BACKLOG", large) // which would not fit even in the reserve
	testkit.Must(t, r.put(queueOD("BACKLOG"), small, false))
	wantRefused("BACKLOG", small)
	testkit.Must(t, r.put(queueOD("BACKLOG"), message{actor: "W0", length: 100}, false))

	reply := small
	reply.putBy = 1
	testkit.Must(t, r.get("BACKLOG", false, 1, &small))
	testkit.Must(t, r.put(queueOD("REPLIES"), reply, false))
	testkit.Must(t, r.connection(1).Cmit())

	// With 3 MB beyond the reserve, a unit of work has room for two large messages but not three.
	setFree(35 << 20)
	large.putBy = 1
	for range 2 {
		for range 2 {
			testkit.Must(t, r.put(queueOD("BACKLOG"), large, false))
		}
		wantRefused("BACKLOG", large)
		testkit.Must(t, r.connection(1).Back())
	}
}
