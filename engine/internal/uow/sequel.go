package uow

// callback is something to do once the outcome of a put is known.
type callback struct {
	put Savepoint
	run func(committed bool)
}

// AfterPut calls run once the latest put has been committed, backed out or undone, with no queue locked. run must not use u.
func (u *Unit) AfterPut(run func(committed bool)) {
	u.callbacks = append(u.callbacks, callback{u.Savepoint() - 1, run})
}

func (u *Unit) runCallbacks(since Savepoint, committed bool) {
	kept := len(u.callbacks)
	for kept > 0 && u.callbacks[kept-1].put >= since {
		kept--
	}
	for _, s := range u.callbacks[kept:] {
		s.run(committed)
	}
	clear(u.callbacks[kept:])
	u.callbacks = u.callbacks[:kept]
}
