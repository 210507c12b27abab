package wire

// A local client sends its shared memory along with its greeting. If the reply to its connect says so,
// every later frame goes through that memory. A queue manager that does not know of this never sees it.

import (
	"net"

	"golang.org/x/sys/unix"

	"github.com/emcue-mq/emcue/internal/wire/ordering"
	"github.com/emcue-mq/emcue/internal/wire/shared"
)

// offerMemory greets a queue manager with shared memory. It returns nil, having sent nothing, if that cannot be done.
func offerMemory(host Host, socket int) *shared.Memory {
	if host.Getenv("EMCUE_SHARED_MEMORY") == "0" {
		return nil
	}
	memory, fd, err := shared.Create()
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }() // the mapping keeps the memory
	ordering.Sending()
	if err := unix.Sendmsg(socket, ourVersions.greeting(), unix.UnixRights(fd), nil, unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL); err != nil {
		memory.Release()
		return nil
	}
	return memory
}

// receiveOffer reads a local client's first bytes, and maps the memory that came with them, if that is safe.
func (s *session) receiveOffer(conn *net.UnixConn) error {
	first, control := make([]byte, initialBuffer), make([]byte, unix.CmsgSpace(4))
	n, controlLength, _, _, err := conn.ReadMsgUnix(first, control)
	if err != nil {
		return err
	}
	ordering.Received()
	s.reader.buf = first[:n]
	messages, _ := unix.ParseSocketControlMessage(control[:controlLength]) // the kernel wrote them
	for _, message := range messages {
		fds, _ := unix.ParseUnixRights(&message) // no other kind of message holds anything
		for _, fd := range fds {
			if s.offered == nil {
				s.offered, _ = shared.Accept(fd) // the socket is the fallback
			}
			_ = unix.Close(fd) // a mapping keeps its memory
		}
	}
	return nil
}
