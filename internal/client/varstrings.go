package client

import (
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

// isUTF8 takes a program's own character set to be UTF-8, whatever its locale.
func isUTF8(ccsid int32) bool {
	return ccsid == 0 || ccsid == mq.MQCCSI_APPL || ccsid == charset.UTF8
}

// toUTF8 converts an MQCHARV input to the character set that the queue manager holds text in.
func (f varField) toUTF8() mq.Result {
	if isUTF8(f.value.CCSID) || f.value.Text == "" {
		return mq.OK
	}
	text, result := charset.Convert([]byte(f.value.Text), f.value.CCSID, charset.UTF8)
	if result.Reason == mq.MQRC_NOT_CONVERTED {
		result.Reason = f.reason
	}
	if result.Failed() {
		return mq.Fail(result.Reason, f.name+": "+result.Why)
	}
	*f.value = mq.VarString{Text: string(text)}
	return mq.OK
}

// checkOutputCCSIDs refuses a call whose MQCHARV outputs could not be given afterwards.
func checkOutputCCSIDs(outputs ...*mq.VarString) (result mq.Result) {
	for _, v := range outputs {
		if !isUTF8(v.CCSID) && !result.Failed() {
			_, result = charset.Target(v.CCSID, mq.MQENC_NATIVE)
		}
	}
	return result
}

// returnVarString gives UTF-8 text to the caller in its VSCCSID. Bytes that were never UTF-8 come back as they are.
func returnVarString(callers *mq.VarString, text string) {
	callers.Text = text
	if !isUTF8(callers.CCSID) {
		if converted, result := charset.Convert([]byte(text), charset.UTF8, callers.CCSID); !result.Failed() {
			callers.Text = string(converted)
		}
	}
}

// returnSD gives the caller the descriptor that was answered. Strings that came back as they were sent keep the caller's bytes.
func returnSD(callers, sent, answered *mq.SD) {
	result := *answered
	for _, field := range []func(*mq.SD) *mq.VarString{
		func(sd *mq.SD) *mq.VarString { return &sd.ObjectString },
		func(sd *mq.SD) *mq.VarString { return &sd.SubName },
		func(sd *mq.SD) *mq.VarString { return &sd.SubUserData },
		func(sd *mq.SD) *mq.VarString { return &sd.SelectionString },
		func(sd *mq.SD) *mq.VarString { return &sd.ResObjectString },
	} {
		*field(&result) = *field(callers)
		if field(answered).Text != field(sent).Text {
			returnVarString(field(&result), field(answered).Text)
		}
	}
	*callers = result
}
