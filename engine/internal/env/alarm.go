package env

import (
	"sync"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
)

// At returns a channel that closes when Now reaches a deadline, by itself or because the clock is advanced.
// Its caller calls stop once it no longer waits.
func (e *Env) At(deadline time.Time) (due <-chan struct{}, stop func()) {
	rung := make(chan struct{})
	timer := time.AfterFunc(deadline.Sub(e.Now()), panics.GuardEngine(sync.OnceFunc(func() { close(rung) })))
	c := e.Clock
	if c == nil {
		return rung, func() { timer.Stop() }
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alarms[timer] = deadline
	timer.Reset(deadline.Sub(c.Now())) // in case the clock has just been advanced
	return rung, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.alarms, timer)
		timer.Stop()
	}
}

func (c *Clock) resetAlarms() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for timer, deadline := range c.alarms {
		timer.Reset(deadline.Sub(c.Now()))
	}
}
