package daemon

import (
	"errors"
	"fmt"
	"net"
	"os"
	"time"
)

const systemdPatience = 5 * time.Second

// TellSystemdReady lets the units that wait for this one start. It does nothing outside a unit of Type=notify.
func TellSystemdReady() error {
	address := os.Getenv("NOTIFY_SOCKET")
	if address == "" {
		return nil
	}
	socket, err := net.Dial("unixgram", address)
	if err == nil {
		_ = socket.SetWriteDeadline(time.Now().Add(systemdPatience)) // fails only on a closed socket
		_, err = socket.Write([]byte("READY=1\n"))
		err = errors.Join(err, socket.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot tell systemd that the queue manager is ready; outside systemd, unset NOTIFY_SOCKET: %w", err)
	}
	return nil
}
