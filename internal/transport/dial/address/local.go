package address

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
)

// ChooseLocal returns the first address that can be bound and may reach to, or nil if there is no list.
func ChooseLocal(list []Address, to Address) (local *net.TCPAddr, err error) {
	remote := net.ParseIP(to.Host)
	for _, a := range list {
		if local, err = net.ResolveTCPAddr("tcp", net.JoinHostPort(a.Host, "0")); err != nil {
			continue
		}
		if local.IP != nil && remote != nil && (local.IP.To4() == nil) != (remote.To4() == nil) {
			err = fmt.Errorf("%s and %s are of different IP versions", a.Host, to.Host)
			continue
		}
		if err = findFreePort(local, a.Port, cmp.Or(a.LastPort, a.Port)); err == nil {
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
