package keys

import (
	"cmp"
	"crypto/tls"
	"os"
	"os/user"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Client is a client's TLS settings, once they have been gathered from the MQSCO, the channel, the environment and mqclient.ini.
type Client struct {
	Repository, Password string
	// Opened, if set, stands in for those two. A queue manager that calls another has its repository open already.
	Opened *Repository
	// Label may be blank, for the default of the user who runs the program.
	Label                string
	CipherSpec, PeerName string
	// Channel is sent by SNI, unless HostInSNI (OutboundSNI=HOSTNAME) asks for Host, which has no port.
	Channel, Host string
	HostInSNI     bool
	// Note, if set, is told of what is not done quite as it was asked.
	Note func(string)

	// The rest are the MQSCO's fields.
	CertificateValPolicy int32
	FIPSRequired         bool
	SuiteB               [mq.MQ_SUITE_B_SIZE]int32
	AuthInfoRecords      int
	CryptoHardware       string
	KeyResetCount        int32
}

// Config reads the key repository and returns the value for dial.Endpoint.TLS: nil if there is no CipherSpec.
func (c Client) Config() (*tls.Config, mq.Result) {
	if strings.TrimSpace(c.CipherSpec) == "" {
		return nil, mq.OK
	}
	spec, result := cipherSpecNamed(c.CipherSpec)
	if result.Failed() {
		return nil, result
	}
	if result := c.checkPolicies(); result.Failed() {
		return nil, result
	}
	peer, err := ParsePattern(c.PeerName)
	if err != nil {
		return nil, mq.Failf(mq.MQRC_SSL_PEER_NAME_ERROR, "the peer name (SSLPEER) %v", err)
	}
	validates := c.CertificateValPolicy != mq.MQ_CERT_VAL_POLICY_NONE
	repository := cmp.Or(c.Opened, new(Repository))
	if c.Opened == nil && (validates || c.Repository != "") {
		if repository, result = Open(c.Repository, c.Password); result.Failed() {
			return nil, result
		}
	}
	if warning := repository.Warning(); warning != "" && c.Note != nil {
		c.Note(warning)
	}
	if spec.borrows() && c.Note != nil {
		c.Note("the CipherSpec " + spec.name + " is matched by its name, and the connection is encrypted with " + nameOfSuite(spec.suite))
	}
	own, result := c.certificateIn(repository)
	if result.Failed() {
		return nil, result
	}
	return &tls.Config{
		ServerName:   c.serverName(),
		MinVersion:   spec.oldest,
		MaxVersion:   spec.newest,
		CipherSuites: spec.tls12Suites(),
		NextProtos:   spec.announcement(),
		// Go's own choice would hold back a certificate that the queue manager does not trust, and so hide the cause.
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return own, nil },
		InsecureSkipVerify:   true, // VerifyConnection checks by MQ's rules, which have no host name
		VerifyConnection: func(state tls.ConnectionState) error {
			if validates {
				if err := repository.verify("queue manager", state.PeerCertificates); err != nil {
					return err
				}
			}
			if theirs := state.PeerCertificates[0]; !peer.MatchesSubject(theirs) {
				return refuse(mq.MQRC_SSL_PEER_NAME_MISMATCH, "the queue manager's certificate %q does not match the peer name %q; check the address, or change this end's SSLPEER", Subject(theirs), c.PeerName)
			}
			return nil
		},
	}, mq.OK
}

// certificateIn returns an empty certificate for a client that stays anonymous.
func (c Client) certificateIn(repository *Repository) (*tls.Certificate, mq.Result) {
	label := strings.TrimSpace(c.Label)
	if label == "" && repository.HasKey() {
		if account, err := user.LookupId(strconv.Itoa(os.Geteuid())); err == nil {
			label = DefaultLabel(account.Username)
		}
	}
	if isDefaultLabel(label) && repository.find(label) == nil {
		return new(tls.Certificate), mq.OK
	}
	return repository.choose(label)
}

func (c Client) serverName() string {
	if c.HostInSNI || c.Channel == "" {
		return c.Host
	}
	return serverNameOf(c.Channel)
}

// checkPolicies refuses what would make a connection safer with IBM, and cannot be honoured here.
func (c Client) checkPolicies() mq.Result {
	const maxKeyResetCount = 999_999_999
	for _, level := range c.SuiteB {
		if level != mq.MQ_SUITE_B_NOT_AVAILABLE && level != mq.MQ_SUITE_B_NONE {
			return mq.Fail(mq.MQRC_SUITE_B_ERROR, "emcue does not enforce Suite B; set EncryptionPolicySuiteB to none, and name the CipherSpec ECDHE_ECDSA_AES_256_GCM_SHA384")
		}
	}
	switch {
	case c.CertificateValPolicy < mq.MQ_CERT_VAL_POLICY_ANY || c.CertificateValPolicy > mq.MQ_CERT_VAL_POLICY_NONE:
		return mq.Failf(mq.MQRC_CERT_VAL_POLICY_ERROR, "the certificate validation policy is %d; use MQ_CERT_VAL_POLICY_ANY, _RFC5280 or _NONE", c.CertificateValPolicy)
	case c.FIPSRequired:
		return mq.Fail(mq.MQRC_SSL_INITIALIZATION_ERROR, "FIPS is required, but emcue's cryptography is not FIPS-certified; turn off FipsRequired, MQSSLFIPS or SSLFipsRequired")
	case c.AuthInfoRecords != 0:
		return mq.Unsupported("revocation checks by OCSP or LDAP, so pass no authentication information records")
	case strings.TrimSpace(c.CryptoHardware) != "":
		return mq.Fail(mq.MQRC_CRYPTO_HARDWARE_ERROR, "emcue does not support cryptographic hardware; clear CryptoHardware and MQSSLCRYP, and keep the key in a key repository")
	case c.KeyResetCount < 0 || c.KeyResetCount > maxKeyResetCount:
		return mq.Failf(mq.MQRC_SSL_KEY_RESET_ERROR, "the key reset count is %d, outside 0 to %d; set it to 0", c.KeyResetCount, maxKeyResetCount)
	case c.KeyResetCount != 0:
		return mq.Unsupported("resetting the secret key, so set KeyResetCount and MQSSLRESET to 0")
	}
	return mq.OK
}
