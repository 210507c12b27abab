package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func TestAPanicInTheEmbeddedQueueManagerEndsItsConnections(t *testing.T) {
	for name, provoke := range map[string]func(){
		"in a call":       panics.Guard(func() { _ = (*engine.QueueManager)(nil).Stop() }, nil),
		"in its own work": panics.GuardEngine(func() { panic("planted") }),
	} {
		t.Run(name, func(t *testing.T) {
			log := filepath.Join(t.TempDir(), "log")
			t.Setenv("EMCUE_LOG", log)
			t.Setenv("EMCUE_EMBEDDED", "1")
			if result := startEmbedded("QM1"); result.Failed() {
				t.Fatal(result)
			}
			t.Cleanup(func() {
				_ = embedded.qmgr.Swap(nil).Stop()
				embedded.panicked.Store(false)
			})
			waited := waitForAMessage(t)

			panics.Guard(func() { panic("the client's") }, nil)()
			if result := startEmbedded("QM1"); result.Failed() {
				t.Fatalf("a panic outside the queue manager ended it: %v", result)
			}
			provoke()
			select {
			case result := <-waited:
				if result.Reason != mq.MQRC_CONNECTION_BROKEN {
					t.Errorf("the waiting get gave %v", result)
				}
			case <-time.After(time.Minute):
				t.Fatal("the waiting get hangs")
			}
			if result := startEmbedded(""); result.Reason != mq.MQRC_Q_MGR_NOT_AVAILABLE {
				t.Errorf("the next connect gave %v", result)
			}
			if text, _ := os.ReadFile(log); strings.Count(string(text), ": panic: ") != 2 || !strings.Contains(string(text), "panic_test.go") {
				t.Errorf("the log lacks a panic or its stack:\n%s", text)
			}
		})
	}
}

func waitForAMessage(t *testing.T) <-chan mq.Result {
	var hconn mq.Hconn
	var hobj mq.Hobj
	cno := mq.CNO{Version: mq.MQCNO_VERSION_1, Options: mq.MQCNO_HANDLE_SHARE_BLOCK}
	if result := client.Connect(dial.GoHost{}, client.AnyThread, "QM1", &cno, &hconn); result.Failed() {
		t.Fatal(result)
	}
	t.Cleanup(func() { client.Abandon(hconn) })
	od := mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}
	if result := client.Open(client.AnyThread, hconn, &od, mq.MQOO_INPUT_SHARED, &hobj); result.Failed() {
		t.Fatal(result)
	}
	waited := make(chan mq.Result, 1)
	go func() {
		gmo := mq.DefaultGMO()
		gmo.Options, gmo.WaitInterval = mq.MQGMO_WAIT, mq.MQWI_UNLIMITED
		waited <- client.Get(context.Background(), client.AnyThread, hconn, hobj, new(mq.DefaultMD()), &gmo, client.Array[byte]{}, new(int32))
	}()
	return waited
}
