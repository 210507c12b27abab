package uow

import "github.com/emcue-mq/emcue/internal/mq"

// Delivery is a unit that has been written and detached.
type Delivery struct{ *Unit }

// Deliver is Prepare, Write and Detach.
func (u *Unit) Deliver() (Delivery, mq.Result) {
	result := u.Prepare()
	if !result.Failed() {
		result = u.Write()
	}
	return Delivery{u.Detach()}, result
}

// HasReports is HasPuts.
func (d Delivery) HasReports() bool { return d.HasPuts() }

// Confirm is Settle.
func (d Delivery) Confirm() { d.Settle() }

// Restore is Cancel.
func (d Delivery) Restore() mq.Result { return d.Cancel() }
