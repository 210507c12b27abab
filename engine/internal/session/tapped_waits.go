package session

// A consumer spends its life in one waiting get. Were that left alone, a fault or a trace would miss the very call
// that a test is looking at. So the wait is ended, unseen by the program, and the get is made again through the taps.

import (
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/observe/tap"
	"github.com/emcue-mq/emcue/engine/internal/observe/trace"
	"github.com/emcue-mq/emcue/internal/mq"
)

// tapState is a session's part in the taps.
type tapState struct {
	taps *tap.Switch
	// hasTaps is set for a session behind a tapped, and tool for one of emcue's own tools.
	hasTaps atomic.Bool
	tool    bool
	// trace is set along with hasTaps, under mu.
	trace *trace.Source
	// eraSeen is the switch's era when a call last went through the taps.
	eraSeen atomic.Int64
	// waitEnds is the deadline, if it has one, of a wait that ended with errNewEra.
	waitEnds time.Time
}

// errNewEra never reaches a program.
var errNewEra = mq.Fail(-1, "the get must go through the taps again")

// inNewEra may also be true once of a get that has nothing new to meet, which costs it only a second look at its queue.
func (s *Session) inNewEra() bool {
	return s.taps.On() && s.hasTaps.Load() && s.taps.Era() != s.eraSeen.Load()
}

func (s *Session) leaveWait(deadline time.Time) mq.Result {
	s.request.StopWaiting()
	s.waitEnds = deadline
	return errNewEra
}

func (v *Service) wakeWaits() {
	for _, s := range v.all() {
		if s.waitingOn.Load() != nil {
			s.peer.Parker.Unpark()
		}
	}
}

// SettleWaits implements qmgr.Connections.
func (v *Service) SettleWaits() {
	const patience, pause = 5 * time.Second, 100 * time.Microsecond
	era, deadline := v.manager.Taps.Era(), time.Now().Add(patience)
	for _, s := range v.all() {
		for s.waitingOn.Load() != nil && s.hasTaps.Load() && s.taps.On() && s.eraSeen.Load() < era && time.Now().Before(deadline) {
			time.Sleep(pause)
		}
	}
}
