package channel

import (
	"cmp"
	"crypto/tls"
	"errors"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/engine/internal/qmgr"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// certificates keeps the key repository from the first handshake until it is refreshed, or its attributes change.
type certificates struct {
	mu         sync.Mutex
	from       keySource
	repository *keys.Repository
}

type keySource struct{ stem, password string }

func (n *Network) keySource() keySource {
	manager := n.manager.Catalog.QMgr()
	return keySource{cmp.Or(manager.Text(mq.MQCA_SSL_KEY_REPOSITORY), n.DefaultKeyRepository), manager.Text(mq.MQCA_SSL_KEY_REPO_PASSWORD)}
}

func (c *certificates) get(from keySource, log *errorlog.Log) (*keys.Repository, mq.Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.repository == nil || c.from != from {
		if result := c.read(from, log); result.Failed() {
			return nil, result
		}
	}
	return c.repository, mq.OK
}

// refresh leaves a repository in use if the files that should replace it cannot be read.
func (c *certificates) refresh(from keySource, log *errorlog.Log) mq.Result {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.repository == nil {
		return mq.OK
	}
	return c.read(from, log)
}

func (c *certificates) read(from keySource, log *errorlog.Log) mq.Result {
	if from.stem == "" {
		return mq.Fail(mq.MQRC_KEY_REPOSITORY_ERROR, "the queue manager has no key repository; name one with ALTER QMGR SSLKEYR")
	}
	repository, result := keys.Open(from.stem, from.password)
	if !result.Failed() {
		c.from, c.repository = from, repository
		if warning := repository.Warning(); warning != "" {
			log.CertificatesSkipped(warning)
		}
	}
	return result
}

// RefreshTLS implements qmgr.Network. As in IBM MQ it ends every connection that uses TLS, since its client may no longer be trusted.
func (n *Network) RefreshTLS() mq.Result {
	if result := n.certificates.refresh(n.keySource(), n.manager.Log); result.Failed() {
		return result
	}
	for _, definition := range n.manager.List(attr.ClassChannel) {
		for _, i := range n.instancesOf(definition.Name(), qmgr.ChannelStop{}) {
			if i.peer.TLS != nil {
				i.connection.Break(link.NoticeReconnect)
			}
		}
	}
	n.Partners.EndTLS()
	return mq.OK
}

// repository returns the key repository, unless the queue manager asks for more than emcue's TLS can do.
func (n *Network) repository() (*keys.Repository, mq.Result) {
	if keyword := unmetDemand(n.manager.Catalog.QMgr()); keyword != "" {
		return nil, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "the queue manager's %s is set, and emcue cannot do what it asks; clear it with ALTER QMGR", keyword)
	}
	return n.certificates.get(n.keySource(), n.manager.Log)
}

// configureTLS chooses the certificate for a handshake. Its error goes to the log, and not to the peer.
func (n *Network) configureTLS(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	var config *tls.Config
	repository, result := n.repository()
	if !result.Failed() {
		config, result = repository.ServerConfig(n.labelFor(keys.ChannelOf(hello)))
	}
	if result.Failed() {
		return nil, errors.New(result.Why)
	}
	return config, nil
}

// unmetDemand names an attribute that would make TLS stricter than emcue can, if one is set.
func unmetDemand(manager *attr.Object) string {
	switch {
	case manager.Text(mq.MQCA_SSL_CRL_NAMELIST) != "":
		return "SSLCRLNL"
	case manager.Int(mq.MQIA_SSL_FIPS_REQUIRED) != mq.MQSSL_FIPS_NO:
		return "SSLFIPS"
	case slices.ContainsFunc(manager.Get(mq.MQIA_SUITE_B_STRENGTH).Ints(), func(strength int32) bool { return strength != mq.MQ_SUITE_B_NONE }):
		return "SUITEB"
	case manager.Text(mq.MQCA_SSL_CRYPTO_HARDWARE) != "":
		return "SSLCRYP"
	}
	return ""
}

// labelFor returns the label of the certificate that a channel presents. The name may be blank or unknown.
func (n *Network) labelFor(name string) string {
	own := ""
	if definition := n.manager.Lookup(attr.ClassChannel, name); definition != nil {
		own = definition.Text(mq.MQCA_CERT_LABEL)
	}
	return cmp.Or(own, n.manager.Catalog.QMgr().Text(mq.MQCA_CERT_LABEL), keys.DefaultLabel(n.manager.Name()))
}

// checkTLS holds a connection to its channel's demands, one more at a time, so that the log and the event can say which it failed.
func (n *Network) checkTLS(definition *attr.Object, peer *link.NetworkPeer) *refusal {
	name, state, cipherSpec := definition.Name(), peer.TLS, definition.Text(mq.MQCACH_SSL_CIPHER_SPEC)
	required := definition.Int(mq.MQIACH_SSL_CLIENT_AUTH) == mq.MQSCA_REQUIRED
	refuse := func(cause errorlog.Cause, qualifier int32, result mq.Result) *refusal {
		n.manager.Events.ChannelTLSFailed(name, peer.Address.Addr(), qualifier)
		return &refusal{cause: cause, result: result}
	}
	if result := keys.CheckChannel(state, cipherSpec, false, ""); result.Failed() {
		return refuse(errorlog.CipherSpecMismatch, mq.MQRQ_SSL_CIPHER_SPEC_ERROR, result)
	}
	if state == nil {
		return nil
	}
	if result := keys.CheckChannel(state, cipherSpec, required, ""); result.Failed() {
		return refuse(errorlog.NoCertificate, mq.MQRQ_SSL_CLIENT_AUTH_ERROR, result)
	}
	if result := keys.CheckChannel(state, cipherSpec, required, definition.Text(mq.MQCACH_SSL_PEER_NAME)); result.Failed() {
		if len(state.PeerCertificates) == 0 {
			return refuse(errorlog.NoCertificate, mq.MQRQ_SSL_CLIENT_AUTH_ERROR, result)
		}
		return refuse(errorlog.PeerNameMismatch, mq.MQRQ_SSL_PEER_NAME_ERROR, result)
	}
	if n.labelFor(keys.ChannelOf(&tls.ClientHelloInfo{ServerName: state.ServerName})) != n.labelFor(name) {
		return refuse(errorlog.WrongCertificate, mq.MQRQ_SSL_HANDSHAKE_ERROR, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR,
			"the client was not shown the certificate of channel %s, because its handshake did not name that channel; set OutboundSNI=CHANNEL, or clear the channel's CERTLABL", name))
	}
	return nil
}
