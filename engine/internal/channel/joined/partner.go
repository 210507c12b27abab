package joined

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// call is a channel that is looking for its other end.
type call struct {
	from    *qmgr.Manager
	channel *attr.Object
}

// Partner finds the queue manager at the other end of a channel that calls, among those that are joined with from.
func Partner(from *qmgr.Manager, channel *attr.Object) (*qmgr.Manager, *mca.Ending) {
	c := call{from, channel}
	candidates := those(from.Joined, c.matches)
	if len(candidates) == 0 {
		candidates = those(from.Joined, c.wouldDefine)
	}
	if len(candidates) == 0 {
		return nil, c.unmatched()
	}
	for _, clue := range []func(*qmgr.Manager) bool{c.namesTransmitQueue, c.isRemoteQMgr, c.listensOnPort, c.isHost} {
		if fitting := those(candidates, clue); len(fitting) > 0 {
			candidates = fitting
		}
	}
	if len(candidates) > 1 {
		return nil, &mca.Ending{Cause: mca.Unreachable, Why: fmt.Sprintf(
			"%s each have a channel named %s, and nothing tells them apart; name its transmission queue after one, or give that one a listener with CONNAME's port",
			names(candidates), channel.Name())}
	}
	return candidates[0], nil
}

func those(managers []*qmgr.Manager, wanted func(*qmgr.Manager) bool) []*qmgr.Manager {
	return slices.DeleteFunc(slices.Clone(managers), func(m *qmgr.Manager) bool { return !wanted(m) })
}

func names(managers []*qmgr.Manager) string {
	var all []string
	for _, m := range managers {
		all = append(all, m.Name())
	}
	return strings.Join(all, ", ")
}

// farEnd returns another queue manager's channel of the same name, or nil.
func (c call) farEnd(m *qmgr.Manager) *attr.Object {
	if m == c.from {
		return nil
	}
	return m.Lookup(attr.ClassChannel, c.channel.Name())
}

func (c call) matches(m *qmgr.Manager) bool {
	far := c.farEnd(m)
	return far != nil && mca.Answers(far, c.channel)
}

// wouldDefine reports whether CHAD lets m define the receiver when it is called.
func (c call) wouldDefine(m *qmgr.Manager) bool {
	return m != c.from && !c.requests() && c.farEnd(m) == nil && m.Catalog.QMgr().Int(mq.MQIA_CHANNEL_AUTO_DEF) == mq.MQCHAD_ENABLED
}

func (c call) unmatched() *mca.Ending {
	wanted := "RCVR"
	if c.requests() {
		wanted = "SVR"
	}
	if others := those(c.from.Joined, func(m *qmgr.Manager) bool { return c.farEnd(m) != nil }); len(others) > 0 {
		return &mca.Ending{Cause: mca.WrongType, Why: fmt.Sprintf("the channel %s on %s is not of a type that can be its partner; make it CHLTYPE(%s)",
			c.channel.Name(), names(others), wanted)}
	}
	return &mca.Ending{Cause: mca.NoChannel, Why: fmt.Sprintf(
		"no other queue manager of this run has a channel named %s; add the one that has it, or define it there with CHLTYPE(%s)", c.channel.Name(), wanted)}
}

func (c call) requests() bool { return c.channel.Int(mq.MQIACH_CHANNEL_TYPE) == mq.MQCHT_REQUESTER }

// ends says which way messages would flow, and from which transmission queue, if m were the partner.
func (c call) ends(m *qmgr.Manager) (sender, receiver *qmgr.Manager, xmitq string) {
	if !c.requests() {
		return c.from, m, c.channel.Text(mq.MQCACH_XMIT_Q_NAME)
	}
	if far := c.farEnd(m); far != nil { // it may have been deleted meanwhile
		xmitq = far.Text(mq.MQCACH_XMIT_Q_NAME)
	}
	return m, c.from, xmitq
}

func (c call) namesTransmitQueue(m *qmgr.Manager) bool {
	_, receiver, xmitq := c.ends(m)
	return xmitq == receiver.Name()
}

func (c call) isRemoteQMgr(m *qmgr.Manager) bool {
	sender, receiver, xmitq := c.ends(m)
	return slices.ContainsFunc(sender.List(attr.ClassQueue), func(d *attr.Object) bool {
		return d.Kind() == attr.QRemote && d.Text(mq.MQCA_REMOTE_Q_MGR_NAME) == receiver.Name() &&
			cmp.Or(d.Text(mq.MQCA_XMIT_Q_NAME), sender.Catalog.QMgr().Text(mq.MQCA_DEF_XMIT_Q_NAME)) == xmitq
	})
}

// address reads CONNAME's first address loosely, since it may hold a placeholder.
func (c call) address() (host, port string) {
	first, _, _ := strings.Cut(c.channel.Text(mq.MQCACH_CONNECTION_NAME), ",")
	host, port, _ = strings.Cut(first, "(")
	return strings.TrimSpace(host), cmp.Or(strings.Trim(port, " )"), defaultPort)
}

const defaultPort = "1414"

func (c call) listensOnPort(m *qmgr.Manager) bool {
	_, port := c.address()
	return slices.ContainsFunc(m.List(attr.ClassListener), func(d *attr.Object) bool {
		// Every queue manager has the shipped listeners, so they say nothing until they are given another port.
		own := fmt.Sprint(d.Int(mq.MQIACH_PORT))
		shipped := strings.HasPrefix(d.Name(), "SYSTEM.") || d.Name() == "DEV.LISTENER.TCP"
		if own == "0" {
			own = defaultPort
		}
		return d.Kind() == attr.TCPListener && own == port && (!shipped || own != defaultPort)
	})
}

// isHost suits scripts for containers, whose hosts are named after their queue managers.
func (c call) isHost(m *qmgr.Manager) bool {
	host, _ := c.address()
	label, _, _ := strings.Cut(host, ".")
	return strings.EqualFold(label, m.Name())
}
