package runtime

import (
	"internal/runtime/atomic"
	"internal/runtime/syscall/linux"
	"unsafe"
)

// Go's poller keeps two descriptors for ever, even if it only waits for timers. A host that closes them would be
// ended, and one that reuses their numbers would be written to. Here they are open only while a descriptor of the
// library's is being watched, and at other times the poller sleeps on a futex.
var poller struct {
	lock    mutex
	watched int
	inEpoll atomic.Int32 // threads; it rises only under lock
	woken   uint32       // the futex
}

func netpollinit() {}

func netpollopen(fd uintptr, pd *pollDesc) (errno uintptr) {
	lock(&poller.lock)
	first := poller.watched == 0
	if first {
		if errno = openPoller(); errno != 0 {
			unlock(&poller.lock)
			return errno
		}
	}
	errno = go_netpollopen(fd, pd)
	if errno == 0 {
		poller.watched++
	} else if first {
		closePoller()
	}
	unlock(&poller.lock)
	if first && errno == 0 {
		netpollBreak() // from the futex to epoll
	}
	return errno
}

func netpollclose(fd uintptr) uintptr {
	lock(&poller.lock)
	errno := go_netpollclose(fd)
	poller.watched--
	if poller.watched == 0 {
		go_netpollBreak()
		for poller.inEpoll.Load() > 0 {
			usleep(1)
		}
		closePoller()
	}
	unlock(&poller.lock)
	return errno
}

// openPoller returns an error where go_netpollinit would end the process.
func openPoller() uintptr {
	set, errno := linux.EpollCreate1(linux.EPOLL_CLOEXEC)
	if errno != 0 {
		return errno
	}
	bell, errno := linux.Eventfd(0, linux.EFD_CLOEXEC|linux.EFD_NONBLOCK)
	if errno != 0 {
		closefd(set)
		return errno
	}
	epfd, netpollEventFd = set, uintptr(bell)
	netpollWakeSig.Store(0)
	event := linux.EpollEvent{Events: linux.EPOLLIN}
	*(*uintptr)(unsafe.Pointer(&event.Data)) = uintptr(unsafe.Pointer(&netpollEventFd)) // how go_netpoll knows it
	if errno = linux.EpollCtl(set, linux.EPOLL_CTL_ADD, bell, &event); errno != 0 {
		closePoller()
	}
	return errno
}

func closePoller() {
	closefd(int32(netpollEventFd))
	closefd(epfd)
	epfd = -1
}

func netpoll(delay int64) (ready gList, waiters int32) {
	lock(&poller.lock)
	open := poller.watched > 0
	if open {
		poller.inEpoll.Add(1)
	}
	unlock(&poller.lock)
	if open {
		ready, waiters = go_netpoll(delay)
		poller.inEpoll.Add(-1)
	} else if delay != 0 {
		futexsleep(&poller.woken, 0, delay)
		atomic.Store(&poller.woken, 0)
	}
	return ready, waiters
}

// netpollBreak signals both ways, since the sleeper may have chosen its way before the poller opened or closed.
func netpollBreak() {
	if atomic.Cas(&poller.woken, 0, 1) {
		futexwakeup(&poller.woken, 1)
	}
	lock(&poller.lock)
	if poller.watched > 0 {
		go_netpollBreak()
	}
	unlock(&poller.lock)
}
