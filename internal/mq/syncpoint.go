package mq

// GetsUnderSyncpoint reports whether a get with these MQGMO options adds the message that it takes to the unit of work.
func GetsUnderSyncpoint(options int32, persistent bool) bool {
	return options&MQGMO_SYNCPOINT != 0 || options&MQGMO_SYNCPOINT_IF_PERSISTENT != 0 && persistent
}
