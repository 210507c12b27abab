package messages

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

func awkwardBytes(random *rand.Rand, most int) []byte {
	pieces := []string{"a", "é", "😀", "\"", "\\", "\n", "\r", "\x1b[2J", "\u009b", "\u202e", "<&>", "\x01", "\x00", "\xff"}
	pieces = pieces[:1+random.IntN(len(pieces))]
	var text []byte
	for range random.IntN(most + 1) {
		text = append(text, pieces[random.IntN(len(pieces))]...)
	}
	return text
}

func awkwardMessage(random *rand.Rand) *message {
	m := &message{md: newMD(), data: awkwardBytes(random, []int{0, 20, 20, 20, 40_000}[random.IntN(5)])}
	for _, f := range mdFields(&m.md) {
		switch field := f.value.(type) {
		case *int32:
			*field = int32(random.Uint32())
		case *textField:
			mq.Pad(*field, mq.Trim(awkwardBytes(random, 10)))
		case *hexField:
			copy(*field, awkwardBytes(random, 30))
		}
	}
	bits := func(n uint64, size int) []byte { return binary.LittleEndian.AppendUint64(nil, n)[:size] }
	for _, p := range []mq.Property{
		{Name: "usr.text", Type: mq.MQTYPE_STRING, Value: awkwardBytes(random, 10)},
		{Name: "usr.text", Type: mq.MQTYPE_BYTE_STRING, Value: awkwardBytes(random, 10), Context: mq.MQPD_USER_CONTEXT},
		{Name: "mqps.Top", Type: mq.MQTYPE_STRING, Value: awkwardBytes(random, 10), Support: mq.MQPD_SUPPORT_REQUIRED},
		{Name: "usr.JMSType", Type: mq.MQTYPE_NULL, CopyOptions: mq.MQCOPY_DEFAULT},
		{Name: "jms.Dlv", Type: mq.MQTYPE_INT8, Value: bits(random.Uint64(), 1)},
		{Name: "usr.a.b", Type: mq.MQTYPE_INT64, Value: bits(random.Uint64(), 8)},
		{Name: "app.yes", Type: mq.MQTYPE_BOOLEAN, Value: bits(random.Uint64N(2), 4)},
		{Name: "usr.small", Type: mq.MQTYPE_FLOAT32, Value: bits(uint64(math.Float32bits(float32(random.NormFloat64()*1e30))), 4)},
		{Name: "usr.vast", Type: mq.MQTYPE_FLOAT64, Value: bits(math.Float64bits(random.NormFloat64()*math.MaxFloat64), 8)},
	} {
		if random.IntN(2) == 0 {
			m.properties = append(m.properties, p)
		}
	}
	return m
}

func TestRecordKeepsEverythingAndIsSafeToPrint(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		m := awkwardMessage(random)
		var out bytes.Buffer
		if err := writeRecord(&out, m); err != nil {
			t.Fatal(err)
		}
		line := strings.TrimSuffix(out.String(), "\n")
		if !text.Printable(line) || len(line) > 2*len(m.data)+4096 {
			t.Fatalf("%d bytes became %d, or could act on a terminal: %.2000q", len(m.data), len(line), line)
		}
		back, hasContext, err := readRecord([]byte(line))
		if err != nil || !hasContext || back.md != m.md || !bytes.Equal(back.data, m.data) {
			t.Fatalf("the descriptor or data changed (%v) through %.2000s", err, line)
		}
		if diff := cmp.Diff(m.properties, back.properties, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestBadRecordsAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{"order":1}`:                             `unknown field "order"`,
		`{}`:                                      `either "data" or "base64"`,
		`{"data":"","base64":""}`:                 `either "data" or "base64"`,
		`{"data":"a"}{"data":"b"}`:                "something follows",
		"{\"data\":\"\xff\"}":                     "not UTF-8",
		`{"data":"","md":{"prio":1}}`:             `no field "prio"`,
		`{"data":"","md":{"format":"123456789"}}`: "md.format: it holds at most 8",
		`{"data":"","md":{"msgId":"xyz"}}`:        "md.msgId: give up to 24 bytes",
		`{"data":"","properties":[{"name":"n","type":"int8"}]}`:     "not a value of MQTYPE_INT8",
		`{"data":"","properties":[{"name":"Root.MQMD.Expiry"}]}`:    "field of the descriptor",
		`{"data":"","properties":[{"name":"n","type":"duration"}]}`: "not a type",
	} {
		if _, _, err := readRecord([]byte(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", line, err, want)
		}
	}
}
