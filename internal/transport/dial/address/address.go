// Package address reads a CONNAME or a LOCLADDR, and chooses a local address. Clients and message channels share it.
package address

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

// Address is a host and a port. A local address may lack either, and may have a range of ports.
type Address struct {
	Host           string
	Port, LastPort int
}

func (a Address) String() string { return fmt.Sprintf("%s(%d)", a.Host, a.Port) }

// HostPort writes the address as net.Dial takes it.
func (a Address) HostPort() string { return net.JoinHostPort(a.Host, strconv.Itoa(a.Port)) }

var (
	firstAddress = regexp.MustCompile(`^\s*([^\s,()]*)\s*(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\))?\s*(?:,|$)`)
	hostName     = regexp.MustCompile(`^[A-Za-z0-9._-]{0,255}$`)
	ipv6Zone     = regexp.MustCompile(`^[A-Za-z0-9._-]*$`)
)

// ParseList reads a list such as "host(1414), ::1, (2000,3000)".
func ParseList(text string) ([]Address, error) {
	var list []Address
	for rest := text; strings.TrimSpace(rest) != ""; {
		match := firstAddress.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q is not a list such as host(1414),other(1415)", text)
		}
		rest = rest[len(match[0]):]
		a := Address{Host: strings.TrimSuffix(strings.TrimPrefix(match[1], "["), "]")}
		if ip, err := netip.ParseAddr(a.Host); !hostName.MatchString(a.Host) && (err != nil || !ipv6Zone.MatchString(ip.Zone())) {
			return nil, fmt.Errorf("%q is not a host name or an IP address; a port goes in brackets, as in host(1414)", match[1])
		}
		for i, port := range []*int{&a.Port, &a.LastPort} {
			if digits := match[2+i]; digits != "" {
				number, err := strconv.ParseUint(digits, 10, 16)
				*port = int(number)
				if err != nil || number == 0 || *port < a.Port {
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

// ParseConnName reads the addresses to connect to.
func ParseConnName(text string) ([]Address, error) {
	list, err := ParseList(text)
	if err == nil && len(list) == 0 {
		return nil, fmt.Errorf("it is blank; give one such as localhost(%d)", defaultPort)
	}
	for i, a := range list {
		if a.Host == "" || a.LastPort != 0 {
			return nil, fmt.Errorf("each address in %q needs a host and at most one port, as in host(1414)", text)
		}
		if a.Port == 0 {
			list[i].Port = defaultPort
		}
	}
	return list, err
}
