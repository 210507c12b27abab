// Package tap lets a test act on programs' calls, and on the time that they see: it holds the injected faults,
// the clock, and the switch that keeps calls away from faults and traces while there are none.
package tap

import "sync/atomic"

// Switch is on while anything wants to see calls. A call that finds it off does nothing more.
type Switch struct {
	// Wake makes the gets that are waiting look at the era. It never blocks. It is nil until there can be connections.
	Wake func()

	holders atomic.Int32
	era     atomic.Int64
}

// On reports whether calls must be shown.
func (s *Switch) On() bool { return s.holders.Load() != 0 }

// Era rises whenever a get that is already waiting should be shown afresh.
func (s *Switch) Era() int64 { return s.era.Load() }

// Hold keeps the switch on until a Release. It leaves waiting gets as they are.
func (s *Switch) Hold() {
	s.holders.Add(1)
}

// Release undoes one Hold.
func (s *Switch) Release() { s.holders.Add(-1) }

// BeginEra has the gets that are waiting shown afresh.
func (s *Switch) BeginEra() int64 {
	era := s.era.Add(1)
	if s.Wake != nil {
		s.Wake()
	}
	return era
}
