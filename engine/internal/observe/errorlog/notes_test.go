package errorlog_test

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

func TestAPCFCommandsNoteIsLogged(t *testing.T) {
	r := start(t, nil)
	request := pcf.Message{Type: mq.MQCFT_COMMAND, Version: mq.MQCFH_VERSION_1, Command: mq.MQCMD_CHANGE_Q_MGR, MsgSeqNumber: 1, Control: mq.MQCFC_LAST,
		Parameters: []pcf.Parameter{pcf.String(mq.MQCA_SSL_CRL_NAMELIST, "HUB")}}
	md := mq.MD{Encoding: mq.MQENC_NATIVE}
	copy(md.Format[:], mq.MQFMT_ADMIN)
	r.Commands.PCF(r.Owner, &md, request.Encode(mq.MQENC_NATIVE))
	r.expect(1, "AMQ8998W: ALTER QMGR: SSLCRLNL will not work.")
}
