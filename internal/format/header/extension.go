package header

import (
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/mq"
)

// extensionAt is where an MQMDE has the fields of mq.Extension.
const extensionAt = 32

// PrependExtension returns the data behind an MQMDE with md's version 2 fields, and changes md's format to describe
// the result. If those fields have their defaults, it changes nothing.
func PrependExtension(md *mq.MD, data []byte, ccsid int32) []byte {
	if md.Extension() == mq.NoExtension {
		return data
	}
	w := make(writer, 0, mq.MQMDE_LENGTH_2+len(data)).
		text(mq.MQMDE_STRUC_ID, 4).long(mq.MQMDE_VERSION_2).long(mq.MQMDE_LENGTH_2).
		long(md.Encoding).long(md.CodedCharSetID).text(string(md.Format[:]), mq.MQ_FORMAT_LENGTH).long(mq.MQMDEF_NONE).
		text(string(md.GroupID[:]), mq.MQ_GROUP_ID_LENGTH).long(md.MsgSeqNumber).long(md.Offset).long(md.MsgFlags).long(md.OriginalLength)
	describe(md, mq.MQFMT_MD_EXTENSION, ccsid)
	return append(w, data...)
}

// TakeExtension is the reverse, for a put. An MQMDE is only data if md has version 2 fields of its own,
// or if it is not in the queue manager's encoding and character set.
func TakeExtension(md *mq.MD, data []byte, ccsid int32) ([]byte, mq.Result) {
	d := Of(md)
	mq.BlankAfterNUL(d.Format[:])
	if !d.Is(mq.MQFMT_MD_EXTENSION) || md.Extension() != mq.NoExtension || d.Order() != Order(binary.LittleEndian) ||
		d.CCSID != ccsid && d.CCSID != mq.MQCCSI_Q_MGR {
		return data, mq.OK
	}
	l := layouts[mq.MQFMT_MD_EXTENSION]
	if len(data) >= l.length && string(data[:4]) == l.id && int32(binary.LittleEndian.Uint32(data[4:])) > mq.MQMDE_VERSION_2 {
		return data, mq.OK
	}
	h, valid := l.read(d, data)
	if !valid || len(h.Bytes) != mq.MQMDE_LENGTH_2 {
		return nil, mq.Fail(mq.MQRC_MDE_ERROR, "the Format MQHMDE announces an MQMDE, but its StrucId, Version or StrucLength is wrong")
	}
	var x mq.Extension
	_, _ = binary.Decode(h.Bytes[extensionAt:], binary.LittleEndian, &x) // the length has been checked
	md.SetExtension(x)
	h.Next.Apply(md)
	return data[len(h.Bytes):], mq.OK
}

// TransmittedTo returns the names in an MQXQH that Transmitted has found.
func TransmittedTo(data []byte) (qName, qmgrName string) {
	const namesAt = 8
	names := data[namesAt:]
	return mq.Trim(names[:mq.MQ_Q_NAME_LENGTH]), mq.Trim(names[mq.MQ_Q_NAME_LENGTH:][:mq.MQ_Q_MGR_NAME_LENGTH])
}

// Transmitted returns the descriptor and data of the message inside one on a transmission queue, if it is in the native encoding.
func Transmitted(md *mq.MD, data []byte) (inner mq.MD, rest []byte, found bool) {
	l := layouts[mq.MQFMT_XMIT_Q_HEADER]
	if _, valid := l.read(Of(md), data); !valid || !Of(md).Is(mq.MQFMT_XMIT_Q_HEADER) || md.Encoding != mq.MQENC_NATIVE {
		return inner, nil, false
	}
	inner = mq.DefaultMD()
	copy(inner.Bytes(), data[mq.MQXQH_LENGTH_1-mq.MQMD_LENGTH_1:])
	inner.StrucID, inner.Version = md.StrucID, mq.MQMD_VERSION_2
	rest, result := TakeExtension(&inner, data[mq.MQXQH_LENGTH_1:], inner.CodedCharSetID)
	return inner, rest, !result.Failed()
}
