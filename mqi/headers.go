package mqi

import (
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

// GetHeader reads the header that md.Format names from the start of a message. It returns an [*MQDLH] or an
// [*MQRFH2], and the header's length.
func GetHeader(md *MQMD, buf []byte) (any, int, error) {
	switch {
	case md == nil:
		return nil, 0, outcome("", nilStructure(MQRC_MD_ERROR, "MQMD"))
	case md.Format == MQFMT_DEAD_LETTER_HEADER:
		return readDLH(buf)
	case md.Format == MQFMT_RF_HEADER_2:
		return readRFH2(buf)
	}
	return nil, 0, outcome("", mq.Failf(MQRC_FORMAT_NOT_SUPPORTED, "GetHeader reads the formats MQDEAD and MQHRF2, not %q", md.Format))
}

// chain puts a header between md and the data. It returns what md said of the data, for the header to say instead.
func chain(md *MQMD, headerFormat string) (encoding, ccsid int32, format string) {
	encoding, ccsid, format = md.Encoding, md.CodedCharSetId, md.Format
	if ccsid == MQCCSI_DEFAULT {
		ccsid = MQCCSI_INHERIT
	}
	md.Format, md.CodedCharSetId = headerFormat, MQCCSI_Q_MGR
	return encoding, ccsid, format
}

// NewMQDLH returns a dead-letter header. If md is not nil, the header takes over its description of
// the data, and md becomes a report that starts with the header.
func NewMQDLH(md *MQMD) *MQDLH {
	dlh := &MQDLH{CodedCharSetId: MQCCSI_UNDEFINED}
	if md != nil {
		dlh.Encoding, dlh.CodedCharSetId, dlh.Format = chain(md, MQFMT_DEAD_LETTER_HEADER)
		dlh.PutDate, dlh.PutTime = md.PutDate, md.PutTime
		md.MsgType = MQMT_REPORT
	}
	return dlh
}

// Bytes returns the header, to go in front of the data.
func (dlh *MQDLH) Bytes() []byte {
	if !dlh.PutDateTime.IsZero() {
		dlh.PutDate, dlh.PutTime = splitTimestamp(dlh.PutDateTime)
	}
	b := appendInts([]byte(mq.MQDLH_STRUC_ID), MQDLH_VERSION_1, dlh.Reason)
	b = appendText(b, dlh.DestQName, MQ_Q_NAME_LENGTH)
	b = appendText(b, dlh.DestQMgrName, MQ_Q_MGR_NAME_LENGTH)
	b = appendInts(b, dlh.Encoding, dlh.CodedCharSetId)
	b = appendFormat(b, dlh.Format)
	b = appendInts(b, dlh.PutApplType)
	b = appendText(b, dlh.PutApplName, MQ_PUT_APPL_NAME_LENGTH)
	b = appendText(b, dlh.PutDate, MQ_PUT_DATE_LENGTH)
	return appendText(b, dlh.PutTime, MQ_PUT_TIME_LENGTH)
}

// idAndVersionLength is the part of a header that the helpers do not look at.
const idAndVersionLength = 8

func readDLH(buf []byte) (any, int, error) {
	r := reader{rest: buf}
	r.bytes(idAndVersionLength)
	dlh := &MQDLH{
		Reason: r.int32(), DestQName: r.text(MQ_Q_NAME_LENGTH), DestQMgrName: r.text(MQ_Q_MGR_NAME_LENGTH),
		Encoding: r.int32(), CodedCharSetId: r.int32(), Format: r.text(MQ_FORMAT_LENGTH),
		PutApplType: r.int32(), PutApplName: r.text(MQ_PUT_APPL_NAME_LENGTH),
		PutDate: r.text(MQ_PUT_DATE_LENGTH), PutTime: r.text(MQ_PUT_TIME_LENGTH),
	}
	if r.short {
		return nil, 0, outcome("", wrongLength(MQRC_DLH_ERROR, "the MQDLH", len(buf), mq.MQDLH_LENGTH_1))
	}
	dlh.PutDateTime = joinTimestamp(dlh.PutDate, dlh.PutTime)
	return dlh, mq.MQDLH_LENGTH_1, nil
}

// NewMQRFH2 returns a header with no folders. If md is not nil, the header takes over its description of
// the data, and md describes the header.
func NewMQRFH2(md *MQMD) *MQRFH2 {
	hdr := &MQRFH2{StrucLength: MQRFH_STRUC_LENGTH_FIXED_2, CodedCharSetId: MQCCSI_INHERIT, NameValueCCSID: charset.UTF8}
	if md != nil {
		hdr.Encoding, hdr.CodedCharSetId, hdr.Format = chain(md, MQFMT_RF_HEADER_2)
	}
	return hdr
}

// Set returns the whole header with these folders, such as "<usr><colour>red</colour></usr>", and updates StrucLength.
func (hdr *MQRFH2) Set(folders []string) []byte {
	var tail []byte
	for _, folder := range folders {
		length := aligned(len(folder))
		tail = appendText(appendInts(tail, length), folder+"   ", length)
	}
	hdr.StrucLength = MQRFH_STRUC_LENGTH_FIXED_2 + int32(len(tail))
	b := appendInts([]byte(mq.MQRFH_STRUC_ID), MQRFH_VERSION_2, hdr.StrucLength, hdr.Encoding, hdr.CodedCharSetId)
	b = appendInts(appendFormat(b, hdr.Format), hdr.Flags, hdr.NameValueCCSID)
	return append(b, tail...)
}

// Get returns the folders of the header at the start of buf, as far as the first that is cut short.
func (hdr *MQRFH2) Get(buf []byte) []string {
	r := reader{rest: buf[:min(len(buf), int(max(hdr.StrucLength, 0)))]}
	r.bytes(MQRFH_STRUC_LENGTH_FIXED_2)
	folders := []string{}
	for len(r.rest) > 0 {
		if folder := r.text(r.int32()); !r.short {
			folders = append(folders, folder)
		}
	}
	return folders
}

func readRFH2(buf []byte) (any, int, error) {
	r := reader{rest: buf}
	r.bytes(idAndVersionLength)
	hdr := &MQRFH2{
		StrucLength: r.int32(), Encoding: r.int32(), CodedCharSetId: r.int32(),
		Format: r.text(MQ_FORMAT_LENGTH), Flags: r.int32(), NameValueCCSID: r.int32(),
	}
	if r.short || hdr.StrucLength < MQRFH_STRUC_LENGTH_FIXED_2 {
		return nil, 0, outcome("", mq.Failf(MQRC_RFH_ERROR,
			"an MQRFH2 has at least %d bytes, but the buffer has %d and StrucLength is %d", MQRFH_STRUC_LENGTH_FIXED_2, len(buf), hdr.StrucLength))
	}
	return hdr, int(hdr.StrucLength), nil
}
