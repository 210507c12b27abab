package session

import (
	"context"
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestTheInterceptorAllocatesNothingWithoutObservers(t *testing.T) {
	manager, err := qmgr.Open(qmgr.Config{Name: "QM1", DeveloperObjects: true, AllowFaults: true})
	if err != nil {
		t.Fatal(err)
	}
	service := NewService(manager, nil)
	defer service.Close()
	conn, _ := service.Connect(&link.ConnectCall{}, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
	open := link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_OUTPUT | mq.MQOO_INPUT_SHARED}
	conn.Open(&open)
	body := make([]byte, 2048)
	var put link.PutCall
	var get link.GetCall
	allocations := func(conn link.Link) float64 {
		return testing.AllocsPerRun(200, func() {
			put = link.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: body}
			get = link.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: int32(len(body))}
			if conn.Put(&put) != mq.OK || conn.Get(context.Background(), &get) != mq.OK || conn.Commit() != mq.OK {
				t.Fatal("a call failed")
			}
		})
	}
	if got := allocations(conn); got > 2 {
		t.Errorf("a put, get and commit make %v allocations; want the 2 of the message itself", got)
	}
}
