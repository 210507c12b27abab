package protocol

import (
	"bytes"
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

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

var update = flag.Bool("update", false, "rewrite the specification's tables, or testdata/frames.golden, which may only be added to")

// channelOnly names the fields that a connection on a Unix socket leaves empty. channelSamples has them.
var channelOnly = []string{"Channel", "OneWay", "Credit", "SharedMemory", "Tool", "Acknowledge"}

// negotiated names the fields that came with capabilities. negotiatedSamples has them.
var negotiated = []string{
	"ConnectCall.Capabilities", "CommandCall.WantRows", "CommandCall.Reason", "CommandCall.Rows", "PutCall.Delay", "GetCall.Convert",
	"ConnectCall.Family", "ConnectCall.ClientID", "ConnectCall.ApplType", "SD.Shared", "SD.NoLocal", "SD.JMSName", "SD.Unsubscribe",
}

// serverOnly names the fields that never cross.
var serverOnly = []string{"Budget", "Refusal", "FrameLength", "Keep"}

// fill gives every field that crosses a link a value of its own.
func fill(v reflect.Value, next *int) {
	*next++
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			name := v.Type().Field(i).Name
			if slices.Contains(negotiated, v.Type().Name()+"."+name) {
				continue
			}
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

var sampleMD, sampleGMO = sample[mq.MD], sample[mq.GMO]

func encode[C any](h Header, fields func(*codec, *C), call *C) []byte {
	var c codec
	c.startFrame(h)
	fields(&c, call)
	frame, err := c.finishFrame(link.MaxPayload)
	if err != nil {
		panic(err)
	}
	return frame
}

func decode[C any](kind Kind, payload []byte, fields func(*codec, *C), into *C) error {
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
func sampleOf[C any](name string, v Code, fields func(*codec, *C), unused ...string) verbSample {
	sent := sample[C]()
	for _, field := range unused {
		reflect.ValueOf(&sent).Elem().FieldByName(field).SetZero()
	}
	return sampleWith(name, v, fields, sent)
}

func sampleWith[C any](name string, v Code, fields func(*codec, *C), sent C) verbSample {
	result := sample[mq.Result]()
	withResult := func(c *codec, call *C) { resultFields(c, &result); fields(c, call) }
	s := verbSample{
		name: name, want: sent,
		call:  encode(Header{Kind: KindCall, Verb: v, ID: 7}, fields, &sent),
		reply: encode(Header{Kind: KindReply, Verb: v, ID: 7}, withResult, &sent),
	}
	s.decodeBoth = func() (any, error) {
		var got C
		err := errors.Join(decode(KindCall, s.call[HeaderLength:], fields, &got), decode(KindReply, s.reply[HeaderLength:], withResult, &got))
		return got, err
	}
	return s
}

func verbSamples() []verbSample {
	return append([]verbSample{
		sampleOf("connect", Connect.Code, connectFields),
		sampleOf("disconnect", Disconnect.Code, noFields),
		sampleOf("open", Open.Code, openFields),
		sampleOf("close", Close.Code, closeFields),
		sampleOf("put", Put.Code, putFields),
		sampleOf("get", Get.Code, getFields),
		sampleOf("await", Await.Code, awaitFields),
		sampleOf("subscribe", Subscribe.Code, subscribeFields),
		sampleOf("request-publications", RequestPublications.Code, requestPublicationsFields),
		sampleOf("inquire", Inquire.Code, inquireFields),
		sampleOf("set", Set.Code, setFields, "IntRoom", "CharRoom"),
		sampleOf("stat", Stat.Code, statFields, "Version", "SubName", "SubOptions"),
		sampleOf("begin", Begin.Code, noFields),
		sampleOf("commit", Commit.Code, noFields),
		sampleOf("backout", Backout.Code, noFields),
		sampleOf("command", Command.Code, commandFields),
	}, channelSamples()...)
}

func channelSamples() []verbSample {
	connect, put := sample[link.ConnectCall](), sample[link.PutCall]()
	connect.Channel = &link.ChannelCall{
		Name: "c", User: "u", Heartbeat: 1, MaxMsgLength: 2, SharedConversations: 3, Resumable: true, Token: link.ResumeToken{4},
		Resume: &link.Break{Fate: link.FateRan, Token: link.ResumeToken{5}, CallID: 6, Reply: []byte{7}},
	}
	put.Credit = sample[link.Credit]()
	local := sample[link.ConnectCall]()
	local.SharedMemory = true
	get := sample[link.GetCall]()
	get.Acknowledge = true
	return []verbSample{
		sampleWith("connect-on-channel", Connect.Code, connectFields, connect), sampleWith("put-with-credit", Put.Code, putFields, put),
		sampleWith("connect-in-memory", Connect.Code, connectFields, local), sampleWith("get-acknowledged", Get.Code, getFields, get),
	}
}

func negotiatedSamples() []verbSample {
	local, command := sample[link.ConnectCall](), sample[link.CommandCall]()
	local.Capabilities = link.CapabilityAcknowledgedGets | link.CapabilityTypedReplies
	remote := local
	remote.Channel = &link.ChannelCall{Name: "c"}
	command.WantRows, command.Reason, command.Rows = true, mq.MQRC_UNKNOWN_OBJECT_NAME, sample[[]link.Row]()
	put, get := sample[link.PutCall](), sample[link.GetCall]()
	put.Delay, get.Convert = link.MaxDelay, true
	jms, subscribe := local, sample[link.SubscribeCall]()
	jms.Capabilities, jms.Family, jms.ClientID = link.CapabilityJMS, sample[mq.ID](), "id"
	java := jms
	java.ApplType = mq.MQAT_JAVA
	subscribe.SD.Shared, subscribe.SD.NoLocal, subscribe.SD.JMSName, subscribe.SD.Unsubscribe = true, true, "name", true
	return []verbSample{
		sampleWith("connect-with-capabilities", Connect.Code, connectFields, local),
		sampleWith("connect-on-channel-with-capabilities", Connect.Code, connectFields, remote),
		sampleWith("command-with-rows", Command.Code, commandFields, command),
		sampleWith("put-with-delay", Put.Code, putFields, put),
		sampleWith("get-converted", Get.Code, getFields, get),
		sampleWith("connect-for-jms", Connect.Code, connectFields, jms),
		sampleWith("subscribe-for-jms", Subscribe.Code, subscribeFields, subscribe),
		sampleWith("connect-from-java", Connect.Code, connectFields, java),
	}
}

// This fails when a field is added to a call or a structure, but not to fields.go.
func TestEveryFieldCrosses(t *testing.T) {
	for _, s := range append(verbSamples(), negotiatedSamples()...) {
		got, err := s.decodeBoth()
		if diff := cmp.Diff(s.want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", s.name, err, diff)
		}
	}
}

func TestTheProtocolsBytesStayTheSame(t *testing.T) {
	got := fmt.Sprintf("greeting %x\n", ourVersions.greeting())
	got += fmt.Sprintf("cancellable %x\n", Header{Kind: KindCall, Flags: FlagCancellable, Verb: Get.Code, ID: 7}.AppendTo(nil))
	got += fmt.Sprintf("one-way %x\n", Header{Kind: KindOneWay, Verb: Put.Code, ID: 7}.AppendTo(nil))
	got += fmt.Sprintf("cancel %x\n", Header{Kind: KindCancel, Verb: Get.Code, ID: 7}.AppendTo(nil))
	got += fmt.Sprintf("ended %x\n", Header{Kind: KindNotice, Verb: Code(link.NoticeEnded)}.AppendTo(nil))
	for _, s := range verbSamples() {
		got += fmt.Sprintf("%s call %x\n%[1]s reply %[3]x\n", s.name, s.call, s.reply)
	}
	got += fmt.Sprintf("acknowledgement %x\n", Header{Kind: KindAcknowledgement, Verb: Get.Code, ID: 7}.AppendTo(nil))
	for _, s := range negotiatedSamples() {
		got += fmt.Sprintf("%s call %x\n%[1]s reply %[3]x\n", s.name, s.call, s.reply)
	}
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
		err = decode(KindReply, payload, func(c *codec, r *mq.Result) { resultFields(c, r); c.int32(&next) }, &got)
		if c.malformed != (err != nil) || err == nil && (got != c.want || next != c.wantNext) {
			t.Errorf("%s: got %v, %d and error %v", name, got, next, err)
		}
	}
}

func TestGreetingsAgreeOnAnySharedVersion(t *testing.T) {
	for theirs, agree := range map[versions]bool{{1, 1}: true, {1, 9}: true, {2, 9}: false, {0, 0}: false} {
		if err := CheckGreeting(theirs.greeting()); agree != (err == nil) {
			t.Errorf("versions %v gave %v", theirs, err)
		}
	}
}

func TestTheReaderHoldsOnlyWhatHasArrived(t *testing.T) {
	const arrived = 100 << 10
	claim := append(Header{Length: link.MaxPayload}.AppendTo(nil), make([]byte, arrived)...)
	reader := Reader{Source: bytes.NewReader(claim)}
	if _, _, err := reader.Next(link.MaxPayload); !errors.Is(err, io.EOF) || cap(reader.buf) > 2*len(claim) {
		t.Errorf("got %v, holding %d bytes for %d", err, cap(reader.buf), arrived)
	}
}

func TestAGetThatFitsAReplyCanBeSent(t *testing.T) {
	call := link.GetCall{MD: sampleMD(), GMO: sampleGMO(), Properties: make([]mq.Property, link.MaxProperties), Data: make([]byte, link.MaxPayload)}
	for !call.FitsReply() {
		call.Data = call.Data[64<<10:]
	}
	if frame := encode(Header{Kind: KindReply}, getFields, &call); len(frame) < mq.MaxMessageLength {
		t.Errorf("the longest reply has only %d bytes", len(frame))
	}
	if call.Data, call.Properties = nil, append(call.Properties, mq.Property{}); call.FitsReply() {
		t.Error("more properties fit than a frame can list")
	}
}

func TestBuffersAreReleasedAfterALargeFrame(t *testing.T) {
	var c codec
	c.startFrame(Header{})
	c.fixed(make([]byte, 2*MaxKeptBuffer))
	large, err := c.finishFrame(link.MaxPayload)
	reader := Reader{Source: iotest.HalfReader(bytes.NewReader(slices.Concat(large, Header{ID: 2}.AppendTo(nil))))}
	_, payload, readErr := reader.Next(link.MaxPayload)
	if err := errors.Join(err, readErr); err != nil || len(payload) != 2*MaxKeptBuffer || cap(c.buf)+cap(reader.buf) > InitialBuffer {
		t.Fatalf("got %d bytes and %v, keeping %d and %d", len(payload), err, cap(c.buf), cap(reader.buf))
	}
	if h, _, err := reader.Next(0); h.ID != 2 || err != nil {
		t.Errorf("the next frame is %v (%v)", h, err)
	}
}

func TestADescriptorCrossesAlikeWholeAndFieldByField(t *testing.T) {
	var whole, each codec
	md := sampleMD()
	mdFields(&whole, &md)
	if eachMDField(&each, &md); !slices.Equal(whole.buf[4:], each.buf) {
		t.Errorf("whole: %x\neach:  %x", whole.buf[4:], each.buf)
	}
}
