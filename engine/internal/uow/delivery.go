package uow

import (
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Delivery is a get outside syncpoint that is durable, and can still be undone. It may outlive its connection.
//
// A crash leaves it committed, so a message that a program has received never comes back. Until Confirm, its puts,
// which are its reports, are stored and unseen, and the store keeps its messages' bodies without their records.
type Delivery struct{ unit *Unit }

// Deliver is Commit for a unit that holds one get, except that it shows nothing, and leaves that to the delivery.
func (u *Unit) Deliver() (Delivery, mq.Result) {
	for _, e := range u.puts {
		if u.journal.Durable() && mustStore(e) {
			u.journal.addMessage(&u.batch, e)
		}
	}
	u.deleteRecords(u.gets)
	if result := u.writeCommit(); result.Failed() {
		u.forgetPutRecords()
		u.finish(false)
		return Delivery{}, result
	}
	for _, e := range u.gets {
		e.Detach()
	}
	u.unstage()
	u.endCharges(0, true)
	d := Delivery{&Unit{BeforeSync: u.BeforeSync, journal: u.journal, puts: u.puts, gets: u.gets, callbacks: u.callbacks}}
	u.puts, u.gets, u.callbacks, u.batch = nil, nil, nil, store.Batch{}
	return d, mq.OK
}

// HasReports reports whether the get has put any.
func (d Delivery) HasReports() bool { return len(d.unit.puts) > 0 }

// Confirm shows the reports, and lets the messages go. It does not wait for the store.
func (d Delivery) Confirm() {
	u := d.attach()
	for _, e := range u.gets {
		e.SoleRecord = false // its body did not go with its record, and so must be released as a shared one is
	}
	u.releaseGets()
	u.finish(true)
}

// Restore returns the messages to their places and withdraws the reports, in one batch.
// If that fails, the messages are back in memory only.
func (d Delivery) Restore() mq.Result {
	u := d.attach()
	u.deleteRecords(u.puts)
	result := u.storeAgain(u.gets)
	if result.Failed() {
		u.journal.Discard(u.puts)
	} else {
		u.forgetPutRecords()
	}
	u.finish(false)
	return result
}

func (d Delivery) attach() *Unit {
	for _, e := range d.unit.gets {
		e.Attach()
	}
	return d.unit
}

func (u *Unit) deleteRecords(entries []*queue.Entry) {
	for _, e := range entries {
		if e.Record != nil {
			u.batch.Delete(store.Messages, store.Key(e.ID()))
		}
	}
}
