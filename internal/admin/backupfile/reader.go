package backupfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/text"
)

// Reader reads a stream, and hands on nothing that has not passed its checksum.
type Reader struct {
	Header Header

	in      *bufio.Reader
	offset  int64
	sum     uint32
	payload []byte

	records, bodies uint64
	previous        Item // without its data
}

// NewReader reads the header.
func NewReader(from io.Reader) (*Reader, error) {
	r := &Reader{in: bufio.NewReaderSize(from, 64<<10)}
	if err := r.readSignature(); err != nil {
		return nil, err
	}
	kind, p, err := r.frame()
	if err != nil {
		return nil, err
	}
	if kind != kindHeader || len(p) < headerFields {
		return nil, r.corrupt("it has no header")
	}
	r.Header = Header{
		StoreFormat: int(binary.BigEndian.Uint32(p)), Taken: time.Unix(int64(binary.BigEndian.Uint64(p[4:])), 0).UTC(),
		Size: int64(binary.BigEndian.Uint64(p[12:])), QMgr: string(p[headerFields:]),
	}
	return r, nil
}

// PeekHeader returns a stream's header, and the whole stream again.
func PeekHeader(from io.Reader) (Header, io.Reader, error) {
	var read bytes.Buffer
	r, err := NewReader(io.TeeReader(from, &read))
	if err != nil {
		return Header{}, nil, err
	}
	return r.Header, io.MultiReader(&read, from), nil
}

func (r *Reader) readSignature() error {
	start, err := r.in.Peek(len(signature) + 10)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	line, _, whole := strings.Cut(string(start), "\n")
	digits, signed := strings.CutPrefix(line, signature)
	version, notNumber := strconv.ParseUint(digits, 10, 31)
	switch {
	case !whole && err != nil && (strings.HasPrefix(signature, line) || signed):
		r.offset = int64(len(start))
		return r.cutShort()
	case !signed || !whole || notNumber != nil || version == 0:
		return errors.New("this is not a backup that emcue backup made; if it is a compressed or encrypted one, unpack it into a pipe and give - as the file")
	case version > Version:
		return fmt.Errorf("the backup has format version %d and this release knows only those up to %d; use the newer emcue that made it", version, Version)
	}
	_, err = r.read(len(line) + 1)
	return err
}

// Next returns the next item, whose slices are valid until the next call. After the last, if the stream is whole, it returns io.EOF.
func (r *Reader) Next() (item Item, err error) {
	kind, p, err := r.frame()
	switch {
	case err != nil:
		return item, err
	case kind == kindEnd && len(p) == endFields:
		return item, r.end(binary.BigEndian.Uint64(p), binary.BigEndian.Uint64(p[8:]))
	case kind == kindBody && len(p) >= bodyFields:
		item = Item{IsBody: true, ID: binary.BigEndian.Uint64(p), Data: p[bodyFields:]}
	case kind == kindRecord && len(p) >= recordFields && int64(binary.BigEndian.Uint32(p[1:])) <= int64(len(p)-recordFields):
		keyEnd := recordFields + int(binary.BigEndian.Uint32(p[1:]))
		item = Item{Table: p[0], Key: p[recordFields:keyEnd], Data: p[keyEnd:]}
	default:
		return item, r.corrupt(fmt.Sprintf("a frame of kind %q has %d bytes", kind, len(p)))
	}
	if r.records+r.bodies > 0 && !r.previous.precedes(item) {
		return Item{}, r.corrupt("its contents are out of order")
	}
	r.previous = Item{IsBody: item.IsBody, Table: item.Table, Key: append(r.previous.Key[:0], item.Key...), ID: item.ID}
	if item.IsBody {
		r.bodies++
	} else {
		r.records++
	}
	return item, nil
}

func (i Item) precedes(next Item) bool {
	if i.IsBody != next.IsBody {
		return next.IsBody
	}
	return cmp.Or(cmp.Compare(i.ID, next.ID), cmp.Compare(i.Table, next.Table), bytes.Compare(i.Key, next.Key)) < 0
}

func (r *Reader) end(records, bodies uint64) error {
	if records != r.records || bodies != r.bodies {
		return r.corrupt(fmt.Sprintf("it has %d of its %d records and %d of its %d bodies", r.records, records, r.bodies, bodies))
	}
	if _, err := r.in.Peek(1); err != nil {
		return err
	}
	return r.corrupt("something follows its end")
}

// frame returns the failure that ended a stream as an error.
func (r *Reader) frame() (kind byte, payload []byte, err error) {
	head, err := r.readSealed(5)
	if err != nil {
		return 0, nil, err
	}
	kind, length := head[0], binary.BigEndian.Uint32(head[1:])
	if length > MaxFrame {
		return 0, nil, r.corrupt(fmt.Sprintf("a frame claims %d bytes", length))
	}
	payload, err = r.readSealed(int(length))
	if err != nil || kind != kindFailure || length < failureFields {
		return kind, payload, err
	}
	cause := Printable(string(payload[failureFields:]))
	if payload[0] == 1 {
		return 0, nil, Damage(cause)
	}
	return 0, nil, errors.New(cause)
}

func (r *Reader) readSealed(length int) ([]byte, error) {
	p, err := r.read(length)
	if err != nil {
		return nil, err
	}
	var sum [4]byte
	if err := r.fill(sum[:]); err != nil {
		return nil, err
	}
	if binary.BigEndian.Uint32(sum[:]) != r.sum {
		return nil, r.corrupt("a checksum is wrong")
	}
	return p, nil
}

func (r *Reader) read(length int) ([]byte, error) {
	r.payload = slices.Grow(r.payload[:0], length)[:length]
	err := r.fill(r.payload)
	r.sum = crc32.Update(r.sum, castagnoli, r.payload)
	return r.payload, err
}

func (r *Reader) fill(p []byte) error {
	n, err := io.ReadFull(r.in, p)
	r.offset += int64(n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return r.cutShort()
	}
	return err
}

func (r *Reader) cutShort() error {
	return fmt.Errorf("%w: it ends after %d bytes, so it or its copy was never finished; copy it again, or use another backup", ErrCutShort, r.offset)
}

func (r *Reader) corrupt(how string) error {
	return Damage(fmt.Sprintf("the backup is corrupt at or before byte %d: %s; copy it again, or use another backup", r.offset, how))
}

// Printable keeps text that came from a stream from steering a terminal, and cuts it to 2,000 bytes.
func Printable(s string) string {
	return text.Replace(s[:min(len(s), 2000)], "", func(string) string { return "?" })
}
