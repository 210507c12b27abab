// Package backupfile reads and writes the stream that holds a backup. It knows records and bodies only as bytes,
// and nothing of where they are stored. docs/reference/backup.md gives the format, which is kept for ever.
package backupfile

import (
	"errors"
	"hash/crc32"
	"time"
)

// Version numbers the stream's layout. The records' own encoding has Header.StoreFormat.
const Version = 1

// signature starts the first line, and the version ends it.
const signature = "emcue backup "

// MaxFrame is the most bytes in one record or body, with its few bytes of framing.
const MaxFrame = 256 << 20

// The kinds of frame.
const (
	kindHeader  = 'H'
	kindRecord  = 'R'
	kindBody    = 'B'
	kindEnd     = 'E'
	kindFailure = 'F'
)

// The lengths of the fixed fields that start each kind of frame.
const (
	headerFields  = 4 + 8 + 8
	recordFields  = 1 + 4
	bodyFields    = 8
	endFields     = 8 + 8
	failureFields = 1
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ErrDamaged matches every error that reports lost or corrupt data, in a stream or in the store that it came from.
var ErrDamaged = errors.New("damaged")

// ErrCutShort is wrapped when a stream ends early. It matches ErrDamaged.
var ErrCutShort = Damage("the backup is cut short")

// Damage is an error that matches ErrDamaged.
type Damage string

func (d Damage) Error() string        { return string(d) }
func (d Damage) Is(target error) bool { return target == ErrDamaged }

// Header describes a backup.
type Header struct {
	StoreFormat int
	Taken       time.Time
	// Size is the bytes in all keys, values and bodies.
	Size int64
	QMgr string
}

// Item is a record or a body.
type Item struct {
	IsBody bool
	// Table and Key name a record, and ID a body.
	Table byte
	Key   []byte
	ID    uint64
	Data  []byte
}
