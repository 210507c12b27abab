package server

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
)

// listenAddresses is the value of --listen.
type listenAddresses []string

func (*listenAddresses) String() string { return "" }
func (*listenAddresses) Type() string   { return "address" }

func (l *listenAddresses) Set(address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return errors.New("give HOST:PORT with a port of 0 to 65535, as in 127.0.0.1:1414 or [::1]:0")
	}
	*l = append(*l, address)
	return nil
}

// keepToLoopback refuses any address that another machine could reach. It does not trust a resolver with localhost.
func (l listenAddresses) keepToLoopback() error {
	for i, address := range l {
		host, port, _ := net.SplitHostPort(address) // Set has checked it
		if host == "" || host == "localhost" {
			host = "127.0.0.1"
		}
		if ip, err := netip.ParseAddr(host); err != nil || !ip.IsLoopback() {
			return fmt.Errorf("a throwaway queue manager listens on loopback only, so not on %q; use 127.0.0.1:%s, or emcue serve", address, port)
		}
		l[i] = net.JoinHostPort(host, port)
	}
	return nil
}

// developerServer is the MQSERVER that leads to the developer channel at an address.
func developerServer(address string) (string, error) {
	host, port, err := net.SplitHostPort(address)
	return fmt.Sprintf("DEV.APP.SVRCONN/TCP/%s(%s)", host, port), err
}
