package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// listenAddresses is the value of --listen. With --qmgr, an address may follow NAME=.
type listenAddresses []string

// splitListen returns a blank queue manager if the value names none.
func splitListen(value string) (qmgr, address string) {
	if qmgr, address, named := strings.Cut(value, "="); named {
		return qmgr, address
	}
	return "", value
}

func (*listenAddresses) String() string { return "" }
func (*listenAddresses) Type() string   { return "address" }

func (l *listenAddresses) Set(value string) error {
	_, address := splitListen(value)
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return errors.New("give HOST:PORT with a port of 0 to 65535, as in 127.0.0.1:1414 or [::1]:0")
	}
	*l = append(*l, value)
	return nil
}

// namesAQMgr reports whether any address follows NAME=.
func (l listenAddresses) namesAQMgr() bool {
	return slices.ContainsFunc(l, func(value string) bool { return strings.Contains(value, "=") })
}

// keepToLoopback refuses any address that another machine could reach. It does not trust a resolver with localhost.
func (l listenAddresses) keepToLoopback() error {
	for i, value := range l {
		_, address := splitListen(value)
		host, port, _ := net.SplitHostPort(address) // Set has checked it
		if host == "" || host == "localhost" {
			host = "127.0.0.1"
		}
		if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
			return fmt.Errorf("a throwaway queue manager listens on loopback only, so not on %q; use 127.0.0.1:%s, or emcue serve", address, port)
		}
		l[i] = strings.TrimSuffix(value, address) + net.JoinHostPort(host, port)
	}
	return nil
}
