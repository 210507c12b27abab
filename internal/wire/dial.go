package wire

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire/shared"
)

// connectTimeout is how long either end waits for the other while connecting.
const connectTimeout = 30 * time.Second

// Dial connects to the queue manager called qmgrName, which listens on a Unix socket.
func Dial(host Host, socketPath, qmgrName string, call *ConnectCall) (Link, mq.Result) {
	return dialWithin(connectTimeout, host, socketPath, qmgrName, call)
}

func dialWithin(timeout time.Duration, host Host, socketPath, qmgrName string, call *ConnectCall) (Link, mq.Result) {
	fd, err := connectSocket(socketPath, timeout)
	if err != nil {
		return nil, explainDial(err, socketPath, qmgrName)
	}
	memory := offerMemory(host, fd)
	defer func() { memory.Release() }()
	socket, err := eagerIfNear(host, fd)
	if err != nil {
		return nil, explainDial(err, socketPath, qmgrName)
	}
	stream := newStreamCarrier(socket, socket)
	link := &remoteLink{carrier: stream, qmgrName: qmgrName}
	// A Host's socket has no deadlines, but closing it ends a read.
	watchdog := time.AfterFunc(timeout, panics.Guard(link.Abandon, nil))
	var result mq.Result
	if err := stream.greet(memory != nil); err != nil {
		result = explainDial(err, socketPath, qmgrName)
	} else if result = invoke(context.Background(), link, verbConnect, connectFields, call); link.ended.Load() != nil {
		result = mq.Fail(mq.MQRC_Q_MGR_NOT_AVAILABLE, result.Why)
	}
	if !watchdog.Stop() {
		result = mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE,
			"queue manager %s did not answer within %v; check that its process is not suspended", qmgrName, timeout)
	}
	if result.Failed() {
		link.Abandon()
		return nil, result
	}
	if call.inMemory && memory != nil {
		if eager, ok := socket.(*eagerSocket); ok { // a doorbell is listened for only once spinning has failed
			socket = eager.Glancer
		}
		inMemory := shared.NewClient(memory, socket, host.Yield)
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
	err = withAddress(path, func(address string) error {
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
