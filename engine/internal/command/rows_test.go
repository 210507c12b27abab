package command

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

func (c *console) reply(command string) link.CommandCall {
	call := link.CommandCall{Text: command, WantRows: true}
	c.Processor.Run(c.manager.Owner, &call)
	return call
}

func TestRowsHoldEachTypeOfValue(t *testing.T) {
	c := newConsole(t)
	for _, setup := range []string{
		"DEFINE QLOCAL(Q) MAXDEPTH(7) PUT(DISABLED) DESCR('a)   CURDEPTH(9')", "DEFINE NAMELIST(N) NAMES(A,B)",
		"DEFINE SUB(S) TOPICSTR('t') DEST(Q) DESTCORL(" + strings.Repeat("AB", 24) + ")",
		"DEFINE AUTHINFO(A) AUTHTYPE(IDPWLDAP) CONNAME('h') SHORTUSR('cn') LDAPPWD('secret')",
	} {
		c.expect(link.CommandDone, setup, nil)
	}
	for command, want := range map[string]link.Attribute{
		"DISPLAY QLOCAL(Q) MAXDEPTH":  {ID: mq.MQIA_MAX_Q_DEPTH, Keyword: "MAXDEPTH", Type: mq.MQCFT_INTEGER, Ints: []int32{7}, Texts: []string{"7"}},
		"DISPLAY QLOCAL(Q) PUT":       {ID: mq.MQIA_INHIBIT_PUT, Keyword: "PUT", Type: mq.MQCFT_INTEGER, Ints: []int32{mq.MQQA_PUT_INHIBITED}, Texts: []string{"DISABLED"}},
		"DISPLAY QLOCAL(Q) DESCR":     {ID: mq.MQCA_Q_DESC, Keyword: "DESCR", Type: mq.MQCFT_STRING, Texts: []string{"a)   CURDEPTH(9"}},
		"DISPLAY NAMELIST(N) NAMES":   {ID: mq.MQCA_NAMES, Keyword: "NAMES", Type: mq.MQCFT_STRING_LIST, Texts: []string{"A", "B"}},
		"DISPLAY AUTHINFO(A) LDAPPWD": {ID: mq.MQCA_LDAP_PASSWORD, Keyword: "LDAPPWD", Type: mq.MQCFT_STRING, Texts: []string{"********"}},
		"DISPLAY CHANNEL(SYSTEM.DEF.SVRCONN) COMPHDR": {
			ID: mq.MQIACH_HDR_COMPRESSION, Keyword: "COMPHDR", Type: mq.MQCFT_INTEGER_LIST, Ints: []int32{mq.MQCOMPRESS_NONE}, Texts: []string{"NONE"},
		},
		"DISPLAY SUB(S) DESTCORL": {
			ID: mq.MQBACF_DESTINATION_CORREL_ID, Keyword: "DESTCORL", Type: mq.MQCFT_BYTE_STRING,
			Bytes: bytes.Repeat([]byte{0xAB}, 24), Texts: []string{strings.Repeat("AB", 24)},
		},
	} {
		reply := c.reply(command)
		if reply.Outcome != link.CommandDone || reply.Reason != 0 || reply.Response != "" || len(reply.Rows) != 1 ||
			!slices.ContainsFunc(reply.Rows[0], func(a link.Attribute) bool { return reflect.DeepEqual(a, want) }) {
			t.Errorf("%s: got %+v, want one row with %+v", command, reply, want)
		}
	}
}

func TestRepliesHaveTheReasonThatPCFGives(t *testing.T) {
	c := newConsole(t)
	for command, want := range map[string]int32{
		"DEFINE QLOCAL(Q)":                          mq.MQRC_NONE,
		"DEFINE QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE)": mq.MQRCCF_OBJECT_ALREADY_EXISTS,
		"DISPLAY QLOCAL(ABSENT)":                    mq.MQRC_UNKNOWN_OBJECT_NAME,
		"DISPLAY NONSENSE":                          mq.MQRCCF_PARM_SYNTAX_ERROR,
	} {
		if reply := c.reply(command); reply.Reason != want || reply.Rows != nil || reply.Response == "" {
			t.Errorf("%s: got %+v, want reason %d with a response", command, reply, want)
		}
	}
}
