package store

import (
	"encoding/binary"
	"fmt"
)

// The packages that write records share one encoding of their values: numbered fields, so that a later release can add one.
//
// A value is a run of fields. Each is a uvarint tag, a uvarint length and that many bytes.
// An integer's bytes are a signed varint. An absent field reads as zero or empty.

// Tag numbers a field within one kind of record. Tags are part of the stored format.
type Tag uint64

// Builder is a record being written.
type Builder []byte

// Bytes adds a field.
func (b Builder) Bytes(tag Tag, value []byte) Builder {
	return append(b.header(tag, len(value)), value...)
}

// Text adds a field.
func (b Builder) Text(tag Tag, value string) Builder {
	return append(b.header(tag, len(value)), value...)
}

// Int adds a field, unless the value is zero.
func (b Builder) Int(tag Tag, value int64) Builder {
	if value == 0 {
		return b
	}
	var digits [binary.MaxVarintLen64]byte
	return b.Bytes(tag, binary.AppendVarint(digits[:0], value))
}

func (b Builder) header(tag Tag, length int) Builder {
	return binary.AppendUvarint(binary.AppendUvarint(b, uint64(tag)), uint64(length))
}

// Field is the content of one field. It is part of the record's bytes.
type Field []byte

// Int reads a field that Builder.Int wrote.
func (f Field) Int() int64 {
	value, _ := binary.Varint(f)
	return value
}

// ReadFields visits the fields of a record in order.
func ReadFields(record []byte, visit func(Tag, Field) error) error {
	for len(record) > 0 {
		tag, tagSize := binary.Uvarint(record)
		length, lengthSize := binary.Uvarint(record[max(tagSize, 0):])
		if tagSize <= 0 || lengthSize <= 0 || length > uint64(len(record)-tagSize-lengthSize) {
			return fmt.Errorf("%w: a record is cut short", ErrDamaged)
		}
		record = record[tagSize+lengthSize:]
		if err := visit(Tag(tag), record[:length]); err != nil {
			return err
		}
		record = record[length:]
	}
	return nil
}

// Key returns the store key of a numbered record. Keys sort as their numbers do.
func Key(id uint64) []byte { return binary.BigEndian.AppendUint64(make([]byte, 0, 8), id) }

// KeyID is the reverse of Key.
func KeyID(key []byte) (uint64, error) {
	if len(key) != 8 {
		return 0, fmt.Errorf("%w: a record has the key %X", ErrDamaged, key)
	}
	return binary.BigEndian.Uint64(key), nil
}

// FindField returns the content of a record's field, which is nil if it is absent.
func FindField(record []byte, wanted Tag) (found Field, err error) {
	err = ReadFields(record, func(tag Tag, f Field) error {
		if tag == wanted {
			found = f
		}
		return nil
	})
	return found, err
}

// ReplaceField returns a copy of a record with other content in one field. It keeps fields that this release does not know.
func ReplaceField(record []byte, replaced Tag, content []byte) (changed Builder, err error) {
	err = ReadFields(record, func(tag Tag, f Field) error {
		if tag == replaced {
			f = content
		}
		changed = changed.Bytes(tag, f)
		return nil
	})
	return changed, err
}
