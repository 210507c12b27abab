package control

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// certificateRefusal is the error of a handshake that package keys has ended.
type certificateRefusal interface {
	error
	Result() mq.Result
}

// handshake secures the calling end's connection, or closes it.
func handshake(ctx context.Context, conn net.Conn, config *tls.Config, to address.Address) (*tls.Conn, *mca.Ending) {
	ctx, cancel := context.WithTimeout(ctx, transport.ConnectTimeout)
	defer cancel()
	secured := tls.Client(conn, config)
	err := secured.HandshakeContext(ctx)
	if err == nil {
		return secured, nil
	}
	_ = conn.Close() // nothing of value was sent
	why := failure(mca.HandshakeFailed, "the TLS handshake with %s failed: %v; the error log of the queue manager there may say more", to, innermost(err))
	why.Reason = mq.MQRC_SSL_INITIALIZATION_ERROR
	if refusal, ok := errors.AsType[certificateRefusal](err); ok {
		why.Why, why.Reason = refusal.Result().Why, refusal.Result().Reason
	}
	if why.Reason == mq.MQRC_SSL_PEER_NAME_MISMATCH {
		why.Cause = mca.PeerNameMismatch
	}
	return nil, why
}

// lateAlert explains a closed connection whose peer refused this end's certificate. In TLS 1.3 that comes after the handshake.
func lateAlert(closed net.Conn, to address.Address) *mca.Ending {
	_, err := closed.Read(make([]byte, 1)) // a TLS connection repeats its first error
	if alert, ok := errors.AsType[*net.OpError](err); !ok || alert.Op != "remote error" {
		return nil
	}
	why := failure(mca.HandshakeFailed, "the queue manager at %s does not trust this one's certificate (%v); add its issuers to the key repository there", to, innermost(err))
	why.Reason = mq.MQRC_SSL_INITIALIZATION_ERROR
	return why
}

// checkTLS holds a caller to the channel's SSLCIPH, SSLCAUTH and SSLPEER. Its words go to the caller, so they do not give SSLPEER away.
func (c *Controller) checkTLS(definition *attr.Object, l *line) *mca.Ending {
	cause, result := c.network.CheckTLS(definition, &link.NetworkPeer{Address: l.address, TLS: l.tls})
	if !result.Failed() {
		return nil
	}
	name, here := definition.Name(), c.manager.Name()
	why := &mca.Ending{Cause: mca.TLSMismatch, Why: result.Why}
	switch cause {
	case errorlog.CipherSpecMismatch:
		used := "no TLS"
		if l.tls != nil {
			used = keys.CipherSpecOf(l.tls)
		}
		why = failure(mca.TLSMismatch, "channel %s has SSLCIPH('%s') at %s, and its caller used %s; give both ends the same SSLCIPH",
			name, strings.TrimSpace(definition.Text(mq.MQCACH_SSL_CIPHER_SPEC)), here, used)
	case errorlog.NoCertificate:
		why = failure(mca.NoCertificate, "channel %s at %s needs a certificate, and its caller sent none; name one with the caller's CERTLABL, "+
			"or set SSLCAUTH(OPTIONAL) and clear SSLPEER", name, here)
	case errorlog.PeerNameMismatch:
		why = failure(mca.PeerNameMismatch, "the certificate %q does not match the SSLPEER of channel %s at %s; use another certificate, or change SSLPEER",
			keys.Subject(l.tls.PeerCertificates[0]), name, here)
	}
	why.Reason = result.Reason
	return why
}
