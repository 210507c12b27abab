// Package header reads and writes the MQ headers that can start a message's data.
package header

import (
	"encoding/binary"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

// writer builds a header in the native encoding.
type writer []byte

func (w writer) text(s string, width int) writer {
	w = append(w, make([]byte, width)...)
	mq.Pad(w[len(w)-width:], s)
	return w
}

func (w writer) long(n int32) writer { return binary.LittleEndian.AppendUint32(w, uint32(n)) }

// PrependTransmission returns the data behind an MQXQH that holds md, and changes md's format to describe the result.
func PrependTransmission(md *mq.MD, data []byte, qName, qmgrName string, ccsid int32) []byte {
	inner := *md
	data = PrependExtension(&inner, data, ccsid)
	inner.Version = mq.MQMD_VERSION_1
	w := make(writer, 0, mq.MQXQH_LENGTH_1+len(data)).
		text(mq.MQXQH_STRUC_ID, 4).long(mq.MQXQH_VERSION_1).
		text(qName, mq.MQ_Q_NAME_LENGTH).text(qmgrName, mq.MQ_Q_MGR_NAME_LENGTH)
	describe(md, mq.MQFMT_XMIT_Q_HEADER, ccsid)
	return append(append(w, inner.Bytes()...), data...)
}

func describe(md *mq.MD, format string, ccsid int32) {
	mq.Pad(md.Format[:], format)
	md.Encoding, md.CodedCharSetID = mq.MQENC_NATIVE, ccsid
}

// RFH1 returns a version 1 MQRFH with this NameValueString, for a Chain to Join.
func RFH1(pairs string) Header {
	padded := (len(pairs) + 3) &^ 3
	h := Header{Description: Description{Encoding: mq.MQENC_NATIVE, CCSID: charset.UTF8}}
	mq.Pad(h.Format[:], mq.MQFMT_RF_HEADER_1)
	h.Bytes = writer{}.text(mq.MQRFH_STRUC_ID, 4).long(mq.MQRFH_VERSION_1).long(int32(mq.MQRFH_STRUC_LENGTH_FIXED+padded)).
		long(0).long(0).text("", mq.MQ_FORMAT_LENGTH).long(mq.MQRFH_NONE).text(pairs, padded)
	return h
}
