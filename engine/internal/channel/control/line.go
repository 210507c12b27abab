package control

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"

	"github.com/emcue-mq/emcue/engine/internal/arrival"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
)

// line is a conversation, with what is known of its connection.
type line struct {
	*mca.Conversation
	// address is the peer's. One inside the process has loopback's.
	address      netip.AddrPort
	localAddress string
	tls          *tls.ConnectionState
	// answered is set if the peer called, and trusted if it is inside the process.
	answered, trusted bool
}

var loopback = netip.AddrFrom4([4]byte{127, 0, 0, 1})

func lineOn(conn net.Conn) *line {
	l := &line{address: netip.AddrPortFrom(loopback, 0)}
	if remote, ok := conn.RemoteAddr().(*net.TCPAddr); ok {
		l.address = netip.AddrPortFrom(remote.AddrPort().Addr().Unmap(), remote.AddrPort().Port())
	}
	if local, ok := conn.LocalAddr().(*net.TCPAddr); ok {
		l.localAddress = connName(local.AddrPort())
	}
	return l
}

// connName writes an address as CONNAME does.
func connName(address netip.AddrPort) string {
	return fmt.Sprintf("%s(%d)", address.Addr().Unmap(), address.Port())
}

// admit decides whether the peer may use the channel, and with whose authority.
func (c *Controller) admit(definition *attr.Object, l *line) (*arrival.End, *mca.Ending) {
	end, result := arrival.Admit(c.manager, arrival.Peer{
		Definition: definition, Hello: l.Peer, Address: l.address.Addr(), TLS: l.tls, Called: l.answered, Trusted: l.trusted,
	})
	if result.Failed() {
		return nil, &mca.Ending{Cause: mca.NotAdmitted, Why: result.Why, Reason: result.Reason}
	}
	return end, nil
}
