package session_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// putReply puts a persistent message as a JMS sender would, whose body is its correlation id.
func putReply(conn *mqi.MQQueueManager, id string) error {
	md := mqi.NewMQMD()
	md.Persistence = mqi.MQPER_PERSISTENT
	copy(md.CorrelId, id)
	header := mqi.NewMQRFH2(md).Set([]string{"<jms><Cid>" + id + "</Cid></jms>"})
	return conn.Put1(queueNamed("Q", ""), md, mqi.NewMQPMO(), append(header, id...))
}

// getReply waits on a handle of its own, as Spring does. condition is added to the selector.
func getReply(conn *mqi.MQQueueManager, id, condition string) error {
	object, err := conn.Open(queueNamed("Q", "JMSCorrelationID = '"+id+"'"+condition), mqi.MQOO_INPUT_SHARED)
	if err != nil {
		return err
	}
	gmo, buffer := mqi.NewMQGMO(), make([]byte, 100)
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_PROPERTIES, 60_000
	n, err := object.Get(mqi.NewMQMD(), gmo, buffer)
	if err == nil && string(buffer[:n]) != id {
		err = fmt.Errorf("waiting for %s gave %q", id, buffer[:n])
	}
	return errors.Join(err, object.Close(0))
}

func TestEachRequesterGetsItsReplyFromADeepQueue(t *testing.T) {
	for name, roomy := range map[string]int64{"in memory": 1 << 30, "paged": 0} {
		t.Run(name, func(t *testing.T) {
			q := startOnStore(t, "DEFINE QLOCAL(Q)")
			q.Env.Memory().Roomy = roomy
			conn := q.Connect(enginetest.Owner)
			for n := range 1000 {
				testkit.Must(t, putReply(conn, fmt.Sprint("stale", n)))
			}
			var programs sync.WaitGroup
			for requester := range 4 {
				ids, getter, putter := make(chan string), q.Connect(enginetest.Owner), q.Connect(enginetest.Owner)
				programs.Go(func() {
					defer close(ids)
					for n := 0; n < 100 && !t.Failed(); n++ {
						id := fmt.Sprintf("longer-than-a-correl-id-%d-%d", requester, n)
						ids <- id
						if err := getReply(getter, id, ""); err != nil {
							t.Error(err)
						}
					}
				})
				programs.Go(func() {
					for id := range ids {
						if err := putReply(putter, id); err != nil {
							t.Error(err)
						}
					}
				})
			}
			programs.Wait()
		})
	}
}

// BenchmarkCorrelatedReply compares a reply behind 10,000 messages with one on an empty queue, and with a selector that must scan.
func BenchmarkCorrelatedReply(b *testing.B) {
	conn := enginetest.Start(b, "DEFINE QLOCAL(Q) MAXDEPTH(20000)").Connect(enginetest.Owner)
	exchange := func(times int, condition string) float64 {
		began := time.Now()
		for range times {
			testkit.Must(b, putReply(conn, "wanted"))
			testkit.Must(b, getReply(conn, "wanted", condition))
		}
		return time.Since(began).Seconds() / float64(times)
	}
	empty := exchange(10_000, "")
	for n := range 10_000 {
		testkit.Must(b, putReply(conn, fmt.Sprint("stale", n)))
	}
	exchange(1, "") // which surveys the backlog
	for b.Loop() {
		deep := exchange(10_000, "")
		b.ReportMetric(deep/empty, "deep/empty")
		b.ReportMetric(exchange(10, " AND TRUE")/deep, "scan/index")
	}
}
