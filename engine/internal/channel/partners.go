package channel

// This file is what message channels share with server-connection channels.

import (
	"crypto/tls"
	"net"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Partners runs the channels to and from other queue managers.
type Partners interface {
	// Answer takes a connection whose greetings have been exchanged, and returns when it has ended.
	Answer(net.Conn, *link.NetworkPeer)
	// EndTLS ends the conversations that use TLS.
	EndTLS()
}

// Opened returns a channel that is closed unless the network is held. In a dry run it never closes.
func (n *Network) Opened() <-chan struct{} {
	n.listening.Lock()
	defer n.listening.Unlock()
	if n.DryRun {
		return nil
	}
	return n.opened
}

// Occupy counts an active message channel against MaxChannels and MaxActiveChannels, until Vacate.
func (n *Network) Occupy() mq.Result {
	n.running.Lock()
	defer n.running.Unlock()
	if why := n.checkChannelLimits(); why != nil {
		return why.result
	}
	n.active++
	return mq.OK
}

// Vacate undoes an Occupy that succeeded.
func (n *Network) Vacate() {
	n.running.Lock()
	defer n.running.Unlock()
	n.active--
}

// CheckTLS holds a caller to a channel's SSLCIPH, SSLCAUTH and SSLPEER, and raises the event if it fails.
func (n *Network) CheckTLS(definition *attr.Object, peer *link.NetworkPeer) (cause errorlog.Cause, _ mq.Result) {
	if why := n.checkTLS(definition, peer); why != nil {
		return why.cause, why.result
	}
	return cause, mq.OK
}

// CallingTLS returns the calling end's side of a channel's handshake, or nil if it has no SSLCIPH.
func (n *Network) CallingTLS(definition *attr.Object) (*tls.Config, mq.Result) {
	cipherSpec := definition.Text(mq.MQCACH_SSL_CIPHER_SPEC)
	if strings.TrimSpace(cipherSpec) == "" {
		return nil, mq.OK
	}
	repository, result := n.repository()
	if result.Failed() {
		return nil, result
	}
	return keys.Client{
		Opened: repository, Label: n.labelFor(definition.Name()), Channel: definition.Name(),
		CipherSpec: cipherSpec, PeerName: definition.Text(mq.MQCACH_SSL_PEER_NAME),
	}.Config()
}
