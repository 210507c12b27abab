package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

const commandQueue = "SYSTEM.ADMIN.COMMAND.QUEUE"

// sendPCF sends what the Python packages do: a version 3 header of type MQCFT_COMMAND_XR.
func (r *rig) sendPCF(replyTo string, command int32, parameters ...pcf.Parameter) {
	r.t.Helper()
	request := pcf.Message{Type: mq.MQCFT_COMMAND_XR, Version: 3, Command: command, MsgSeqNumber: 1, Control: mq.MQCFC_LAST, Parameters: parameters}
	md := mqi.NewMQMD()
	md.Format, md.ReplyToQ = mqi.MQFMT_ADMIN, replyTo
	testkit.Must(r.t, r.conn.Put1(queueOD(commandQueue), md, mqi.NewMQPMO(), request.Encode(mq.MQENC_NATIVE)))
}

// readPCF reads up to the last reply, and checks that none is missing or out of order.
func (r *rig) readPCF(queue mqi.MQObject) (replies []*pcf.Message) {
	r.t.Helper()
	buffer := make([]byte, 1<<16)
	for {
		gmo := mqi.NewMQGMO()
		gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT, 60_000
		n, err := queue.Get(mqi.NewMQMD(), gmo, buffer)
		testkit.Must(r.t, err)
		m, result := pcf.Decode(buffer[:n], mq.MQENC_NATIVE)
		if replies = append(replies, m); result.Failed() || int(m.MsgSeqNumber) != len(replies) {
			r.t.Fatalf("reply %d is %+v, %v", len(replies), m, result)
		}
		if m.Control == mq.MQCFC_LAST {
			return replies
		}
	}
}

func TestRepliesOutnumberTheirQueueAndDelayNobodyElse(t *testing.T) {
	const queues = 200
	var script strings.Builder
	for i := range queues {
		fmt.Fprintf(&script, "DEFINE QLOCAL(MANY.%d)\n", i)
	}
	r := start(t, nil, script.String()+"DEFINE QLOCAL(SMALL) MAXDEPTH(7)\nDEFINE QLOCAL(OTHER)")
	small, other := r.open("SMALL"), r.open("OTHER")
	r.sendPCF("SMALL", mq.MQCMD_INQUIRE_Q, pcf.String(mq.MQCA_Q_NAME, "MANY.*"))
	r.sendPCF("SMALL", mq.MQCMD_INQUIRE_Q_MGR)
	r.sendPCF("", mq.MQCMD_DELETE_Q, pcf.Int(mq.MQCA_Q_NAME, 1))
	r.sendPCF("NOWHERE", mq.MQCMD_INQUIRE_Q_MGR)
	r.sendPCF("OTHER", mq.MQCMD_INQUIRE_Q, pcf.String(mq.MQCA_Q_NAME, "SMALL"))
	if depth := parameter(t, r.readPCF(other)[0], mq.MQIA_CURRENT_Q_DEPTH).Ints[0]; depth != 7 {
		t.Errorf("the unread reply queue holds %d messages, not 7", depth)
	}
	if got := len(r.readPCF(small)); got != queues {
		t.Errorf("got %d replies for %d queues", got, queues)
	}
	if next := r.readPCF(small)[0]; next.Command != mq.MQCMD_INQUIRE_Q_MGR {
		t.Errorf("the next reply is %+v", next)
	}
}

func parameter(t testing.TB, m *pcf.Message, id int32) pcf.Parameter {
	t.Helper()
	for _, p := range m.Parameters {
		if p.ID == id {
			return p
		}
	}
	t.Fatalf("parameter %d is not in %+v", id, m)
	return pcf.Parameter{}
}
