package cluster_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// membersIn sends a command, which must succeed, and returns the ClusterQMgrName of each reply that has one.
func (m *member) membersIn(command int32, parameters ...pcf.Parameter) (names []string) {
	m.t.Helper()
	request := pcf.Message{Type: mq.MQCFT_COMMAND, Version: 1, Command: command, MsgSeqNumber: 1, Control: mq.MQCFC_LAST, Parameters: parameters}
	m.put("", "SYSTEM.ADMIN.COMMAND.QUEUE", string(request.Encode(mq.MQENC_NATIVE)), func(md *mqi.MQMD, _ *mqi.MQPMO) {
		md.Format, md.MsgType, md.ReplyToQ = mqi.MQFMT_ADMIN, mqi.MQMT_REQUEST, "REPLIES"
	})
	for {
		_, data := m.get("REPLIES")
		reply, result := pcf.Decode([]byte(data), mq.MQENC_NATIVE)
		if result.Failed() || reply.Reason != 0 {
			m.t.Fatalf("command %d gave %+v, %v", command, reply, result)
		}
		for _, p := range reply.Parameters {
			if p.ID == mq.MQCA_CLUSTER_Q_MGR_NAME {
				names = append(names, strings.TrimSpace(p.Strings[0]))
			}
		}
		if reply.Control == mq.MQCFC_LAST {
			return names
		}
	}
}

func TestClusterCommandsInPCF(t *testing.T) {
	a, _, _ := shop(t, steadyNetwork(), "")
	testkit.Value(a.qmgr.MQSC("DEFINE QLOCAL(REPLIES)"))(t)
	work, inShop := pcf.String(mq.MQCA_Q_NAME, "WORK"), pcf.String(mq.MQCA_CLUSTER_NAME, "SHOP")
	for _, c := range []struct {
		got, want []string
	}{
		{a.membersIn(mq.MQCMD_INQUIRE_Q, work, pcf.Int(mq.MQIA_Q_TYPE, mq.MQQT_CLUSTER)), []string{"B", "C"}},
		{a.membersIn(mq.MQCMD_INQUIRE_Q, work, pcf.Int(mq.MQIACF_CLUSTER_INFO, 0)), []string{"B", "C"}},
		{a.membersIn(mq.MQCMD_INQUIRE_CLUSTER_Q_MGR, pcf.String(mq.MQCA_CLUSTER_Q_MGR_NAME, "*"), inShop), []string{"A", "B", "C"}},
		{a.membersIn(mq.MQCMD_REFRESH_CLUSTER, inShop), nil},
		{a.membersIn(mq.MQCMD_SUSPEND_Q_MGR_CLUSTER, inShop), nil},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("got the members %v, want %v", c.got, c.want)
		}
	}
	a.awaitShown("DISPLAY CLUSQMGR(A) SUSPEND", "SUSPEND(YES)", 1)
	a.membersIn(mq.MQCMD_RESUME_Q_MGR_CLUSTER, inShop)
	a.awaitShown("DISPLAY CLUSQMGR(A) SUSPEND", "SUSPEND(NO)", 1)
}
