package channel

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"strconv"
	"strings"
)

const (
	defaultPort  = 1414
	maxAddresses = 100
)

// address is a host and a port. A local address may lack either, and may have a range of ports.
type address struct {
	host           string
	port, lastPort int
}

func (a address) String() string { return fmt.Sprintf("%s(%d)", a.host, a.port) }

func (a address) hostPort() string { return net.JoinHostPort(a.host, strconv.Itoa(a.port)) }

var (
	firstAddress = regexp.MustCompile(`^\s*([^\s,()]*)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?\s*(?:,|$)`)
	hostName     = regexp.MustCompile(`^[A-Za-z0-9._-]{0,255}$`)
	ipv6Zone     = regexp.MustCompile(`^[A-Za-z0-9._-]*$`)
)

// parseAddresses reads a list such as "host(1414), ::1, (2000,3000)".
func parseAddresses(text string) ([]address, error) {
	var list []address
	for rest := text; strings.TrimSpace(rest) != ""; {
		match := firstAddress.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q is not a list such as host(1414),other(1415)", text)
		}
		rest = rest[len(match[0]):]
		a := address{host: strings.TrimSuffix(strings.TrimPrefix(match[1], "["), "]")}
		if ip, err := netip.ParseAddr(a.host); !hostName.MatchString(a.host) && (err != nil || !ipv6Zone.MatchString(ip.Zone())) {
			return nil, fmt.Errorf("%q is not a host name or an IP address; a port goes in brackets, as in host(1414)", match[1])
		}
		for i, port := range []*int{&a.port, &a.lastPort} {
			if digits := match[2+i]; digits != "" {
				number, err := strconv.ParseUint(digits, 10, 16)
				*port = int(number)
				if err != nil || number == 0 || *port < a.port {
					return nil, fmt.Errorf("in %q, ports must be from 1 to 65535, and the lower comes first", text)
				}
			}
		}
		list = append(list, a)
		if len(list) > maxAddresses {
			return nil, fmt.Errorf("a list can have at most %d addresses", maxAddresses)
		}
	}
	return list, nil
}

// parseConnectionName reads the addresses to connect to.
func parseConnectionName(text string) ([]address, error) {
	list, err := parseAddresses(text)
	if err == nil && len(list) == 0 {
		return nil, fmt.Errorf("it is blank; give one such as localhost(%d)", defaultPort)
	}
	for i, a := range list {
		if a.host == "" || a.lastPort != 0 {
			return nil, fmt.Errorf("each address in %q needs a host and at most one port, as in host(1414)", text)
		}
		if a.port == 0 {
			list[i].port = defaultPort
		}
	}
	return list, err
}
