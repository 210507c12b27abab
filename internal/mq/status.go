package mq

// STS is the status of a connection's asynchronous puts, MQSTS. Everything but Version is an output.
type STS struct {
	Version int32
	// CompCode and Reason are those of the first failure or, if there was none, the first warning.
	CompCode, Reason                                  int32
	PutSuccessCount, PutWarningCount, PutFailureCount int32

	// The object that CompCode and Reason concern.
	ObjectType                           int32
	ObjectName, ObjectQMgrName           string
	ResolvedObjectName, ResolvedQMgrName string
	ObjectString                         string
	OpenOptions                          int32
	// These describe a subscription that a reconnection could not restore.
	SubName    string
	SubOptions int32
}

// BO is the begin options, MQBO.
type BO struct{ Version, Options int32 }
