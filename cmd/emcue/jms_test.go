package main

import (
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

func (s *site) connectForJMS(family byte) connection {
	s.Helper()
	link, result := dial.Local(dial.GoHost{}, s.qm1().Socket(), "QM1", &link.ConnectCall{Family: mq.ID{family}, ClientID: "id"})
	s.wantReason(result, mq.MQRC_NONE)
	s.Cleanup(link.Abandon)
	return connection{link, s}
}

// durableConsumer is shared, or else has noLocal.
func (c connection) durableConsumer(name string, shared bool) mq.Hobj {
	c.site.Helper()
	call := link.SubscribeCall{SD: mq.SD{
		Options: mq.MQSO_CREATE | mq.MQSO_DURABLE | mq.MQSO_MANAGED, ObjectString: mq.VarString{Text: "news"},
		SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1, JMSName: name, Shared: shared, NoLocal: !shared,
	}}
	c.site.wantReason(c.Subscribe(&call), mq.MQRC_NONE)
	return call.Destination
}

func (s *site) killWithJMSSubscriptions(serve func() *process) {
	server, c := serve(), s.connectForJMS(1)
	c.durableConsumer("shared", true)
	c.durableConsumer("nolocal", false)
	c.put(topic("news"), "own", mq.MQPER_PERSISTENT, mq.MQPMO_RETAIN)
	s.connect().put(topic("news"), "other", mq.MQPER_PERSISTENT, 0)
	server.signal(syscall.SIGKILL)
	server.wantEnd("signal: killed")

	serve()
	c = s.connectForJMS(2)
	c.put(topic("news"), "later", mq.MQPER_PERSISTENT, 0)
	c.durableConsumer("shared", true)
	c.wantMessages(c.durableConsumer("shared", true), "own", "other", "later")
	c.wantMessages(c.durableConsumer("nolocal", false), "other")
	c.wantMessages(c.durableConsumer("new", false))
}

func TestJMSSubscriptionsOutliveAKill(t *testing.T) {
	s := newSite(t)
	s.killWithJMSSubscriptions(s.serve)
}
