package protocol_test

import (
	"bytes"
	"encoding/hex"
	"io"
	"net"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi/mqitest"
)

func readPage(t *testing.T) string {
	return string(testkit.Value(os.ReadFile("../../docs/internals/protocol.md"))(t))
}

// dialNewQMgr returns a TCP connection on which nothing has been sent.
func dialNewQMgr(t *testing.T) net.Conn {
	var mqserver string
	mqitest.Start(t, mqitest.WithName("QM1"), mqitest.WithListener(&mqserver))
	_, port, _ := strings.Cut(strings.TrimSuffix(mqserver, ")"), "(")
	conn := testkit.Value(net.Dial("tcp", "127.0.0.1:"+port))(t)
	t.Cleanup(func() { testkit.Must(t, conn.Close()) })
	testkit.Must(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return conn
}

func TestAQueueManagerAnswersTheExampleAsThePageSays(t *testing.T) {
	conn := dialNewQMgr(t)
	for _, line := range regexp.MustCompile(`(?m)^([<>]) ([0-9a-f. ]+)`).FindAllStringSubmatch(readPage(t), -1) {
		digits := strings.ReplaceAll(line[2], " ", "")
		if line[1] == ">" {
			testkit.Value(conn.Write(testkit.Value(hex.DecodeString(digits))(t)))(t)
			continue
		}
		got := make([]byte, len(digits)/2)
		testkit.Value(io.ReadFull(conn, got))(t)
		if !regexp.MustCompile(digits).MatchString(hex.EncodeToString(got)) {
			t.Errorf("the page has %s\nand the queue manager sent % x", line[0], got)
		}
	}
	if rest, err := io.ReadAll(conn); len(rest) > 0 || err != nil {
		t.Errorf("after the example came % x and %v, want the end of the stream", rest, err)
	}
}

func TestAClientThatFollowsThePagePutsAndGets(t *testing.T) {
	c := client{layouts: readLayouts(readPage(t)), stream: dialNewQMgr(t)}
	call := func(verb string, inputs fields) fields {
		t.Helper()
		return testkit.Value(c.call(verb, inputs))(t)
	}
	testkit.Value(io.WriteString(c.stream, greeting))(t)
	testkit.Value(io.ReadFull(c.stream, make([]byte, len(greeting))))(t)
	call("Connect", fields{"Channel": fields{"Name": "DEV.APP.SVRCONN", "User": "app"}})
	queue := call("Open", fields{
		"OD": fields{"Version": 1, "ObjectType": mq.MQOT_Q, "ObjectName": "DEV.QUEUE.1"}, "Options": mq.MQOO_OUTPUT | mq.MQOO_INPUT_SHARED,
	})["Handle"]

	md := fields{"StrucID": "MD  ", "Version": 1, "MsgType": mq.MQMT_DATAGRAM, "Expiry": -1, "MsgSeqNumber": 1, "OriginalLength": -1}
	put := call("Put", fields{
		"Handle": queue, "MD": md, "PMO": fields{"StrucID": "PMO ", "Version": 1, "Options": mq.MQPMO_SYNCPOINT, "PubLevel": 9},
		"Properties": []any{fields{"Name": "usr.colour", "Type": mq.MQTYPE_STRING, "Value": "red"}}, "Body": "hello",
	})
	call("Commit", nil)
	got := call("Get", fields{
		"Handle": queue, "MD": md, "Room": 100,
		"GMO": fields{"StrucID": "GMO ", "Version": 4, "Options": mq.MQGMO_PROPERTIES_IN_HANDLE, "MsgHandle": 1},
	})
	call("Disconnect", nil)

	msgID, properties := put["MD"].(fields)["MsgID"], got["Properties"].([]any)
	if got["Data"] != "hello" || got["MD"].(fields)["MsgID"] != msgID || len(properties) != 1 || properties[0].(fields)["Value"] != "red" {
		t.Errorf("put MsgID %x, and got %v", msgID, got)
	}
}

func TestThePagesTablesAccountForEveryByteOfEveryVerb(t *testing.T) {
	all, verbs := readLayouts(readPage(t)), map[int]string{}
	for name, layout := range all {
		verbs[layout.verb] = name
	}
	delete(verbs, 0)
	golden := testkit.Value(os.ReadFile("../../internal/protocol/testdata/frames.golden"))(t)
	var call fields
	seen := map[string]bool{}
	for _, line := range regexp.MustCompile(`(?m)^(\S+) (call|reply) (\w+)$`).FindAllStringSubmatch(string(golden), -1) {
		frame := testkit.Value(hex.DecodeString(line[3]))(t)
		verb, payload := verbs[int(frame[6])], bytes.NewBuffer(frame[12:])
		if line[2] == "call" {
			call = all.decode(payload, verb, "call", nil).(fields)
			// Trailing fields that the sample left out come back as zeros.
			if again := all.encode(verb, call); !bytes.Equal(bytes.TrimRight(again, "\x00"), bytes.TrimRight(frame[12:], "\x00")) {
				t.Errorf("%s is\n%x, and by the page it is\n%x", line[1], frame[12:], again)
			}
		} else {
			all.decode(payload, "Result", "reply", nil)
			all.decode(payload, verb, "reply", call)
		}
		if payload.Len() > 0 {
			t.Errorf("the page leaves out the last %d bytes of the %s of %s", payload.Len(), line[2], line[1])
		}
		seen[verb] = true
	}
	if len(seen) == 0 || len(seen) != len(verbs) {
		t.Errorf("there are samples of %v, and the page has %v", seen, verbs)
	}
}
