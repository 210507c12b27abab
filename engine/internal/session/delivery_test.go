package session

import (
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/store/storetest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestRestoringADeliveryWarnsTheTransportOfItsSync(t *testing.T) {
	opened := testkit.Value(store.Open(storetest.NewMemory().Backend()))(t)
	manager := testkit.Value(qmgr.Open(qmgr.Config{Name: "QM1", DeveloperObjects: true, Store: opened}))(t)
	service := NewService(manager, nil)
	defer func() {
		service.Close()
		testkit.Must(t, manager.Close(qmgr.EndImmediate))
	}()
	must := func(result mq.Result) {
		t.Helper()
		if result != mq.OK {
			t.Fatal(result)
		}
	}
	warnings := 0
	conn, result := service.Connect(&link.ConnectCall{}, link.Peer{UID: os.Geteuid(), Parker: link.NewParker(), Blocking: func() { warnings++ }})
	must(result)
	open := link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_OUTPUT | mq.MQOO_INPUT_SHARED}
	must(conn.Open(&open))
	put := link.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}
	put.MD.Persistence = mq.MQPER_PERSISTENT
	must(conn.Put(&put))
	var kept link.Delivery
	must(conn.Get(t.Context(), &link.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Keep: func(d link.Delivery) { kept = d }}))
	warnings = 0
	kept.Restore()
	if warnings != 1 {
		t.Errorf("the transport was warned %d times, want 1", warnings)
	}
}
