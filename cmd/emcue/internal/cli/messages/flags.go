package messages

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/mq"
)

// parsed is a flag that a function reads, so that a bad value is refused before anything connects.
type parsed func(text string) error

func (p parsed) Set(text string) error { return p(text) }
func (parsed) String() string          { return "" }
func (parsed) Type() string            { return "value" }

func numberFlag[T int | int32](to *T, lowest, highest T) parsed {
	return func(text string) error {
		n, err := strconv.ParseInt(text, 10, 64)
		if err != nil || n < int64(lowest) || n > int64(highest) {
			return fmt.Errorf("give a whole number from %d to %d", lowest, highest)
		}
		*to = T(n)
		return nil
	}
}

func countFlag(to *int) parsed { return numberFlag(to, 1, math.MaxInt32) }

// timeFlag reads a time into the MQI's count of units, rounding up. A bare number is in seconds.
func timeFlag(to *int32, unit time.Duration, lowest int32) parsed {
	return func(text string) error {
		if text == "forever" {
			*to = mq.MQWI_UNLIMITED // and MQEI_UNLIMITED
			return nil
		}
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		least, most := time.Duration(lowest)*unit, math.MaxInt32*unit
		d, err := time.ParseDuration(text)
		if err != nil || d < 0 || d > most || d == 0 && least > 0 {
			return fmt.Errorf("give a time such as 500ms, 30s or 2h, from %v to %dh, or forever", least, int(most.Hours()))
		}
		*to = int32((d + unit - 1) / unit)
		return nil
	}
}

func idFlag(to *mq.ID) parsed {
	return func(text string) (err error) {
		*to, err = parseID(text)
		return err
	}
}

// parseID reads a MsgId or CorrelId. One that is short is padded with zeros.
func parseID(text string) (id mq.ID, err error) {
	octets := []byte(text)
	if digits, marked := strings.CutPrefix(text, "0x"); marked || len(text) == 2*len(id) {
		octets, err = hex.DecodeString(digits)
	}
	copy(id[:], octets)
	if err != nil || len(octets) > len(id) {
		return id, errors.New("give 48 hexadecimal digits, fewer after 0x, or up to 24 bytes of text")
	}
	if id == (mq.ID{}) {
		return id, errors.New("an empty or all-zero identifier means none; leave the flag out")
	}
	return id, nil
}

func nameFlag(to *string) parsed {
	return func(text string) error {
		*to = text
		return checkName(text)
	}
}

func checkName(name string) error {
	if !mq.ValidName(name) {
		return fmt.Errorf("%.60q cannot name a queue or queue manager: use 1 to 48 of A-Z a-z 0-9 . / _ %%", name)
	}
	return nil
}

// queueFirst checks that the arguments are a queue's name and, if more is set, anything else.
func queueFirst(more bool) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return errors.New("name a queue; emcue queues lists them")
		case len(args) > 1 && !more:
			return errors.New("name only one queue; -m names the queue manager")
		}
		return checkName(args[0])
	}
}

var errNoTopic = errors.New("name a topic, such as dev/orders")

// checkPattern accepts a name that may end in *.
func checkPattern(pattern string) error {
	if pattern == "*" {
		return nil
	}
	return checkName(strings.TrimSuffix(pattern, "*"))
}

func appending[T any](to *[]T, parse func(string) (T, error)) parsed {
	return func(text string) error {
		value, err := parse(text)
		*to = append(*to, value)
		return err
	}
}
