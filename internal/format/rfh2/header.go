// Package rfh2 shows message properties as MQRFH2 folders, and reads them back.
package rfh2

import (
	"bytes"
	"slices"

	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	strucLengthAt    = 8
	nameValueCCSIDAt = 32
	fixedLength      = mq.MQRFH_STRUC_LENGTH_FIXED_2
)

// Folder is one NameValueData field.
type Folder struct {
	// Text is the folder in UTF-8.
	Text []byte
	// stored is the folder as the header had it, padding included.
	stored []byte
}

// folderSet is the character set of the folders. Any but UTF-16 is taken for UTF-8.
func folderSet(h *header.Header) charset.Set {
	set, _ := charset.Lookup(int32(h.Order().Uint32(h.Bytes[nameValueCCSIDAt:])), h.Encoding)
	return set
}

// Folders returns the folders of an MQRFH2.
func Folders(h *header.Header) ([]Folder, mq.Result) {
	var folders []Folder
	for rest := h.Bytes[fixedLength:]; len(rest) > 0; {
		if len(rest) < 4 || uint64(h.Order().Uint32(rest)) > uint64(len(rest)-4) {
			return nil, mq.Fail(mq.MQRC_RFH_ERROR, "the NameValueLength fields of an MQRFH2 do not add up to its StrucLength")
		}
		stored := rest[4:][:h.Order().Uint32(rest)]
		rest = rest[4+len(stored):]
		text := stored
		if set := folderSet(h); set.Wide() {
			text, _ = set.Unicode().NewDecoder().Bytes(stored[:len(stored)&^1]) // it never fails
		}
		text, _, _ = bytes.Cut(text, []byte{0})
		folders = append(folders, Folder{text, stored})
	}
	return folders, mq.OK
}

// newHeader returns an MQRFH2 with no folders. Join fills in its description of what follows.
func newHeader(encoding int32) header.Header {
	h := header.Header{Description: header.Description{Encoding: encoding, CCSID: charset.UTF8}, Bytes: make([]byte, fixedLength)}
	mq.Pad(h.Format[:], mq.MQFMT_RF_HEADER_2)
	copy(h.Bytes, mq.MQRFH_STRUC_ID)
	h.Order().PutUint32(h.Bytes[4:], mq.MQRFH_VERSION_2)
	h.Order().PutUint32(h.Bytes[nameValueCCSIDAt:], charset.UTF8)
	return h
}

// setFolders gives a header new bytes, leaving its old ones as they were.
func setFolders(h *header.Header, folders []Folder) {
	data := slices.Clone(h.Bytes[:fixedLength])
	for _, f := range folders {
		if f.stored == nil {
			f.stored = encodeFolder(h, f.Text)
		}
		data = append(h.Order().AppendUint32(data, uint32(len(f.stored))), f.stored...)
	}
	h.Order().PutUint32(data[strucLengthAt:], uint32(len(data)))
	h.Bytes = data
}

// encodeFolder pads with blanks to a multiple of four bytes.
func encodeFolder(h *header.Header, text []byte) []byte {
	var set charset.Set
	if folderSet(h).Wide() {
		set = folderSet(h)
		text, _ = set.Unicode().NewEncoder().Bytes(text) // it never fails
	}
	return set.Pad(slices.Clip(text), (len(text)+3)&^3)
}

// Build returns an MQRFH2 with these folders, for a Chain to Join.
func Build(folders ...[]byte) header.Header {
	h := newHeader(mq.MQENC_NATIVE)
	list := make([]Folder, len(folders))
	for i, text := range folders {
		list[i].Text = text
	}
	setFolders(&h, list)
	return h
}
