package control

import (
	"context"
	"net"
	"net/netip"
	"syscall"
)

// FakeNetwork makes every name stand for two addresses at which nothing listens. It reports each look-up and connect, and makes none.
func (c *Controller) FakeNetwork(report func(string)) {
	c.lookUp = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		report(host)
		return []netip.Addr{netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("192.0.2.1")}, nil
	}
	c.connect = func(_ context.Context, _ *net.TCPAddr, to netip.AddrPort) (net.Conn, error) {
		report(to.String())
		return nil, syscall.ECONNREFUSED
	}
}
