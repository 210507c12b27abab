package engine_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// socketHost keeps a local connection on its socket.
type socketHost struct{ dial.GoHost }

func (socketHost) Getenv(string) string { return "0" }

func TestAnInjectedDelayHoldsUpNobodyElseAndEndsWithItsConnection(t *testing.T) {
	for name, host := range map[string]dial.Host{"memory": dial.GoHost{}, "socket": socketHost{}, "direct": nil} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			qm, err := engine.Start(engine.Options{Name: "DELAYS", DataDir: dir, DeveloperObjects: true, AllowFaults: true})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = qm.Stop() }() // the test stops it too
			place, _ := home.Root(dir).QMgr(qm.Name())
			run := func(command string) string {
				response, err := qm.MQSC(command)
				if err != nil {
					t.Fatal(err)
				}
				return response
			}
			awaitNo := func(command, text string) {
				for deadline := time.Now().Add(time.Minute); strings.Contains(run(command), text); time.Sleep(time.Millisecond) {
					if time.Now().After(deadline) {
						t.Fatalf("%s still shows %s", command, text)
					}
				}
			}
			connect := func(program string) (conn link.Link) {
				call := &link.ConnectCall{ApplName: program}
				var result mq.Result
				if host == nil {
					conn, result = link.Lookup(qm.Name()).Connect(call, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
				} else {
					conn, result = dial.Local(host, place.Socket(), qm.Name(), call)
				}
				if result.Failed() {
					t.Fatal(result)
				}
				t.Cleanup(conn.Abandon)
				return conn
			}
			put := func(conn link.Link) mq.Result {
				od := &mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}
				return conn.Put(&link.PutCall{OD: od, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte("x")})
			}

			run("EMCUE ADDFAULT VERB(PUT) DELAY(1h) COUNT(2)")
			dying, outlived, results := connect("dying"), connect("outlived"), make(chan mq.Result, 2)
			go func() { results <- put(dying) }()
			go func() { results <- put(outlived) }()
			awaitNo("EMCUE FAULTS", "MQPUT")
			run("EMCUE ADDFAULT VERB(PUT) DELAY(1ms)")
			if result := put(connect("other")); result != mq.OK {
				t.Fatal(result)
			}
			dying.Abandon()
			awaitNo("DISPLAY CONN(*) APPLTAG", "dying")
			if depth := run("DISPLAY QLOCAL(DEV.QUEUE.1) CURDEPTH"); !strings.Contains(depth, "CURDEPTH(1)") {
				t.Error(depth)
			}
			if err := qm.Stop(); err != nil {
				t.Fatal(err)
			}
			for range 2 {
				if result := <-results; result.Reason != mq.MQRC_CONNECTION_BROKEN {
					t.Errorf("a delayed put gave %v", result)
				}
			}
		})
	}
}
