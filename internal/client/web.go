package client

import (
	"os"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/wire"
)

// ConnectForWeb connects the web server to a queue manager in this process, on a user's behalf. Any goroutine may use the handle.
// notify is told when the queue manager quiesces or ends the connection, and must not block.
func ConnectForWeb(qmgrName, program string, user *wire.WebPeer, notify func(wire.Notice), handle *mq.Hconn) mq.Result {
	engine := wire.Lookup(qmgrName)
	if engine == nil {
		return mq.Failf(mq.MQRC_Q_MGR_NOT_AVAILABLE, "queue manager %s is not running here", qmgrName)
	}
	c := &connection{host: dial.GoHost{}, sharing: mq.MQCNO_HANDLE_SHARE_BLOCK}
	c.about = wire.ConnectCall{QMgrName: qmgrName, Options: c.sharing, ApplName: program, Tool: true}
	link, result := engine.Connect(&c.about, wire.Peer{UID: -1, PID: os.Getpid(), Web: user, Parker: c.host.NewParker(), Notify: notify})
	if !result.Failed() {
		c.link = link
		connections.add(c)
		*handle = c.handle
	}
	return result
}
