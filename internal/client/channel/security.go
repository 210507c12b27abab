package channel

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/keys"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// tlsAttributes maps each attribute of the SSL stanza that counts to the variable that overrides it, if one does.
var tlsAttributes = map[string]string{
	"SSLKeyRepository":         "MQSSLKEYR",
	"SSLKeyRepositoryPassword": "MQKEYRPWD",
	"CertificateLabel":         "MQCERTLABL",
	"CertificateValPolicy":     "MQCERTVPOL",
	"SSLCryptoHardware":        "MQSSLCRYP",
	"SSLFipsRequired":          "MQSSLFIPS",
	"SSLKeyResetCount":         "MQSSLRESET",
	"EncryptionPolicySuiteB":   "MQSUITEB",
	"HTTPSKeyStore":            "",
	"AllowOutboundSNI":         "",
	"OutboundSNI":              "",
	"AllowTLSV13":              "",
	"AllowedCipherSpecs":       "",
	"EnvironmentScope":         "",
	"CDPCheckExtensions":       "",
	"OCSPCheckExtensions":      "",
	"OCSPAuthentication":       "",
	"MinimumRSAKeySize":        "",
}

var yesOrNo = []string{"Y", "YES", "T", "TRUE", "N", "NO", "F", "FALSE"}

// tlsWords has the values that take effect, for the attributes where any other is passed over.
var tlsWords = map[string][]string{
	"AllowOutboundSNI": yesOrNo, "AllowTLSV13": yesOrNo, "SSLFipsRequired": yesOrNo, "CDPCheckExtensions": yesOrNo, "OCSPCheckExtensions": yesOrNo,
	"OutboundSNI": {"CHANNEL", "HOSTNAME"}, "EnvironmentScope": {"PROCESS", "CONNECTION"}, "OCSPAuthentication": {"OPTIONAL", "REQUIRED"},
}

// security is a connect's TLS settings. The MQSCO comes first, then the environment, then mqclient.ini.
type security struct {
	host   dial.Host
	sco    mq.SCO
	values map[string]setting
	own    keyChoice
	// kept is what the first connection used. Reconnections use it too.
	kept atomic.Pointer[keyChoice]
}

func newSecurity(host dial.Host, sco *mq.SCO, file *settings) *security {
	s := &security{host: host, sco: *cmp.Or(sco, new(mq.SCO)), values: map[string]setting{}}
	for name, override := range tlsAttributes {
		s.values[name] = given(file.tls[name].text, file.tls[name].source)
		if override != "" {
			s.values[name] = cmp.Or(variable(host, override), s.values[name])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tlsWords)) {
		if value := s.values[name]; value.text != "" && !s.is(name, tlsWords[name]...) {
			file.note("%s has no effect, since it is none of %s", value.source, strings.Join(tlsWords[name], ", "))
		}
	}
	s.own = keyChoice{
		repository: cmp.Or(given(s.sco.KeyRepository, "the MQSCO"), s.values["SSLKeyRepository"]),
		password:   cmp.Or(s.sco.Password, s.values["SSLKeyRepositoryPassword"].text),
		label:      cmp.Or(s.sco.CertificateLabel, s.values["CertificateLabel"].text),
	}
	return s
}

func (s *security) describe() string {
	if s.own.repository.text == "" {
		return "no key repository"
	}
	return fmt.Sprintf("key repository %q from %s", s.own.repository.text, s.own.repository.source)
}

func (s *security) is(name string, words ...string) bool {
	return slices.Contains(words, strings.ToUpper(s.values[name].text))
}

func (s *security) isYes(name string) bool { return s.is(name, "Y", "YES", "T", "TRUE") }
func (s *security) isNo(name string) bool  { return s.is(name, "N", "NO", "F", "FALSE") }

var validationPolicies = map[string]int32{
	"": mq.MQ_CERT_VAL_POLICY_ANY, "ANY": mq.MQ_CERT_VAL_POLICY_ANY, "RFC5280": mq.MQ_CERT_VAL_POLICY_RFC5280, "NONE": mq.MQ_CERT_VAL_POLICY_NONE,
}

func (s *security) config(channel *definition, to address.Address, choice keyChoice) (*tls.Config, mq.Result) {
	if result := cmp.Or(s.sco.RevocationFault, s.checkRestrictions(channel, choice)); result.Failed() {
		return nil, result
	}
	policy, ok := validationPolicies[strings.ToUpper(s.values["CertificateValPolicy"].text)]
	if !ok {
		return nil, mq.Failf(mq.MQRC_CERT_VAL_POLICY_ERROR, "%s must be ANY, RFC5280 or NONE", s.values["CertificateValPolicy"].source)
	}
	resetCount, err := strconv.ParseInt(cmp.Or(s.values["SSLKeyResetCount"].text, "0"), 10, 32)
	if err != nil {
		return nil, mq.Failf(mq.MQRC_SSL_KEY_RESET_ERROR, "%s must be a whole number", s.values["SSLKeyResetCount"].source)
	}
	client := keys.Client{
		Repository: choice.repository.text, Password: choice.password, Label: cmp.Or(channel.CertificateLabel, choice.label),
		CipherSpec: channel.CipherSpec, PeerName: channel.PeerName,
		Channel: channel.Name, Host: to.Host,
		Note:                 func(note string) { Log(s.host, "channel %s: %s", channel.Name, note) },
		HostInSNI:            s.is("OutboundSNI", "HOSTNAME") || s.values["OutboundSNI"].text == "" && s.isNo("AllowOutboundSNI"),
		CertificateValPolicy: cmp.Or(s.sco.ValidationPolicy, policy),
		FIPSRequired:         s.sco.FIPSRequired || s.isYes("SSLFipsRequired"),
		SuiteB:               s.sco.SuiteB,
		AuthInfoRecords:      int(s.sco.RevocationSources),
		CryptoHardware:       cmp.Or(s.sco.CryptoHardware, s.values["SSLCryptoHardware"].text),
		KeyResetCount:        cmp.Or(s.sco.KeyResetCount, int32(resetCount)),
	}
	if !s.is("EncryptionPolicySuiteB", "", "NONE") {
		client.SuiteB[0] = mq.MQ_SUITE_B_128_BIT
	}
	config, result := client.Config()
	if !result.Failed() && s.isNo("AllowTLSV13") {
		config.MaxVersion = tls.VersionTLS12
		if config.MinVersion > config.MaxVersion {
			return nil, mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "this CipherSpec needs TLS 1.3, which %s turns off", s.values["AllowTLSV13"].source)
		}
	}
	return config, result
}

// checkRestrictions refuses to connect with less protection than mqclient.ini asks for.
func (s *security) checkRestrictions(channel *definition, choice keyChoice) mq.Result {
	for _, name := range []string{"CDPCheckExtensions", "OCSPCheckExtensions", "OCSPAuthentication"} {
		if s.isYes(name) || s.is(name, "REQUIRED") {
			return mq.Unsupported("revocation checks, so take out " + s.values[name].source)
		}
	}
	if size := s.values["MinimumRSAKeySize"]; size.text != "" {
		return mq.Unsupported("a minimum key size, so take out " + size.source)
	}
	allowed := s.values["AllowedCipherSpecs"]
	names := strings.Split(strings.ToUpper(strings.ReplaceAll(allowed.text, " ", "")), ",")
	if !s.is("AllowedCipherSpecs", "", "ALL") && !slices.Contains(names, strings.ToUpper(channel.CipherSpec)) {
		return mq.Failf(mq.MQRC_SSL_INITIALIZATION_ERROR, "%s does not list this CipherSpec", allowed.source)
	}
	if strings.HasPrefix(choice.password, "<MQI>!") {
		return mq.Fail(mq.MQRC_KEY_REPOSITORY_ERROR, "the key repository's password was encrypted by runmqicred, which emcue cannot undo; give it as plain text")
	}
	return mq.OK
}

// webAuthorities returns those that may sign a web server's certificate, or nil for the system's.
func (s *security) webAuthorities() (*x509.CertPool, error) {
	path := cmp.Or(s.sco.HTTPSKeyStore, s.values["HTTPSKeyStore"].text)
	if path == "" {
		return nil, nil //nolint:nilnil // a nil pool means the system's
	}
	text, err := readFile(path, maxSettingsSize)
	if err != nil {
		return nil, fmt.Errorf("HTTPSKeyStore %q: %w", path, err)
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("HTTPSKeyStore %q must be a PEM file of certificates", path)
	}
	return pool, nil
}
