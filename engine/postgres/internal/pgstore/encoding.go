package pgstore

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/emcue-mq/emcue/engine/internal/store"
)

// The first byte of each key. These and the lengths below are part of the format, which docs/internals/storage.md gives.
const (
	recordPrefix = 'r'
	bodyPrefix   = 'b'
	countPrefix  = 'n'
)

const (
	// chunkLength is the most of a body that one row holds.
	chunkLength = 256 << 10
	// A record's key follows recordKeyStart bytes. An index takes about 2,700, so a key beyond maxPlainKey has its tail beside it and a hash in its place.
	recordKeyStart = 2
	maxPlainKey    = recordKeyStart + 1024
	// firstChunkKeyLength is that of a body's first row, whose value begins with the body's length in lengthLength bytes.
	firstChunkKeyLength = 9
	lengthLength        = 4
)

func recordKey(table store.Table, key []byte) (stored, tail []byte) {
	stored = append(append(make([]byte, 0, recordKeyStart+len(key)), recordPrefix, byte(table)), key...)
	if len(stored) <= maxPlainKey {
		return stored, nil
	}
	tail = key[maxPlainKey-recordKeyStart:]
	hash := sha256.Sum256(tail)
	return append(stored[:maxPlainKey], hash[:]...), tail
}

// tableRange returns the first key that a table could have, and one beyond its last.
func tableRange(table store.Table) (from, below []byte) {
	return []byte{recordPrefix, byte(table)}, binary.BigEndian.AppendUint16(nil, recordPrefix<<8+uint16(table)+1)
}

func prefixRange(prefix byte) (from, below []byte) { return []byte{prefix}, []byte{prefix + 1} }

func idKey(prefix byte, id uint64) []byte { return binary.BigEndian.AppendUint64([]byte{prefix}, id) }

func chunkKey(id uint64, n uint32) []byte {
	if n == 0 {
		return idKey(bodyPrefix, id)
	}
	return binary.BigEndian.AppendUint32(idKey(bodyPrefix, id), n)
}

func chunkCount(length int) uint32 { return uint32(max(1, (length+chunkLength-1)/chunkLength)) }

// bigint is an argument in PostgreSQL's binary form.
func bigint(n int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }

// number reads a big-endian integer of up to 8 bytes, such as a column that is a bigint or a boolean.
func number(field []byte) (n int64) {
	for _, b := range field {
		n = n<<8 | int64(b)
	}
	return n
}

// byteArray builds a bytea[] in PostgreSQL's binary form.
type byteArray []byte

func (a *byteArray) reset() {
	const bytea = 17
	// One dimension, no nulls, the elements' type, their count, and the first index.
	*a = append((*a)[:0], 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, bytea, 0, 0, 0, 0, 0, 0, 0, 1)
}

func (a *byteArray) add(head, rest []byte) {
	count := (*a)[12:16]
	binary.BigEndian.PutUint32(count, binary.BigEndian.Uint32(count)+1)
	*a = append(append(binary.BigEndian.AppendUint32(*a, uint32(len(head)+len(rest))), head...), rest...)
}
