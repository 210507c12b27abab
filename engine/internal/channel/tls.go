package channel

import (
	"crypto/tls"
	"errors"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/wire"
)

type certificates struct{}

// RefreshTLS implements qmgr.Network.
func (n *Network) RefreshTLS() mq.Result { return mq.OK }

func (n *Network) configureTLS(*tls.ClientHelloInfo) (*tls.Config, error) {
	return nil, errors.New("this listener has no TLS")
}

func (n *Network) checkTLS(definition *attr.Object, _ *wire.NetworkPeer) mq.Result {
	if definition.Text(mq.MQCACH_SSL_CIPHER_SPEC) != "" {
		return mq.Unsupported("TLS on a channel")
	}
	return mq.OK
}
