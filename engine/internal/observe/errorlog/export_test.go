package errorlog

import "time"

// SetLimits makes a test's log small or quick.
func (l *Log) SetLimits(fileSize int64, interval time.Duration) {
	l.file.limit, l.interval = fileSize, interval
}
