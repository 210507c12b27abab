package main

import (
	"context"
	"slices"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// connection is an application's link to QM1.
type connection struct {
	link.Link
	site *site
}

func (s *site) dial() (link.Link, mq.Result) {
	return dial.Local(dial.GoHost{}, s.qm1().Socket(), "QM1", &link.ConnectCall{QMgrName: "QM1", ApplName: "test"})
}

func (s *site) connect() connection {
	s.Helper()
	link, result := s.dial()
	s.wantReason(result, mq.MQRC_NONE)
	s.Cleanup(link.Abandon)
	return connection{link, s}
}

func (s *site) wantReason(result mq.Result, reason int32) {
	s.Helper()
	if result.Reason != reason {
		s.Fatalf("got %+v, want reason %d", result, reason)
	}
}

func (c connection) mqsc(text string) string {
	c.site.Helper()
	call := link.CommandCall{Text: text}
	c.site.wantReason(c.Command(&call), mq.MQRC_NONE)
	if call.Outcome != link.CommandDone {
		c.site.Fatalf("%s: %s", text, call.Response)
	}
	return call.Response
}

func queue(name string) *mq.OD {
	return &mq.OD{Version: mq.MQOD_VERSION_1, ObjectType: mq.MQOT_Q, ObjectName: name}
}

func topic(text string) *mq.OD {
	return &mq.OD{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_TOPIC, ObjectString: mq.VarString{Text: text}}
}

func (c connection) tryPut(to *mq.OD, body string, persistence, options int32) mq.Result {
	call := link.PutCall{OD: to, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte(body)}
	call.MD.Persistence, call.PMO.Options = persistence, options
	return c.Put(&call)
}

func (c connection) put(to *mq.OD, body string, persistence, options int32) {
	c.site.Helper()
	c.site.wantReason(c.tryPut(to, body, persistence, options), mq.MQRC_NONE)
}

func (c connection) openInput(name string) mq.Hobj {
	c.site.Helper()
	call := link.OpenCall{OD: *queue(name), Options: mq.MQOO_INPUT_SHARED}
	c.site.wantReason(c.Open(&call), mq.MQRC_NONE)
	return call.Handle
}

// subscribe creates or resumes the durable subscription KEPT, and returns its managed queue.
func (c connection) subscribe(options int32) mq.Hobj {
	c.site.Helper()
	call := link.SubscribeCall{SD: mq.SD{
		Version: mq.MQSD_VERSION_1, Options: options | mq.MQSO_DURABLE | mq.MQSO_MANAGED,
		ObjectString: mq.VarString{Text: "news"}, SubName: mq.VarString{Text: "KEPT"},
		SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
	}}
	c.site.wantReason(c.Subscribe(&call), mq.MQRC_NONE)
	return call.Destination
}

func (c connection) get(from mq.Hobj, options int32) (string, mq.Result) {
	call := link.GetCall{Handle: from, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: 100}
	call.GMO.Options, call.GMO.WaitInterval = options, int32(patience.Milliseconds())
	result := c.Get(context.Background(), &call)
	return string(call.Data), result
}

// getLater starts a waiting get. Whether or not it has reached the queue manager yet, the same result is due.
func (c connection) getLater(from mq.Hobj, options int32) <-chan mq.Result {
	ended := make(chan mq.Result, 1)
	go func() {
		_, result := c.get(from, options|mq.MQGMO_WAIT)
		ended <- result
	}()
	return ended
}

// wantMessages empties a queue and compares what it held.
func (c connection) wantMessages(from mq.Hobj, want ...string) {
	c.site.Helper()
	var got []string
	body, result := c.get(from, mq.MQGMO_NO_SYNCPOINT)
	for ; !result.Failed(); body, result = c.get(from, mq.MQGMO_NO_SYNCPOINT) {
		got = append(got, body)
	}
	c.site.wantReason(result, mq.MQRC_NO_MSG_AVAILABLE)
	if !slices.Equal(got, want) {
		c.site.Fatalf("the queue held %q, want %q", got, want)
	}
}
