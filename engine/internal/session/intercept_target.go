package session

import (
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// target is what a call is about. It is worked out before the call, which may close its handle.
type target struct {
	// handle is nil for a call that names its object, or has none.
	handle *handle
	// queues holds each name that the program gave, followed by those that it leads to.
	queues, topics []string
	// resolved is the queue at the end of the last route.
	resolved string
}

func (s *Session) targetOf(c *mqiCall) (t target) {
	switch call := c.args.(type) {
	case *link.OpenCall:
		s.addNamed(&t, &call.OD)
	case *link.CloseCall:
		s.addOpened(&t, call.Handle)
	case *link.PutCall:
		if call.OD != nil {
			s.addNamed(&t, call.OD)
		} else {
			s.addOpened(&t, call.Handle)
		}
	case *link.GetCall:
		s.addOpened(&t, call.Handle)
	case *link.AttributesCall:
		s.addOpened(&t, call.Handle)
	case *link.RequestPublicationsCall:
		s.addOpened(&t, call.Subscription)
	case *link.SubscribeCall:
		s.addSubscribed(&t, call)
	}
	return t
}

func (s *Session) addOpened(t *target, number mq.Hobj) {
	s.handlesMu.Lock()
	t.handle = s.handles[number]
	s.handlesMu.Unlock()
	t.addHandle(t.handle)
}

func (t *target) addHandle(h *handle) {
	switch {
	case h == nil:
		return
	case h.route != nil:
		t.addRoute(h.objectName, h.route)
	case h.publisher != nil:
		t.topics = append(t.topics, h.publisher.Topic)
	}
	if h.subscribedTo != "" {
		t.topics = append(t.topics, h.subscribedTo)
	}
	for _, member := range h.members {
		t.addHandle(member)
	}
}

func (t *target) addRoute(name string, r *route.Route) {
	t.queues = append(t.queues, name)
	if r.Topic != "" {
		t.topics = append(t.topics, r.Topic)
		return
	}
	t.queues, t.resolved = append(t.queues, r.QName), r.QName
	if r.Local != nil {
		t.queues = append(t.queues, r.Local.Definition().Name())
	}
}

func (s *Session) addNamed(t *target, od *mq.OD) {
	switch {
	case od.ObjectType == mq.MQOT_TOPIC:
		s.addTopic(t, od.ObjectName, od.ObjectString.Text)
	case od.ObjectType == mq.MQOT_Q && len(od.Objects) == 0:
		s.addQueue(t, od.ObjectQMgrName, od.ObjectName)
	}
	for _, object := range od.Objects {
		s.addQueue(t, object.ObjectQMgrName, object.ObjectName)
	}
}

func (s *Session) addQueue(t *target, qmgrName, name string) {
	r, result := s.router.Resolve(qmgrName, name)
	if result.Failed() {
		t.queues = append(t.queues, name)
		return
	}
	defer r.Release()
	t.addRoute(name, r)
}

func (s *Session) addTopic(t *target, objectName, text string) {
	if full, result := s.catalog.FullTopic(objectName, text); !result.Failed() {
		t.topics = append(t.topics, full)
	}
}

func (s *Session) addSubscribed(t *target, call *link.SubscribeCall) {
	sd := &call.SD
	if existing, found := s.broker.Find(sd.SubName.Text, mq.ID{}); found && sd.Options&(mq.MQSO_RESUME|mq.MQSO_ALTER) != 0 {
		t.topics = append(t.topics, existing.Topic)
	} else {
		s.addTopic(t, sd.ObjectName, sd.ObjectString.Text)
	}
	if sd.Options&mq.MQSO_MANAGED == 0 {
		s.addOpened(t, call.Destination)
	}
}
