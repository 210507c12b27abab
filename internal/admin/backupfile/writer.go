package backupfile

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
)

// Writer writes a header, the records in order of table and key, the bodies in order of id, and an end.
type Writer struct {
	out             *bufio.Writer
	sum             uint32
	records, bodies uint64
	fields          []byte
}

// NewWriter starts a stream.
func NewWriter(to io.Writer) *Writer {
	w := &Writer{out: bufio.NewWriterSize(to, 256<<10)}
	w.write(fmt.Appendf(nil, "%s%d\n", signature, Version))
	return w
}

// Header comes first.
func (w *Writer) Header(h Header) error {
	fields := binary.BigEndian.AppendUint32(nil, uint32(h.StoreFormat))
	fields = binary.BigEndian.AppendUint64(fields, uint64(h.Taken.Unix()))
	return w.frame(kindHeader, binary.BigEndian.AppendUint64(fields, uint64(h.Size)), []byte(h.QMgr))
}

// Item adds a record or a body.
func (w *Writer) Item(item Item) error {
	if item.IsBody {
		w.bodies++
		w.fields = binary.BigEndian.AppendUint64(w.fields[:0], item.ID)
		return w.frame(kindBody, w.fields, item.Data)
	}
	w.records++
	w.fields = append(binary.BigEndian.AppendUint32(append(w.fields[:0], item.Table), uint32(len(item.Key))), item.Key...)
	return w.frame(kindRecord, w.fields, item.Data)
}

// End makes the stream whole.
func (w *Writer) End() error {
	return w.last(kindEnd, binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, w.records), w.bodies), nil)
}

// Fail ends the stream, at any point, with the reason why it is not whole.
func (w *Writer) Fail(cause error, damage bool) error {
	fields := []byte{0}
	if damage {
		fields[0] = 1
	}
	return w.last(kindFailure, fields, []byte(cause.Error()))
}

func (w *Writer) last(kind byte, fields, data []byte) error {
	if err := w.frame(kind, fields, data); err != nil {
		return err
	}
	return w.out.Flush()
}

// frame checksums the length by itself, so that a reader never trusts a corrupt one.
func (w *Writer) frame(kind byte, fields, data []byte) error {
	length := len(fields) + len(data)
	if length > MaxFrame {
		return fmt.Errorf("a record has %d bytes, and a backup allows %d", length, MaxFrame)
	}
	w.write(binary.BigEndian.AppendUint32([]byte{kind}, uint32(length)))
	if err := w.seal(); err != nil {
		return err
	}
	w.write(fields)
	w.write(data)
	return w.seal()
}

func (w *Writer) write(p []byte) {
	w.sum = crc32.Update(w.sum, castagnoli, p)
	_, _ = w.out.Write(p) // the buffer keeps the error for seal
}

// seal leaves the checksum out of later ones. Otherwise it would cancel what came before, and frames could change places.
func (w *Writer) seal() error {
	_, err := w.out.Write(binary.BigEndian.AppendUint32(w.out.AvailableBuffer(), w.sum))
	return err
}
