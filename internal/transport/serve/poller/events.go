package poller

import (
	"errors"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// events reports which sockets have something new. They are kept from Go's own poller, which would wake a thread for
// each packet. It watches only the alarm, a second set that holds the first and is armed only during a sleep.
type events struct {
	set   int
	alarm *os.File
	raw   syscall.RawConn
	found [128]unix.EpollEvent
	// onAlarm is armOrDisarm, bound once so that a sleep does not allocate.
	onAlarm func(uintptr) bool
	// armed is set from arming until the alarm has been heard; sleeping, only during a sleep.
	armed, sleeping bool
}

const (
	edgeTriggered = 1 << 31
	input         = unix.EPOLLIN | unix.EPOLLRDHUP | edgeTriggered
	hangUps       = unix.EPOLLRDHUP | unix.EPOLLHUP | unix.EPOLLERR
)

// PeerHungUp reports, without waiting, whether the other end has closed a socket.
func PeerHungUp(fd int) bool {
	socket := [1]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}
	for {
		if n, err := unix.Poll(socket[:], 0); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

func newEvents() (*events, error) {
	set, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	alarm, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, errors.Join(err, unix.Close(set))
	}
	err = errors.Join(unix.SetNonblock(alarm, true), unix.EpollCtl(alarm, unix.EPOLL_CTL_ADD, set, &unix.EpollEvent{}))
	e := &events{set: set, alarm: os.NewFile(uintptr(alarm), "poller")}
	e.onAlarm = e.armOrDisarm
	if err == nil {
		e.raw, err = e.alarm.SyscallConn()
	}
	if err == nil {
		err = e.alarm.SetReadDeadline(time.Time{}) // fails if Go's poller has refused it
	}
	if err != nil {
		e.close()
		return nil, err
	}
	return e, nil
}

func (e *events) watch(operation int, c *Conn, wanted uint32) error {
	return unix.EpollCtl(e.set, operation, c.fd, &unix.EpollEvent{Events: wanted, Fd: c.id})
}

// take never waits. Its result is valid until the next.
func (e *events) take() []unix.EpollEvent {
	n, _, errno := unix.RawSyscall6(unix.SYS_EPOLL_PWAIT, uintptr(e.set), uintptr(unsafe.Pointer(&e.found)), uintptr(len(e.found)), 0, 0, 0)
	if errno != 0 {
		return nil
	}
	return e.found[:n]
}

// sleep returns once there may be events, or at an interrupt.
func (e *events) sleep() {
	e.sleeping = false
	if e.raw.Read(e.onAlarm) != nil {
		_ = e.alarm.SetReadDeadline(time.Time{}) // it is open
	}
}

func (e *events) armOrDisarm(alarm uintptr) (awake bool) {
	if e.armed { // an event that is left in the alarm would silence the next
		_, _ = unix.EpollWait(int(alarm), e.found[:1], 0)
	}
	e.armed = !e.sleeping
	if e.sleeping {
		return true
	}
	e.sleeping = true
	return unix.EpollCtl(int(alarm), unix.EPOLL_CTL_MOD, e.set, &unix.EpollEvent{Events: unix.EPOLLIN | unix.EPOLLONESHOT}) != nil
}

// interrupt ends the sleep in progress, or else the next.
func (e *events) interrupt() { _ = e.alarm.SetReadDeadline(time.Unix(1, 0)) } // it is open

func (e *events) close() { _, _ = e.alarm.Close(), unix.Close(e.set) } // neither holds data
