package dial

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/transport"
)

// Endpoint is one listener, and how to reach it.
type Endpoint struct {
	// Address is a host and a port, as net.Dial takes them.
	Address string
	// From, if set, is the local address to connect from.
	From *net.TCPAddr
	// TLS is nil for a plain connection. If one of its functions returns an error that has a method
	// Result() mq.Result, that is the result of the connect.
	TLS *tls.Config
	// Timeout bounds the whole connect. Zero means 30 seconds.
	Timeout time.Duration
	// AnswerTimeout, if not zero, bounds the part before the queue manager's first answer.
	AnswerTimeout time.Duration
}

// TCP connects through a listener. call.Channel must be set. The connect gives up when ctx ends.
//
// It fails with MQRC_HOST_NOT_AVAILABLE if no queue manager answers, MQRC_SSL_INITIALIZATION_ERROR if
// the TLS handshake fails, or whatever the queue manager says.
func TCP(ctx context.Context, host Host, to Endpoint, call *link.ConnectCall) (link.Link, mq.Result) {
	timeout := cmp.Or(to.Timeout, transport.ConnectTimeout)
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	answerTimer := time.AfterFunc(cmp.Or(to.AnswerTimeout, timeout), panics.Guard(func() { giveUp(errSilent) }, nil))
	defer answerTimer.Stop()
	link, result := dialTCP(ctx, host, to, call, answerTimer)
	silent := errors.Is(context.Cause(ctx), errSilent)
	if silent {
		timeout = cmp.Or(to.AnswerTimeout, timeout)
	}
	if result.Failed() && (silent || errors.Is(ctx.Err(), context.DeadlineExceeded)) {
		result = mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "%q did not answer within %v; check the address, and any firewall on the way", to.Address, timeout)
	}
	return link, result
}

var (
	errSilent   = errors.New("no answer")
	errPanicked = errors.New("the library panicked; EMCUE_LOG shows where")
)

// dialTCP stops the timer at the first answer.
func dialTCP(ctx context.Context, host Host, to Endpoint, call *link.ConnectCall, answerTimer *time.Timer) (link.Link, mq.Result) {
	socket, fd, err := openTCP(ctx, host, to)
	if err != nil {
		return nil, explainTCP(err, to.Address)
	}
	// A Host's socket has no deadlines, but closing it ends a read.
	stopWatching := context.AfterFunc(ctx, panics.Guard(func() { _ = socket.Close() }, nil))
	meter := transport.NewMeter(socket, new(link.Traffic))
	var layered io.ReadWriter = meter
	if to.TLS != nil {
		layered = tls.Client(transport.Layered{From: meter, To: meter}, to.TLS) // the greeting runs the handshake
	}
	stream := newStreamCarrier(layered, socket)
	link := &Link{carrier: stream, qmgrName: fmt.Sprintf("at %q", to.Address), channel: call.Channel}
	var result mq.Result
	err = stream.greet(false)
	answerTimer.Stop()
	if err != nil {
		result = explainGreeting(err, to)
	} else {
		result = link.connect(call)
	}
	if !stopWatching() && !result.Failed() {
		result = explainTCP(ctx.Err(), to.Address)
	}
	if result.Failed() {
		link.Abandon()
		return nil, result
	}
	if resumed := call.Channel.Resume; resumed != nil {
		resumed.Reply = bytes.Clone(resumed.Reply) // out of the link's buffer
	}
	agreed := *call.Channel
	agreed.Resume = nil
	link.channel, link.qmgrName = &agreed, call.ResolvedQMgrName
	if agreed.Resumable {
		link.hungUp = func() bool { return stream.hungUp(fd) }
	}
	timing := transport.ClientTiming(&agreed)
	stream.monitor.Store(transport.StartMonitor(meter, timing, stream.writer.Beat, func() {
		link.end(fmt.Sprintf("it sent no heartbeat for %v", timing.Limit))
	}))
	return link, result
}

func openTCP(ctx context.Context, host Host, to Endpoint) (socket io.ReadWriteCloser, fd int, err error) {
	fd, err = -1, errPanicked // unless the connect returns
	Await(host, func() { fd, err = connectTCP(ctx, to) })
	if err != nil {
		return nil, fd, err
	}
	socket, err = spinIfNear(host, fd)
	return socket, fd, err
}

func connectTCP(ctx context.Context, to Endpoint) (fd int, err error) {
	var dialer net.Dialer
	if to.From != nil {
		dialer.LocalAddr = to.From
	}
	conn, err := dialer.DialContext(ctx, "tcp", to.Address)
	if err != nil {
		return -1, err
	}
	defer func() { _ = conn.Close() }() // the copy keeps the connection
	return transport.Duplicate(conn.(*net.TCPConn))
}

func explainTCP(err error, address string) mq.Result {
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "the host name %q cannot be resolved: %s", failure.Name, failure.Err)
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED):
		return mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "nothing listens at %q; check the port, and start a listener with START LISTENER or emcue serve --listen", address)
	case OutOfDescriptors(err):
		return ExplainDescriptors(err, strconv.Quote(address))
	case errors.Is(err, syscall.ENOMEM):
		return explainMemory(err, strconv.Quote(address))
	}
	return mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "cannot connect to %q: %v", address, err)
}

// refusal is an error that knows its reason code.
type refusal interface {
	error
	Result() mq.Result
}

func explainGreeting(err error, to Endpoint) mq.Result {
	if refused, ok := errors.AsType[refusal](err); ok {
		return refused.Result()
	}
	hungUp := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || transport.IsReset(err)
	_, foreign := errors.AsType[*protocol.ForeignProtocolError](err)
	switch {
	case hungUp:
		return mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE,
			"%q hung up without an answer. It may block this address, or be IBM's own queue manager, which emcue's library cannot reach", to.Address)
	case to.TLS != nil && !foreign:
		return mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "the TLS handshake with %q failed: %v; the queue manager's log may say more", to.Address, err)
	}
	return mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "%q is not an emcue queue manager that this library can use: %v", to.Address, err)
}
