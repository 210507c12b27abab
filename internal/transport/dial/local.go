// Package dial is the client's end of a connection. It reaches a queue manager through a Unix socket or TCP,
// and returns a Link whose calls cross as frames.
package dial

import (
	"errors"
	"io"
	"net"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/shm"
	"github.com/emcue-mq/emcue/internal/transport/spin"
)

// Local connects to the queue manager called qmgrName, which listens on a Unix socket.
func Local(host Host, socketPath, qmgrName string, call *link.ConnectCall) (link.Link, mq.Result) {
	return localWithin(transport.ConnectTimeout, host, socketPath, qmgrName, call)
}

func localWithin(timeout time.Duration, host Host, socketPath, qmgrName string, call *link.ConnectCall) (link.Link, mq.Result) {
	fd, err := connectSocket(socketPath, timeout)
	if err != nil {
		return nil, explainDial(err, socketPath, qmgrName)
	}
	memory := offerMemory(host, fd)
	defer func() { memory.Release() }()
	socket, err := spinIfNear(host, fd)
	if err != nil {
		return nil, explainDial(err, socketPath, qmgrName)
	}
	stream := newStreamCarrier(socket, socket)
	link := &Link{carrier: stream, qmgrName: qmgrName}
	// A Host's socket has no deadlines, but closing it ends a read.
	watchdog := time.AfterFunc(timeout, panics.Guard(link.Abandon, nil))
	var result mq.Result
	if err := stream.greet(memory != nil); err != nil {
		result = explainDial(err, socketPath, qmgrName)
	} else {
		result = link.connect(call)
	}
	if !watchdog.Stop() {
		result = mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE,
			"queue manager %s did not answer within %v; check that its process is not suspended", qmgrName, timeout)
	}
	if result.Failed() {
		link.Abandon()
		return nil, result
	}
	if call.SharedMemory && memory != nil {
		if spinning, ok := socket.(*spinningSocket); ok { // a doorbell is listened for only once spinning has failed
			socket = spinning.TryReader
		}
		inMemory := shm.NewClient(memory, socket, host.Yield)
		stream, memory = newStreamCarrier(inMemory, inMemory), nil
		link.carrier = stream
	}
	return link, result
}

// connectSocket returns a blocking socket that is connected to path.
func connectSocket(path string, timeout time.Duration) (int, error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return -1, err
	}
	err = transport.WithAddress(path, func(address string) error {
		// The send timeout also bounds a connect, which blocks while the listener's backlog is full.
		limit := unix.NsecToTimeval(timeout.Nanoseconds())
		if err := unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &limit); err != nil {
			return err
		}
		for {
			if err := unix.Connect(fd, &unix.SockaddrUnix{Name: address}); !errors.Is(err, unix.EINTR) {
				return err
			}
		}
	})
	if err == nil {
		err = unix.SetsockoptTimeval(fd, unix.SOL_SOCKET, unix.SO_SNDTIMEO, &unix.Timeval{})
	}
	if err != nil {
		_ = unix.Close(fd) // the first error is the one to report
		return -1, err
	}
	return fd, nil
}

func explainDial(err error, socketPath, qmgrName string) mq.Result {
	switch {
	case errors.Is(err, unix.ENOENT), errors.Is(err, unix.ECONNREFUSED):
		return mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE, "queue manager %s is not running; start it with strmqm %[1]s", qmgrName)
	case errors.Is(err, unix.EACCES), errors.Is(err, unix.EPERM):
		return mq.Failf(mq.MQRC_NOT_AUTHORIZED,
			"this user cannot reach %q; run as the owner of queue manager %s, or get leave to enter its folders", socketPath, qmgrName)
	case OutOfDescriptors(err):
		return ExplainDescriptors(err, "queue manager "+qmgrName)
	case errors.Is(err, unix.ENOMEM):
		return explainMemory(err, "queue manager "+qmgrName)
	}
	return mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE, "cannot connect to queue manager %s at %q: %v", qmgrName, socketPath, err)
}

// OutOfDescriptors reports whether err says that this process can open no more files.
func OutOfDescriptors(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE)
}

// ExplainDescriptors is the result of a connect that such an error has stopped.
func ExplainDescriptors(err error, target string) mq.Result {
	return mq.Failf(mq.MQRC_RESOURCE_PROBLEM, "cannot connect to %s: %v; close some, or raise ulimit -n", target, err)
}

func explainMemory(err error, target string) mq.Result {
	return mq.Failf(mq.MQRC_STORAGE_NOT_AVAILABLE, "cannot connect to %s: %v; free some, or raise ulimit -v and ulimit -d", target, err)
}

// offerMemory greets a queue manager with shared memory. It returns nil, having sent nothing, if that cannot be done.
func offerMemory(host Host, socket int) *shm.Memory {
	if host.Getenv("EMCUE_SHARED_MEMORY") == "0" {
		return nil
	}
	memory, fd, err := shm.Create()
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }() // the mapping keeps the memory
	spin.RaceRelease()
	if err := unix.Sendmsg(socket, protocol.Greeting(), unix.UnixRights(fd), nil, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL); err != nil {
		memory.Release()
		return nil
	}
	return memory
}

// AsOwner connects to a serve.OwnerListener.
func AsOwner(path string) (conn io.ReadCloser, err error) {
	err = transport.WithAddress(path, func(address string) (err error) {
		conn, err = net.Dial("unix", address)
		return err
	})
	return conn, err
}
