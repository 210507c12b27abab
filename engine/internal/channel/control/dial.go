package control

// This file makes a channel's connection.

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// caller makes one call for a channel.
type caller struct {
	*Controller
	definition *attr.Object
	// progress is told of each MQCHSSTATE_ value.
	progress func(substate int32)
}

// call tries each address of CONNAME in turn, until a queue manager there gives an answer.
func (c *caller) call(ctx context.Context, purpose mca.Purpose) (*line, *mca.Ending) {
	if c.Dial != nil {
		if l, why := c.callInProcess(ctx, purpose); l != nil || why != nil {
			return l, why
		}
	}
	addresses, err := address.ParseConnName(c.definition.Text(mq.MQCACH_CONNECTION_NAME))
	if err != nil {
		return nil, c.badAddress("CONNAME", err)
	}
	security, result := c.network.CallingTLS(c.definition)
	if result.Failed() {
		return nil, &mca.Ending{Cause: mca.HandshakeFailed, Why: result.Why, Reason: result.Reason}
	}
	var failures []*mca.Ending
	for _, to := range addresses {
		l, why := c.callAddress(ctx, to, security, purpose)
		if why == nil || why.Remote && why.Cause != mca.Quiescing || ctx.Err() != nil {
			return l, why
		}
		failures = append(failures, why)
	}
	return nil, summary(failures)
}

// summary has the cause of the first failure, and the words of the first few.
func summary(failures []*mca.Ending) *mca.Ending {
	const mostShown = 3
	all := *failures[0]
	for _, next := range failures[1:min(len(failures), mostShown)] {
		all.Why += ". Next, " + next.Why
	}
	return &all
}

func (c *caller) badAddress(keyword string, err error) *mca.Ending {
	return failure(mca.BadAddress, "the %s of channel %s cannot be used: %v. Correct it with ALTER CHANNEL", keyword, c.definition.Name(), err)
}

func (c *caller) callInProcess(ctx context.Context, purpose mca.Purpose) (l *line, why *mca.Ending) {
	conn, err := c.Dial(ctx, c.definition)
	if why, ok := errors.AsType[*mca.Ending](err); ok {
		return nil, why
	} else if err != nil {
		return nil, failure(mca.Unreachable, "%v", err)
	} else if conn == nil {
		return nil, nil
	}
	l = lineOn(conn)
	l.trusted = true
	if l.Conversation, why = c.manager.MCA.Call(ctx, conn, c.definition, purpose); why != nil {
		return nil, why
	}
	l.ConnName = c.definition.Text(mq.MQCACH_CONNECTION_NAME)
	return l, nil
}

func (c *caller) callAddress(ctx context.Context, to address.Address, security *tls.Config, purpose mca.Purpose) (*line, *mca.Ending) {
	conn, why := c.open(ctx, to)
	if why != nil {
		return nil, why
	}
	l := lineOn(conn)
	if security != nil {
		c.progress(mq.MQCHSSTATE_SSL_HANDSHAKING)
		secured, why := handshake(ctx, conn, security, to)
		if why != nil {
			return nil, why
		}
		conn, l.tls = secured, new(secured.ConnectionState())
	}
	c.progress(mq.MQCHSSTATE_RECEIVING)
	if l.Conversation, why = c.manager.MCA.Call(ctx, conn, c.definition, purpose); why != nil {
		return nil, cmp.Or(lateAlert(conn, to), why)
	}
	l.ConnName = connName(l.address)
	return l, nil
}

// open connects to the first of a host's IP addresses that takes the connection.
func (c *caller) open(ctx context.Context, to address.Address) (net.Conn, *mca.Ending) {
	ips, why := c.resolve(ctx, to.Host)
	if why != nil {
		return nil, why
	}
	locals, why := c.localAddresses(ctx)
	if why != nil {
		return nil, why
	}
	c.progress(mq.MQCHSSTATE_NET_CONNECTING)
	var first *mca.Ending
	for _, ip := range ips {
		from, err := address.ChooseLocal(locals, address.Address{Host: ip.String()})
		if err != nil {
			first = cmp.Or(first, c.badAddress("LOCLADDR", err))
			continue
		}
		conn, err := c.connect(ctx, from, netip.AddrPortFrom(ip, uint16(to.Port)))
		if err == nil {
			return conn, nil
		}
		first = cmp.Or(first, unreachable(to, err))
	}
	return nil, first
}

// localAddresses returns LOCLADDR with its names resolved, since those too must stay within a throwaway queue manager's bounds.
func (c *caller) localAddresses(ctx context.Context) ([]address.Address, *mca.Ending) {
	list, err := address.ParseList(c.definition.Text(mq.MQCACH_LOCAL_ADDRESS))
	if err != nil {
		return nil, c.badAddress("LOCLADDR", err)
	}
	var resolved []address.Address
	var first *mca.Ending
	for _, local := range list {
		if _, err := netip.ParseAddr(local.Host); local.Host == "" || err == nil {
			resolved = append(resolved, local)
			continue
		}
		ips, why := c.resolve(ctx, local.Host)
		first = cmp.Or(first, why)
		for _, ip := range ips {
			local.Host = ip.String()
			resolved = append(resolved, local)
		}
	}
	if resolved == nil && first != nil {
		return nil, c.badAddress("LOCLADDR", first)
	}
	return resolved, nil
}

// resolve returns a host's addresses, with those of the version that IPADDRV names first.
// It is the one place that keeps a throwaway queue manager on loopback.
func (c *caller) resolve(ctx context.Context, host string) (ips []netip.Addr, _ *mca.Ending) {
	ip, err := netip.ParseAddr(host)
	switch throwaway := !c.manager.Env.Journal.Durable(); {
	case strings.EqualFold(host, "localhost"):
		ips = []netip.Addr{loopback, netip.IPv6Loopback()}
	case throwaway && !ip.Unmap().IsLoopback():
		return nil, failure(mca.BeyondLoopback, "%q is not a loopback address, and the channels of a throwaway queue manager never leave this machine; "+
			"give emcue run the partner too, with another --qmgr, or use localhost", host)
	case err == nil:
		ips = []netip.Addr{ip}
	default:
		c.progress(mq.MQCHSSTATE_NAME_SERVER)
		if ips, err = c.lookUp(ctx, "ip", host); err != nil {
			return nil, failure(mca.UnknownHost, "the host name %q cannot be resolved: %v; check its spelling", host, innermost(err))
		}
	}
	preferIPv6 := c.manager.Catalog.QMgr().Int(mq.MQIA_IP_ADDRESS_VERSION) == mq.MQIPADDR_IPV6
	var preferred, others []netip.Addr
	for _, ip := range ips {
		if ip = ip.Unmap(); ip.Is6() == preferIPv6 {
			preferred = append(preferred, ip)
		} else {
			others = append(others, ip)
		}
	}
	return slices.Concat(preferred, others), nil
}

func connectTCP(ctx context.Context, from *net.TCPAddr, to netip.AddrPort) (net.Conn, error) {
	dialer := net.Dialer{Timeout: transport.ConnectTimeout}
	if from != nil {
		dialer.LocalAddr = from
	}
	return dialer.DialContext(ctx, "tcp", to.String())
}

func unreachable(to address.Address, err error) *mca.Ending {
	if errors.Is(err, syscall.ECONNREFUSED) {
		return failure(mca.Unreachable, "nothing listens at %s; check CONNAME, and that the queue manager there and its listener are running", to)
	}
	return failure(mca.Unreachable, "cannot connect to %s: %v; check CONNAME, and any firewall on the way", to, innermost(err))
}

// innermost leaves out the addresses and ports that Go adds, which would make each repeat of a failure different.
func innermost(err error) any {
	if failure, ok := errors.AsType[*net.DNSError](err); ok {
		return failure.Err
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Err
	}
	return err
}
