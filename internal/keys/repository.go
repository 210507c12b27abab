// Package keys turns MQ's TLS settings into Go's: key repositories, certificate labels, CipherSpecs
// and distinguished-name patterns, for both ends of a channel. docs/reference/tls.md has the rules.
package keys

//go:generate go test -run TestTheJavaTablesAreCurrent . -update

import (
	"bytes"
	"cmp"
	"crypto"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	maxKeys         = 100
	maxCertificates = 1000
	maxChainLength  = 10

	defaultLabelPrefix = "ibmwebspheremq"
)

// DefaultLabel returns the certificate label of a queue manager or a user that names none.
func DefaultLabel(name string) string { return defaultLabelPrefix + strings.ToLower(name) }

// Repository is a key repository as it was when it was opened. It is safe for concurrent use.
type Repository struct {
	path       string
	identities []identity
	// firstIsDefault follows IBM's container, which uses the first of its labels.
	firstIsDefault       bool
	roots, intermediates *x509.CertPool
	// certificates are all of those, which a pool does not list.
	certificates []*x509.Certificate
	skipped      []string
}

// identity is what IBM calls a personal certificate: one whose key is at hand.
type identity struct {
	label       string
	certificate tls.Certificate
}

// contents is what a repository's files hold, before keys and certificates are paired.
type contents struct {
	keys         []labelled[crypto.Signer]
	certificates []labelled[*x509.Certificate]
	// skipped describes each certificate that cannot be used.
	skipped []string
}

type labelled[T any] struct {
	label string
	value T
}

func (c *contents) addKey(label string, key any) error {
	signer, ok := key.(crypto.Signer)
	switch {
	case !ok:
		return errors.New("one of its keys cannot sign; use an RSA, ECDSA or Ed25519 key")
	case len(c.keys) == maxKeys:
		return fmt.Errorf("it has more than %d keys; remove those that are not used", maxKeys)
	}
	c.keys = append(c.keys, labelled[crypto.Signer]{label, signer})
	return nil
}

func (c *contents) addCertificate(label string, der []byte) error {
	if len(c.certificates) == maxCertificates {
		return fmt.Errorf("it has more than %d certificates; remove those that are not used", maxCertificates)
	}
	certificate, err := x509.ParseCertificate(der)
	if err != nil {
		return c.skip(der, err)
	}
	c.certificates = append(c.certificates, labelled[*x509.Certificate]{label, certificate})
	return nil
}

// assemble pairs each key with its certificate. As with IBM, every certificate is trusted, but only a self-signed one ends a chain.
func (c *contents) assemble(path string) (*Repository, error) {
	r := &Repository{path: path, skipped: c.skipped, roots: x509.NewCertPool(), intermediates: x509.NewCertPool()}
	for _, key := range c.keys {
		own, found := c.certificateOf(key)
		if !found {
			return nil, withSkipped(errors.New("it has a key without that key's certificate; add the certificate, or remove the key"), c.skipped)
		}
		label := cmp.Or(key.label, own.label)
		again := func(i identity) bool { return i.label == label && i.certificate.Leaf.Equal(own.value) }
		if !slices.ContainsFunc(r.identities, again) {
			r.identities = append(r.identities, identity{label, tls.Certificate{Certificate: c.chainOf(own.value), PrivateKey: key.value, Leaf: own.value}})
		}
	}
	if len(c.certificates) == 0 {
		return nil, withSkipped(errors.New("it has no certificate; add that of the authority to trust"), c.skipped)
	}
	for _, certificate := range c.certificates {
		r.certificates = append(r.certificates, certificate.value)
		if selfIssued(certificate.value) {
			r.roots.AddCert(certificate.value)
		} else {
			r.intermediates.AddCert(certificate.value)
		}
	}
	return r, nil
}

// certificateOf chooses among a key's certificates, since renewal often keeps the key: first by label, then the one that lasts longest.
func (c *contents) certificateOf(key labelled[crypto.Signer]) (best labelled[*x509.Certificate], found bool) {
	public, ok := key.value.Public().(interface{ Equal(crypto.PublicKey) bool })
	for _, candidate := range c.certificates {
		if !ok || !public.Equal(candidate.value.PublicKey) {
			continue
		}
		named, bestNamed := candidate.label == key.label, best.label == key.label
		if !found || named && !bestNamed || named == bestNamed && candidate.value.NotAfter.After(best.value.NotAfter) {
			best, found = candidate, true
		}
	}
	return best, found
}

// chainOf returns a certificate and as many of its issuers as the repository has.
func (c *contents) chainOf(certificate *x509.Certificate) [][]byte {
	chain := [][]byte{certificate.Raw}
	for !selfIssued(certificate) && len(chain) < maxChainLength {
		var issuer *x509.Certificate
		for _, candidate := range c.certificates {
			signed := bytes.Equal(candidate.value.RawSubject, certificate.RawIssuer) && certificate.CheckSignatureFrom(candidate.value) == nil
			if signed && (issuer == nil || candidate.value.NotAfter.After(issuer.NotAfter)) {
				issuer = candidate.value
			}
		}
		if issuer == nil {
			break
		}
		chain, certificate = append(chain, issuer.Raw), issuer
	}
	return chain
}

func selfIssued(certificate *x509.Certificate) bool {
	return bytes.Equal(certificate.RawSubject, certificate.RawIssuer)
}

// HasKey reports whether the repository holds a key, and not only certificates to trust.
func (r *Repository) HasKey() bool { return len(r.identities) > 0 }

func isDefaultLabel(label string) bool {
	return label == "" || strings.HasPrefix(label, defaultLabelPrefix)
}

// find returns the certificate that a label stands for, or nil.
func (r *Repository) find(label string) *tls.Certificate {
	i := slices.IndexFunc(r.identities, func(i identity) bool { return label != "" && i.label == label })
	if i < 0 { // keytool folds labels to lower case
		i = slices.IndexFunc(r.identities, func(i identity) bool { return label != "" && strings.EqualFold(i.label, label) })
	}
	only := len(r.identities) == 1
	switch {
	case i >= 0:
		return &r.identities[i].certificate
	case only && r.identities[0].label == "", isDefaultLabel(label) && (only || r.firstIsDefault && r.HasKey()):
		return &r.identities[0].certificate
	}
	return nil
}

// choose is find for an end that must have a certificate that is valid now.
func (r *Repository) choose(label string) (*tls.Certificate, mq.Result) {
	if !r.HasKey() {
		return nil, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "the key repository %q has no private key, so no certificate labelled %q; add the key and its certificate", r.path, label)
	}
	certificate := r.find(label)
	if certificate == nil {
		var labels []string
		for _, i := range r.identities {
			labels = append(labels, i.label)
		}
		return nil, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "the key repository %q has no certificate labelled %q; set the certificate label (CERTLABL) to one of %q", r.path, label, labels)
	}
	if err := checkDates(certificate.Leaf, time.Now()); err != nil {
		return nil, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "in the key repository %q, %v", r.path, err)
	}
	return certificate, mq.OK
}
