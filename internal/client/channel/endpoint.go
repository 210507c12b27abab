package channel

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// dialAddress makes one attempt, with TLS if the channel has a CipherSpec.
func (r *Route) dialAddress(ctx context.Context, channel *definition, to address, answerTimeout time.Duration, call *link.ConnectCall) (link.Link, mq.Result) {
	endpoint := dial.Endpoint{Address: to.hostPort(), Timeout: r.settings.connectTimeout, AnswerTimeout: answerTimeout}
	var err error
	endpoint.From, err = chooseLocal(channel.localAddresses, to)
	if err != nil {
		return nil, mq.Failf(mq.MQRC_HOST_NOT_AVAILABLE, "no local address can be used: %v; change LocalAddress or MQ_LCLADDR", err)
	}
	if channel.CipherSpec == "" {
		return dial.TCP(ctx, r.host, endpoint, call)
	}
	choice, overruled := r.security.chooseKeys()
	var conn link.Link
	var result mq.Result
	connection := &member{Host: r.host}
	endpoint.TLS, result = r.security.config(channel, to, choice)
	if !result.Failed() {
		conn, result = dial.TCP(ctx, connection, endpoint, call)
	}
	if !result.Failed() {
		r.security.kept.Store(&choice)
		if r.security.sharesKeys() {
			connection.join(choice)
		}
	}
	if !overruled {
		return conn, result
	}
	why := fmt.Sprintf("this process has a TLS connection with key repository %q and label %q, so those were used instead; "+
		"disconnect it first, or put EnvironmentScope=CONNECTION in the SSL stanza of mqclient.ini", choice.repository.text, choice.label)
	if result.Failed() {
		return nil, mq.Fail(result.Reason, result.Why+"; "+why)
	}
	return conn, mq.Warn(mq.MQRC_SSL_ALREADY_INITIALIZED, why)
}

// chooseLocal returns the first address that can be bound and may reach to, or nil if there is no list.
func chooseLocal(list []address, to address) (local *net.TCPAddr, err error) {
	remote := net.ParseIP(to.host)
	for _, a := range list {
		if local, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(a.host, "0")); err != nil {
			continue
		}
		if local.IP != nil && remote != nil && (local.IP.To4() == nil) != (remote.To4() == nil) {
			err = fmt.Errorf("%s and %s are of different IP versions", a.host, to.host)
			continue
		}
		if err = findFreePort(local, a.port, cmp.Or(a.lastPort, a.port)); err == nil {
			return local, nil
		}
	}
	return nil, err
}

// findFreePort starts anywhere in the range, so that connects at the same moment seldom pick the same port.
func findFreePort(local *net.TCPAddr, first, last int) (err error) {
	count := last - first + 1
	start := rand.IntN(count)
	for i := range count {
		local.Port = first + (start+i)%count
		err = tryBinding(local)
		if !errors.Is(err, syscall.EADDRINUSE) {
			break
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", local, err)
	}
	return nil
}

func tryBinding(local *net.TCPAddr) error {
	family, name := syscall.AF_INET, syscall.Sockaddr(&syscall.SockaddrInet4{Port: local.Port})
	if ip := local.IP.To4(); ip != nil {
		name = &syscall.SockaddrInet4{Port: local.Port, Addr: [4]byte(ip)}
	} else if local.IP != nil {
		six := &syscall.SockaddrInet6{Port: local.Port, Addr: [16]byte(local.IP)}
		if card, err := net.InterfaceByName(local.Zone); err == nil {
			six.ZoneId = uint32(card.Index)
		}
		family, name = syscall.AF_INET6, six
	}
	fd, err := syscall.Socket(family, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(fd) }() // nothing was sent
	return syscall.Bind(fd, name)
}
