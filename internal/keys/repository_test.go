package keys

import (
	"bytes"
	cryptorand "crypto/rand"
	"crypto/x509"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/keys/keystest"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

type files = map[string][]byte

func folderOf(t *testing.T, contents files) string {
	folder := t.TempDir()
	for name, data := range contents {
		path := filepath.Join(folder, name)
		testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(t, os.WriteFile(path, data, 0o600))
	}
	return folder
}

// fixture returns a file that testdata/make.sh made.
func fixture(t *testing.T, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	testkit.Must(t, err)
	return data
}

func commonNameAt(t *testing.T, stem, label string) string {
	t.Helper()
	repository, result := Open(stem, "")
	want(t, result, mq.MQRC_NONE, "")
	config, result := repository.ServerConfig(label)
	want(t, result, mq.MQRC_NONE, "")
	return config.Certificates[0].Leaf.Subject.CommonName
}

func TestRepositoriesMadeByOpensslAndKeytool(t *testing.T) {
	for _, c := range []struct{ file, password, label, sent string }{
		{"openssl.p12", "secret", "One", "one"}, {"rc2.p12", "secret", "One", "one"}, {"3des.p12", "secret", "One", "one"},
		{"unencrypted.p12", "", "One", "one"}, {"blank.p12", "", "One", "one"}, {"unicode.p12", "sécret", "One", "one"},
		{"converted.pem", "secret", "One", "one"},
		{"keytool.p12", "secret", "One", "one"}, {"keytool.p12", "secret", "two", "two"},
		{"keytool-trust.p12", "secret", "", ""}, {"openssl-trust.p12", "secret", "", ""},
	} {
		t.Run(c.file, func(t *testing.T) {
			l := listener{repository: "testdata/keytool", password: "secret", label: "two", cipherSpec: anyTLS}
			client := Client{Repository: "testdata/" + c.file, Password: c.password, Label: c.label, CipherSpec: anyTLS, PeerName: "CN=two"}
			sent := ""
			if chain := l.admit(t, client).PeerCertificates; len(chain) > 0 {
				sent = chain[0].Subject.CommonName
			}
			if sent != c.sent {
				t.Errorf("the client sent %q, want %q", sent, c.sent)
			}
			client.Label = "absent"
			want(t, l.dial(t, client), mq.MQRC_SSL_INITIALIZATION_ERROR, `labelled "absent"`)
			if c.password != "" {
				_, result := Open(client.Repository, "wrong")
				want(t, result, mq.MQRC_KEY_REPOSITORY_ERROR, "password is missing or wrong; give it in")
			}
		})
	}
}

func TestAStemFindsItsFiles(t *testing.T) {
	authority := keystest.NewAuthority(t, "authority")
	own := authority.Issue(t, named("pem"))
	whole, key, certificate := keystest.PEM(t, own), keystest.PEM(t, keystest.Identity{Key: own.Key}), keystest.PEM(t, own.Public())
	p12, password := fixture(t, "openssl.p12"), []byte("secret\r\n")
	for name, c := range map[string]struct {
		files       files
		stem, found string
	}{
		"kdb named":         {files{"key.kdb": nil, "key.pem": whole}, "key.kdb", "pem"},
		"beside":            {files{"key.key": key, "key.crt": certificate}, "key", "pem"},
		"der certificate":   {files{"key.key": key, "key.crt": own.Certificate.Raw}, "key", "pem"},
		"twice":             {files{"key.pem": whole, "key.key": key, "key.crt": certificate}, "key", "pem"},
		"password file":     {files{"key.pfx": p12, "key.pwd": password}, "key.kdb", "one"},
		"pem before p12":    {files{"key.pem": whole, "key.p12": p12}, "key", "pem"},
		"p12 named":         {files{"key.pem": whole, "key.p12": p12, "key.pwd": password}, "key.p12", "one"},
		"p12 before pieces": {files{"key.key": key, "key.p12": p12, "key.pwd": password}, "key", "one"},
		"dot in the stem":   {files{"qm.1.pem": whole}, "qm.1", "pem"},
		"other extension":   {files{"key.store": whole}, "key.store", "pem"},
		"from Windows":      {files{"key.pem": slices.Concat([]byte("\ufeff"), bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")))}, "key", "pem"},
	} {
		t.Run(name, func(t *testing.T) {
			if found := commonNameAt(t, filepath.Join(folderOf(t, c.files), c.stem), DefaultLabel("QM1")); found != c.found {
				t.Errorf("found %q, want %q", found, c.found)
			}
		})
	}
}

func TestANamedCertificateFileBringsNoKey(t *testing.T) {
	authority := keystest.NewAuthority(t, "authority")
	folder := folderOf(t, files{"ca.key": keystest.PEM(t, keystest.Identity{Key: authority.Key}), "ca.crt": keystest.PEM(t, authority.Public())})
	repository, result := Open(filepath.Join(folder, "ca.crt"), "")
	want(t, result, mq.MQRC_NONE, "")
	if repository.HasKey() {
		t.Error("the authority's key was read")
	}
}

func TestTheContainersFolder(t *testing.T) {
	r := keystest.New(t)
	first := r.Authority.Issue(t, named("first"))
	folder := folderOf(t, files{
		"keys/a/tls.key": keystest.PEM(t, keystest.Identity{Key: first.Key}), "keys/a/tls.crt": keystest.PEM(t, first.Public()),
		"keys/b/tls.pem": keystest.PEM(t, r.Authority.Issue(t, named("second"))), "keys/b/README": []byte("text"),
		"keys/..data/tls.crt": []byte("hidden"),
		"trust/0/ca.crt":      keystest.PEM(t, r.Authority.Public()),
	})
	for label, name := range map[string]string{"": "first", "ibmwebspheremqqm1": "first", "b": "second"} {
		if found := commonNameAt(t, folder, label); found != name {
			t.Errorf("the label %q found %q, want %q", label, found, name)
		}
	}
	(&listener{repository: folder, cipherSpec: anyTLS, certificateRequired: true}).admit(t, Client{Repository: r.Client, CipherSpec: anyTLS})
}

func TestARenewedCertificateIsPreferred(t *testing.T) {
	authority := keystest.NewAuthority(t, "authority")
	current := authority.Issue(t, named("current"))
	expired := &x509.Certificate{NotAfter: current.Certificate.NotBefore}
	der, err := x509.CreateCertificate(cryptorand.Reader, expired, authority.Certificate, current.Key.Public(), authority.Key)
	testkit.Must(t, err)
	expired.Raw = der
	old := keystest.Identity{Certificate: expired}
	if found := commonNameAt(t, write(t, old, current, old), ""); found != "current" {
		t.Errorf("found %q", found)
	}
}

func TestRepositoriesThatCannotBeUsed(t *testing.T) {
	own := keystest.NewAuthority(t, "authority")
	whole, certificate := keystest.PEM(t, own), keystest.PEM(t, own.Public())
	for why, contents := range map[string]files{
		"runmqakm -keydb -convert":       {"key.kdb": nil, "key.sth": nil},
		"there is no file":               {},
		"nothing in keys/LABEL/":         {"key/a.pem": whole},
		"neither PEM nor PKCS#12":        {"key.pem": nil},
		"keytool -importkeystore":        {"key.p12": []byte("\xfe\xed\xfe\xed")},
		"damaged, or not in DER":         {"key.p12": fixture(t, "openssl.p12")[:500]},
		"stash file cannot be read":      {"key.p12": fixture(t, "openssl.p12"), "key.sth": nil},
		"runmqicred":                     {"key.p12": fixture(t, "openssl.p12"), "key.pwd": []byte("<MQI>!2!abc!def")},
		"openssl pkcs8 -topk8":           {"key.pem": fixture(t, "traditional.pem")},
		"line 3: the PEM block":          {"key.pem": slices.Concat([]byte("\n\n"), certificate[:100], []byte("\n"), whole)},
		"without that key's certificate": {"key.key": keystest.PEM(t, keystest.Identity{Key: own.Key})},
		"does not check revocation":      {"key.pem": []byte("-----BEGIN X509 CRL-----\n-----END X509 CRL-----\n")},
		"more than 100 keys":             {"key.pem": bytes.Repeat(whole, maxKeys+1)},
		"more than 1000 certificates":    {"key.pem": bytes.Repeat(certificate, maxCertificates+1)},
		"larger than 4 MiB":              {"key.pem": make([]byte, maxFileSize+1)},
	} {
		t.Run(why, func(t *testing.T) {
			_, result := Open(filepath.Join(folderOf(t, contents), "key"), "")
			want(t, result, mq.MQRC_KEY_REPOSITORY_ERROR, why)
		})
	}
	pipe := filepath.Join(t.TempDir(), "key.pem")
	testkit.Must(t, syscall.Mkfifo(pipe, 0o600))
	_, result := Open(pipe, "")
	want(t, result, mq.MQRC_KEY_REPOSITORY_ERROR, "not a regular file")
}

// The store without a MAC lets damage reach the innermost structures.
func TestDamageIsRefusedOrHarmless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"unencrypted.p12", "3des.p12", "converted.pem"} {
		original, refused := fixture(t, name), 0
		for range 200 {
			damaged := bytes.Clone(original)
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
			var found contents
			if err := found.read(damaged, "secret"); err != nil {
				refused++
				if strings.Contains(err.Error(), "secret") && !strings.Contains(err.Error(), "such as a secret") {
					t.Errorf("%s: the password is in %q", name, err)
				}
			}
		}
		if refused == 0 {
			t.Errorf("%s: no damage was noticed", name)
		}
	}
}
