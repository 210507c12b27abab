package describe

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

func message(format string, ccsid int32, data []byte) Input {
	md := mq.DefaultMD()
	md.Version, md.CodedCharSetID = mq.MQMD_VERSION_2, ccsid
	mq.Pad(md.Format[:], format)
	return Input{MD: md, Data: data}
}

// chained is text behind an MQDLH, an MQXQH, an MQMDE and an MQRFH2.
func chained() Input {
	in := message(mq.MQFMT_STRING, 1208, nil)
	chain := header.Chain{Description: header.Of(&in.MD), Rest: []byte("héllo")}
	chain.Headers = []header.Header{rfh2.Build([]byte("<usr><size dt='i4'>7</size></usr>"), []byte("<broken"))}
	description, data := chain.Join()
	description.Apply(&in.MD)
	in.MD.MsgFlags = mq.MQMF_MSG_IN_GROUP | mq.MQMF_LAST_MSG_IN_GROUP
	data = header.PrependTransmission(&in.MD, data, "FAR.Q", "FAR", 1208)
	in.Data = (&header.DeadLetter{Reason: mq.MQRC_Q_FULL, QName: "ORDERS"}).Prepend(&in.MD, data, 1208)
	return in
}

func event() Input {
	m := pcf.Message{Type: mq.MQCFT_EVENT, Version: 1, Command: mq.MQCMD_Q_MGR_EVENT, Reason: mq.MQRC_NOT_AUTHORIZED, Parameters: []pcf.Parameter{
		pcf.String(mq.MQCA_Q_NAME, "ORDERS  "), pcf.Int(mq.MQIACF_OPEN_OPTIONS, mq.MQOO_OUTPUT|mq.MQOO_INQUIRE),
		{Type: mq.MQCFT_GROUP, ID: mq.MQGACF_COMMAND_DATA, Members: []pcf.Parameter{{Type: mq.MQCFT_INTEGER_LIST, ID: mq.MQIA_Q_TYPE, Ints: []int64{1, 3}}}},
	}}
	const bigEndian = 273
	in := message(mq.MQFMT_EVENT, 1208, m.Encode(bigEndian))
	in.MD.Encoding = bigEndian
	return in
}

func expect(t *testing.T, f Field, value, meaning string) {
	t.Helper()
	if f.Name == "" || f.Value != value || f.Meaning != meaning {
		t.Errorf("got %+v, want %q meaning %q", f, value, meaning)
	}
}

func TestDescriptorAndProperties(t *testing.T) {
	in := message(mq.MQFMT_STRING, 1208, nil)
	in.MD.Report, in.MD.Expiry = mq.MQRO_COA_WITH_DATA|mq.MQRO_PASS_MSG_ID, 900
	copy(in.MD.CorrelID[:], "order-7")
	in.Properties = []mq.Property{{Name: "usr.colour", Type: mq.MQTYPE_STRING, Value: []byte("red\xff")}}
	m := Decode(in)
	expect(t, m.Find("MQMD", "Report"), "896", "MQRO_PASS_MSG_ID | MQRO_COA_WITH_DATA")
	expect(t, m.Find("MQMD", "Expiry"), "900", "1m30s")
	expect(t, m.Find("MQMD", "MsgType"), "8", "MQMT_DATAGRAM")
	expect(t, m.Find("MQMD", "CorrelId"), "6F726465722D37"+strings.Repeat("00", 17), "order-7")
	expect(t, m.Find("Properties", "colour"), "red\uFFFD", "string")
}

func TestHeaderChain(t *testing.T) {
	m := Decode(chained())
	var names []string
	for _, s := range m.Sections {
		names = append(names, s.Name)
	}
	if want := []string{"MQMD", "MQDLH", "MQXQH", "MQMDE", "MQRFH2"}; !slices.Equal(names, want) || m.Body.Text != "héllo" || m.Problems != nil {
		t.Fatalf("got %v, %+v, %v", names, m.Body, m.Problems)
	}
	expect(t, m.Find("MQDLH", "Reason"), "2053", "MQRC_Q_FULL")
	expect(t, m.Find("MQXQH", "RemoteQName"), "FAR.Q", "")
	expect(t, m.Find("MQXQH", "MsgDesc").Members[7], "MQHMDE", "")
	expect(t, m.Find("MQMDE", "MsgFlags"), "24", "MQMF_MSG_IN_GROUP | MQMF_LAST_MSG_IN_GROUP")
	expect(t, m.Find("MQRFH2", "usr").Members[0], "7", "i4")
	if f := m.Find("MQRFH2", "NameValueData"); f.Value != "<broken" || f.Meaning == "" {
		t.Errorf("a folder that cannot be parsed is shown as %+v", f)
	}
}

func TestEvent(t *testing.T) {
	m := Decode(event())
	expect(t, m.Find("MQCFH", "Reason"), "2035", "MQRC_NOT_AUTHORIZED")
	expect(t, m.Find("PCF", "MQCA_Q_NAME"), "ORDERS", "")
	expect(t, m.Find("PCF", "MQIACF_OPEN_OPTIONS"), "48", "MQOO_OUTPUT | MQOO_INQUIRE")
	expect(t, m.Find("PCF", "MQGACF_COMMAND_DATA").Members[0].Members[1], "3", "MQQT_ALIAS")
	if m.Body != nil {
		t.Errorf("PCF has the body %+v", m.Body)
	}
}

func TestBody(t *testing.T) {
	ebcdic, _ := charset.Convert([]byte("Grüße"), 1208, 500)
	cut := message(mq.MQFMT_STRING, 1208, []byte("aéé"))
	cut.BodyLimit, cut.Length = 4, 50
	for name, c := range map[string]struct {
		in       Input
		want     Body
		problems int
	}{
		"EBCDIC":         {message(mq.MQFMT_STRING, 500, ebcdic), Body{"MQSTR", 500, 5, 5, "Grüße", ""}, 0},
		"undeclared":     {message("", 1208, []byte("{}\n")), Body{"", 1208, 3, 3, "{}\n", ""}, 0},
		"binary":         {message("", 1208, []byte{0, 1}), Body{"", 1208, 2, 2, "", "0001"}, 0},
		"malformed":      {message(mq.MQFMT_STRING, 1208, []byte{0xff}), Body{"MQSTR", 1208, 1, 1, "", "FF"}, 1},
		"cut":            {cut, Body{"MQSTR", 1208, 50, 3, "aé", ""}, 0},
		"damaged header": {message(mq.MQFMT_DEAD_LETTER_HEADER, 1208, []byte{1}), Body{"MQDEAD", 1208, 1, 1, "", "01"}, 1},
		"damaged PCF":    {message(mq.MQFMT_ADMIN, 1208, []byte{1}), Body{"MQADMIN", 1208, 1, 1, "", "01"}, 1},
	} {
		if m := Decode(c.in); *m.Body != c.want || len(m.Problems) != c.problems {
			t.Errorf("%s: got %+v and %q, want %+v", name, *m.Body, m.Problems, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	in := message("", 1208, nil)
	in.Properties = slices.Repeat([]mq.Property{{Name: "usr.a", Type: mq.MQTYPE_NULL}}, MaxFields+1)
	in.Properties[0] = mq.Property{Name: "usr.long", Type: mq.MQTYPE_STRING, Value: make([]byte, 2*MaxValue)}
	m := Decode(in)
	if shown := m.Sections[1].Fields; len(shown) != MaxFields || len(m.Problems) != 1 || len(shown[0].Value) > MaxValue+50 {
		t.Errorf("%d fields, the first of %d bytes, and problems %q", len(shown), len(shown[0].Value), m.Problems)
	}
}

func TestDamageIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		in := []func() Input{chained, event}[i%2]()
		for range 3 {
			in.Data[random.IntN(len(in.Data))] = byte(random.Uint32())
		}
		in.Data = in.Data[:len(in.Data)-random.IntN(2)*random.IntN(len(in.Data))]
		m := Decode(in)
		if _, err := json.Marshal(m); err != nil || m.Body == nil && m.Find("MQCFH", "Type").Name == "" {
			t.Fatalf("round %d shows neither a body nor PCF: %v", i, err)
		}
	}
}
