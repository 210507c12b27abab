package attr

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var noon = time.Date(2025, 3, 4, 12, 5, 6, 0, time.UTC)

func TestTheTableIsConsistent(t *testing.T) {
	for _, kind := range Kinds() {
		for _, row := range kind.Attributes() {
			if kind.Attribute(row.ID) != row || kind.Keyword(row.Keyword) != row {
				t.Errorf("%s %s shares its id or keyword with another row", kind, row.Keyword)
			}
			if result := Validate(kind, row.Default); result.Failed() {
				t.Errorf("%s %s refuses its own default: %s", kind, row.Keyword, result.Why)
			}
			// PCF tells a parameter's type from its id.
			integer, octets := row.ID <= mq.MQIA_LAST, row.ID >= mq.MQBA_FIRST
			if integer != (row.Type == Integer || row.Type == IntegerList) || octets != (row.Type == ByteString) {
				t.Errorf("%s %s has id %d, which is not one of its type", kind, row.Keyword, row.ID)
			}
			if width, _ := Width(row.ID); row.Type == String && width != row.Width {
				t.Errorf("%s %s has two widths: %d and %d", kind, row.Keyword, width, row.Width)
			}
		}
	}
}

func TestShippedObjectsAreValidAndSurviveTheStore(t *testing.T) {
	objects := append(SystemObjects("QM1", noon), DeveloperObjects(noon)...)
	for _, o := range objects {
		back := testkit.Value(Decode(o.Encode()))(t)
		for _, row := range o.Kind().Attributes() {
			if result := row.Check(o.Get(row.ID)); result.Failed() || back.Get(row.ID) != o.Get(row.ID) {
				t.Errorf("%s %s: %v came back as %v; %s", o.Name(), row.Keyword, o.Get(row.ID), back.Get(row.ID), result.Why)
			}
		}
	}
	for _, kind := range Kinds() {
		at := slices.IndexFunc(objects, func(o *Object) bool { return o.Name() == kind.DefaultObject() && o.Kind() == kind })
		if at < 0 && kind.DefaultObject() != "" {
			t.Errorf("%s has no default object", kind)
		}
	}
	if id := objects[0].Text(mq.MQCA_Q_MGR_IDENTIFIER); id != "QM1_2025-03-04_12.05.06" {
		t.Errorf("QMID is %q", id)
	}
	if !slices.ContainsFunc(objects, func(o *Object) bool { return strings.HasPrefix(o.Text(mq.MQCA_Q_DESC), "IBM MQ") }) {
		t.Error("PCF-009: no queue has a description that starts as programs expect")
	}
}

func TestTheStoredFormIsKept(t *testing.T) {
	const stored = "\x01\x02\x00\x02" + "\x07\xe0\x02\x00\x00\x00\x01A" + "\x00\x0f\x01\x00\x00\x00\x07"
	o, err := Decode([]byte(stored))
	if err != nil || o.Kind() != QLocal || o.Name() != "A" || o.Int(mq.MQIA_MAX_Q_DEPTH) != 7 || o.Int(mq.MQIA_MAX_MSG_LENGTH) != 4<<20 {
		t.Fatalf("got %v, %v", o, err)
	}
	damaged := []string{stored + "x", "\x02" + stored[1:], "\x01\xff" + stored[2:], "\x01\x06" + stored[2:]}
	for length := range len(stored) {
		damaged = append(damaged, stored[:length])
	}
	for _, bad := range damaged {
		if _, err := Decode([]byte(bad)); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestCopiesLeaveTheOriginalAlone(t *testing.T) {
	model := New(QModel, "M").With(Int(mq.MQIA_MAX_Q_DEPTH, 7), Text(mq.MQCA_Q_DESC, "kept  \x00junk"))
	queue := model.As(QLocal, "Q").With(Int(mq.MQIA_DEF_PRIORITY, 3))
	if queue.Name() != "Q" || queue.Int(mq.MQIA_Q_TYPE) != mq.MQQT_LOCAL || queue.Int(mq.MQIA_MAX_Q_DEPTH) != 7 ||
		queue.Text(mq.MQCA_Q_DESC) != "kept" || queue.Int(mq.MQIA_DEFINITION_TYPE) != mq.MQQDT_TEMPORARY_DYNAMIC {
		t.Errorf("the dynamic queue is %v", queue)
	}
	if fresh := New(QModel, "N"); model.Name() != "M" || fresh.Int(mq.MQIA_MAX_Q_DEPTH) != 5000 || fresh.Text(mq.MQCA_Q_DESC) != "" {
		t.Error("a copy changed its source")
	}
	if id := New(Sub, "S").With(Bytes(mq.MQBACF_SUB_ID, []byte{1})).Bytes(mq.MQBACF_SUB_ID); !bytes.Equal(id, (&mq.ID{1})[:]) {
		t.Errorf("a short id became %x", id)
	}
	if allocations := testing.AllocsPerRun(10, func() { _, _ = queue.Int(mq.MQIA_INHIBIT_PUT), queue.Text(mq.MQCA_Q_NAME) }); allocations != 0 {
		t.Errorf("reading allocates %v times", allocations)
	}
}

func TestStampsADM022(t *testing.T) {
	sub, topic := New(Sub, "S").Created(noon).Altered(noon.Add(time.Hour)), New(Topic, "T").Created(noon)
	got := []string{sub.Text(mq.MQCA_CREATION_TIME), sub.Text(mq.MQCA_ALTERATION_TIME), topic.Text(mq.MQCA_ALTERATION_TIME), topic.Text(mq.MQCA_ALTERATION_DATE)}
	if want := []string{"12:05:06", "13:05:06", "12.05.06", "2025-03-04"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestValidateGivesEachFaultItsReason(t *testing.T) {
	for setting, want := range map[Setting]int32{
		Int(mq.MQIA_INHIBIT_PUT, 2):                   mq.MQRC_INHIBIT_VALUE_ERROR, // INQ-014
		Int(mq.MQIA_TRIGGER_DEPTH, 0):                 mq.MQRC_TRIGGER_DEPTH_ERROR,
		Int(mq.MQIA_DEF_PRIORITY, 10):                 mq.MQRCCF_ATTR_VALUE_ERROR,
		Text(mq.MQIA_DEF_PRIORITY, "1"):               mq.MQRCCF_ATTR_VALUE_ERROR,
		Int(-1, 0):                                    mq.MQRCCF_ATTR_VALUE_ERROR,
		Text(mq.MQCA_Q_DESC, strings.Repeat("x", 65)): mq.MQRCCF_CFST_STRING_LENGTH_ERR,
		Text(mq.MQCA_INITIATION_Q_NAME, "A B"):        mq.MQRCCF_OBJECT_NAME_ERROR,
		Text(mq.MQCA_INITIATION_Q_NAME, "A  "):        mq.MQRC_NONE,
	} {
		if got := Validate(QLocal, setting); got.Reason != want {
			t.Errorf("%v: got %v, want reason %d", setting, got, want)
		}
	}
}

func TestWhatMQSETAcceptsINQ012(t *testing.T) {
	var got []int32
	for id := range int32(idLimit) {
		if MQSettable(id) {
			got = append(got, id)
		}
	}
	want := []int32{mq.MQCA_TRIGGER_DATA, mq.MQIA_DIST_LISTS, mq.MQIA_INHIBIT_GET, mq.MQIA_INHIBIT_PUT,
		mq.MQIA_TRIGGER_CONTROL, mq.MQIA_TRIGGER_DEPTH, mq.MQIA_TRIGGER_MSG_PRIORITY, mq.MQIA_TRIGGER_TYPE}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkSystemObjects(b *testing.B) {
	for b.Loop() {
		SystemObjects("QM1", noon)
	}
}
