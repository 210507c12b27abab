package engine_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/conversion"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

const bigEndian = 273

func putAs(t *testing.T, conn link.Link, handle mq.Hobj, format string, ccsid int32, body []byte, properties ...mq.Property) {
	t.Helper()
	call := &link.PutCall{Handle: handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: body, Properties: properties}
	call.MD.CodedCharSetID = ccsid
	mq.Pad(call.MD.Format[:], format)
	gives(t, conn.Put(call), mq.MQRC_NONE, "")
}

func convertingGet(handle mq.Hobj, ccsid, room, options int32) *link.GetCall {
	call := &link.GetCall{Handle: handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: room, Convert: true}
	call.MD.CodedCharSetID, call.GMO.Version, call.GMO.Options = ccsid, mq.MQGMO_VERSION_3, mq.MQGMO_CONVERT|options
	return call
}

func TestTheQueueManagerConvertsOnlyWhenAskedTo(t *testing.T) {
	conn := listen(t, engine.Options{}, "").client(onChannel("C"))
	handle := openOn(t, conn, "DEV.QUEUE.1")
	const ebcdic = "\x83\x81\x86\x51"
	for _, c := range []struct {
		convert       bool
		room, options int32
		data          string
		ccsid, length int32
		reason        int32
	}{
		{convert: true, room: 5, data: "café", ccsid: 1208, length: 5},
		{room: 5, data: ebcdic, ccsid: 500, length: 4},
		{convert: true, room: 4, data: ebcdic, ccsid: 500, length: 4, reason: mq.MQRC_CONVERTED_MSG_TOO_BIG},
		{convert: true, room: 4, options: mq.MQGMO_ACCEPT_TRUNCATED_MSG, data: "caf\x00", ccsid: 1208, length: 4, reason: mq.MQRC_TRUNCATED_MSG_ACCEPTED},
		{convert: true, room: 3, data: ebcdic[:3], ccsid: 500, length: 4, reason: mq.MQRC_TRUNCATED_MSG_FAILED},
	} {
		putAs(t, conn, handle, mq.MQFMT_STRING, 500, []byte(ebcdic))
		call := convertingGet(handle, mq.MQCCSI_Q_MGR, c.room, c.options)
		call.Convert = c.convert
		result := conn.Get(t.Context(), call)
		if result.Reason != c.reason || string(call.Data) != c.data || call.MD.CodedCharSetID != c.ccsid || call.DataLength != c.length {
			t.Errorf("%+v gave %v, with %q of %d bytes in CCSID %d", c, result, call.Data, call.DataLength, call.MD.CodedCharSetID)
		}
	}
}

func TestBothEndsConvertAlike(t *testing.T) {
	conn := listen(t, engine.Options{}, "").client(onChannel("C"))
	open := &link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_INPUT_SHARED | mq.MQOO_OUTPUT | mq.MQOO_BROWSE}
	gives(t, conn.Open(open), mq.MQRC_NONE, "")
	var command []byte // an MQCFH and an MQCFST
	for _, n := range []uint32{mq.MQCFT_USER, 36, 1, 0, 1, 1, 0, 0, 1, mq.MQCFT_STRING, 24, mq.MQCA_Q_NAME, 819, 4} {
		command = binary.LittleEndian.AppendUint32(command, n)
	}
	text, colour := []byte(strings.Repeat("caf\xe9 ", 20)), mq.Property{Name: "jms.Cid", Type: mq.MQTYPE_STRING, Value: []byte("red")}
	putAs(t, conn, open.Handle, mq.MQFMT_STRING, 819, text)
	putAs(t, conn, open.Handle, mq.MQFMT_STRING, 819, text, colour) // which a get shows in an MQRFH2
	putAs(t, conn, open.Handle, mq.MQFMT_STRING, 1208, text)        // which is malformed
	putAs(t, conn, open.Handle, mq.MQFMT_NONE, 819, text)
	putAs(t, conn, open.Handle, mq.MQFMT_PCF, 819, append(command, "caf\xe9"...))

	random, reasons := rand.New(rand.NewPCG(1, 2)), map[int32]bool{}
	pick := func(values ...int32) int32 { return values[random.IntN(len(values))] }
	for range 5 {
		for range 100 {
			there := convertingGet(open.Handle, pick(0, 500, 1200, 1208, 9999), random.Int32N(260)+1, mq.MQGMO_BROWSE_FIRST|pick(0, mq.MQGMO_ACCEPT_TRUNCATED_MSG))
			there.MD.Encoding = pick(mq.MQENC_NATIVE, bigEndian)
			here := *there
			here.Convert = false
			got := conn.Get(t.Context(), there)
			there.Data, there.Convert = bytes.Clone(there.Data), false
			want := conversion.Get(&here, conversion.Wanted(&here.MD, 1208), conversion.Caller{}, func() mq.Result { return conn.Get(t.Context(), &here) })
			if diff := cmp.Diff(fmt.Sprint(want, here), fmt.Sprint(got, *there)); diff != "" {
				t.Fatal(diff)
			}
			reasons[got.Reason] = true
		}
		gives(t, conn.Get(t.Context(), &link.GetCall{Handle: open.Handle, MD: mq.DefaultMD(), GMO: mq.DefaultGMO(), Room: 1000}), mq.MQRC_NONE, "")
	}
	for _, reason := range []int32{
		mq.MQRC_NONE, mq.MQRC_TRUNCATED_MSG_ACCEPTED, mq.MQRC_TRUNCATED_MSG_FAILED, mq.MQRC_CONVERTED_MSG_TOO_BIG,
		mq.MQRC_FORMAT_ERROR, mq.MQRC_TARGET_CCSID_ERROR, mq.MQRC_NOT_CONVERTED,
	} {
		if !reasons[reason] {
			t.Errorf("no get gave reason %d", reason)
		}
	}
}

func TestAChannelsLimitAppliesBeforeConversion(t *testing.T) {
	const limit = 40 << 10
	connect := onChannel("C")
	connect.Channel.MaxMsgLength = limit
	conn := listen(t, engine.Options{}, "").client(connect)
	handle := openOn(t, conn, "DEV.QUEUE.1")
	putAs(t, conn, handle, mq.MQFMT_STRING, 819, bytes.Repeat([]byte{0xe9}, limit))
	call := convertingGet(handle, 1208, mq.MaxMessageLength, 0)
	gives(t, conn.Get(t.Context(), call), mq.MQRC_NONE, "")
	if string(call.Data) != strings.Repeat("é", limit) {
		t.Errorf("got %d bytes, which begin %.10q", len(call.Data), call.Data)
	}
}

// BenchmarkConversion reports the time of a get over TCP that the queue manager converts, over that of one which the client does.
func BenchmarkConversion(b *testing.B) {
	qmgr := testkit.Value(engine.Start(engine.Options{
		DeveloperObjects: true, Listen: []string{"127.0.0.1:0"}, Setup: []engine.Script{{Name: "setup", Text: []byte(openChannel)}},
	}))(b)
	defer func() { testkit.Must(b, qmgr.Stop()) }()
	must := func(result mq.Result) {
		if result != mq.OK {
			b.Fatal(result)
		}
	}
	conn, result := dial.TCP(b.Context(), dial.GoHost{}, dial.Endpoint{Address: qmgr.Addresses()[0]}, onChannel("C"))
	must(result)
	defer conn.Abandon()
	open := &link.OpenCall{OD: mq.OD{ObjectType: mq.MQOT_Q, ObjectName: "DEV.QUEUE.1"}, Options: mq.MQOO_INPUT_SHARED | mq.MQOO_OUTPUT}
	must(conn.Open(open))
	for _, length := range []int{2 << 10, 1 << 20} {
		for _, ccsid := range []int32{1208, 500} {
			b.Run(fmt.Sprintf("%d bytes in CCSID %d", length, ccsid), func(b *testing.B) {
				put := link.PutCall{Handle: open.Handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: bytes.Repeat([]byte{0x61}, length)}
				put.MD.CodedCharSetID = ccsid
				mq.Pad(put.MD.Format[:], mq.MQFMT_STRING)
				spent := map[bool][]time.Duration{}
				for b.Loop() {
					for _, there := range []bool{true, false} {
						must(conn.Put(new(put)))
						call, began := convertingGet(open.Handle, 1208, int32(length), 0), time.Now()
						get := func() mq.Result { return conn.Get(b.Context(), call) }
						if call.Convert = there; there {
							must(get())
						} else {
							must(conversion.Get(call, conversion.Wanted(&call.MD, 1208), conversion.Caller{}, get))
						}
						spent[there] = append(spent[there], time.Since(began))
					}
				}
				median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
				b.ReportMetric(median(spent[true])/median(spent[false]), "ratio")
			})
		}
	}
}
