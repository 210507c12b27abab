// Package invariants turns on the engine's checks of its own state, in builds with the race detector or the tag invariants.
// Callers test Enabled first, so that other builds leave the checks out.
package invariants

import (
	"fmt"
	"slices"
)

// Require panics unless an invariant holds.
func Require(holds bool, invariant string, evidence ...int) {
	if !holds {
		panic(fmt.Sprintf("broken invariant: %s %v", invariant, slices.Clone(evidence))) // the copy spares the callers an allocation
	}
}
