//go:build !race && !invariants

package queue

// Checked says whether this build checks the invariants of queues and units of work as it runs.
const Checked = false
