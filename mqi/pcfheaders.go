package mqi

import "github.com/emcue-mq/emcue/internal/mq"

// Bytes returns the header, to go in front of the parameters.
func (cfh *MQCFH) Bytes() []byte {
	return appendInts(nil, cfh.Type, cfh.StrucLength, cfh.Version, cfh.Command, cfh.MsgSeqNumber,
		cfh.Control, cfh.CompCode, cfh.Reason, cfh.ParameterCount)
}

// ReadPCFHeader returns the header at the start of buf and its length, or nil and 0 if buf is too short.
func ReadPCFHeader(buf []byte) (*MQCFH, int) {
	cfh, r := new(MQCFH), reader{rest: buf}
	r.into(&cfh.Type, &cfh.StrucLength, &cfh.Version, &cfh.Command, &cfh.MsgSeqNumber,
		&cfh.Control, &cfh.CompCode, &cfh.Reason, &cfh.ParameterCount)
	if r.short {
		return nil, 0
	}
	return cfh, mq.MQCFH_STRUC_LENGTH
}

// MQEPH is the header of PCF data that is embedded in a message.
type MQEPH struct {
	Version        int32
	StrucLength    int32
	Encoding       int32
	CodedCharSetId int32
	Format         string
	Control        int32
	Flags          int32
	Cfh            MQCFH
}

// NewMQEPH returns the default embedded header.
func NewMQEPH() *MQEPH {
	eph := &MQEPH{Version: MQEPH_VERSION_1, StrucLength: MQEPH_STRUC_LENGTH_FIXED, Format: mq.MQFMT_NONE, Cfh: *NewMQCFH()}
	eph.Cfh.Type, eph.Cfh.Version = MQCFT_NONE, MQCFH_VERSION_3
	return eph
}

// Bytes returns the header, Cfh included.
func (eph *MQEPH) Bytes() []byte {
	b := appendInts([]byte(mq.MQEPH_STRUC_ID), eph.Version, eph.StrucLength, eph.Encoding, eph.CodedCharSetId)
	b = appendInts(appendFormat(b, eph.Format), eph.Flags)
	return append(b, eph.Cfh.Bytes()...)
}

// ReadPCFEmbeddedHeader returns the header at the start of buf and the offset of its MQCFH, or nil and 0 if buf is
// too short. As in mq-golang, Format and Cfh are left empty: read the second with [ReadPCFHeader].
func ReadPCFEmbeddedHeader(buf []byte) (*MQEPH, int) {
	if len(buf) < mq.MQEPH_STRUC_LENGTH_FIXED {
		return nil, 0
	}
	eph, r := new(MQEPH), reader{rest: buf[len(mq.MQEPH_STRUC_ID):]}
	r.into(&eph.Version, &eph.StrucLength, &eph.Encoding, &eph.CodedCharSetId)
	r.bytes(MQ_FORMAT_LENGTH)
	r.into(&eph.Flags)
	return eph, len(buf) - len(r.rest)
}
