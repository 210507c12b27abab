package main

import (
	"context"
	"testing"
	"unsafe"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// echo is a queue manager that allocates nothing: a get returns the last put, and a commit panics.
type echo struct {
	link.Link
	body []byte
}

func (e *echo) Connect(*link.ConnectCall, link.Peer) (link.Link, mq.Result) { return e, mq.OK }
func (e *echo) Abandon()                                                    {}
func (e *echo) Commit() mq.Result                                           { panic("a bug") }

func (e *echo) Put(call *link.PutCall) mq.Result {
	e.body = append(e.body[:0], call.Body...)
	return mq.OK
}

func (e *echo) Get(_ context.Context, call *link.GetCall) mq.Result {
	call.Data, call.DataLength = e.body, int32(len(e.body))
	return mq.OK
}

// A test cannot import "C", so it uses cgo's own names for the types.
type (
	cCall    = _Ctype_struct_emcue_call
	cLong    = _Ctype_MQLONG
	cPointer = _Ctype_PMQVOID
)

func connectToEcho(t *testing.T) cLong {
	unregister, err := link.Register("ECHO", new(echo), false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(unregister)
	var hconn mq.Hconn
	cno := mq.CNO{Version: mq.MQCNO_VERSION_1, Options: mq.MQCNO_HANDLE_SHARE_NO_BLOCK}
	if result := client.Connect(cHost{}, client.AnyThread, "ECHO", &cno, &hconn); result.Failed() {
		t.Fatal(result.Why)
	}
	t.Cleanup(func() { client.Abandon(hconn) })
	return cLong(hconn)
}

func TestPutAndGetDoNotAllocate(t *testing.T) {
	hconn := connectToEcho(t)
	var call cCall
	var length cLong
	md, pmo, gmo := mq.DefaultMD(), mq.DefaultPMO(), mq.DefaultGMO()
	sent, got := [4]byte{1, 2, 3, 4}, [4]byte{}
	allocations := testing.AllocsPerRun(100, func() {
		emcueMQPUT(&call, hconn, 1, cPointer(unsafe.Pointer(&md)), cPointer(unsafe.Pointer(&pmo)), 4, cPointer(unsafe.Pointer(&sent)))
		emcueMQGET(&call, hconn, 1, cPointer(unsafe.Pointer(&md)), cPointer(unsafe.Pointer(&gmo)), 4, cPointer(unsafe.Pointer(&got)), &length)
	})
	if allocations != 0 || got != sent {
		t.Errorf("a put and a get made %v allocations and returned %v, with reason %d", allocations, got, call.reason)
	}
}

func TestPanicBecomesAReasonCode(t *testing.T) {
	var call cCall
	emcueMQCMIT(&call, connectToEcho(t))
	if call.comp_code != mq.MQCC_FAILED || call.reason != mq.MQRC_UNEXPECTED_ERROR {
		t.Errorf("a panic gave %d, %d", call.comp_code, call.reason)
	}
}
