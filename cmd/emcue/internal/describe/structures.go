package describe

import (
	"fmt"
	"strconv"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/format/rfh2"
	"github.com/emcue-mq/emcue/internal/mq"
)

type kind uint8

const (
	integer kind = iota
	characters
	octets
	descriptor
)

// slot is where a structure has a field.
type slot struct {
	name     string
	kind     kind
	at, size int
}

type structure struct{ name, title string }

var structures = map[string]structure{
	mq.MQFMT_DEAD_LETTER_HEADER: {"MQDLH", "Dead-letter header"},
	mq.MQFMT_XMIT_Q_HEADER:      {"MQXQH", "Transmission queue header"},
	mq.MQFMT_RF_HEADER_1:        {"MQRFH", "Rules and formatting header"},
	mq.MQFMT_RF_HEADER_2:        {"MQRFH2", "Rules and formatting header 2"},
	mq.MQFMT_MD_EXTENSION:       {"MQMDE", "Message descriptor extension"},
	mq.MQFMT_DIST_HEADER:        {"MQDH", "Distribution header"},
	mq.MQFMT_REF_MSG_HEADER:     {"MQRMH", "Reference message header"},
	mq.MQFMT_WORK_INFO_HEADER:   {"MQWIH", "Work information header"},
	mq.MQFMT_TRIGGER:            {"MQTM", "Trigger message"},
}

func (d *decoder) descriptor(md mq.MD) {
	md.StrucID, md.Version = mq.DefaultMD().StrucID, max(mq.MQMD_VERSION_1, min(md.Version, mq.MQMD_VERSION_2))
	native := header.Description{Encoding: mq.MQENC_NATIVE, CCSID: charset.UTF8}
	d.Sections = append(d.Sections, Section{"MQMD", "Message descriptor", fields("MQMD", native, md.Bytes())})
}

// headers adds a section for each header, and returns what follows them.
func (d *decoder) headers(first header.Description, data []byte) (header.Description, []byte) {
	mq.BlankAfterNUL(first.Format[:])
	chain, result := header.Split(first, data)
	for i := range chain.Headers {
		h := &chain.Headers[i]
		section := sectionOf(h.Description, h.Bytes)
		section.Fields = append(section.Fields, d.tail(h)...)
		d.Sections = append(d.Sections, section)
	}
	switch {
	case result.Failed() && d.missing > 0:
		d.problem("a header is damaged, or longer than the part of the message that was read")
	case result.Failed():
		d.problem("%s", result.Why)
	case chain.Is(mq.MQFMT_TRIGGER) && len(chain.Rest) >= mq.MQTM_LENGTH_1:
		d.Sections = append(d.Sections, sectionOf(chain.Description, chain.Rest))
		mq.Pad(chain.Format[:], mq.MQFMT_NONE)
		chain.Rest = chain.Rest[mq.MQTM_LENGTH_1:]
	}
	return chain.Description, chain.Rest
}

func sectionOf(description header.Description, data []byte) Section {
	s := structures[string(description.Format[:])]
	return Section{s.name, s.title, fields(s.name, description, data)}
}

// fields reads as much of a structure as data holds.
func fields(name string, description header.Description, data []byte) (found []Field) {
	for _, s := range layouts[name] {
		if s.name == "StrucId" || s.at+s.size > len(data) {
			continue
		}
		f, raw := Field{Name: s.name}, data[s.at:][:s.size]
		switch s.kind {
		case integer:
			value := int32(description.Order().Uint32(raw))
			f.Value, f.Meaning = strconv.Itoa(int(value)), meaning(s.name, value)
		case characters:
			f.Value = fixedText(description, raw)
		case octets:
			f.Value, f.Meaning = fmt.Sprintf("%X", raw), textIn(raw)
		case descriptor:
			f.Members = fields("MQMD", description, raw)
		}
		found = append(found, f)
	}
	return found
}

func fixedText(description header.Description, raw []byte) string {
	if set, known := charset.Lookup(description.CCSID, description.Encoding); known && !set.Wide() {
		if text, result := charset.Append(nil, raw, set, charset.Set{}); !result.Failed() {
			raw = text
		}
	}
	return shown(mq.Trim(raw))
}

// tail returns what a header has after its fixed fields.
func (d *decoder) tail(h *header.Header) (found []Field) {
	if h.Is(mq.MQFMT_RF_HEADER_1) {
		return []Field{{Name: "NameValueString", Value: fixedText(h.Description, h.Bytes[mq.MQRFH_STRUC_LENGTH_FIXED:])}}
	}
	if !h.Is(mq.MQFMT_RF_HEADER_2) {
		return nil
	}
	folders, result := rfh2.Folders(h)
	if result.Failed() {
		d.problem("%s", result.Why)
	}
	for i := 0; i < len(folders) && d.admits(); i++ {
		if root, err := rfh2.Parse(folders[i].Text); err == nil {
			found = append(found, d.element(&root))
		} else {
			found = append(found, Field{Name: "NameValueData", Value: shown(mq.Trim(folders[i].Text)), Meaning: shown(err.Error())})
		}
	}
	return found
}

func (d *decoder) element(e *rfh2.Element) Field {
	f := Field{Name: shown(e.Name), Meaning: shown(e.Attributes["dt"])}
	if len(e.Children) == 0 {
		f.Value = shown(e.Text)
	}
	for i := 0; i < len(e.Children) && d.admits(); i++ {
		f.Members = append(f.Members, d.element(&e.Children[i]))
	}
	return f
}
