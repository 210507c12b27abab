package mq

import "fmt"

// In the structures of this file, names have lost their padding. A C structure with the wrong
// StrucId arrives with Version 0, so that one check refuses both faults.

// Handles, as the MQI gives them to programs.
type (
	// Hconn is a connection handle.
	Hconn int32
	// Hobj is an object or subscription handle.
	Hobj int32
	// Hmsg is a message handle.
	Hmsg int64
)

// ID is a message, correlation, group, connection or subscription identifier.
type ID [24]byte

// VarString is the content of an MQCHARV.
type VarString struct {
	Text string
	// CCSID is the character set of Text. Zero means the program's own, as MQCCSI_APPL does.
	CCSID int32
	// Malformed is set when a C caller's pointer, offset and lengths do not describe a string.
	Malformed bool
}

// CNO is the connect options, MQCNO.
type CNO struct {
	Version  int32
	Options  int32
	ApplName string
	// ClientOnly is set by the libraries that never connect locally, such as libmqic.
	ClientOnly bool
	// Channel, TLS and TableURL are the caller's MQCD, MQSCO and CCDTUrl, if it gave them.
	// Only a client connection looks at them.
	Channel  *CD
	TLS      *SCO
	TableURL string
	// Credentials is the caller's MQCSP, if it gave one.
	Credentials *CSP
	// Balance is the caller's MQBNO, if it gave one. It is checked, and has no effect.
	Balance *BNO

	// Outputs.
	ConnectionID ID
	ConnTag      [128]byte
	// ChannelUsed is the definition that a client connection went by.
	ChannelUsed *CD
}

// ChannelNameToReturn gives what a connect leaves in the program's MQCD, if the program asked for that.
func (c *CNO) ChannelNameToReturn() (name string, wanted bool) {
	if c.Channel == nil || c.ChannelUsed == nil || c.Options&MQCNO_CD_FOR_OUTPUT_ONLY == 0 {
		return "", false
	}
	return c.ChannelUsed.Name, true
}

// BNO is the balancing options, MQBNO. A structure that could not be read has Version 0.
type BNO struct{ Version, ApplType, Timeout, Options int32 }

// CSP is the security parameters, MQCSP.
type CSP struct {
	Version            int32
	AuthenticationType int32
	UserID             string
	Password           string
}

// OD is the object descriptor, MQOD.
type OD struct {
	Version         int32
	ObjectType      int32
	ObjectName      string // also an output, for a model queue
	ObjectQMgrName  string // likewise
	DynamicQName    string
	AlternateUserID string
	RecsPresent     int32
	Objects         []ObjectRecord // of a distribution list
	ObjectString    VarString
	SelectionString VarString

	// Outputs.
	KnownDestCount   int32
	UnknownDestCount int32
	InvalidDestCount int32
	ResolvedQName    string
	ResolvedQMgrName string
	ResObjectString  VarString
	ResolvedType     int32
	// Responses has one for each queue of a distribution list, when they differ, even if the call fails.
	Responses []Response
}

// SD is the subscription descriptor, MQSD. On a resume, every field that describes the
// subscription is an output, apart from SubName and ObjectString.
type SD struct {
	Version             int32
	Options             int32
	ObjectName          string
	AlternateUserID     string
	SubExpiry           int32
	ObjectString        VarString
	SubName             VarString
	SubUserData         VarString
	SubCorrelID         ID
	PubPriority         int32
	PubAccountingToken  [32]byte
	PubApplIdentityData string
	SelectionString     VarString
	SubLevel            int32
	ResObjectString     VarString

	// The rest are for JMS, and have no counterpart in the MQSD.

	// Shared lets the subscription have several consumers.
	Shared bool
	// NoLocal keeps from the subscription what its own JMS connection publishes.
	NoLocal bool
	// JMSName is the name that a JMS program gave. The queue manager makes the SubName from it, and applies the rules of JMS.
	JMSName string
	// Unsubscribe removes the durable subscription with that JMSName, and opens nothing.
	Unsubscribe bool
}

// Limits that the MQI itself sets.
const (
	// MaxMessageLength is the longest message body, in bytes.
	MaxMessageLength = 100 << 20
	// MaxVarStringLength is the longest topic string, subscription name, user data or selector, in bytes.
	MaxVarStringLength = MQ_TOPIC_STR_LENGTH
	// MaxSelectors is the most attributes that one MQINQ or MQSET may name.
	MaxSelectors = 256
)

// The IBM MQ level that emcue follows.
const (
	CommandLevel = MQCMDL_LEVEL_945
	LevelName    = "9.4.5.0"
)

// InstallationName is what MQINQ and the control commands call the installation.
const InstallationName = "emcue"

// ConnTag returns the tag of a connection, padded with NULs.
func ConnTag(connection ID, qmgrName, applName string) (tag [128]byte) {
	copy(tag[:], fmt.Sprintf("MQCT%X%s%s", connection[16:], qmgrName, applName))
	return tag
}
