package player

import (
	"testing"

	"github.com/emcue-mq/emcue/conformance/internal/scenario"
	"github.com/emcue-mq/emcue/internal/testkit"
)

// Each kind of expectation has to be able to fail, or the suite proves nothing.
func TestExpectations(t *testing.T) {
	md := newMD()
	md.Priority, md.ReplyToQ = 5, "P.Q  "
	copy(md.MsgId, "id")
	ps := parts{{"md", md}, {"args", &arguments{Data: "body "}}}
	for _, test := range []struct {
		err          error
		hold, breaks []string
	}{
		{
			hold: []string{
				`OK|Q_FULL`, `"body "`, `Priority=4|5`, `Priority!=4`, `Priority>4 Priority<6`, `Priority&4`, `ReplyToQ=$Q`, `Data~b.*`, `Data!~b`,
				`md.Expiry=MQEI_UNLIMITED`, `MsgId=id`, `CorrelId=MQCI_NONE`, `MsgId=@a MsgId=@a CorrelId!=@a`,
			},
			breaks: []string{
				`Q_FULL`, `FAILED`, `"body"`, `Priority=3|4`, `Priority!=5`, `Priority>5`, `Priority<5`, `Priority&6`, `ReplyToQ=$R`, `Data~b`, `Data!~b.*`,
				`MsgId=MQMI_NONE`, `CorrelId=@empty`, `MsgId=@a MsgId=@b`, `MsgId=@a CorrelId=@a`, `Unknown=1`,
			},
		},
		{&mqReturn{MQCC: 2, MQRC: 2053}, []string{`Q_FULL`, `FAILED`}, []string{`OK`, `WARNING:Q_FULL`, `Priority=5`, `Q_FULL Priority=4`}},
		{&mqReturn{MQCC: 1, MQRC: 2053}, []string{`WARNING:Q_FULL`}, []string{`OK`, `Q_FULL`, `FAILED`}},
	} {
		for want, expectations := range map[bool][]string{true: test.hold, false: test.breaks} {
			for _, text := range expectations {
				parsed := testkit.Value(scenario.Parse("f", "scenario GET-001: Title\nget q -> "+text))(t)
				n := names{prefix: "P.", bound: map[string]string{}}
				got, holds, err := n.judge(answer{err: test.err, parts: ps}, parsed[0].Steps[0].Want)
				if err != nil || holds != want {
					t.Errorf("%s against %s: holds is %v, error %v", text, got, holds, err)
				}
			}
		}
	}
}
