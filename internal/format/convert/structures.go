package convert

import (
	"slices"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

type kind uint8

const (
	integer kind = iota
	characters
)

type field struct {
	kind     kind
	at, size int
	name     string
}

// layout lists the fields that conversion changes. Byte strings are not among them.
type layout struct {
	least  int // the length of the first version
	fields []field
}

// offset returns where a field is, or -1.
func (l *layout) offset(name string) int {
	for i := range l.fields {
		if l.fields[i].name == name {
			return l.fields[i].at
		}
	}
	return -1
}

// structure is a format that starts with a fixed layout.
type structure struct {
	format, id string
	*layout
	// sharesDescription is set if what follows is in the header's own CCSID and encoding, whatever its fields say.
	sharesDescription bool
	// tail converts what lies between the layout and StrucLength. Without one, that is left as it is.
	tail func(*rewrite) mq.Result
}

var structures = [...]structure{
	{format: mq.MQFMT_RF_HEADER_2, id: mq.MQRFH_STRUC_ID, layout: &layoutMQRFH2, tail: (*rewrite).folders},
	{format: mq.MQFMT_RF_HEADER_1, id: mq.MQRFH_STRUC_ID, layout: &layoutMQRFH, tail: (*rewrite).nameValueString},
	{format: mq.MQFMT_DEAD_LETTER_HEADER, id: mq.MQDLH_STRUC_ID, layout: &layoutMQDLH},
	{format: mq.MQFMT_XMIT_Q_HEADER, id: mq.MQXQH_STRUC_ID, layout: &layoutMQXQH},
	{format: mq.MQFMT_MD_EXTENSION, id: mq.MQMDE_STRUC_ID, layout: &layoutMQMDE},
	{format: mq.MQFMT_DIST_HEADER, id: mq.MQDH_STRUC_ID, layout: &layoutMQDH, tail: (*rewrite).distributionRecords},
	{format: mq.MQFMT_REF_MSG_HEADER, id: mq.MQRMH_STRUC_ID, layout: &layoutMQRMH, tail: (*rewrite).referenceStrings},
	{format: mq.MQFMT_WORK_INFO_HEADER, id: mq.MQWIH_STRUC_ID, layout: &layoutMQWIH},
	{format: mq.MQFMT_IMS, id: mq.MQIIH_STRUC_ID, layout: &layoutMQIIH, sharesDescription: true},
	{format: mq.MQFMT_CICS, id: mq.MQCIH_STRUC_ID, layout: &layoutMQCIH, sharesDescription: true},
	{format: mq.MQFMT_TRIGGER, id: mq.MQTM_STRUC_ID, layout: &layoutMQTM, sharesDescription: true},
}

func structureOf(d header.Description) *structure {
	for i := range structures {
		if d.Is(structures[i].format) {
			return &structures[i]
		}
	}
	return nil
}

// instance is a structure in a message.
type instance struct {
	bytes []byte
	set   charset.Set
	next  header.Description
}

const wideHeader = "a header cannot be in UTF-16, since its names need single-byte characters"

func (s *structure) read(d header.Description, data []byte) (found instance, result mq.Result) {
	if found.set, result = charset.Source(d.CCSID, d.Encoding); result.Failed() {
		return found, result
	}
	if found.set.Wide() {
		return found, mq.Fail(mq.MQRC_SOURCE_CCSID_ERROR, wideHeader)
	}
	length := s.least
	if len(data) < length {
		return found, damaged(d)
	}
	long := func(at int) int32 { return int32(d.Order().Uint32(data[at:])) }
	if at := s.offset("StrucLength"); at >= 0 {
		length = int(long(at))
	}
	var scratch [3 * mq.MQ_FORMAT_LENGTH]byte
	if id, _ := charset.Append(scratch[:0], data[:len(s.id)], found.set, charset.Set{}); string(id) != s.id || length < s.least || length > len(data) {
		return found, damaged(d)
	}
	found.bytes, found.next = data[:length], d
	mq.Pad(found.next.Format[:], mq.MQFMT_NONE)
	if at := s.offset("Format"); at >= 0 {
		name, _ := charset.Append(scratch[:0], data[at:][:mq.MQ_FORMAT_LENGTH], found.set, charset.Set{})
		copy(found.next.Format[:], name)
		mq.BlankAfterNUL(found.next.Format[:])
	}
	if !s.sharesDescription {
		found.next.Encoding = long(s.offset("Encoding"))
		if ccsid := long(s.offset("CodedCharSetId")); ccsid != mq.MQCCSI_INHERIT && ccsid != mq.MQCCSI_DEFAULT {
			found.next.CCSID = ccsid
		}
	}
	return found, mq.OK
}

// structure appends a header and all that follows it. If the header is not converted, what it appended is to be dropped.
func (c *converter) structure(s *structure, d header.Description, data []byte, depth int) (converted bool, result mq.Result) {
	if result = c.checkIntegers(d); result.Failed() {
		return false, result
	}
	found, result := s.read(d, data)
	if result.Failed() {
		return false, result
	}
	r := rewrite{layout: s.layout, source: d, target: c.to.describe(d), from: found.set, in: found.bytes, out: slices.Clone(found.bytes)}
	if r.to, result = charset.Target(c.to.CCSID, c.to.Encoding); result.Failed() {
		return false, result
	}
	if r.to.Wide() {
		return false, mq.Fail(mq.MQRC_TARGET_CCSID_ERROR, wideHeader)
	}
	result = r.convertFields(s.layout, 0)
	if !result.Failed() && s.tail != nil {
		result = s.tail(&r)
	}
	if result.Failed() {
		return false, result
	}
	start := len(c.Data)
	c.Data = append(c.Data, r.out...)
	next, result := c.part(found.next, data[len(found.bytes):], depth+1)
	if s.sharesDescription {
		return !result.Failed() || c.to.matches(next), result
	}
	r.out = c.Data[start:]
	r.setLong("Encoding", int(next.Encoding))
	r.setLong("CodedCharSetId", int(next.CCSID))
	return true, result
}

// rewrite converts one structure. out starts as a copy of in.
type rewrite struct {
	*layout
	source, target header.Description
	from, to       charset.Set
	in, out        []byte
}

func (r *rewrite) longAt(at int) int { return int(int32(r.source.Order().Uint32(r.in[at:]))) }

func (r *rewrite) long(name string) int { return r.longAt(r.offset(name)) }

func (r *rewrite) setLong(name string, value int) {
	r.target.Order().PutUint32(r.out[r.offset(name):], uint32(value))
}

func (r *rewrite) convertLong(at int) { r.target.Order().PutUint32(r.out[at:], uint32(r.longAt(at))) }

// convertFields converts a layout at an offset, as far as the structure's version goes.
func (r *rewrite) convertFields(l *layout, base int) mq.Result {
	for _, f := range l.fields {
		at := base + f.at
		switch {
		case at+f.size > len(r.in):
		case f.kind == integer:
			r.convertLong(at)
		default:
			text, result := charset.Fill(r.in[at:][:f.size], r.from, r.to, f.size)
			if result.Failed() {
				return result
			}
			if len(text) > f.size {
				return mq.Failf(mq.MQRC_CONVERTED_STRING_TOO_BIG, "%s would need %d bytes after conversion, and has %d", f.name, len(text), f.size)
			}
			copy(r.out[at:], text)
		}
	}
	return mq.OK
}
