package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// The budget under this cap is 100 MiB.
const shareCap, shareBudget = "256M", 100 << 20

// roomLeft returns how many messages of 2 KB another queue takes.
func (r *rig) roomLeft(t *testing.T) int {
	t.Helper()
	body := strings.Repeat("x", 2048)
	count, err := untilRefused(t, func(int) error { return r.tryPut(queueOD("Q"), body, mqi.MQPER_NOT_PERSISTENT, 0) })
	refuses(t, err, mqi.MQRC_Q_SPACE_NOT_AVAILABLE, "memory budget")
	r.mqsc("CLEAR QLOCAL(Q)")
	return count
}

func TestStalledSubscribersLeaveRoomForOtherQueues(t *testing.T) {
	t.Setenv("EMCUE_MEMORY_LIMIT", shareCap)
	for _, c := range []struct {
		stalled, length int
		together        bool
		leastDepth      int
	}{
		{1, 100_000, true, 7000},
		{1, 4_000_000, true, 6000},
		{8, 100_000, true, 1800},
		{8, 4_000_000, true, 500},
		{2, 100_000, false, 2500},
		{8, 100_000, false, 150},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			r := start(t, nil, unbounded+"DEFINE TOPIC(T) TOPICSTR('t') NPMSGDLV(ALL)")
			var open []*mqi.MQOD
			for i := range c.stalled {
				_, err := r.trySubscribe(fmt.Sprint("t/", i))
				testkit.Must(t, err)
				open = append(open, topicOD(fmt.Sprint("t/", i)))
			}
			body, taken := strings.Repeat("x", c.length), 0
			for len(open) > 0 {
				if err := r.tryPut(open[0], body, mqi.MQPER_NOT_PERSISTENT, 0); err != nil {
					refuses(t, err, mqi.MQRC_PUBLICATION_FAILURE, "memory budget")
					open = open[1:]
				} else if taken += c.length; c.together {
					open = append(open[1:], open[0])
				}
			}
			depth := r.roomLeft(t)
			if t.Logf("the subscribers hold %d MB, and another queue takes %d messages", taken>>20, depth); depth < c.leastDepth || taken < shareBudget*7/10 {
				t.Errorf("want at least %d messages, and 70%% of the budget used", c.leastDepth)
			}
		})
	}
}

func TestOtherBacklogsLeaveRoomToo(t *testing.T) {
	t.Setenv("EMCUE_MEMORY_LIMIT", shareCap)
	body := strings.Repeat("x", 100_000)
	for name, step := range map[string]func(r *rig, n int) error{
		"retained publications": func(r *rig, n int) error {
			return r.tryPut(topicOD(fmt.Sprint("kept/", n)), body, mqi.MQPER_NOT_PERSISTENT, mqi.MQPMO_RETAIN)
		},
		"messages that look like commands": func(r *rig, _ int) error {
			md := mqi.NewMQMD()
			md.Format = mqi.MQFMT_ADMIN
			command := pcf.Message{Type: mqi.MQCFT_USER, Version: 1, MsgSeqNumber: 1, Parameters: []pcf.Parameter{pcf.String(mqi.MQCA_Q_DESC, body)}}
			return r.conn.Put1(queueOD("BACKLOG"), md, mqi.NewMQPMO(), command.Encode(md.Encoding))
		},
		"copies that fifty subscribers share": func(r *rig, n int) (err error) {
			for i := 0; n == 0 && i < 50; i++ {
				_, failure := r.trySubscribe("t")
				err = errors.Join(err, failure)
			}
			testkit.Must(r.t, err)
			return r.tryPut(topicOD("t"), body, mqi.MQPER_NOT_PERSISTENT, 0)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, nil, unbounded+"DEFINE QLOCAL(BACKLOG)\nDEFINE TOPIC(T) TOPICSTR('t') NPMSGDLV(ALL)")
			count, err := untilRefused(t, func(n int) error { return step(r, n) })
			if depth := r.roomLeft(t); depth < 5000 || count < 500 {
				t.Errorf("after %d and %v, another queue takes %d messages", count, err, depth)
			}
		})
	}
}

func TestExpiryReportsThatNobodyReadsLeaveRoomToo(t *testing.T) {
	t.Setenv("EMCUE_MEMORY_LIMIT", "64M")
	r, body := start(t, nil, unbounded+"DEFINE QLOCAL(REPORTS)"), make([]byte, 500_000)
	for range 12 { // in all, more than the highest tier
		for range 4 {
			testkit.Must(t, r.tryAsking(mqi.MQRO_EXPIRATION_WITH_FULL_DATA, mqi.MQPER_NOT_PERSISTENT, 1, body))
		}
		r.until("they have expired", func() bool {
			engine.Sweep(r.qmgr)
			return strings.Contains(r.mqsc("DISPLAY QLOCAL(Q) CURDEPTH"), "CURDEPTH(0)")
		})
	}
	arrived, discarded := r.figure(`queue_depth\{`), r.discards("report")
	if depth := r.roomLeft(t); depth < 1000 || discarded == 0 || arrived+discarded != 48 {
		t.Errorf("%d reports arrived and %d were discarded, and another queue takes %d messages", arrived, discarded, depth)
	}
}
