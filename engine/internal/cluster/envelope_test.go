package cluster

import (
	"bytes"
	"encoding/hex"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

var writeGolden = flag.Bool("write-golden", false, "write testdata/version1.golden if there is none")

// Members run different releases, and stores outlive them, so these bytes must be read for ever, with or without fields that came later.
func TestVersion1IsReadForEver(t *testing.T) {
	m := &message.Message{
		MD: mq.DefaultMD(), Body: &message.Body{Data: []byte("body")}, Sender: &message.Identity{User: "alice"}, Expires: 99, Origin: message.Published,
		Scope: message.OutboundRetained, Properties: []mq.Property{{Name: "usr.a", Type: mq.MQTYPE_STRING, Value: []byte("b")}},
	}
	m.MD.Version, m.MD.Priority, m.MD.Persistence = mq.MQMD_VERSION_2, 4, mq.MQPER_PERSISTENT
	data := bytes.Join(appendMessage(nil, 1, m), nil)
	f := &frame{heading{"A_1", "B_2", 3, 4, 2}, 5, 0, int64(len(data)), data}
	k := &card{qmid: "A_1", release: "09040500", run: 6, durable: true, interests: []pubsub.Interest{{Topic: "a/#"}, {Topic: "a*", ByCharacter: true}},
		topics: []*attr.Object{attr.New(attr.Topic, "T").With(attr.Text(mq.MQCA_TOPIC_STRING, "a"), attr.Text(mq.MQCA_CLUSTER_NAME, "C"), attr.Int(mq.MQIA_DEF_PRIORITY, 0))}}
	b := &beat{member: "A", run: 6, position: 7, absent: true, expects: map[string]int64{"B": 8}}
	state := &received{"A_1", 9, []epochEnd{{3, 9}}}

	const path = "testdata/version1.golden"
	if _, err := os.Stat(path); *writeGolden && err != nil {
		text := ""
		for _, encoded := range [][]byte{f.encode(), k.encode(), b.encode(), state.encode()} {
			text += hex.EncodeToString(encoded) + "\n"
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	golden, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Fields(string(golden))
	line := func(i int) []byte {
		data, _ := hex.DecodeString(lines[i])
		return store.Builder(data).Text(999, "a later release's")
	}
	same := func(want, got any, err error) {
		t.Helper()
		if err != nil || !reflect.DeepEqual(want, got) {
			t.Errorf("got %+v and %v, want %+v", got, err, want)
		}
	}
	gotFrame, err := decodeFrame(line(0))
	same(f, gotFrame, err)
	m.Sender = nil
	messages, err := transfer.Decode(gotFrame.data, 2)
	same([]transfer.Envelope{{Message: m, Index: 1, User: "alice"}}, messages, err)
	gotCard, err := decodeCard(line(1))
	same(k, gotCard, err)
	gotBeat, err := decodeBeat(line(2))
	same(b, gotBeat, err)
	r := newReceiver(nil)
	err = r.load("A", line(3))
	same(state, r.senders["A"], err)
}
