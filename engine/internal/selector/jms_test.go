package selector

import (
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

// sent returns a message as a JMS sender makes it. With no folders it has no MQRFH2.
func sent(folders ...string) *message.Message {
	m := &message.Message{MD: mq.DefaultMD()}
	md := &m.MD
	md.Persistence, md.Priority, md.BackoutCount, md.CodedCharSetID, md.Encoding = mq.MQPER_PERSISTENT, 4, 2, 37, 273
	md.MsgID, md.CorrelID, md.Report = mq.ID{0xAB, 0xCD}, mq.ID{'a', 'b', 'c'}, mq.MQRO_COA_WITH_DATA
	mq.Pad(md.Format[:], mq.MQFMT_STRING)
	mq.Pad(md.UserIdentifier[:], "ann")
	mq.Pad(md.PutApplName[:], "billing")
	mq.Pad(md.PutDate[:], "19700101")
	mq.Pad(md.PutTime[:], "00000150")
	chain := header.Chain{Description: header.Of(md)}
	for _, folder := range folders {
		chain.Headers = append(chain.Headers, rfh2.Build([]byte(folder)))
	}
	description, data := chain.Join()
	description.Apply(md)
	m.SetData(data)
	return m
}

// verdicts checks selectors that are true, false and unknown of a message.
func verdicts(t *testing.T, m *message.Message, isTrue, isFalse, isUnknown []string) {
	t.Helper()
	for want, selectors := range map[value][]string{truth(true): isTrue, truth(false): isFalse, {}: isUnknown} {
		for _, text := range selectors {
			if s, result := Compile(text); result.Failed() {
				t.Errorf("%s: %+v", text, result)
			} else if got := s.evaluate(&View{Message: m}); got != want {
				t.Errorf("%s is %+v, want %+v", text, got, want)
			}
		}
	}
}

func spelled(digits string) string {
	return "'ID:" + digits + strings.Repeat("0", 48-len(digits)) + "'"
}

func TestJMSNamesWithAndWithoutAnMQRFH2(t *testing.T) {
	headed := sent("<mcd><Type>car</Type></mcd>", "<jms><Tms>1507</Tms><Cid>abc</Cid><Dlv>2</Dlv></jms>")
	for _, m := range []*message.Message{sent(), headed} {
		verdicts(t, m, []string{
			"JMSDeliveryMode = 'PERSISTENT'", "JMSDeliveryMode <> 'NON_PERSISTENT'", "JMSPriority = 4", "JMSXDeliveryCount = 3",
			"JMSXUserID = 'ann'", "JMSXAppID = 'billing'", "JMSXGroupID IS NULL", "JMSXGroupSeq IS NULL",
			"JMSMessageID = " + spelled("abcd"), "JMSMessageID = " + spelled("ABCD"), "JMSMessageID LIKE 'ID:abcd%'",
			"JMSCorrelationID = " + spelled("616263"), "'ID:616263' = JMSCorrelationID", "JMSCorrelationID IN ('x', 'ID:616263')",
			"JMS_IBM_Format = 'MQSTR   '", "JMS_IBM_Encoding = 273", "JMS_IBM_Character_Set = 'IBM037'", "JMS_IBM_MsgType = 8",
			"JMS_IBM_PutDate = '19700101'", "JMS_IBM_PutTime = '00000150'", "JMS_IBM_Report_COA = 768", "JMS_IBM_MQMD_BackoutCount = 2",
		}, []string{
			"JMSDeliveryMode = 2", "JMSMessageID = 'ID:ab'", "JMSMessageID <> 'ID:ABCD'", "JMSCorrelationID = 'ID:00'", "JMSCorrelationID = 'ID:zz'",
			"JMSCorrelationID NOT IN ('ID:616263')", "JMSCorrelationID = 'ID:616263" + strings.Repeat("00", 22) + "'",
		}, []string{"JMS_IBM_Feedback = 0", "JMS_IBM_Report_COD = 0", "JMS_IBM_Last_Msg_In_Group", "JMSXGroupID = 'ID:01'"})
	}
	verdicts(t, sent(), []string{"JMSTimestamp = 1500", "JMSType IS NULL"}, []string{"JMSCorrelationID = 'abc'"}, []string{"JMSType <> 'car'"})
	verdicts(t, headed, []string{"JMSTimestamp = 1507", "JMSType = 'car'", "JMSCorrelationID = 'abc'"}, []string{"JMSCorrelationID = 'ab'"}, nil)

	grouped := sent()
	grouped.MD.GroupID, grouped.MD.MsgSeqNumber, grouped.MD.MsgFlags = mq.ID{'g'}, 2, mq.MQMF_MSG_IN_GROUP|mq.MQMF_LAST_MSG_IN_GROUP
	verdicts(t, grouped, []string{"JMSXGroupID = 'ID:67'", "JMSXGroupSeq = 2", "JMS_IBM_Last_Msg_In_Group"}, nil, nil)
	verdicts(t, sent("<jms><Gid>g</Gid><Seq>2</Seq></jms>"), []string{"JMSXGroupID = 'g'", "JMSXGroupSeq = 2"}, nil, nil)
}

func TestJavasLiteralsNamesAndLogic(t *testing.T) {
	m := sent(`<usr><n dt='i4'>16777217</n><f dt='r4'>1.1</f><d dt='r8'>1.1</d><s>7</s><t dt='boolean'>1</t><no xsi:nil='true'></no>` +
		`<$a>1</$a><größe>2</größe><Ⅷ‿>3</Ⅷ‿><ın>4</ın></usr>`)
	verdicts(t, m, []string{
		"n = 16_777_217", "n = 0x100_0001L", "5 = 0b101", "29 = 035", "7000 = .7e4", "7000 = 7000.", "7 = 7d", "1_0.5 = 10.5", "0x1.8p1 = 3",
		"f = 1.1f", "d = 1.1", "f + 1 = 2.1F", "n = 16777216f", "-9223372036854775808L < 9223372036854775807L", "7 / 2 = 3", "7 / 2. = 3.5",
		"$a = '1'", "größe = '2'", "Ⅷ‿ = '3'", "ın = '4'", "no IS NULL", "no = 1 OR t", "n\f>\t0\r\n", "n NOT BETWEEN no AND 5",
	}, []string{
		"f = 1.1", "d = 1.1f", "n = 16777216d", "s = 7", "s <> 7", "s > 1", "s BETWEEN 5 AND 10", "s NOT BETWEEN 1 AND 2", "no = 1 AND NOT t",
		"n IN ('a')", "n NOT IN ('a')", "n LIKE 'a'", "n NOT LIKE 'a'",
	}, []string{
		"no = 1", "NOT no", "no AND t", "no OR NOT t", "no + 1 > 0", "no NOT IN ('a')", "no NOT LIKE 'a'", "no NOT BETWEEN 1 AND 2",
	})
	for _, text := range []string{"n = 1_", "n = 0o7", "n = 0b2", "n = 1e39f", "n = 1.0L", "n = 1DD", "NULL = 0", "ESCAPE = 0", "s LIKE 7"} {
		if _, result := Compile(text); result.Reason != mq.MQRC_SELECTOR_SYNTAX_ERROR {
			t.Errorf("%s: %+v", text, result)
		}
	}
}

func TestOnlyAWholeComparisonOfAnIdentifierIsAKey(t *testing.T) {
	for text, want := range map[string]Key{
		"JMSCorrelationID = 'abc'": {CorrelID: mq.ID{'a', 'b', 'c'}}, "('ID:0A' = JMSCorrelationID)": {CorrelID: mq.ID{10}}, "JMSMessageID='ID:0a'": {MsgID: mq.ID{10}},
		"JMSCorrelationID <> 'abc'": {}, "NOT JMSCorrelationID = 'abc'": {}, "JMSCorrelationID = 'abc' OR t": {}, "JMSCorrelationID = s": {},
		"(JMSCorrelationID = 'abc') = FALSE": {}, "(JMSCorrelationID = 'abc') IS NULL": {}, "JMSXGroupID = 'abc'": {}, "": {},
	} {
		if s, result := Compile(text); result.Failed() || s.Key() != want {
			t.Errorf("%s: %+v, with key %v", text, result, s.Key())
		}
	}
}
