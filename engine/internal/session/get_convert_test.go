package session_test

import (
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestOnlyALongConversionLeavesItsThreadAndTakesRoom(t *testing.T) {
	const long = 1 << 20
	q, blocked := enginetest.Start(t, ""), false
	connect := &link.ConnectCall{}
	conn, result := q.Connections.(link.Engine).Connect(connect, link.Peer{UID: os.Geteuid(), Buffered: true, Parker: link.NewParker(), Blocking: func() { blocked = true }})
	must := func(result mq.Result) {
		t.Helper()
		if result != mq.OK {
			t.Fatal(result)
		}
	}
	must(result)
	open := &link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_INPUT_SHARED | mq.MQOO_OUTPUT}
	must(conn.Open(open))
	for _, c := range []struct {
		length, ccsid int32
		copies        int64
		blocks        bool
	}{{length: 100, ccsid: 500}, {length: long, ccsid: 1208, copies: 1}, {length: long, ccsid: 500, copies: 8, blocks: true}} {
		put := &link.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: make([]byte, c.length)}
		put.MD.CodedCharSetID = c.ccsid
		mq.Pad(put.MD.Format[:], mq.MQFMT_STRING)
		must(conn.Put(put))
		get := &link.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: long, Convert: true}
		get.GMO.Options, blocked = mq.MQGMO_CONVERT, false
		must(conn.Get(t.Context(), get))
		counted := q.Env.Memory().Total()
		connect.Budget.Idle(0)
		if counted -= q.Env.Memory().Total(); counted != c.copies*long || blocked != c.blocks {
			t.Errorf("%+v counted for %d bytes, and blocked is %v", c, counted, blocked)
		}
	}
}
