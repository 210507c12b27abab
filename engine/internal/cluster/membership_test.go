package cluster

import (
	"encoding/hex"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/route/workload"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var writeMembership = flag.Bool("write-membership", false, "write testdata/membership.golden, if it is missing")

func sampleCard() *card {
	queue := attr.New(attr.QAlias, "WORK").With(attr.Text(mq.MQCA_CLUSTER_NAMELIST, "BOTH"), attr.Int(mq.MQIA_CLWL_Q_RANK, 3), attr.Int(mq.MQIA_INHIBIT_PUT, 1))
	channel := attr.New(attr.ClusterReceiver, "TO.A").With(attr.Text(mq.MQCA_CLUSTER_NAME, "SHOP"), attr.Int(mq.MQIACH_CLWL_CHANNEL_WEIGHT, 7))
	return &card{qmid: "A_1", membership: &membership{
		clusters: []string{"BANK", "SHOP"}, repositories: []string{"BANK"}, suspended: []string{"SHOP"}, stopped: []string{"TO.A"},
		receivers: []*attr.Object{channel}, queues: []*attr.Object{advertise(queue)}, namelists: map[string][]string{"BOTH": {"SHOP", "BANK"}},
	}}
}

func TestAMembershipIsReadForEver(t *testing.T) {
	const path = "testdata/membership.golden"
	if _, err := os.Stat(path); *writeMembership && err != nil {
		testkit.Must(t, os.WriteFile(path, []byte(hex.EncodeToString(sampleCard().encode())+"\n"), 0o644))
	}
	data := testkit.Value(hex.DecodeString(strings.TrimSpace(string(testkit.Value(os.ReadFile(path))(t)))))(t)
	if got := testkit.Value(decodeCard(data))(t); !reflect.DeepEqual(got, sampleCard()) {
		t.Errorf("got %+v, want %+v", got.membership, sampleCard().membership)
	}
}

func FuzzMembership(f *testing.F) {
	f.Add([]byte(sampleCard().membership.encode()))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := decodeMembership(data)
		if err != nil {
			return
		}
		new(Member).describe(p, p, func(string) workload.State { return workload.Available })
		if _, err := decodeMembership(p.encode()); err != nil {
			t.Errorf("what was read cannot be read again: %v", err)
		}
	})
}
