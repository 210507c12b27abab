package engine_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// BenchmarkChannel puts persistent 2 KB messages singly to a remote queue, and then starts its channel, which has every default.
// Both stores are on disk, and the channel is over TCP. The channel's time runs from START CHANNEL until the last message can be got.
func BenchmarkChannel(b *testing.B) {
	const count = 10_000
	var putting, moving time.Duration
	for b.Loop() {
		from, to := startListening(b, "FROM", disk.At(b.TempDir())), startListening(b, "TO", disk.At(b.TempDir()))
		to.mqsc("DEFINE QLOCAL(Q) MAXDEPTH(999999)\nDEFINE QLOCAL(END)\nDEFINE CHANNEL(C) CHLTYPE(RCVR)")
		from.mqsc(defineSender("C", "Q", to.qmgr) + "DEFINE QREMOTE(TO.END) RNAME(END) RQMNAME(TO)")
		remote, end, body := testkit.Value(from.conn.Open(queueOD("TO.Q"), mqi.MQOO_OUTPUT))(b), to.open("END"), make([]byte, 2048)
		random := rand.NewChaCha8([32]byte{})

		began := time.Now()
		for range count {
			md := mqi.NewMQMD()
			md.Persistence = mqi.MQPER_PERSISTENT
			_, _ = random.Read(body) // so that the store cannot compress it
			testkit.Must(b, remote.Put(md, mqi.NewMQPMO(), body))
		}
		putting += time.Since(began)
		from.put(queueOD("TO.END"), "end", 0)

		began = time.Now()
		from.mqsc("START CHANNEL(C)")
		if md, _, err := get(end, 0, 120_000); md == nil {
			b.Fatal("the last message never came: ", err)
		}
		moving += time.Since(began)
		to.comesToShow("DISPLAY QLOCAL(Q) CURDEPTH", fmt.Sprintf("CURDEPTH(%d)", count))
		testkit.Must(b, from.qmgr.Stop())
		testkit.Must(b, to.qmgr.Stop())
	}
	b.ReportMetric(float64(b.N*count)/putting.Seconds(), "puts/s")
	b.ReportMetric(float64(b.N*count)/moving.Seconds(), "moved/s")
	b.ReportMetric(putting.Seconds()/moving.Seconds(), "times")
}
