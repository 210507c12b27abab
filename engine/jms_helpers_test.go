package engine_test

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// family is a JMS connection.
type family struct {
	id       mq.ID
	clientID string
}

func newFamily(clientID string) family {
	f := family{clientID: clientID}
	rand.Read(f.id[:])
	return f
}

// jmsSession is one connection of a family. It makes the calls that the protocol's page gives for JMS.
type jmsSession struct {
	t *testing.T
	link.Link
}

func (r *rig) session(f family) jmsSession {
	t := r.t.(*testing.T)
	t.Helper()
	call := &link.ConnectCall{ApplName: "jms", Family: f.id, ClientID: f.clientID}
	conn, result := link.Lookup(r.qmgr.Name()).Connect(call, link.Peer{UID: os.Geteuid(), Parker: link.NewParker()})
	gives(t, result, mq.MQRC_NONE, "")
	return jmsSession{t, conn}
}

// wanted is the arguments of one of JMS's methods that make a consumer.
type wanted struct {
	name, topic, selector    string
	durable, shared, noLocal bool
}

func (w wanted) sd() mq.SD {
	sd := mq.SD{
		Options: mq.MQSO_CREATE | mq.MQSO_MANAGED, SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
		JMSName: w.name, Shared: w.shared, NoLocal: w.noLocal,
	}
	sd.ObjectString.Text, sd.SelectionString.Text = w.topic, w.selector
	if w.durable {
		sd.Options |= mq.MQSO_DURABLE
	}
	return sd
}

type consumer struct {
	jmsSession
	*link.SubscribeCall
}

func (s jmsSession) tryConsumer(w wanted) (consumer, mq.Result) {
	call := &link.SubscribeCall{SD: w.sd()}
	return consumer{s, call}, s.Subscribe(call)
}

func (s jmsSession) consumer(w wanted) consumer {
	s.t.Helper()
	c, result := s.tryConsumer(w)
	gives(s.t, result, mq.MQRC_NONE, "")
	return c
}

func (s jmsSession) refusesConsumer(w wanted, reason int32, why string) {
	s.t.Helper()
	_, result := s.tryConsumer(w)
	gives(s.t, result, reason, why)
}

func (s jmsSession) unsubscribe(name string) mq.Result {
	return s.Subscribe(&link.SubscribeCall{SD: mq.SD{JMSName: name, Unsubscribe: true}})
}

// publish sends a persistent message for each word in bodies.
func (s jmsSession) publish(topic, bodies string, options int32) {
	s.t.Helper()
	for body := range strings.FieldsSeq(bodies) {
		call := &link.PutCall{OD: &mq.OD{ObjectType: mq.MQOT_TOPIC}, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: []byte(body)}
		call.OD.ObjectString.Text, call.MD.Persistence, call.PMO.Options = topic, mq.MQPER_PERSISTENT, options
		gives(s.t, s.Put(call), mq.MQRC_NONE, "")
	}
}

// receive returns "" if there is no message.
func (c consumer) receive(options int32) string {
	c.t.Helper()
	call := &link.GetCall{Handle: c.Destination, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: 100}
	call.GMO.Options = options | mq.MQGMO_NO_PROPERTIES
	if result := c.Get(c.t.Context(), call); result.Reason != mq.MQRC_NO_MSG_AVAILABLE {
		gives(c.t, result, mq.MQRC_NONE, "")
	}
	return string(call.Data)
}

// expect drains the subscription, and compares its bodies with those in want, which blanks separate.
func (c consumer) expect(want string) consumer {
	c.t.Helper()
	var bodies []string
	for body := c.receive(0); body != ""; body = c.receive(0) {
		bodies = append(bodies, body)
	}
	if got := strings.Join(bodies, " "); got != want {
		c.t.Errorf("subscription %q held %q, want %q", c.SD.SubName.Text, got, want)
	}
	return c
}

func (c consumer) close() {
	c.t.Helper()
	for _, handle := range []mq.Hobj{c.Subscription, c.Destination} {
		gives(c.t, c.Close(&link.CloseCall{Handle: handle}), mq.MQRC_NONE, "")
	}
}
