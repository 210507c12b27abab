package wire

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/internal/mq"
)

var update = flag.Bool("update", false, "rewrite testdata/frames.golden; what is there may only be added to")

// channelOnly names the fields that a connection on a Unix socket leaves empty. channelSamples has them.
var channelOnly = []string{"Channel", "OneWay", "Credit", "inMemory", "Tool", "acknowledge"}

// serverOnly names the fields that never cross.
var serverOnly = []string{"Budget", "Refusal", "frameLength", "Keep"}

// fill gives every field that crosses a link a value of its own.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			name := v.Type().Field(i).Name
			if !strings.HasSuffix(name, "RecPtr") && !slices.Contains(slices.Concat(channelOnly, serverOnly), name) && (v.Type() != reflect.TypeFor[mq.VarString]() || name == "Text") {
				fill(v.Field(i), next)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), next)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case reflect.String:
		v.SetString(fmt.Sprint("t", *next))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(uint64(*next%255 + 1))
	default:
		v.SetInt(int64(*next))
	}
	switch s := v.Addr().Interface().(type) {
	case *mq.MD:
		s.StrucID, s.Version = mq.DefaultMD().StrucID, mq.MQMD_VERSION_2
	case *mq.PMO:
		s.StrucID, s.Version = mq.DefaultPMO().StrucID, mq.MQPMO_VERSION_3
	case *mq.GMO:
		s.StrucID, s.Version = mq.DefaultGMO().StrucID, mq.MQGMO_VERSION_4
	}
}

func sample[T any]() (v T) {
	fill(reflect.ValueOf(&v).Elem(), new(int))
	return v
}

var sampleMD, samplePMO, sampleGMO = sample[mq.MD], sample[mq.PMO], sample[mq.GMO]

func encode[C any](h header, fields func(*codec, *C), call *C) []byte {
	var c codec
	c.startFrame(h)
	fields(&c, call)
	frame, err := c.finishFrame(maxPayload)
	if err != nil {
		panic(err)
	}
	return frame
}

func decode[C any](kind frameKind, payload []byte, fields func(*codec, *C), into *C) error {
	var c codec
	c.startPayload(kind, payload)
	fields(&c, into)
	return c.finishPayload()
}

// verbSample is one verb with every field set.
type verbSample struct {
	name        string
	call, reply []byte
	// want is the structure that was sent, and decodeBoth reads the two frames into a new one.
	want       any
	decodeBoth func() (any, error)
}

// sampleOf leaves out the named fields, which the verb does not use.
func sampleOf[C any](name string, v verb, fields func(*codec, *C), unused ...string) verbSample {
	sent := sample[C]()
	for _, field := range unused {
		reflect.ValueOf(&sent).Elem().FieldByName(field).SetZero()
	}
	return sampleWith(name, v, fields, sent)
}

func sampleWith[C any](name string, v verb, fields func(*codec, *C), sent C) verbSample {
	result := sample[mq.Result]()
	withResult := func(c *codec, call *C) { resultFields(c, &result); fields(c, call) }
	s := verbSample{
		name: name, want: sent,
		call:  encode(header{kind: kindCall, verb: v, id: 7}, fields, &sent),
		reply: encode(header{kind: kindReply, verb: v, id: 7}, withResult, &sent),
	}
	s.decodeBoth = func() (any, error) {
		var got C
		err := errors.Join(decode(kindCall, s.call[headerLength:], fields, &got), decode(kindReply, s.reply[headerLength:], withResult, &got))
		return got, err
	}
	return s
}

func verbSamples() []verbSample {
	return append([]verbSample{
		sampleOf("connect", verbConnect, connectFields),
		sampleOf("disconnect", verbDisconnect, noFields),
		sampleOf("open", verbOpen, openFields),
		sampleOf("close", verbClose, closeFields),
		sampleOf("put", verbPut, putFields),
		sampleOf("get", verbGet, getFields),
		sampleOf("await", verbAwait, awaitFields),
		sampleOf("subscribe", verbSubscribe, subscribeFields),
		sampleOf("request-publications", verbRequestPublications, requestPublicationsFields),
		sampleOf("inquire", verbInquire, inquireFields),
		sampleOf("set", verbSet, setFields, "IntRoom", "CharRoom"),
		sampleOf("stat", verbStat, statFields, "Version", "SubName", "SubOptions"),
		sampleOf("begin", verbBegin, noFields),
		sampleOf("commit", verbCommit, noFields),
		sampleOf("backout", verbBackout, noFields),
		sampleOf("command", verbCommand, commandFields),
	}, channelSamples()...)
}

func channelSamples() []verbSample {
	connect, put := sample[ConnectCall](), sample[PutCall]()
	connect.Channel = &ChannelCall{
		Name: "c", User: "u", Heartbeat: 1, MaxMsgLength: 2, SharedConversations: 3, Resumable: true, token: resumeToken{4},
		Resume: &Break{Fate: FateRan, token: resumeToken{5}, callID: 6, reply: []byte{7}},
	}
	put.Credit = sample[Credit]()
	local := sample[ConnectCall]()
	local.inMemory = true
	get := sample[GetCall]()
	get.acknowledge = true
	return []verbSample{
		sampleWith("connect-on-channel", verbConnect, connectFields, connect), sampleWith("put-with-credit", verbPut, putFields, put),
		sampleWith("connect-in-memory", verbConnect, connectFields, local), sampleWith("get-acknowledged", verbGet, getFields, get),
	}
}

// This fails when a field is added to a call or a structure, but not to fields.go.
func TestEveryFieldCrosses(t *testing.T) {
	for _, s := range verbSamples() {
		got, err := s.decodeBoth()
		if diff := cmp.Diff(s.want, got, cmp.AllowUnexported(PutCall{}, GetCall{}, ConnectCall{}, ChannelCall{}, Break{})); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", s.name, err, diff)
		}
	}
}

func TestTheProtocolsBytesStayTheSame(t *testing.T) {
	got := fmt.Sprintf("greeting %x\n", ourVersions.greeting())
	got += fmt.Sprintf("cancellable %x\n", header{kind: kindCall, flags: flagCancellable, verb: verbGet, id: 7}.appendTo(nil))
	got += fmt.Sprintf("one-way %x\n", header{kind: kindOneWay, verb: verbPut, id: 7}.appendTo(nil))
	got += fmt.Sprintf("cancel %x\n", header{kind: kindCancel, verb: verbGet, id: 7}.appendTo(nil))
	got += fmt.Sprintf("ended %x\n", header{kind: kindNotice, verb: verb(NoticeEnded)}.appendTo(nil))
	for _, s := range verbSamples() {
		got += fmt.Sprintf("%s call %x\n%[1]s reply %[3]x\n", s.name, s.call, s.reply)
	}
	got += fmt.Sprintf("acknowledgement %x\n", header{kind: kindAcknowledgement, verb: verbGet, id: 7}.appendTo(nil))
	const path = "testdata/frames.golden"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if diff := cmp.Diff(string(want), got); diff != "" || err != nil {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestFieldsMayBeAppended(t *testing.T) {
	for name, c := range map[string]struct {
		payload   string
		want      mq.Result
		wantNext  int32
		malformed bool
	}{
		"as written":       {payload: "0d000000 02000000 f1070000 01000000 78  09000000", want: mq.Fail(2033, "x"), wantNext: 9},
		"extra fields":     {payload: "0f000000 02000000 f1070000 01000000 78 ffff  09000000 ffff", want: mq.Fail(2033, "x"), wantNext: 9},
		"older structure":  {payload: "08000000 02000000 f1070000  09000000", want: mq.Fail(2033, ""), wantNext: 9},
		"empty payload":    {},
		"half a number":    {payload: "02000000 0200", malformed: true},
		"text too long":    {payload: "0c000000 02000000 f1070000 ffffffff", malformed: true},
		"structure cut up": {payload: "08000000 02000000", malformed: true},
	} {
		payload, err := hex.DecodeString(strings.ReplaceAll(c.payload, " ", ""))
		if err != nil {
			t.Fatal(err)
		}
		got, next := sample[mq.Result](), int32(-1)
		err = decode(kindReply, payload, func(c *codec, r *mq.Result) { resultFields(c, r); c.int32(&next) }, &got)
		if c.malformed != (err != nil) || err == nil && (got != c.want || next != c.wantNext) {
			t.Errorf("%s: got %v, %d and error %v", name, got, next, err)
		}
	}
}

func TestGreetingsAgreeOnAnySharedVersion(t *testing.T) {
	for theirs, agree := range map[versions]bool{{1, 1}: true, {1, 9}: true, {2, 9}: false, {0, 0}: false} {
		if err := checkGreeting(theirs.greeting()); agree != (err == nil) {
			t.Errorf("versions %v gave %v", theirs, err)
		}
	}
}

func TestTheReaderHoldsOnlyWhatHasArrived(t *testing.T) {
	const arrived = 100 << 10
	claim := append(header{length: maxPayload}.appendTo(nil), make([]byte, arrived)...)
	reader := frameReader{source: bytes.NewReader(claim)}
	if _, _, err := reader.next(maxPayload); !errors.Is(err, io.EOF) || cap(reader.buf) > 2*len(claim) {
		t.Errorf("got %v, holding %d bytes for %d", err, cap(reader.buf), arrived)
	}
}

func TestAGetThatFitsAReplyCanBeSent(t *testing.T) {
	call := GetCall{MD: sampleMD(), GMO: sampleGMO(), Properties: make([]mq.Property, maxProperties), Data: make([]byte, maxPayload)}
	for !call.FitsReply() {
		call.Data = call.Data[64<<10:]
	}
	if frame := encode(header{kind: kindReply}, getFields, &call); len(frame) < mq.MaxMessageLength {
		t.Errorf("the longest reply has only %d bytes", len(frame))
	}
	if call.Data, call.Properties = nil, append(call.Properties, mq.Property{}); call.FitsReply() {
		t.Error("more properties fit than a frame can list")
	}
}

func TestBuffersAreReleasedAfterALargeFrame(t *testing.T) {
	var c codec
	c.startFrame(header{})
	c.fixed(make([]byte, 2*maxKeptBuffer))
	large, err := c.finishFrame(maxPayload)
	reader := frameReader{source: iotest.HalfReader(bytes.NewReader(slices.Concat(large, header{id: 2}.appendTo(nil))))}
	_, payload, readErr := reader.next(maxPayload)
	if err := errors.Join(err, readErr); err != nil || len(payload) != 2*maxKeptBuffer || cap(c.buf)+cap(reader.buf) > initialBuffer {
		t.Fatalf("got %d bytes and %v, keeping %d and %d", len(payload), err, cap(c.buf), cap(reader.buf))
	}
	if h, _, err := reader.next(0); h.id != 2 || err != nil {
		t.Errorf("the next frame is %v (%v)", h, err)
	}
}

// checkingLink fails a test if a call arrives that the client's checks would have refused.
type checkingLink struct{ t *testing.T }

func (l checkingLink) check(valid bool) mq.Result {
	if !valid {
		l.t.Error("an invalid call reached the engine")
	}
	return mq.OK
}

func (l checkingLink) Connect(*ConnectCall, Peer) (Link, mq.Result) { return l, mq.OK }
func (l checkingLink) Open(c *OpenCall) mq.Result {
	return l.check(len(c.OD.ObjectString.Text) <= mq.MaxVarStringLength)
}
func (l checkingLink) Put(c *PutCall) mq.Result {
	return l.check(c.MD.Bytes() != nil && c.PMO.Bytes() != nil)
}
func (l checkingLink) Get(_ context.Context, c *GetCall) mq.Result {
	return l.check(c.MD.Bytes() != nil && c.GMO.Bytes() != nil && c.Room >= 0)
}
func (l checkingLink) Await(_ context.Context, c *AwaitCall) mq.Result {
	return l.check(!slices.ContainsFunc(c.Gets, func(g AwaitedGet) bool { return g.MD.Bytes() == nil || g.GMO.Bytes() == nil }))
}
func (l checkingLink) Inquire(c *AttributesCall) mq.Result {
	return l.check(len(c.Selectors) <= mq.MaxSelectors && c.IntRoom >= 0 && c.CharRoom >= 0)
}
func (l checkingLink) Set(c *AttributesCall) mq.Result                      { return l.Inquire(c) }
func (checkingLink) Close(*CloseCall) mq.Result                             { return mq.OK }
func (checkingLink) Subscribe(*SubscribeCall) mq.Result                     { return mq.OK }
func (checkingLink) RequestPublications(*RequestPublicationsCall) mq.Result { return mq.OK }
func (checkingLink) Command(*CommandCall) mq.Result                         { return mq.OK }
func (checkingLink) Stat(*mq.STS) mq.Result                                 { return mq.OK }
func (checkingLink) Begin() mq.Result                                       { return mq.OK }
func (checkingLink) Commit() mq.Result                                      { return mq.OK }
func (checkingLink) Backout() mq.Result                                     { return mq.OK }
func (checkingLink) Disconnect() mq.Result                                  { return mq.OK }
func (checkingLink) Abandon()                                               {}

func FuzzTheServersDecoder(f *testing.F) {
	for _, s := range verbSamples() {
		f.Add(s.call)
		f.Add(append(s.call[:headerLength:headerLength], bytes.Repeat([]byte{0xFF}, len(s.call))...))
		f.Add(append(s.call[:headerLength:headerLength], make([]byte, len(s.call))...))
	}
	f.Fuzz(func(t *testing.T, stream []byte) {
		reader := frameReader{source: bytes.NewReader(stream)}
		h, payload, err := reader.next(maxPayload)
		if err != nil {
			return
		}
		d := dispatcher{link: checkingLink{t}}
		reply, err := d.dispatch(t.Context(), h, payload)
		if h.verb == verbConnect {
			peer := Peer{}
			if h.flags != 0 {
				peer.Network = new(NetworkPeer)
			}
			reply, _, err = d.connect(checkingLink{t}, peer, h, payload, func() {})
			d.end()
		}
		if err != nil || h.kind == kindOneWay {
			return
		}
		if got, want := parseHeader(reply), (header{uint32(len(reply) - headerLength), kindReply, 0, h.verb, h.id}); got != want {
			t.Errorf("the reply's header is %v, want %v", got, want)
		}
	})
}

// cannedCarrier answers every call with one payload.
type cannedCarrier []byte

func (c cannedCarrier) exchange(context.Context, []byte) ([]byte, error) { return c, nil }
func (cannedCarrier) send([]byte) error                                  { return nil }
func (cannedCarrier) close()                                             {}

func FuzzTheClientsDecoder(f *testing.F) {
	for _, s := range verbSamples() {
		f.Add(s.reply[headerLength:])
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		for _, call := range []func(Link) mq.Result{
			func(l Link) mq.Result { return l.Get(t.Context(), &GetCall{MD: mq.DefaultMD(), GMO: mq.DefaultGMO()}) },
			func(l Link) mq.Result { return l.Put(&PutCall{MD: mq.DefaultMD(), PMO: mq.DefaultPMO()}) },
			func(l Link) mq.Result { return l.Subscribe(new(SubscribeCall)) },
			func(l Link) mq.Result { return l.Inquire(new(AttributesCall)) },
		} {
			link := &remoteLink{carrier: cannedCarrier(payload)}
			if result := call(link); link.ended.Load() != nil && result.Reason != mq.MQRC_CONNECTION_BROKEN {
				t.Errorf("a malformed reply gave %v", result)
			}
		}
	})
}

func TestADescriptorCrossesAlikeWholeAndFieldByField(t *testing.T) {
	var whole, each codec
	md := sampleMD()
	mdFields(&whole, &md)
	if eachMDField(&each, &md); !slices.Equal(whole.buf[4:], each.buf) {
		t.Errorf("whole: %x\neach:  %x", whole.buf[4:], each.buf)
	}
}
