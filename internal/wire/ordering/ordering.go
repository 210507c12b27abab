//go:build !race

// Package ordering tells the race detector that what is received was sent earlier. It knows this of Go's own reads and writes,
// but not of shared memory or raw system calls, and would report races in programs that take turns by messages.
package ordering

// Sending comes before bytes are made visible to the other end.
func Sending() {}

// Received comes after bytes are taken from the other end.
func Received() {}
