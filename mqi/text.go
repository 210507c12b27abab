package mqi

import (
	"bytes"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Text crosses the MQI as it does in mq-golang. Going in, it ends at its first NUL or at the field's width.
// Coming out, it ends at its first NUL and loses the white space at both ends.

// fill writes s into a zeroed fixed-width field.
func fill(field []byte, s string) { copy(field, beforeNUL(s)) }

// fit returns what a queue manager reads from a field of that width which was filled with s.
func fit(s string, width int) string {
	return strings.TrimRight(beforeNUL(s[:min(len(s), width)]), " ")
}

func tidy(s string) string { return strings.TrimSpace(beforeNUL(s)) }

func beforeNUL(s string) string {
	before, _, _ := strings.Cut(s, "\x00")
	return before
}

// refresh sets *s from a fixed-width field, without allocating if it has not changed.
func refresh(s *string, field []byte) {
	if end := bytes.IndexByte(field, 0); end >= 0 {
		field = field[:end]
	}
	field = bytes.TrimSpace(field)
	if *s != string(field) {
		*s = string(field)
	}
}

const timestampLayout = "20060102150405.00"

// splitTimestamp returns a PutDate and a PutTime. Like mq-golang, it keeps t's zone.
func splitTimestamp(t time.Time) (date, clock string) {
	s := t.Format(timestampLayout)
	dot := len(s) - len(".00")
	dateEnd := dot - len("150405")
	return s[:dateEnd], s[dateEnd:dot] + s[dot+1:]
}

// joinTimestamp returns the zero time unless both fields are valid.
func joinTimestamp(date, clock string) time.Time {
	if len(date) != mq.MQ_PUT_DATE_LENGTH || len(clock) != mq.MQ_PUT_TIME_LENGTH {
		return time.Time{}
	}
	t, err := time.Parse(timestampLayout, date+clock[:6]+"."+clock[6:])
	if err != nil {
		return time.Time{}
	}
	return t
}
