package session

import (
	"context"
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

func TestTheInterceptorAllocatesNothingWithoutObservers(t *testing.T) {
	manager, err := qmgr.Open(qmgr.Config{Name: "QM1", DeveloperObjects: true, AllowFaults: true})
	if err != nil {
		t.Fatal(err)
	}
	service := NewService(manager, nil)
	defer service.Close()
	link, _ := service.Connect(&wire.ConnectCall{}, wire.Peer{UID: os.Geteuid(), Parker: wire.NewParker()})
	open := wire.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_OUTPUT | mq.MQOO_INPUT_SHARED}
	link.Open(&open)
	body := make([]byte, 2048)
	var put wire.PutCall
	var get wire.GetCall
	allocations := func(link wire.Link) float64 {
		return testing.AllocsPerRun(200, func() {
			put = wire.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: body}
			get = wire.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: int32(len(body))}
			if link.Put(&put) != mq.OK || link.Get(context.Background(), &get) != mq.OK || link.Commit() != mq.OK {
				t.Fatal("a call failed")
			}
		})
	}
	if got := allocations(link); got > 2 {
		t.Errorf("a put, get and commit make %v allocations; want the 2 of the message itself", got)
	}
}
