package mqi

import "github.com/emcue-mq/emcue/internal/mq"

// MQCD describes a client channel.
type MQCD struct {
	ChannelName          string
	ConnectionName       string
	DiscInterval         int32
	SecurityExit         string
	SecurityUserData     string
	MaxMsgLength         int32
	HeartbeatInterval    int32
	SSLCipherSpec        string
	SSLPeerName          string
	SSLClientAuth        int32
	KeepAliveInterval    int32
	SharingConversations int32
	PropertyControl      int32
	ClientChannelWeight  int32
	ConnectionAffinity   int32
	DefReconnect         int32
	CertificateLabel     string
	HdrCompList          [2]int32
	MsgCompList          [16]int32
}

// NewMQCD returns the default channel definition.
func NewMQCD() *MQCD {
	cd := &MQCD{
		DiscInterval: 6000, MaxMsgLength: 4 << 20, HeartbeatInterval: 1, SSLClientAuth: MQSCA_REQUIRED,
		KeepAliveInterval: MQKAI_AUTO, SharingConversations: 10, PropertyControl: MQPROP_COMPATIBILITY,
		ConnectionAffinity: MQCAFTY_PREFERRED, DefReconnect: MQRCN_NO,
		HdrCompList: [2]int32{MQCOMPRESS_NONE, MQCOMPRESS_NOT_AVAILABLE},
	}
	for i := range cd.MsgCompList {
		cd.MsgCompList[i] = MQCOMPRESS_NOT_AVAILABLE
	}
	cd.MsgCompList[0] = MQCOMPRESS_NONE
	return cd
}

func (cd *MQCD) encode() *mq.CD {
	if cd == nil {
		return nil
	}
	out := mq.DefaultCD()
	out.Name = fit(cd.ChannelName, mq.MQ_CHANNEL_NAME_LENGTH)
	out.ConnectionName = fit(cd.ConnectionName, mq.MQ_CONN_NAME_LENGTH)
	out.Exit = fit(cd.SecurityExit, mq.MQ_EXIT_NAME_LENGTH)
	out.MaxMsgLength, out.Heartbeat, out.SharedConversations = cd.MaxMsgLength, cd.HeartbeatInterval, cd.SharingConversations
	out.CipherSpec, out.PeerName = fit(cd.SSLCipherSpec, mq.MQ_SSL_CIPHER_SPEC_LENGTH), cd.SSLPeerName
	out.CertificateLabel = fit(cd.CertificateLabel, mq.MQ_CERT_LABEL_LENGTH)
	out.Weight, out.Affinity, out.DefReconnect = cd.ClientChannelWeight, cd.ConnectionAffinity, cd.DefReconnect
	return &out
}

// MQSCO is the TLS configuration of a client channel.
type MQSCO struct {
	KeyRepository          string
	CryptoHardware         string
	KeyResetCount          int32
	FipsRequired           bool
	EncryptionPolicySuiteB [4]int32
	CertificateValPolicy   int32
	CertificateLabel       string
	KeyRepoPassword        string
	HTTPSCertValidation    int32
	HTTPSCertRevocation    int32
	HTTPSKeyStore          string
}

// NewMQSCO returns the default TLS configuration.
func NewMQSCO() *MQSCO {
	return &MQSCO{
		KeyResetCount:          MQSCO_RESET_COUNT_DEFAULT,
		EncryptionPolicySuiteB: [4]int32{MQ_SUITE_B_NONE, MQ_SUITE_B_NOT_AVAILABLE, MQ_SUITE_B_NOT_AVAILABLE, MQ_SUITE_B_NOT_AVAILABLE},
		CertificateValPolicy:   MQ_CERT_VAL_POLICY_DEFAULT,
	}
}

func (sco *MQSCO) encode() *mq.SCO {
	if sco == nil {
		return nil
	}
	return &mq.SCO{
		KeyRepository:    fit(sco.KeyRepository, mq.MQ_SSL_KEY_REPOSITORY_LENGTH),
		Password:         sco.KeyRepoPassword,
		CertificateLabel: fit(sco.CertificateLabel, mq.MQ_CERT_LABEL_LENGTH),
		CryptoHardware:   fit(sco.CryptoHardware, mq.MQ_SSL_CRYPTO_HARDWARE_LENGTH),
		FIPSRequired:     sco.FipsRequired,
		KeyResetCount:    sco.KeyResetCount,
		SuiteB:           sco.EncryptionPolicySuiteB,
		ValidationPolicy: sco.CertificateValPolicy,
		HTTPSKeyStore:    sco.HTTPSKeyStore,
	}
}
