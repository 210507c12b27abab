package client

import (
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
)

// use returns the link, for the call that holds the connection.
func (c *connection) use() link.Link {
	c.linkUsed = true
	return c.link
}

// breakAfter abandons the link of a call that has panicked, which may have sent half a frame or dropped a message.
// That backs out the unit of work. Only a bad pointer that was met before the link was used has changed nothing.
func (c *connection) breakAfter(cause any, linkUsed bool) {
	if linkUsed || !panics.IsFault(cause) {
		c.broken.Store(true)
		c.link.Abandon()
	}
}

// breakOnPanic is deferred by MQCB and MQCTL, to run once they have let go of mu. The panic goes on to their caller.
func (c *connection) breakOnPanic() {
	if cause := recover(); cause != nil {
		c.breakAfter(cause, false) // they read the program's memory before they use the link
		panic(cause)
	}
}

// runGuarded is run, with a second try on a broken link after a panic, so that the callbacks hear of it.
// If that panics too the connection ends, or MQCTL and MQDISC would wait for a thread that has gone.
func (d *dispatcher) runGuarded(thread Thread) {
	run := func() { d.run(thread) }
	panics.Guard(run, panics.Guard(func() {
		d.breakAfter(nil, true)
		run()
	}, func() { Abandon(d.handle) }))()
}

// BreakInProcess breaks every connection to a queue manager in this process. It does not wait, and one that cannot
// be backed out does not keep the others from waking.
func BreakInProcess() {
	for _, c := range connections.all() {
		if c.inProcess {
			go panics.Guard(func() { c.breakAfter(nil, true) }, nil)()
		}
	}
}
