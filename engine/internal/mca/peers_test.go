package mca_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"flag"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/protocol"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var writeGolden = flag.Bool("write-golden", false, "write testdata/version1.golden if there is none")

type recording struct {
	net.Conn
	written *bytes.Buffer
}

func (c recording) Write(p []byte) (int, error) {
	c.written.Write(p)
	return c.Conn.Write(p)
}

// golden returns the frames of a sender that sends two batches and stops, and those of its receiver, without the greetings.
func golden(t testing.TB) (sender, receiver [][]byte) {
	const path = "testdata/version1.golden"
	if _, err := os.Stat(path); *writeGolden && err != nil {
		testkit.Must(t, os.WriteFile(path, record(t), 0o644))
	}
	for line := range strings.Lines(testkit.ReadFile(t, path)) {
		frame := testkit.Value(hex.DecodeString(strings.TrimSpace(line[1:])))(t)
		if line[0] == '>' {
			sender = append(sender, frame)
		} else {
			receiver = append(receiver, frame)
		}
	}
	return sender, receiver
}

func record(t testing.TB) (text []byte) {
	a, b := pair(t, "BATCHSZ(2)", "")
	a.put("Q", "1 ~fast 2", func(m *message.Message) {
		m.Properties = []mq.Property{{Name: "usr.a", Type: mq.MQTYPE_STRING, Value: []byte("b")}}
		m.Expires = message.Deadline(time.Now(), 36_000)
	})
	var written [2]bytes.Buffer
	near, far := net.Pipe()
	r := startOver(a, b, recording{near, &written[0]}, recording{far, &written[1]}, nil)
	b.gets("1 ~fast 2")
	r.quiesce()
	for i, mark := range "><" {
		for rest := written[i].Bytes()[len(protocol.Greeting()):]; len(rest) > 0; {
			length := protocol.HeaderLength + int(protocol.ParseHeader(rest).Length)
			text, rest = append(text, string(mark)+" "+hex.EncodeToString(rest[:length])+"\n"...), rest[length:]
		}
	}
	return text
}

// script is a peer that sends these bytes whatever it is told, and then closes. It keeps what it is told.
type script struct {
	net.Conn
	says io.Reader
	told bytes.Buffer
}

func (s *script) Read(p []byte) (int, error)  { return s.says.Read(p) }
func (s *script) Write(p []byte) (int, error) { return s.told.Write(p) }

func play(frames ...[]byte) *script {
	near, _ := net.Pipe()
	return &script{Conn: near, says: bytes.NewReader(bytes.Join(frames, nil))}
}

func (e *end) receiveFrom(conn net.Conn) *mca.Ending {
	c, why := e.MCA.Hear(context.Background(), conn)
	if why == nil {
		why = c.Accept(e.channel())
	}
	if why == nil {
		why = c.Receive(context.Background(), e, nil)
	}
	return why
}

func (e *end) sendTo(conn net.Conn) *mca.Ending {
	c, why := e.MCA.Call(context.Background(), conn, e.channel(), mca.ToSend)
	if why != nil {
		return why
	}
	from, why := e.MCA.Open(e.channel())
	if why != nil {
		return why
	}
	defer from.Close()
	return c.Send(context.Background(), from, e, nil)
}

// The two ends run different releases, so these bytes must be read for ever, and answered in the same way.
func TestVersion1IsReadForEver(t *testing.T) {
	sender, receiver := golden(t)
	b := newEnd(t, "B", receiverScript, nil)
	peer := play(sender...)
	why := b.receiveFrom(peer)
	same(t, *why, mca.Ending{Cause: mca.Stopped, Remote: true, Why: "the channel was stopped"})
	got := b.drain("Q")
	if len(got) != 3 || string(got[1].Body.Data) != "~fast" || got[2].Properties[0].Name != "usr.a" || got[0].MD.Expiry < 35_000 || !got[0].Persistent() {
		t.Errorf("it delivered %+v", got)
	}
	if answers := bytes.Join(receiver[2:], nil); !bytes.Contains(peer.told.Bytes(), answers) {
		t.Errorf("it answered %x, want %x", peer.told.Bytes(), answers)
	}

	a := newEnd(t, "A", senderScript+"BATCHSZ(2)", nil)
	peer = play(protocol.Greeting())
	peer.says = io.MultiReader(peer.says, play(receiver[:3]...))
	same(t, a.sendTo(peer).Cause, mca.Broken)
	same(t, a.saved().RemoteQMgr, "B")
	same(t, bytes.Contains(peer.told.Bytes(), sender[1]), true)
}

func frameHeader(code protocol.Code, length uint32) []byte {
	return protocol.Header{Length: length, Kind: protocol.KindCall, Verb: code}.AppendTo(nil)
}

func TestGarbageIsRefusedBeforeItTakesMemory(t *testing.T) {
	sender, _ := golden(t)
	hello, begin, first, commit := sender[0], sender[1], sender[2], sender[4]
	message := protocol.ParseHeader(first).Verb
	b := newEnd(t, "B", receiverScript, nil)
	for name, frames := range map[string][][]byte{
		"a long hello":             {frameHeader(mca.Verb, 1<<20)},
		"an empty hello":           {frameHeader(mca.Verb, 0)},
		"a message before a hello": {first},
		"a message before a start": {hello, first},
		"a long message":           {hello, begin, frameHeader(message, 1<<31)},
		"an empty message":         {hello, begin, frameHeader(message, 0)},
		"too long a batch":         {hello, begin, first, first, first},
		"a batch with none":        {hello, begin, commit},
		"an unknown frame":         {hello, begin, first, frameHeader(999, 0)},
	} {
		before := b.Env.Memory().Total()
		if why := b.receiveFrom(play(frames...)); why.Cause != mca.Garbled || b.depth("Q") > 0 || b.Env.Memory().Total() != before {
			t.Errorf("%s gave %+v, %d messages and %d bytes", name, *why, b.depth("Q"), b.Env.Memory().Total()-before)
		}
	}
	why := newEnd(t, "A", senderScript, nil).sendTo(play([]byte("TSH \x00\x00")))
	if why.Cause != mca.Garbled || !strings.Contains(why.Why, "IBM") {
		t.Errorf("an IBM queue manager gave %+v", *why)
	}
}

// deaf loses what it is given to write, once it is told to.
type deaf struct {
	net.Conn
	lost *atomic.Bool
}

func (c deaf) Write(p []byte) (int, error) {
	if c.lost.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

func TestHeartbeatsKeepAChannelAndBATCHHBFindsASilentPeer(t *testing.T) {
	testkit.Long(t)
	a, b := throwaways(t, "HBINT(1) BATCHHB(1)", "HBINT(1)")
	var lost atomic.Bool
	near, far := net.Pipe()
	r := startOver(a, b, near, deaf{far, &lost}, nil)
	a.await(func() bool { return r.sender.Status().BuffersReceived >= 3+3 })
	a.put("Q", "1")
	b.gets("1")
	a.await(func() bool { return r.sender.Status().Batches == 1 })
	lost.Store(true)
	sent := r.sender.Status().BuffersSent
	a.await(func() bool { return r.sender.Status().BuffersSent > sent }) // a heartbeat, so more than BATCHHB has passed
	a.put("Q", "2")
	r.done.Wait()
	same(t, r.sent.Cause, mca.Silent)
	same(t, a.saved().InDoubt, false)
	same(t, a.depth("X"), 1)
}

func FuzzAPeersFrames(f *testing.F) {
	sender, receiver := golden(f)
	for i := range sender {
		f.Add(bytes.Join(sender[:i+1], nil))
		f.Add(bytes.Join(slices.Concat(sender[:2], sender[i:]), nil))
	}
	for i := range receiver {
		f.Add(bytes.Join(receiver[:i+1], nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a, b := throwaways(t, "", "")
		a.put("Q", "1")
		peer := play(protocol.Greeting())
		peer.says = io.MultiReader(peer.says, play(data))
		_ = a.sendTo(peer) // any ending will do
		a.MCA.Resolve("C", false)
		same(t, a.depth("X"), 1) // since no peer can guess a LUWID

		before := b.Env.Memory().Total()
		_ = b.receiveFrom(play(data))
		if b.drain("Q"); b.Env.Memory().Used() == 0 {
			same(t, b.Env.Memory().Total(), before)
		}
	})
}
