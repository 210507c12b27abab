package web

import (
	"cmp"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const maxPEMBytes = 1 << 20

// LoadCertificate reads PEM files. With a blank keyFile, the key is in certificateFile.
func LoadCertificate(certificateFile, keyFile string) (*tls.Config, error) {
	chain, chainErr := readPEM(certificateFile)
	key, keyErr := readPEM(cmp.Or(keyFile, certificateFile))
	pair, err := tls.X509KeyPair(chain, key)
	if err = cmp.Or(chainErr, keyErr, err); err != nil {
		return nil, fmt.Errorf("HTTPS needs a PEM certificate in --http-cert, and its key, not encrypted, there or in --http-key: %w", err)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		return nil, fmt.Errorf("the certificate in %q expired on %s; renew it", certificateFile, pair.Leaf.NotAfter.Format(time.DateOnly))
	}
	return Serving(pair), nil
}

func readPEM(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	return io.ReadAll(io.LimitReader(file, maxPEMBytes))
}

// SelfSigned makes a certificate for loopback and some more names. Its key never leaves memory.
func SelfSigned(names []string) (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0),
		DNSNames: append([]string{"localhost"}, names...), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("cannot make a certificate for the names %q: %w", template.DNSNames, err)
	}
	return Serving(tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}), nil
}

// Serving returns the settings for HTTPS with a certificate.
func Serving(certificate tls.Certificate) *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}
}
