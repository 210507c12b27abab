package main

import (
	"bytes"
	"context"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestAMessageOfMoreSegmentsThanMemoryHoldsCanBeGot(t *testing.T) {
	testkit.Long(t)
	t.Parallel()
	const segments, length = 150, 4 << 20
	s := newSite(t)
	server := s.serveUnbounded("ulimit -d 524288")
	c := s.connect()
	open := link.OpenCall{OD: *queue("Q"), Options: mq.MQOO_OUTPUT | mq.MQOO_INPUT_SHARED}
	s.wantReason(c.Open(&open), mq.MQRC_NONE)
	for n := range segments {
		put := &link.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: bytes.Repeat([]byte{byte(n + 1)}, length)}
		put.MD.Version, put.MD.Persistence, put.MD.MsgFlags, put.PMO.Options = mq.MQMD_VERSION_2, mq.MQPER_PERSISTENT, mq.MQMF_SEGMENT, mq.MQPMO_LOGICAL_ORDER
		if n == segments-1 {
			put.MD.MsgFlags = mq.MQMF_LAST_SEGMENT
		}
		s.wantReason(c.Put(put), mq.MQRC_NONE)
	}
	for _, want := range []struct{ room, reason int32 }{{1000, mq.MQRC_TRUNCATED_MSG_FAILED}, {mq.MaxMessageLength, mq.MQRC_INCOMPLETE_MSG}} {
		get := &link.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: want.room}
		get.MD.Version, get.GMO.Version, get.GMO.Options = mq.MQMD_VERSION_2, mq.MQGMO_VERSION_2, mq.MQGMO_COMPLETE_MSG
		s.wantReason(c.Get(context.Background(), get), want.reason)
		if get.DataLength != mq.MaxMessageLength || len(get.Data) != int(want.room) || int(get.Data[want.room-1]) != 1+int(want.room-1)/length {
			t.Errorf("a buffer of %d bytes got %d of %d, ending with %d", want.room, len(get.Data), get.DataLength, get.Data[len(get.Data)-1])
		}
	}
	s.wantReason(c.Disconnect(), mq.MQRC_NONE)
	server.stop()
}
