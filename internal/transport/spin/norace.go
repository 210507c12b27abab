//go:build !race

package spin

// RaceRelease comes before bytes are made visible to the other end.
func RaceRelease() {}

// RaceAcquire comes after bytes are taken from the other end.
func RaceAcquire() {}
