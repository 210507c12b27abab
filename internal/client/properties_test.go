package client

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/golang/mock/gomock"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// testHandle is a message handle with the connection that it is used on.
type testHandle struct {
	hconn mq.Hconn
	hmsg  mq.Hmsg
}

func (f *fixture) createHandle(hconn mq.Hconn) testHandle {
	f.t.Helper()
	h := testHandle{hconn: hconn}
	f.want(CreateHandle(mine, hconn, new(mq.NewHandleOptions(mq.MQCMHO_STRUC_ID, 0)), &h.hmsg), mq.MQRC_NONE)
	return h
}

func (h testHandle) set(name, value string) mq.Result {
	options := mq.SMPO{HandleOptions: mq.NewHandleOptions(mq.MQSMPO_STRUC_ID, 0)}
	pd := mq.PD{HandleOptions: mq.NewHandleOptions(mq.MQPD_STRUC_ID, 0), Support: mq.MQPD_SUPPORT_OPTIONAL, CopyOptions: mq.MQCOPY_DEFAULT}
	return SetProperty(mine, h.hconn, h.hmsg, &options, mq.VarString{Text: name}, &pd, mq.MQTYPE_STRING, ArrayOf([]byte(value)))
}

func (h testHandle) inquire(name string) (value, returnedName string) {
	options, room := mq.IMPO{HandleOptions: mq.NewHandleOptions(mq.MQIMPO_STRUC_ID, 0)}, make([]byte, 100)
	var kind, length int32
	InquireProperty(mine, h.hconn, h.hmsg, &options, mq.VarString{Text: name}, new(mq.PD), &kind, ArrayOf(room), &length)
	return string(room[:length]), options.ReturnedName.Text
}

func (h testHandle) read(md *mq.MD, data []byte) (length int32, result mq.Result) {
	result = BufferToHandle(mine, h.hconn, h.hmsg, new(mq.NewHandleOptions(mq.MQBMHO_STRUC_ID, mq.MQBMHO_DELETE_PROPERTIES)), md, ArrayOf(data), &length)
	return length, result
}

func (h testHandle) state() *messageHandle { return messageHandles.byNumber[h.hmsg] }

func TestMH043HandleInTwoCalls(t *testing.T) {
	f := newFixture(t)
	hconn, conn := f.connect(mine, 0)
	h := f.createHandle(mq.MQHC_UNASSOCIATED_HCONN)
	value := []byte("sent")
	conn.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
		f.want(h.set("a", "early"), mq.MQRC_MSG_HANDLE_IN_USE)
		call.Properties = []mq.Property{{Name: "usr.a", Type: mq.MQTYPE_STRING, Value: value}}
		return mq.OK
	})
	gmo := newGMO()
	gmo.Version, gmo.MsgHandle = mq.MQGMO_VERSION_4, h.hmsg
	f.want(get(hconn, newMD(), gmo, Array[byte]{}, new(int32)), mq.MQRC_NONE)
	clear(value) // as the link's next call may
	if got, _ := h.inquire("a"); got != "sent" {
		t.Errorf("the handle holds %q", got)
	}
}

func TestHandlesBelongToTheirConnection(t *testing.T) {
	f := newFixture(t)
	first, link := f.connect(mine, mq.MQCNO_HANDLE_SHARE_BLOCK)
	second, _ := f.connect(mine, mq.MQCNO_HANDLE_SHARE_BLOCK)
	h := f.createHandle(first)
	f.want(testHandle{second, h.hmsg}.set("a", ""), mq.MQRC_HMSG_ERROR, "another connection")
	link.Disconnect()
	f.want(Disconnect(mine, &first), mq.MQRC_NONE)
	if h.state() != nil {
		t.Error("the handle outlived its connection")
	}
}

func TestPropertyCountIsLimited(t *testing.T) {
	f := newFixture(t)
	hconn, _ := f.connect(mine, 0)
	h := f.createHandle(hconn)
	for i := range maxProperties - 1 {
		h.state().properties = append(h.state().properties, mq.Property{Name: fmt.Sprint("usr.p", i)})
	}
	f.want(h.set("last", ""), mq.MQRC_NONE)
	f.want(h.set("over", ""), mq.MQRC_PROPERTIES_TOO_BIG)
	f.want(h.set("last", "replaced"), mq.MQRC_NONE)
}

// Any name that MQSETMP accepts survives a trip through an MQRFH2, and is found by the name that is listed for it.
func TestRandomPropertyNames(t *testing.T) {
	f, random, accepted := newFixture(t), rand.New(rand.NewPCG(1, 1)), 0
	hconn, _ := f.connect(mine, 0)
	pieces := []string{"a", "B", "é", "$", "_", "9", ".", ".", "usr.", "mq", "JMS", "Type", "MQTopicString", "Root.", "%", "<", " ", "\x00", "\xff", "IN"}
	for range 3000 {
		name := ""
		for range 1 + random.IntN(4) {
			name += pieces[random.IntN(len(pieces))]
		}
		from, to := f.createHandle(hconn), f.createHandle(hconn)
		if result := from.set(name, "<&>"); result.Failed() {
			f.want(result, mq.MQRC_PROPERTY_NAME_ERROR)
			continue
		}
		accepted++
		md, data, length := newMD(), make([]byte, 1000), int32(0)
		options := mq.NewHandleOptions(mq.MQMHBO_STRUC_ID, mq.MQMHBO_PROPERTIES_IN_MQRFH2)
		f.want(HandleToBuffer(mine, hconn, from.hmsg, &options, mq.VarString{Text: "%"}, md, ArrayOf(data), &length), mq.MQRC_NONE)
		_, result := to.read(md, data[:length])
		f.want(result, mq.MQRC_NONE)
		_, listed := to.inquire("%")
		byName, _ := to.inquire(name)
		if byListed, _ := to.inquire(listed); byName != "<&>" || byListed != "<&>" {
			t.Fatalf("%q, listed as %q, holds %q and %q", name, listed, byName, byListed)
		}
	}
	if accepted < 100 {
		t.Errorf("only %d names were accepted", accepted)
	}
}

// A damaged buffer is read whole or refused with nothing changed.
func TestDamagedBuffers(t *testing.T) {
	f, random, outcomes := newFixture(t), rand.New(rand.NewPCG(2, 2)), map[int32]int{}
	hconn, _ := f.connect(mine, 0)
	chain := header.Chain{Rest: []byte("body"), Headers: []header.Header{
		rfh2.Build([]byte("<usr><a dt='i4'>1</a><g><b>&amp;</b></g></usr>"), []byte("<other>x</other>")),
		rfh2.Build([]byte("<f content='properties'><c dt='bin.hex' copy='all'>0A</c></f>")),
	}}
	description, sound := chain.Join()
	for range 5000 {
		damaged := slices.Clone(sound[:len(sound)-random.IntN(8)])
		for range 1 + random.IntN(3) {
			damaged[random.IntN(len(damaged))] = "<>/'.\x00\x04\xff"[random.IntN(8)]
		}
		h, md, data := f.createHandle(hconn), newMD(), slices.Clone(damaged)
		description.Apply(md)
		length, result := h.read(md, data)
		outcomes[result.Reason]++
		if result.Failed() && (!bytes.Equal(data, damaged) || h.state().properties != nil || !reflect.DeepEqual(header.Of(md), description)) {
			t.Fatalf("%q was refused, but something changed", damaged)
		}
		if again := f.createHandle(hconn); !result.Failed() {
			if _, result = again.read(md, data[:length]); result.Failed() || again.state().properties != nil {
				t.Fatalf("%q left %q, which gives %v", damaged, data[:length], result)
			}
		}
	}
	if len(outcomes) != 3 || outcomes[mq.MQRC_NONE]*outcomes[mq.MQRC_RFH_ERROR]*outcomes[mq.MQRC_RFH_FORMAT_ERROR] == 0 {
		t.Errorf("the reasons were %v", outcomes)
	}
}

// idleLink accepts puts and gets without allocating, as a mock cannot.
type idleLink struct{ link.Link }

func (idleLink) Put(*link.PutCall) mq.Result                  { return mq.OK }
func (idleLink) Get(context.Context, *link.GetCall) mq.Result { return mq.OK }

func TestPutAndGetWithoutHandlesDoNotAllocate(t *testing.T) {
	f := newFixture(t)
	hconn, _ := f.connect(mine, 0)
	c := connections.find(hconn)
	c.link = idleLink{c.link}
	md, pmo, gmo, buffer, length := newMD(), newPMO(), newGMO(), ArrayOf(make([]byte, 8)), new(int32)
	allocations := testing.AllocsPerRun(100, func() {
		if Put(mine, hconn, 1, md, pmo, buffer) != mq.OK || get(hconn, md, gmo, buffer, length) != mq.OK {
			t.Fatal("a call failed")
		}
	})
	if allocations != 0 {
		t.Errorf("a put and a get allocate %v times", allocations)
	}
}

func TestAGetWithNoDescriptorMatchesTheSameAfterATruncation(t *testing.T) {
	f := newFixture(t)
	hconn, conn := f.connect(mine, 0)
	h, gmo, wanted := f.createHandle(hconn), newGMO(), mq.ID{1}
	gmo.Version, gmo.MsgHandle = mq.MQGMO_VERSION_4, h.hmsg
	f.want(SetProperty(mine, hconn, h.hmsg, &mq.SMPO{HandleOptions: mq.NewHandleOptions(mq.MQSMPO_STRUC_ID, 0)}, mq.VarString{Text: "Root.MQMD.CorrelId"},
		&mq.PD{HandleOptions: mq.NewHandleOptions(mq.MQPD_STRUC_ID, 0)}, mq.MQTYPE_BYTE_STRING, ArrayOf(wanted[:])), mq.MQRC_NONE)
	for i, step := range []struct {
		match  mq.ID
		result mq.Result
	}{{wanted, mq.Warn(mq.MQRC_TRUNCATED_MSG_FAILED, "")}, {wanted, mq.OK}, {mq.ID{}, mq.OK}} {
		conn.Get(gomock.Any(), gomock.Any()).DoAndReturn(func(_ context.Context, call *link.GetCall) mq.Result {
			if call.MD.CorrelID != step.match {
				t.Errorf("get %d matches %X, want %X", i, call.MD.CorrelID, step.match)
			}
			return step.result
		})
		f.want(get(hconn, nil, gmo, Array[byte]{}, new(int32)), step.result.Reason)
	}
}
