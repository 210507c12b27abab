package mq

// The options of a descriptor that this queue manager knows.
const (
	ReportRequests = MQRO_COA_WITH_FULL_DATA | MQRO_COD_WITH_FULL_DATA | MQRO_EXPIRATION_WITH_FULL_DATA |
		MQRO_EXCEPTION_WITH_FULL_DATA | MQRO_PAN | MQRO_NAN | MQRO_ACTIVITY
	KnownReportOptions = ReportRequests | MQRO_PASS_CORREL_ID | MQRO_PASS_MSG_ID | MQRO_PASS_DISCARD_AND_EXPIRY | MQRO_DISCARD_MSG
	KnownMsgFlags      = MQMF_SEGMENTATION_ALLOWED | MQMF_SEGMENT | MQMF_LAST_SEGMENT | MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP
)

// CheckSupported refuses the unknown report options and flags that cannot be passed over. Fewer are refused for a remote queue,
// whose queue manager may know them.
func CheckSupported(md *MD, remote bool) Result {
	refusedReports, refusedFlags := int32(MQRO_REJECT_UNSUP_MASK), int32(MQMF_REJECT_UNSUP_MASK)
	if !remote {
		refusedReports, refusedFlags = refusedReports|MQRO_ACCEPT_UNSUP_IF_XMIT_MASK, refusedFlags|MQMF_ACCEPT_UNSUP_IF_XMIT_MASK
	}
	switch reports, flags := md.Report&^KnownReportOptions, md.MsgFlags&^KnownMsgFlags; {
	case reports&refusedReports != 0:
		return Failf(MQRC_REPORT_OPTIONS_ERROR, "Report holds the unknown options 0x%08X", uint32(reports))
	case flags&refusedFlags != 0:
		return Failf(MQRC_MSG_FLAGS_ERROR, "MsgFlags holds the unknown flags 0x%08X", uint32(flags))
	}
	return OK
}
