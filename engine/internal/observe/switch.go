// Package observe holds what the observers of programs' calls share: the injected faults, the patterns that choose programs,
// and the switch that keeps calls away from faults and traces while there are none. Events, traces and the error log are below it.
package observe

import "sync/atomic"

// Switch is on while any observer wants to see calls. A call that finds it off does nothing more.
type Switch struct {
	wake       func()
	holders    atomic.Int32
	generation atomic.Int64
}

// NewSwitch returns a switch that is off. wake makes each waiting get look at the generation, and never blocks.
func NewSwitch(wake func()) *Switch { return &Switch{wake: wake} }

// On reports whether calls must be shown.
func (s *Switch) On() bool { return s.holders.Load() != 0 }

// Generation counts the observers that have been added, so that a waiting get can tell that there is a new one.
func (s *Switch) Generation() int64 { return s.generation.Load() }

// Hold keeps the switch on until a Release, for an observer that wants none of the gets that are already waiting.
func (s *Switch) Hold() { s.holders.Add(1) }

// Add is Hold, and also has the waiting gets shown afresh. It returns the new generation.
func (s *Switch) Add() int64 {
	s.Hold()
	generation := s.generation.Add(1)
	s.wake()
	return generation
}

// Release undoes one Hold or Add.
func (s *Switch) Release() { s.holders.Add(-1) }
