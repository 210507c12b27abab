package nats

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io/fs"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nkeys"
)

func write(t *testing.T, data []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	testkit.Must(t, os.WriteFile(path, data, 0o600))
	return path
}

// selfSigned returns a certificate that serves as authority, server and client.
func selfSigned(t *testing.T) (certificate, key string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	testkit.Must(t, err)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	signed := testkit.Value(x509.CreateCertificate(rand.Reader, template, template, public, private))(t)
	return write(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		write(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: testkit.Value(x509.MarshalPKCS8PrivateKey(private))(t)}))
}

func (m *member) expectNoTraceOf(secret string) {
	m.t.Helper()
	seen := m.Output() + m.mqsc("DISPLAY CLUSQMGR(*) ALL\nDISPLAY QMSTATUS ALL\nRESET CLUSTER(*) ACTION(FORCEREMOVE) QMNAME(A)")
	testkit.Must(m.t, filepath.WalkDir(m.data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path) // the store may have removed it since
			seen += string(data)
		}
		return err
	}))
	if strings.Contains(seen, secret) {
		m.t.Errorf("%s has shown or stored a password", m.name)
	}
}

func TestTLSAndPasswords(t *testing.T) {
	t.Parallel()
	certificate, key := selfSigned(t)
	nodes, _ := configure(t, 1, fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true, timeout: 30 }\n"+
		"authorization { user: mq, password: \"open,sesame\", timeout: 30 }", certificate, key))
	nodes[0].start()
	files, at := []string{"NATS_CA=" + certificate, "NATS_CERT=" + certificate, "NATS_KEY=" + key}, nodes[0].address
	a := serve(t, "A", "tls://mq:open%2Csesame@"+at, sharePrice, files...)
	b := serve(t, "B", "tls://"+at, subscribe, append(files, "NATS_USER=mq", "NATS_PASSWORD=open,sesame")...)
	a.awaitProxies(1)
	a.publish("in private")
	b.expect("in private")
	wrong, doubting := serve(t, "WRONG", "tls://mq:shut-sesame@"+at, "", files...), serve(t, "DOUBTING", "tls://mq:open%2Csesame@"+at, "")
	await(t, "the refusal", func() bool { return strings.Contains(strings.ToLower(wrong.Output()), "authorization violation") })
	doubting.awaitPrinted("certificate")
	for _, m := range []*member{a, b, wrong, doubting} {
		m.expectNoTraceOf("sesame")
	}
}

func TestACredentialsFile(t *testing.T) {
	t.Parallel()
	operator, system, account, user := testkit.Value(nkeys.CreateOperator())(t), testkit.Value(nkeys.CreateAccount())(t), testkit.Value(nkeys.CreateAccount())(t), testkit.Value(nkeys.CreateUser())(t)
	id := func(pair nkeys.KeyPair) string { return testkit.Value(pair.PublicKey())(t) }
	claims := jwt.NewAccountClaims(id(account))
	claims.Limits.DiskStorage = -1
	nodes, url := configure(t, 1, fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %[2]s: %[3]q, %[4]s: %[5]q }",
		testkit.Value(jwt.NewOperatorClaims(id(operator)).Encode(operator))(t), id(system), testkit.Value(jwt.NewAccountClaims(id(system)).Encode(operator))(t),
		id(account), testkit.Value(claims.Encode(operator))(t)))
	nodes[0].start()
	seed := testkit.Value(user.Seed())(t)
	credentials := testkit.Value(jwt.FormatUserConfig(testkit.Value(jwt.NewUserClaims(id(user)).Encode(account))(t), seed))(t)
	a := serve(t, "A", url, "", "NATS_CREDS="+write(t, credentials))
	a.awaitPrinted(joined)
	a.expectNoTraceOf(string(seed))
}
