package rfh2

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

func newProperty(name string, kind int32, value ...byte) mq.Property {
	return mq.Property{Name: name, Type: kind, Value: value, Support: mq.MQPD_SUPPORT_OPTIONAL, CopyOptions: mq.MQCOPY_DEFAULT}
}

func text(name, value string) mq.Property {
	return newProperty(name, mq.MQTYPE_STRING, []byte(value)...)
}

// message returns "body" in CCSID 819, behind an MQRFH2 if there are folders.
func message(folders ...string) (mq.MD, []byte) {
	md := mq.DefaultMD()
	mq.Pad(md.Format[:], mq.MQFMT_STRING)
	md.CodedCharSetID = 819
	chain := header.Chain{Description: header.Of(&md), Rest: []byte("body")}
	if folders != nil {
		texts := make([][]byte, len(folders))
		for i, f := range folders {
			texts[i] = []byte(f)
		}
		chain.Headers = []header.Header{Build(texts...)}
	}
	d, data := chain.Join()
	d.Apply(&md)
	return md, data
}

func open(t *testing.T, md *mq.MD, data []byte) *Message {
	t.Helper()
	m, result := Open(header.Of(md), data)
	if result.Failed() {
		t.Fatal(result)
	}
	return m
}

func TestPropertiesSurviveAHeader(t *testing.T) { // RFH-013 to RFH-019
	described := text("mq.needed", "x")
	described.Context, described.Support, described.CopyOptions = mq.MQPD_USER_CONTEXT, mq.MQPD_SUPPORT_REQUIRED, mq.MQCOPY_REPLY|mq.MQCOPY_FORWARD
	properties := []mq.Property{
		text("usr.text", " <a> &amp; \x00é "), text("usr.empty", ""), newProperty("usr.null", mq.MQTYPE_NULL),
		newProperty("usr.bytes", mq.MQTYPE_BYTE_STRING, 0, 255), newProperty("usr.yes", mq.MQTYPE_BOOLEAN, 1, 0, 0, 0),
		newProperty("f.g.tiny", mq.MQTYPE_INT8, 128), newProperty("f.g.long", mq.MQTYPE_INT64, 0, 0, 0, 0, 0, 0, 0, 128),
		newProperty("f.real", mq.MQTYPE_FLOAT32, binary.LittleEndian.AppendUint32(nil, math.Float32bits(1.1754943508222875e-38))...),
		described,
	}
	md, body := message()
	original := md
	m := open(t, &md, body)
	m.Add(properties)
	data := m.Bytes(&md)
	if !header.Of(&md).Is(mq.MQFMT_RF_HEADER_2) || len(data)%4 != 0 || !bytes.Contains(data, []byte("<f content='properties'><g><tiny dt='i1'>-128</tiny>")) {
		t.Errorf("%q: %q", md.Format, data)
	}
	m = open(t, &md, data)
	if diff := cmp.Diff(properties, m.TakeAll(), cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
	if data = m.Bytes(&md); md != original || string(data) != "body" {
		t.Errorf("without its properties the message is %q, %q, CCSID %d", data, md.Format, md.CodedCharSetID)
	}
}

func TestAddedPropertiesJoinTheSendersHeader(t *testing.T) { // PUB-027, RFH-020
	md, data := message("<mcd><Msd>jms_text</Msd></mcd>", "<other>  <odd/></other>", "<mqps><Top>old</Top><Sud>kept</Sud></mqps>")
	m := open(t, &md, data)
	m.Add([]mq.Property{text("mqps.Top", "new")})
	_, want := message("<mcd><Msd>jms_text</Msd></mcd>", "<other>  <odd/></other>", "<mqps><Sud>kept</Sud><Top>new</Top></mqps>")
	if got := m.Bytes(&md); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestADamagedFolderIsNamedAndKept(t *testing.T) {
	for _, folder := range []string{"<usr><a>1</b></usr>", "<usr><a dt='i1'>300</a></usr>", "<usr>" + strings.Repeat("<a>", MaxDepth), "<usr>x<a/></usr>"} {
		md, data := message(folder)
		m := open(t, &md, data)
		if _, result := m.Properties(); result.Reason != mq.MQRC_RFH_FORMAT_ERROR {
			t.Errorf("%.30s: %+v", folder, result)
		}
		if m.TakeAll(); !bytes.Equal(m.Bytes(&md), data) {
			t.Errorf("%.30s was dropped", folder)
		}
	}
}

func FuzzContentIsNeverChanged(f *testing.F) {
	for _, folder := range []string{"<usr><a dt='i4'>1</a><b xsi:nil='true'/></usr>", "<x content='properties'><y><z>&#65;</z></y></x>", "<psc/>", ""} {
		_, data := message(folder, "<jms><Dst>q</Dst></jms>")
		f.Add(data)
		f.Add(data[:40])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		md, _ := message("")
		m, _ := Open(header.Of(&md), data)
		_, content := m.Content()
		m.Add(m.TakeAll())
		if changed := m.Bytes(&md); !bytes.HasSuffix(changed, content) {
			t.Errorf("%q became %q", data, changed)
		}
	})
}

func TestFoldersBeyondTheLimitsStayInTheData(t *testing.T) {
	folder := func(name, group string, members int) string {
		return "<" + name + "><" + group + ">" + strings.Repeat("<a/>", members) + "</" + group + "></" + name + ">"
	}
	for cause, c := range map[string]struct {
		folders []string
		taken   int
	}{
		"16384 properties": {[]string{folder("usr", "g", maxProperties), folder("jms", "g", 1)}, maxProperties},
		"bytes in all":     {[]string{folder("usr", strings.Repeat("g", 4000), 2000)}, 0},
		"elements":         {[]string{folder("usr", "g", maxElements)}, 0},
	} {
		md, data := message(c.folders...)
		m := open(t, &md, data)
		if _, result := m.Properties(); result.Reason != mq.MQRC_RFH_FORMAT_ERROR || !strings.Contains(result.Why, cause) {
			t.Errorf("%s: got %v", cause, result)
		}
		if taken := len(m.TakeAll()); taken != c.taken || !bytes.Contains(m.Bytes(&md), []byte(c.folders[len(c.folders)-1])) {
			t.Errorf("%s: took %d properties, want %d and the last folder left", cause, taken, c.taken)
		}
	}
}

func TestAJMSMessagesHeaderIsBigEndianIfItsDataIs(t *testing.T) {
	for _, c := range []struct {
		name           string
		encoding, want int32
	}{{"mcd.Msd", javaEncoding, javaEncoding}, {"mcd.Msd", mq.MQENC_NATIVE, mq.MQENC_NATIVE}, {"usr.Msd", javaEncoding, mq.MQENC_NATIVE}} {
		md, data := message()
		md.Encoding = c.encoding
		m := open(t, &md, data)
		m.Add([]mq.Property{text(c.name, "jms_text")})
		data = m.Bytes(&md)
		if content, _ := open(t, &md, data).Content(); md.Encoding != c.want || content.Encoding != c.encoding {
			t.Errorf("%+v: the header has Encoding %d, and the data %d", c, md.Encoding, content.Encoding)
		}
	}
}
