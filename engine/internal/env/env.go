// Package env holds what is fixed when a queue manager starts, and what all its parts share:
// its name, clock, identifiers, journal, memory, limits and error log.
package env

import (
	"cmp"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/engine/internal/uow"
	"github.com/emcue-mq/emcue/internal/host/capacity"
)

// Env is the environment of one queue manager.
type Env struct {
	Name    string
	Now     func() time.Time
	IDs     *message.IDs
	Journal *uow.Journal
	Limits  Limits
	// Clock is what Now reads, and is nil unless that can be advanced.
	Clock *Clock
	// Log may be nil.
	Log *errorlog.Log
	// Queues is the part that every queue is given.
	Queues queue.Env

	discards discardCounts
}

// Limits are the most of each that a queue manager takes on. What a store already holds is always loaded.
type Limits struct {
	Connections, Objects, Subscriptions int
}

const (
	// programBytes is about what a queue manager takes with nothing in it.
	programBytes = 32 << 20
	// budgetPercent of the rest is counted out. The remainder is for the higher tiers of queue.Memory, and for garbage.
	budgetPercent = 45
	// roomyBytes is how much memory messages may take before stored ones leave it.
	roomyBytes = 32 << 20
)

// New reads the limits from the process's variables and the system.
// onExpiry is told, a batch at a time, of the messages that leave a queue without being got and need expiry reports.
func New(name string, journal *uow.Journal, now func() time.Time, log *errorlog.Log, onExpiry func([]queue.Expired)) (*Env, error) {
	e := &Env{Name: name, Now: now, IDs: message.NewIDs(name, now()), Journal: journal, Log: log}
	e.Queues = queue.Env{Now: now, Sequence: &journal.Sequence, Read: journal.Read, Discard: func(entries []*queue.Entry) {
		e.Memory().Pace(entries, func(batch []*queue.Entry, expired []queue.Expired) {
			if expired != nil {
				onExpiry(expired)
			}
			journal.Discard(batch)
		})
	}}
	return e, e.readLimits()
}

func (e *Env) readLimits() error {
	var errs [4]error
	var limit capacity.Cap
	limit, errs[0] = capacity.Memory()
	e.Limits.Connections, errs[1] = capacity.Count("EMCUE_MAX_CONNECTIONS", 100_000)
	e.Limits.Objects, errs[2] = capacity.Count("EMCUE_MAX_OBJECTS", 2_000_000)
	e.Limits.Subscriptions, errs[3] = capacity.Count("EMCUE_MAX_SUBSCRIPTIONS", 2_000_000)
	memory := e.Memory()
	memory.Limit = (limit.Bytes - programBytes) / 100 * budgetPercent
	memory.Source = fmt.Sprintf("%s, which gives it %d MB in all", limit.Source, limit.Bytes>>20)
	memory.Roomy = min(roomyBytes, memory.Limit/8)
	return cmp.Or(errs[:]...)
}

// Memory returns the count of the memory that messages take.
func (e *Env) Memory() *queue.Memory { return &e.Queues.Memory }
