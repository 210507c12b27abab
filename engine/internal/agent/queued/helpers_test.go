package queued_test

import (
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

const (
	control     = "SYSTEM.BROKER.CONTROL.QUEUE"
	stream      = "SYSTEM.BROKER.DEFAULT.STREAM"
	deadLetters = "DEV.DEAD.LETTER.QUEUE"
	replies     = "DEV.QUEUE.1"
	inbox       = "DEV.QUEUE.2"
	ok          = "<Completion>ok<"
	toInbox     = "<QName>" + inbox + "</QName>"
	patience    = 20 * time.Second
)

// client is one user's connection.
type client struct {
	t    *testing.T
	conn *mqi.MQQueueManager
}

func start(t *testing.T, mqsc string) (*enginetest.QMgr, client) {
	q := enginetest.Start(t, mqsc)
	return q, client{t, q.Connect(enginetest.Owner)}
}

func (c client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func queueOD(name string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName = name
	return od
}

func topicOD(text string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, text
	return od
}

func command(name, topic, more string) string {
	if topic != "" {
		more = "<Topic>" + topic + "</Topic>" + more
	}
	return "<psc><Command>" + name + "</Command>" + more + "</psc>"
}

func request() *mqi.MQMD {
	md := mqi.NewMQMD()
	md.MsgType, md.ReplyToQ = mqi.MQMT_REQUEST, replies
	return md
}

func (c client) putHeader(od *mqi.MQOD, md *mqi.MQMD, h header.Header) {
	c.t.Helper()
	chain := header.Chain{Headers: []header.Header{h}, Description: header.Description{Encoding: mq.MQENC_NATIVE, CCSID: 1208}, Rest: []byte("body")}
	mq.Pad(chain.Format[:], mq.MQFMT_STRING)
	description, data := chain.Join()
	md.Format = string(description.Format[:])
	pmo := mqi.NewMQPMO()
	if pmo.Options = mqi.MQPMO_NO_SYNCPOINT; md.UserIdentifier != "" {
		pmo.Options |= mqi.MQPMO_SET_IDENTITY_CONTEXT
	}
	c.must(c.conn.Put1(od, md, pmo, data))
}

// send puts a message with these folders and the text "body".
func (c client) send(qName string, md *mqi.MQMD, folders ...string) {
	c.t.Helper()
	var texts [][]byte
	for _, folder := range folders {
		texts = append(texts, []byte(folder))
	}
	c.putHeader(queueOD(qName), md, rfh2.Build(texts...))
}

// ask sends a command and checks that its response holds some texts.
func (c client) ask(qName, folder string, want ...string) {
	c.t.Helper()
	c.send(qName, request(), folder)
	c.expect(replies, want...)
}

func (c client) get(qName string, wait time.Duration) (*mqi.MQMD, string, error) {
	c.t.Helper()
	object, err := c.conn.Open(queueOD(qName), mqi.MQOO_INPUT_SHARED)
	c.must(err)
	defer func() { c.must(object.Close(0)) }()
	md, gmo, buffer := mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, 1<<16)
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_NO_SYNCPOINT, int32(wait.Milliseconds())
	length, err := object.Get(md, gmo, buffer)
	return md, string(buffer[:length]), err
}

// expect waits for a message that holds each text, and none of those marked with "!".
func (c client) expect(qName string, want ...string) (*mqi.MQMD, string) {
	c.t.Helper()
	md, data, err := c.get(qName, patience)
	c.must(err)
	holds(c.t, data, want...)
	return md, data
}

func holds(t *testing.T, text string, want ...string) {
	t.Helper()
	for _, w := range want {
		if part, absent := strings.CutPrefix(w, "!"); strings.Contains(text, part) == absent {
			t.Fatalf("want %q in %q", w, text)
		}
	}
}

func (c client) expectNone(qName string) {
	c.t.Helper()
	_, data, err := c.get(qName, 0)
	if refusal, is := errors.AsType[*mqi.MQReturn](err); !is || refusal.MQRC != mqi.MQRC_NO_MSG_AVAILABLE {
		c.t.Fatalf("%s gave %q, %v", qName, data, err)
	}
}

func (c client) expectDeadLetter(reason int32, want ...string) {
	c.t.Helper()
	const reasonAt = 8
	if _, data := c.expect(deadLetters, want...); int32(binary.LittleEndian.Uint32([]byte(data[reasonAt:]))) != reason {
		c.t.Fatalf("want reason %d in %q", reason, data)
	}
}

// await waits until what show returns holds a text.
func await(t *testing.T, show func() string, want string) {
	t.Helper()
	for deadline := time.Now().Add(patience); !strings.Contains(show(), want); runtime.Gosched() {
		if time.Now().After(deadline) {
			t.Fatalf("want %q in %q", want, show())
		}
	}
}
