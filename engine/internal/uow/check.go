package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/queue"
)

// checkEnd panics if a unit that is about to show its results breaks an invariant.
func (u *Unit) checkEnd(committed bool) {
	queue.Require(u.staged == 0 && len(u.charges) == 0, "a unit that has ended holds no memory or disk space", int(u.staged), len(u.charges))
	if !committed {
		return
	}
	promised := u.handoff != queue.Handoff{}
	queue.Require(!promised || len(u.puts) <= 1, "only a unit's one message goes straight to a get", len(u.puts))
	for _, e := range u.puts {
		stored := e.Record != nil
		queue.Require(stored == (u.journal.Durable() && mustStore(e)) || promised, "a message is stored before it is seen, if it is persistent", int(e.ID()))
		queue.Require(!stored || e.Record.Records.Load() > 0, "a stored message keeps its body", int(e.ID()))
	}
	for _, e := range u.gets {
		queue.Require(e.Record == nil || e.Record.Records.Load() >= 0, "a body is released once for each record", int(e.ID()))
	}
}
