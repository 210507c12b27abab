package selector

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

func sample() *View {
	m := &message.Message{MD: mq.DefaultMD(), Properties: []mq.Property{
		{Name: "usr.n", Type: mq.MQTYPE_INT16, Value: []byte{175, 0}},
		{Name: "usr.half", Type: mq.MQTYPE_FLOAT64, Value: binary.LittleEndian.AppendUint64(nil, math.Float64bits(0.5))},
		{Name: "usr.one", Type: mq.MQTYPE_STRING, Value: []byte("1")},
		{Name: "usr.s", Type: mq.MQTYPE_STRING, Value: []byte("it's 5%")},
		{Name: "usr.long", Type: mq.MQTYPE_STRING, Value: []byte(strings.Repeat("a", 5000))},
		{Name: "usr.yes", Type: mq.MQTYPE_BOOLEAN, Value: []byte{1, 0, 0, 0}},
		{Name: "usr.b", Type: mq.MQTYPE_BYTE_STRING, Value: []byte{0x0A, 0xFC, 0x23}},
		{Name: "mqps.Top", Type: mq.MQTYPE_STRING, Value: []byte("a/b")},
	}}
	m.MD.Priority, m.MD.CorrelID[0], m.MD.ReplyToQ = 5, 0xAB, mq.NewName("R")
	chain := header.Chain{Description: header.Of(&m.MD), Headers: []header.Header{rfh2.Build([]byte("<usr><colour>red</colour></usr>"))}}
	description, data := chain.Join()
	description.Apply(&m.MD)
	m.SetData(data)
	return &View{Message: m}
}

func TestSelection(t *testing.T) { // SEL-002, SEL-005 to SEL-009, SEL-011 to SEL-013, SEL-015, MSL-016, MSL-017
	for want, selectors := range map[bool][]string{
		true: {
			"", " ", "n = 175", "n = 0xAF", "n = 0257", "n = 175L", "n = 175.0", "n > half", "half = 5E-1", "-n < 0", "n - 100 - 50 = 25",
			"n / 2 = 87", "1 + 2 * 3 = 7", "n > -9223372036854775808", "n between 175 and 175", "n NOT BETWEEN 1 AND 2", "usr.n <> 1",
			"s = 'it''s 5%'", "s like 'it_s %'", "s LIKE '%5!%' ESCAPE '!'", "s NOT LIKE '*'", "one IN ('0', '1')", "one NOT IN ('2')",
			"yes", "yes = true", "NOT NOT yes", "absent IS NULL", "n IS NOT NULL", "absent = 1 OR yes", "NOT (absent = 1 AND FALSE)",
			`b = 0x"0AFC23"`, "colour = 'red'", "MQTopicString = 'a/b'", "Root.MQMD.Priority > 4", "JMSPriority > 4", "Root.MQMD.ReplyToQ = 'R'",
			"JMSCorrelationID = 'ID:ab" + strings.Repeat("00", 23) + "'", "JMSDeliveryMode = 'NON_PERSISTENT'", "TRUE OR FALSE AND FALSE",
			`b = "0x0AFC23"`, `b = "0X0afc23"`, "b = 0x0AFC23", "0x0AFC23 = b", "b <> 0x0AFC24", "n = 0x00000000000000000AF", "yes <> FALSE", "s <> '\xff'",
			`Root.MQMD.CorrelId = "0xAB` + strings.Repeat("00", 23) + `"`, "Root.MQMD.CorrelId = 0xAB" + strings.Repeat("00", 23),
		},
		false: {
			"absent = 1", "NOT (absent = 1)", "absent <> 1", "absent NOT IN ('a')", "one = 1", "N = 175", "n / 0 = 1", "s LIKE 'it?s*'",
			`b = 0x"000AFC23"`, `b = 0x"0AFC2300"`, "n LIKE '175'", "n", "absent + 1 > 0", "long LIKE '" + strings.Repeat("%a", 200) + "b'",
			`b = "0x000AFC23"`, "b = 0x000AFC23", "b = 0xAFC23", "b = 719907", `n = "0xAF"`, "b = '0x0AFC23'", "n / 0x00 = 1", "yes = FALSE",
		},
	} {
		for _, text := range selectors {
			if s, result := Compile(text); result.Failed() || s.Selects(sample()) != want {
				t.Errorf("%.60s: %+v, want %v", text, result, want)
			}
		}
	}
}

func TestSyntaxErrors(t *testing.T) { // SEL-003, SEL-004, SEL-007 to SEL-009
	for _, text := range []string{
		"a == b", "a != b", "a && b", "20 < b < 30", `a = "x"`, `b = 0x"ABC"`, "a = 09", "a = 'open", "a =", "(a = 1", "a = 1 b", "a NOT 1", "1 + 1",
		"a > 'x'", "a IN (1)", "a LIKE b", "a LIKE 'x' ESCAPE ''", "a LIKE 'x!' ESCAPE '!'", "a..b = 1", "a = 1x", "a = NULL", "a = 99999999999999999999",
		`b = "0xABC"`, `b = "0x"`, `b = "0xGG"`, "b = 0x", "b = 0x" + strings.Repeat("A", 17),
		strings.Repeat("(", MaxDepth+1) + "a" + strings.Repeat(")", MaxDepth+1), strings.Repeat("NOT ", 2000) + "a",
	} {
		if _, result := Compile(text); result.Reason != mq.MQRC_SELECTOR_SYNTAX_ERROR {
			t.Errorf("%.60s: %+v", text, result)
		}
	}
}

// What a store holds is compiled without CheckUse, so Compile must accept these.
func TestOnlyAFalseSelectorWithNoPropertyIsUseless(t *testing.T) {
	for text, want := range map[string]int32{
		"FALSE": mq.MQRC_SELECTOR_ALWAYS_FALSE, "'a' IN ('b') OR 1 > 2": mq.MQRC_SELECTOR_ALWAYS_FALSE, "": 0, "1 = 1": 0, "1 / 0 = 1": 0, "n = 1 AND FALSE": 0,
	} {
		if s, result := Compile(text); result.Failed() || s.CheckUse(false).Reason != want {
			t.Errorf("%s: %+v, and then %+v", text, result, s.CheckUse(false))
		}
	}
}

// A selector and its negation cannot both hold, whatever it is.
func FuzzSelector(f *testing.F) {
	words := strings.Fields(`n half s yes b absent 1 0 2.5 'x' '%' 0x"00" TRUE ( ) , = <> < >= + - * / AND OR NOT IS NULL IN LIKE ESCAPE BETWEEN`)
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		var text strings.Builder
		for range 1 + r.IntN(6) {
			text.WriteString(words[r.IntN(len(words))] + " ")
		}
		f.Add(text.String())
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, _ := Compile(text)
		opposite, _ := Compile("NOT (" + text + ")")
		if s != nil && opposite != nil && s.Selects(sample()) && opposite.Selects(sample()) {
			t.Errorf("both %q and its negation hold", text)
		}
	})
}
