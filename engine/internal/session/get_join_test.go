package session_test

import (
	"bytes"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/mqi"
)

const segmentCount, segmentLength = 50, 1000

// putSegments puts one message as segments, and returns its data.
func putSegments(p *pagedQueue, u user, report int32) (whole []byte) {
	for n := range segmentCount {
		md, pmo, data := mqi.NewMQMD(), mqi.NewMQPMO(), bytes.Repeat([]byte{byte(n)}, segmentLength)
		md.Version, md.MsgFlags, md.Report, md.ReplyToQ = mqi.MQMD_VERSION_2, mqi.MQMF_SEGMENT, report, "REPORTS"
		if n == segmentCount-1 {
			md.MsgFlags = mqi.MQMF_LAST_SEGMENT
		}
		pmo.Options = mqi.MQPMO_LOGICAL_ORDER
		p.check(u.queue.Put(md, pmo, data))
		whole = append(whole, data...)
	}
	return whole
}

func TestJoiningReadsOnlyTheSegmentsThatAreUsed(t *testing.T) {
	const truncating, all = mqi.MQGMO_ACCEPT_TRUNCATED_MSG, segmentCount * segmentLength
	for name, c := range map[string]struct {
		options, report, reason int32
		room, bodies            int
		stays                   bool
	}{
		"no buffer":            {reason: mqi.MQRC_TRUNCATED_MSG_FAILED, bodies: 1, stays: true},
		"too short":            {room: 2500, reason: mqi.MQRC_TRUNCATED_MSG_FAILED, bodies: 3, stays: true},
		"too short, reporting": {room: 1000, report: mqi.MQRO_COD_WITH_FULL_DATA, reason: mqi.MQRC_TRUNCATED_MSG_FAILED, bodies: 1, stays: true},
		"a byte short":         {room: all - 1, reason: mqi.MQRC_TRUNCATED_MSG_FAILED, bodies: segmentCount, stays: true},
		"browsed":              {room: 1001, options: truncating | mqi.MQGMO_BROWSE_FIRST, reason: mqi.MQRC_TRUNCATED_MSG_ACCEPTED, bodies: 2, stays: true},
		"truncated":            {room: 1001, options: truncating, reason: mqi.MQRC_TRUNCATED_MSG_ACCEPTED, bodies: 2},
		"truncated, reporting": {room: 10, options: truncating, report: mqi.MQRO_COD_WITH_FULL_DATA, reason: mqi.MQRC_TRUNCATED_MSG_ACCEPTED, bodies: segmentCount},
		"backed out":           {room: 10, options: truncating | mqi.MQGMO_SYNCPOINT, reason: mqi.MQRC_TRUNCATED_MSG_ACCEPTED, bodies: 1, stays: true},
		"whole":                {room: all, bodies: segmentCount},
	} {
		t.Run(name, func(t *testing.T) {
			p := startPaged(t)
			u := p.user("")
			whole := putSegments(p, u, c.report)
			get := func(queue mqi.MQObject, options int32, room int) (data []byte, length int, reason int32) {
				md, gmo, buffer := mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, room)
				md.Version, gmo.Version, gmo.Options = mqi.MQMD_VERSION_2, mqi.MQGMO_VERSION_2, options|mqi.MQGMO_COMPLETE_MSG
				length, err := queue.Get(md, gmo, buffer)
				return buffer, length, enginetest.ReasonOf(err)
			}
			data, length, reason := get(u.queue, c.options, c.room)
			if bodies := int(p.reads.bodies.Load()); reason != c.reason || length != all || !bytes.Equal(data, whole[:c.room]) || bodies != c.bodies {
				t.Fatalf("reason %d and length %d, from %d bodies; the data is right: %t", reason, length, bodies, bytes.Equal(data, whole[:c.room]))
			}
			p.check(u.Back())
			if data, _, reason = get(u.queue, 0, all); c.stays != bytes.Equal(data, whole) || c.stays != (reason == 0) {
				t.Errorf("the next get gave %d", reason)
			}
			if c.report != 0 {
				if data, _, reason = get(openWith(t, u.MQQueueManager, queueNamed("REPORTS", ""), mqi.MQOO_INPUT_SHARED), 0, all); !bytes.Equal(data, whole) {
					t.Errorf("the report lacks the full data; reason %d", reason)
				}
			}
			if used := p.Env.Memory().Used(); used != 0 {
				t.Errorf("%d bytes are still counted", used)
			}
		})
	}
}

func TestJoinedSegmentsLeaveMemoryWhileTheirUnitIsOpen(t *testing.T) {
	p := startPaged(t)
	u := p.user("")
	putSegments(p, u, 0)
	before := p.Env.Memory().Used()
	md, gmo := mqi.NewMQMD(), mqi.NewMQGMO()
	md.Version, gmo.Version, gmo.Options = mqi.MQMD_VERSION_2, mqi.MQGMO_VERSION_2, mqi.MQGMO_COMPLETE_MSG|mqi.MQGMO_SYNCPOINT
	_, err := u.queue.Get(md, gmo, make([]byte, segmentCount*segmentLength))
	if used := p.Env.Memory().Used(); err != nil || used > before {
		t.Errorf("the get gave %v, and memory went from %d to %d bytes", err, before, used)
	}
}

func TestARefusedGetKeepsItsPlaceInTheMessage(t *testing.T) {
	p := startPaged(t)
	u := p.user("")
	putSegments(p, u, mqi.MQRO_COD)
	get := func() (offset, reason int32) {
		md, gmo := mqi.NewMQMD(), mqi.NewMQGMO()
		md.Version, gmo.Version, gmo.Options = mqi.MQMD_VERSION_2, mqi.MQGMO_VERSION_2, mqi.MQGMO_LOGICAL_ORDER
		_, err := u.queue.Get(md, gmo, make([]byte, segmentLength))
		return md.Offset, enginetest.ReasonOf(err)
	}
	p.reads.full.Store(true)
	if _, reason := get(); reason != mqi.MQRC_RESOURCE_PROBLEM {
		t.Fatalf("a get whose report could not be written gave %d", reason)
	}
	if offset, reason := get(); offset != 0 || reason != 0 {
		t.Errorf("the next get gave %d, at offset %d", reason, offset)
	}
}
