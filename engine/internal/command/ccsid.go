package command

import (
	"cmp"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// checkCCSID keeps a queue manager to character sets in which names are ASCII, as they are in its headers and in every MQMD.
func (r *request) checkCCSID() mq.Result {
	setting, given := r.Setting(mq.MQIA_CODED_CHAR_SET_ID)
	if !given || r.kind() != attr.QMgr {
		return mq.OK
	}
	if set, supported := charset.Lookup(setting.Int(), mq.MQENC_NATIVE); !supported || set.Wide() || set.EBCDIC() {
		return mq.Failf(mq.MQRCCF_Q_MGR_CCSID_ERROR,
			"CCSID takes a character set from docs/reference/conversion.md that is neither EBCDIC nor UTF-16, not %d", setting.Int())
	}
	return mq.OK
}

// convertRequest puts a command's strings in UTF-8, in which objects hold their text.
func convertRequest(m *pcf.Message, md *mq.MD) mq.Result {
	result := m.ConvertStrings(cmp.Or(md.CodedCharSetID, charset.UTF8), md.Encoding, charset.UTF8, mq.MQENC_NATIVE)
	if result.Failed() {
		result.Reason = mq.MQRCCF_CCSID_ERROR
	}
	return result
}
