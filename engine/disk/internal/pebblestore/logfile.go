package pebblestore

import "github.com/cockroachdb/pebble/v2/vfs"

// Syncing a file that has grown also syncs the file system's journal, which takes as long again.
// Pebble avoids that by reusing old logs. In a new one, zeros are written ahead of small commits, in growing steps.
const (
	smallWrite = 16 << 10
	leastAhead = 16 << 10
)

var zeros [512 << 10]byte

type newLog struct {
	vfs.File
	written, zeroed int64
}

func (l *newLog) Write(p []byte) (int, error) {
	n, err := l.File.Write(p)
	l.written += int64(n)
	if err == nil && n < smallWrite && l.written > l.zeroed {
		ahead := min(max(leastAhead, l.written), int64(len(zeros)))
		_, err = l.WriteAt(zeros[:ahead], l.written)
		l.zeroed = l.written + ahead
	}
	return n, err
}
