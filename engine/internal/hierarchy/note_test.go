package hierarchy

import (
	"encoding/hex"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var writeGolden = flag.Bool("write-golden", false, "write testdata/version1.golden if there is none")

func examples() []*note {
	m := &message.Message{MD: mq.DefaultMD(), Body: &message.Body{Data: []byte("12.50")}, Origin: message.Published}
	m.MD.Version, m.MD.Priority, m.MD.Persistence = mq.MQMD_VERSION_2, 4, mq.MQPER_PERSISTENT
	m.Properties = []mq.Property{{Name: "mqps.Top", Type: mq.MQTYPE_STRING, Value: []byte("price/tea")}}
	hub, shop := relative{parent, "HUB"}, relative{child, "SHOP"}
	return []*note{
		{
			kind: kindCard, from: hub, number: 7, epoch: 5, answers: 3, wantsCard: true, ancestors: []string{"REGION", "ROOT"},
			interests: []pubsub.Interest{{Topic: "news*", ByCharacter: true}, {Topic: "price/#"}},
		},
		{kind: kindAcknowledgement, from: shop, number: 7},
		{kind: kindLeave, from: shop, number: 8},
		{kind: kindRefusal, from: hub, answers: 3, why: "a loop"},
		{kind: kindPublication, from: hub, publication: encodePublication(m, message.OutboundRetained)},
	}
}

func TestNotesOfVersion1AreReadAndWrittenAsTheyWere(t *testing.T) {
	const path = "testdata/version1.golden"
	var written string
	for _, n := range examples() {
		written += hex.EncodeToString(n.encode()) + "\n"
	}
	if _, err := os.Stat(path); *writeGolden && err != nil {
		testkit.Must(t, os.WriteFile(path, []byte(written), 0o644))
	}
	golden := testkit.ReadFile(t, path)
	if written != golden {
		t.Errorf("the notes are now\n%s", written)
	}
	for i, line := range strings.Fields(golden) {
		later := store.Builder(testkit.Value(hex.DecodeString(line))(t)).Text(99, "a later release's field")
		if got := testkit.Value(decodeNote(later))(t); !reflect.DeepEqual(got, examples()[i]) {
			t.Errorf("note %d is read as %+v", i, got)
		}
	}
}

func TestANoteOfALaterVersionIsRefused(t *testing.T) {
	later := testkit.Value(store.ReplaceField(examples()[0].encode(), tagVersion, []byte{4}))(t)
	if _, err := decodeNote(later); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func FuzzNote(f *testing.F) {
	for _, n := range examples() {
		f.Add(n.encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		n, err := decodeNote(data)
		if err != nil {
			return
		}
		if again, err := decodeNote(n.encode()); err != nil || !reflect.DeepEqual(again, n) {
			t.Fatalf("%+v is read back as %+v, %v", n, again, err)
		}
		if m, err := decodePublication(n.publication); err == nil && pubsub.TopicOf(m) == "" {
			t.Fatal("a publication with no topic was accepted")
		}
	})
}
