package cluster

import (
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/route"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file sends unbound messages to another instance of their queue, when their member is away.
//
// They wait under a key of their own, and are numbered only while their member is running. A message that has a number is never rerouted,
// since the member may have it already. Rerouting removes a message and puts it again in one commit. So each arrives once.

// rerouteRest is how many times its own length a search waits before the next, so that a backlog with nowhere to go costs little.
const rerouteRest = 20

// takesUnbound reports whether unbound messages may be numbered. A queue manager with no store cannot keep them past its end.
func (s *sender) takesUnbound() bool {
	c := s.cluster
	return c.Running(s.to.name) || c.draining.Load() && !c.Env.Journal.Durable()
}

func (c *Cluster) isReachable(name string) bool {
	m := c.member(name)
	return m != nil && !c.isAway(m) && !c.isBlocked(name)
}

// rerouteIfAway fails only if the store does.
func (s *sender) rerouteIfAway() error {
	c, began := s.cluster, time.Now()
	if c.isReachable(s.to.name) || began.Before(s.nextReroute) || c.xmitq.Definition().Int(mq.MQIA_INHIBIT_GET) != 0 {
		return nil
	}
	stayed, err := s.reroute()
	if stayed > 0 {
		s.nextReroute = time.Now().Add(rerouteRest * time.Since(began))
	}
	return err
}

// sighting is a queue.Receiver that notes which message was browsed, and where it is going.
type sighting struct {
	token [16]byte
	to    address
}

func (g *sighting) Receive(e *queue.Entry, _ []*queue.Entry) int {
	g.token, g.to = e.Token(), address{}
	if _, _, found := header.Transmitted(&e.MD, e.Body.Data); found {
		g.to.qName, g.to.qmgrName = header.TransmittedTo(e.Body.Data)
	}
	return 1
}

// reroute moves each of the member's unbound messages that has somewhere else to go, and returns how many have not.
func (s *sender) reroute() (stayed int, err error) {
	c := s.cluster
	browser, result := c.xmitq.Queue.Open(queue.Access{})
	if result.Failed() {
		return 0, failure(result)
	}
	defer browser.Close()
	unit, bytes := c.Env.Journal.Immediate(), 0
	var seen sighting
	for c.lifetime.Err() == nil {
		browse := queue.Request{Options: mq.MQGMO_BROWSE_NEXT, Match: byKey(catalog.UnboundKey(s.to.name)), Receiver: &seen}
		if result = browser.Get(&browse); result.Failed() || browse.Found == nil {
			break
		}
		moved := s.move(unit, &seen)
		if moved == 0 {
			stayed++
		}
		if bytes += moved; bytes >= fullBatchBytes {
			if bytes = 0; unit.Commit().Failed() {
				break
			}
		}
	}
	unit.Commit() // if there is no room the messages stay, and a failure of the store ends the queue manager
	return stayed, failure(result)
}

// move adds one message's rerouting to a unit, and returns its length, or 0 if it stays.
func (s *sender) move(unit *uow.Unit, seen *sighting) int {
	r, result := s.cluster.Router.Resolve(seen.to.qmgrName, seen.to.qName)
	if result.Failed() {
		return 0
	}
	defer r.Release()
	if r, _ = r.Bind(mq.MQOO_BIND_NOT_FIXED); !s.leadsElsewhere(r) {
		return 0
	}
	old, _ := s.unbound.Take(queue.Match{Match: mq.Match{Token: seen.token}})
	if old == nil {
		return 0
	}
	if put, _, isPut := unwrap(old.Message); isPut {
		e := queue.NewEntry()
		e.CopyFrom(put)
		e.SetData(put.Body.Data)
		if !r.DeliverAndReport(unit, e).Failed() {
			unit.Got(old)
			return len(old.Body.Data)
		}
	}
	s.unbound.GiveBack(old)
	return 0
}

// leadsElsewhere reports whether the next message on a route would go to an instance that can take it now.
func (s *sender) leadsElsewhere(r *route.Route) bool {
	next, verdicts := r.Explain()
	return verdicts != nil && !next.Check(mq.MQIA_INHIBIT_PUT).Failed() &&
		(!next.Clustered || next.QMgrName != s.to.name && s.cluster.isReachable(next.QMgrName))
}

func byKey(key mq.ID) queue.Match { return queue.Match{Match: mq.Match{CorrelID: key}} }
