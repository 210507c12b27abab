package channel

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/serve"
)

// defaultPort is what PORT(0) stands for.
const defaultPort = 1414

// listener is a listener that has its port.
type listener struct {
	qmgr.Listener
	// server is nil if it was started without a socket.
	server *serve.Server
	// object is in use, and so cannot be deleted, while the listener runs. It is nil for one that Listen started.
	object *catalog.Object
	// settled closes when the listener opens or stops, and opened says which came first.
	settled chan struct{}
	opened  atomic.Bool
}

// Listen starts a listener that has no definition at HOST:PORT, and returns its address.
func (n *Network) Listen(address string) (netip.AddrPort, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return netip.AddrPort{}, fmt.Errorf("cannot listen on %q: write it as HOST:PORT, such as 127.0.0.1:1414", address)
	}
	n.listening.Lock()
	defer n.listening.Unlock()
	l := &listener{Listener: qmgr.Listener{Definition: attr.New(attr.TCPListener, n.unusedName())}}
	if result := n.start(l, address); result.Failed() {
		return netip.AddrPort{}, errors.New(result.Why)
	}
	return l.Address, nil
}

// unusedName names a listener as IBM names one that runmqlsr starts.
func (n *Network) unusedName() string {
	for i := 1; ; i++ {
		if name := fmt.Sprint("SYSTEM.LISTENER.TCP.", i); n.listeners[name] == nil {
			return name
		}
	}
}

// StartWithQueueManager starts the listeners whose CONTROL asks for that. As in IBM MQ, one that fails is only logged.
func (n *Network) StartWithQueueManager() {
	for _, definition := range n.manager.List(attr.ClassListener) {
		if definition.Int(mq.MQIACH_LISTENER_CONTROL) != mq.MQSVC_CONTROL_MANUAL && !isDevelopersListener(definition) {
			n.StartListener(definition.Name())
		}
	}
}

// isDevelopersListener recognises the listener of the developer objects, as shipped. Nobody asked for it, so starting it would
// make every test take port 1414, and open a developer's queue manager to the whole network.
func isDevelopersListener(definition *attr.Object) bool {
	return definition.Name() == "DEV.LISTENER.TCP" && definition.Int(mq.MQIACH_PORT) == defaultPort && definition.Text(mq.MQCACH_IP_ADDRESS) == ""
}

// StartListener implements qmgr.Network.
func (n *Network) StartListener(name string) mq.Result {
	n.listening.Lock()
	defer n.listening.Unlock()
	if l := n.listeners[name]; l != nil {
		return mq.Failf(mq.MQRCCF_LISTENER_RUNNING, "%s already listens on %s; IGNSTATE(YES) makes that a success", name, l.Address)
	}
	o := n.manager.Catalog.Use(attr.ClassListener, name)
	if o == nil {
		return catalog.Unknown("LISTENER", name)
	}
	l := &listener{Listener: qmgr.Listener{Definition: o.Definition()}, object: o}
	result := mq.Unsupported("listeners whose TRPTYPE is not TCP")
	if l.Definition.Kind() == attr.TCPListener {
		result = n.start(l, n.addressOf(l.Definition))
	}
	if result.Failed() {
		n.manager.Catalog.Release(o)
		n.manager.Log.ListenerFailed(name, result)
	}
	return result
}

func (n *Network) addressOf(definition *attr.Object) string {
	host := strings.Trim(definition.Text(mq.MQCACH_IP_ADDRESS), "[] ")
	switch {
	case host == "*":
		host = ""
	case host == "" && !n.manager.Env.Journal.Durable():
		// A script written for production must not open a test's queue manager to the network.
		host = "127.0.0.1"
	}
	return net.JoinHostPort(host, strconv.Itoa(int(cmp.Or(definition.Int(mq.MQIACH_PORT), defaultPort))))
}

func (n *Network) start(l *listener, address string) mq.Result {
	if n.closed {
		return mq.Failf(mq.MQRC_Q_MGR_STOPPING, "queue manager %s is ending", n.manager.Name())
	}
	l.settled = make(chan struct{})
	if n.DryRun || n.Portless && l.object != nil {
		port := uint16(cmp.Or(l.Definition.Int(mq.MQIACH_PORT), defaultPort))
		l.Address, l.Started = netip.AddrPortFrom(netip.IPv4Unspecified(), port), n.manager.Env.Now()
		n.listeners[l.Definition.Name()] = l
		return mq.OK
	}
	server, err := serve.ListenTCP(address, n.engine, serve.Gate{
		Blocks: func(from netip.AddrPort) bool {
			<-l.settled
			return !l.opened.Load() || n.manager.Admission.Blocks(from)
		},
		TLS: n.configureTLS, Rejected: n.rejected, Channel: n.Partners.Answer, ChannelVerb: mca.Verb,
	})
	if err != nil {
		return n.explainBind(address, err)
	}
	l.server, l.Address, l.Started = server, server.Address(), n.manager.Env.Now()
	n.listeners[l.Definition.Name()], n.servers[server] = l, struct{}{}
	if !n.held {
		n.open(l)
	}
	return mq.OK
}

func (n *Network) explainBind(address string, err error) mq.Result {
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err
	}
	cause := err.Error() + "; check the host and the port"
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		cause = "another program has that port; end it (ss -ltnp names it), or choose another port"
		for _, l := range n.sortedListeners() {
			if l.server != nil && strings.HasSuffix(address, fmt.Sprint(":", l.Address.Port())) {
				return mq.Failf(mq.MQRCCF_LISTENER_STARTED, "cannot listen on %q: this queue manager's listener %s has that port, on %s; stop it, or choose another port",
					address, l.Definition.Name(), l.Address)
			}
		}
	case errors.Is(err, syscall.EADDRNOTAVAIL):
		cause = "this machine does not have that address; choose one that it has, or 0.0.0.0 for all"
	case errors.Is(err, syscall.EACCES):
		cause = "this user may not use that port; choose one above 1023"
	}
	return mq.Failf(mq.MQRCCF_BIND_FAILED, "cannot listen on %q: %s", address, cause)
}

func (n *Network) open(l *listener) {
	if l.server != nil && !l.opened.Swap(true) {
		close(l.settled)
		n.manager.Log.ListenerStarted(l.Definition.Name(), l.Address)
	}
}

// StopListener implements qmgr.Network.
func (n *Network) StopListener(name string) mq.Result {
	n.listening.Lock()
	defer n.listening.Unlock()
	l := n.listeners[name]
	switch {
	case l != nil:
		n.stop(l)
		if l.server != nil {
			go panics.GuardEngine(func() { n.forgetOnceIdle(l.server) })()
		}
		return mq.OK
	case n.manager.Lookup(attr.ClassListener, name) == nil:
		return catalog.Unknown("LISTENER", name)
	}
	return mq.Fail(mq.MQRCCF_LISTENER_STOPPED, "there is nothing to stop; IGNSTATE(YES) makes that a success")
}

func (n *Network) stop(l *listener) {
	if !l.opened.Load() {
		close(l.settled)
	}
	if l.server != nil {
		l.server.StopAccepting()
	}
	delete(n.listeners, l.Definition.Name())
	if l.object != nil {
		n.manager.Catalog.Release(l.object)
	}
	if l.opened.Load() {
		n.manager.Log.ListenerEnded(l.Definition.Name())
	}
}

func (n *Network) forgetOnceIdle(server *serve.Server) {
	server.Wait()
	n.listening.Lock()
	defer n.listening.Unlock()
	delete(n.servers, server)
}

// Listeners implements qmgr.Network.
func (n *Network) Listeners() (running []qmgr.Listener) {
	n.listening.Lock()
	defer n.listening.Unlock()
	for _, l := range n.sortedListeners() {
		running = append(running, l.Listener)
	}
	return running
}

func (n *Network) sortedListeners() []*listener {
	return slices.SortedFunc(maps.Values(n.listeners), func(a, b *listener) int { return strings.Compare(a.Definition.Name(), b.Definition.Name()) })
}
