package wire

import "net/netip"

// WebPeer is somebody who has come through the web server in the queue manager's own process. It never crosses a socket.
type WebPeer struct {
	Address netip.Addr
	// Owner is set for whoever has shown the owner's token. The fields below then do not count.
	Owner bool
	// User is proved by Stamp if that is set, and otherwise by Password.
	User, Password string
	// Stamp stands for the user's password until that is changed. A sign-in sets it, and a refused one clears it.
	Stamp string
	// RunAs, if set, is the user whose authority the connection has.
	RunAs string
}

// Ending is implemented by an Engine that can say whether it has begun to end.
type Ending interface {
	Ending() bool
}
