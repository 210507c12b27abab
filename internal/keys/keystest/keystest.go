// Package keystest makes certificate authorities and key repositories for tests.
package keystest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

// Identity is a key and its certificate. One from NewAuthority can issue others.
type Identity struct {
	Certificate *x509.Certificate
	Key         crypto.Signer
	// Label is written with the key, if it is set.
	Label string
}

// Request describes a certificate. The zero value is for an ECDSA key, valid for a day.
type Request struct {
	Subject   pkix.Name
	Label     string
	RSA       bool
	Authority bool
	NotAfter  time.Time
}

// Repositories are the stems of key repositories that trust one authority.
type Repositories struct {
	Authority Identity
	// Server has the certificate CN=server,O=emcue, and Client has CN=client,O=emcue. Any label finds them.
	Server, Client string
	// Anonymous has no key.
	Anonymous string
	// Untrusted has CN=client,O=emcue from another authority, which Server does not trust.
	Untrusted string
}

// New makes Repositories in a temporary folder.
func New(t testing.TB) Repositories {
	t.Helper()
	folder := t.TempDir()
	authority, other := NewAuthority(t, "authority"), NewAuthority(t, "another authority")
	named := func(name string) Request {
		return Request{Subject: pkix.Name{CommonName: name, Organization: []string{"emcue"}}}
	}
	return Repositories{
		Authority: authority,
		Server:    Write(t, filepath.Join(folder, "server"), authority.Issue(t, named("server")), authority.Public()),
		Client:    Write(t, filepath.Join(folder, "client"), authority.Issue(t, named("client")), authority.Public()),
		Anonymous: Write(t, filepath.Join(folder, "anonymous"), authority.Public()),
		Untrusted: Write(t, filepath.Join(folder, "untrusted"), other.Issue(t, named("client")), authority.Public()),
	}
}

// NewAuthority makes a self-signed authority.
func NewAuthority(t testing.TB, commonName string) Identity {
	t.Helper()
	return Identity{}.Issue(t, Request{Subject: pkix.Name{CommonName: commonName}, Authority: true})
}

// Issue makes a key and signs its certificate. The zero Identity makes a self-signed one.
func (i Identity) Issue(t testing.TB, request Request) Identity {
	t.Helper()
	var (
		key crypto.Signer
		err error
	)
	if request.RSA {
		key, err = rsa.GenerateKey(rand.Reader, 2048)
	} else {
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	}
	testkit.Must(t, err)
	if request.NotAfter.IsZero() {
		request.NotAfter = time.Now().Add(24 * time.Hour)
	}
	template := &x509.Certificate{
		Subject: request.Subject, NotBefore: request.NotAfter.Add(-48 * time.Hour), NotAfter: request.NotAfter,
		IsCA: request.Authority, BasicConstraintsValid: true,
	}
	issuer := i
	if issuer.Key == nil {
		issuer = Identity{Certificate: template, Key: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, issuer.Certificate, key.Public(), issuer.Key)
	testkit.Must(t, err)
	certificate, err := x509.ParseCertificate(der)
	testkit.Must(t, err)
	return Identity{certificate, key, request.Label}
}

// Public returns the identity without its key, to be trusted.
func (i Identity) Public() Identity { return Identity{Certificate: i.Certificate} }

// PEM returns the keys and certificates of some identities.
func PEM(t testing.TB, identities ...Identity) (text []byte) {
	t.Helper()
	for _, identity := range identities {
		if identity.Label != "" {
			text = append(text, "friendlyName: "+identity.Label+"\n"...)
		}
		if identity.Key != nil {
			der, err := x509.MarshalPKCS8PrivateKey(identity.Key)
			testkit.Must(t, err)
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})...)
		}
		if identity.Certificate != nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: identity.Certificate.Raw})...)
		}
	}
	return text
}

// Write makes the key repository STEM.pem and its folder, and returns the stem.
func Write(t testing.TB, stem string, identities ...Identity) string {
	t.Helper()
	testkit.Must(t, os.MkdirAll(filepath.Dir(stem), 0o700))
	testkit.Must(t, os.WriteFile(stem+".pem", PEM(t, identities...), 0o600))
	return stem
}
