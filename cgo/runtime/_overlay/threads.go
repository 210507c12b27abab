package runtime

// Go starts a thread whenever a processor has work and no thread is idle. The core has a processor for each of the
// host's threads, so a collection would start dozens. Here the processor waits for a thread to become idle instead,
// which to the scheduler looks like a thread that is slow to start.

// maxWorkers and the runtime's two service threads make GO_THREADS in threads.c. Three workers are enough for
// progress: one may sleep in the poller and one may be stopping the world. The others may be blocked in getaddrinfo.
const maxWorkers = 6

// sched.lock guards these.
var (
	workers = 1 // the thread that starts the runtime
	// waiting is a ring, served in order so that no processor holds up a collection for long.
	// It has room for more than maxProcessors in cgo/core.
	waiting [256]struct {
		processor puintptr
		spinning  bool
	}
	firstWaiting, nextWaiting uint8
)

// newm starts a thread for pp. Only a service thread has no processor, and only a spinning worker has an fn.
func newm(fn func(), pp *p, id int64) {
	if pp == nil || !awaitWorker(pp, fn != nil, id) {
		go_newm(fn, pp, id)
	}
}

// awaitWorker queues pp, unless there is room for another worker.
func awaitWorker(pp *p, spinning bool, id int64) bool {
	lock(&sched.lock)
	if workers < maxWorkers {
		workers++
		unlock(&sched.lock)
		return false
	}
	if id >= 0 {
		sched.nmfreed++ // the caller has already counted the thread
	}
	waiting[nextWaiting].processor.set(pp)
	waiting[nextWaiting].spinning = spinning
	nextWaiting++
	if mp := mget(); mp != nil { // it has become idle since the caller looked
		mput(mp)
	}
	unlock(&sched.lock)
	return true
}

// mput takes a thread that has nothing to do. The caller holds sched.lock.
func mput(mp *m) {
	if firstWaiting == nextWaiting {
		go_mput(mp)
		return
	}
	mp.nextp, mp.spinning = waiting[firstWaiting].processor, waiting[firstWaiting].spinning
	firstWaiting++
	notewakeup(&mp.park)
}
