// Package fault describes a fault that a test injects: which calls it hits, and what it does to them.
// The command line, mqitest and the queue manager all check one with the same rules.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The limits.
const (
	MaxFaults = 1000
	MaxDelay  = time.Hour
)

// Always is the Count of a fault that lasts until it is cleared.
const Always = -1

// The values of Break.
const (
	Before = "before"
	After  = "after"
)

// AnyVerb is the Verb of a fault that hits every kind of call.
const AnyVerb = "ANY"

var (
	objectVerbs     = []string{"MQOPEN", "MQCLOSE", "MQPUT", "MQPUT1", "MQGET", "MQSUB", "MQSUBRQ", "MQINQ", "MQSET", AnyVerb}
	connectionVerbs = []string{"MQCONN", "MQDISC", "MQBEGIN", "MQCMIT", "MQBACK", "MQSTAT"}
	synonyms        = map[string]string{
		"CONNX": "CONN", "CONNECT": "CONN", "DISCONNECT": "DISC", "COMMIT": "CMIT", "BACKOUT": "BACK", "SUBSCRIBE": "SUB", "INQUIRE": "INQ",
	}
)

// Verbs lists the verbs that a fault can hit.
func Verbs() []string { return slices.Concat(connectionVerbs, objectVerbs) }

// Fault is one fault. An empty Queue, Topic or Program matches every call.
type Fault struct {
	ID      int32  `json:"id"`
	Verb    string `json:"verb"`
	Queue   string `json:"queue,omitempty"`
	Topic   string `json:"topic,omitempty"`
	Program string `json:"program,omitempty"`
	// Channel makes it a fault of a message channel's batches, which has no Verb.
	Channel string `json:"channel,omitempty"`
	// Skip and Count fall as calls match, and Hits rises.
	Skip  int   `json:"skip"`
	Count int   `json:"count"`
	Hits  int64 `json:"hits"`

	Reason int32         `json:"reason,omitempty"`
	Delay  time.Duration `json:"delayNanoseconds,omitempty"`
	Break  string        `json:"break,omitempty"`
	Stop   bool          `json:"stop,omitempty"`
}

// List is the answer to each command about faults: those that it added, found or removed.
type List struct {
	QueueManager string  `json:"queueManager"`
	Faults       []Fault `json:"faults"`
}

// Check gives the verb its full name, and says what is wrong with the fault, if anything.
func (f *Fault) Check() error {
	if f.Channel != "" {
		return cmp.Or(f.checkChannel(), f.checkAmounts())
	}
	return cmp.Or(f.checkCalls(), f.checkEffect(), f.checkAmounts())
}

func (f *Fault) checkCalls() error {
	given := f.Verb
	f.Verb = strings.TrimPrefix(strings.ToUpper(given), "MQ")
	if f.Verb != AnyVerb {
		f.Verb = "MQ" + cmp.Or(synonyms[f.Verb], f.Verb)
	}
	switch {
	case given == "":
		return fmt.Errorf("a fault needs a verb, one of %s, or else a channel", strings.Join(Verbs(), ", "))
	case !slices.Contains(Verbs(), f.Verb):
		return fmt.Errorf("a fault cannot hit %q; choose one of %s", given, strings.Join(Verbs(), ", "))
	case f.Queue+f.Topic != "" && slices.Contains(connectionVerbs, f.Verb):
		return fmt.Errorf("%s names no queue or topic; choose its calls by program, or skip some", f.Verb)
	case f.Queue != "" && !matchesNames(f.Queue):
		return fmt.Errorf("%q cannot match the name of a queue; for a topic string, give a topic", f.Queue)
	case len(f.Topic) > mq.MaxVarStringLength:
		return fmt.Errorf("a topic string has at most %d bytes", mq.MaxVarStringLength)
	}
	return nil
}

func matchesNames(pattern string) bool {
	return mq.ValidName(strings.NewReplacer("*", "A", "?", "A").Replace(pattern))
}

func (f *Fault) checkAmounts() error {
	switch {
	case f.Skip < 0 || f.Skip > math.MaxInt32:
		return fmt.Errorf("a fault can skip 0 to %d calls", math.MaxInt32)
	case f.Count != Always && (f.Count < 1 || f.Count > math.MaxInt32):
		return fmt.Errorf("a fault hits 1 to %d calls, or every call", math.MaxInt32)
	case f.Delay < 0 || f.Delay > MaxDelay:
		return fmt.Errorf("a delay is from 0 to %v", MaxDelay)
	case f.Break != "" && f.Break != Before && f.Break != After:
		return fmt.Errorf("a connection breaks %s or %s the call, not %q", Before, After, f.Break)
	}
	return nil
}

func (f *Fault) checkEffect() error {
	switch {
	case f.Stop:
		return errors.New("only a channel can be stopped; name one in place of the verb")
	case f.Reason == 0 && f.Delay == 0 && f.Break == "":
		return errors.New("a fault needs something to do: give a reason, a delay or a break")
	case f.Reason != 0 && f.Break != "":
		return errors.New("a break always gives 2009, so give a reason or a break, and not both")
	case f.Reason != 0 && mq.NameOf("MQRC", f.Reason) == "":
		return fmt.Errorf("%d is not a reason code of the MQI; mqrc -R lists them", f.Reason)
	}
	return nil
}

// ParseReason reads a reason code's number or name. The name may lack its MQRC_.
func ParseReason(text string) (int32, error) {
	const aboveAll = 10_000
	name := "MQRC_" + strings.TrimPrefix(strings.ToUpper(text), "MQRC_")
	number, _ := strconv.ParseInt(text, 0, 32) // a name gives 0, which is no failure's code
	for code := int32(1); code < aboveAll; code++ {
		if known := mq.NameOf("MQRC", code); known == name || known != "" && int64(code) == number {
			return code, nil
		}
	}
	return 0, fmt.Errorf("%q is not the reason code of a failure, such as 2053 or MQRC_Q_FULL; mqrc -R lists them", text)
}

// String describes the fault on one line. Users' text is quoted.
func (f *Fault) String() string {
	if f.Channel != "" {
		return f.describeChannel()
	}
	text := "the next " + f.Verb
	if f.Verb == AnyVerb {
		text = "the next call"
	}
	switch what := strings.TrimPrefix(text, "the next "); {
	case f.Count == Always:
		text = "every " + what
	case f.Count > 1:
		text = fmt.Sprintf("the next %d of %s", f.Count, strings.Replace(what, "call", "any call", 1))
	}
	for _, part := range [][2]string{{"on queue", f.Queue}, {"on topic", f.Topic}, {"by program", f.Program}} {
		if part[1] != "" {
			text += fmt.Sprintf(" %s %q", part[0], part[1])
		}
	}
	if f.Skip > 0 {
		text += fmt.Sprintf(", after skipping %d,", f.Skip)
	}
	var effects []string
	if f.Delay > 0 {
		effects = append(effects, "wait "+f.Delay.String())
	}
	if f.Reason != 0 {
		effects = append(effects, fmt.Sprintf("fail with %d %s", f.Reason, mq.NameOf("MQRC", f.Reason)))
	}
	if f.Break != "" {
		effects = append(effects, "break its connection "+f.Break+" it runs")
	}
	return text + " will " + strings.Join(effects, " and ")
}

// The commands that list and remove every fault.
const (
	ListCommand  = "EMCUE FAULTS"
	ClearCommand = "EMCUE DELFAULT"
)

// AddCommand returns the command that adds a fault which has passed Check.
func (f *Fault) AddCommand() string {
	text := fmt.Sprintf("EMCUE ADDFAULT SKIP(%d) DELAY('%v')", f.Skip, f.Delay)
	if f.Count == Always {
		text += " COUNT(ALWAYS)"
	} else {
		text += fmt.Sprintf(" COUNT(%d)", f.Count)
	}
	if f.Reason != 0 {
		text += fmt.Sprintf(" REASON(%d)", f.Reason)
	}
	if f.Stop {
		text += " STOP(YES)"
	}
	for _, option := range [][2]string{{"VERB", f.Verb}, {"CHANNEL", f.Channel}, {"QUEUE", f.Queue}, {"TOPIC", f.Topic}, {"PROGRAM", f.Program}, {"BREAK", f.Break}} {
		if option[1] != "" {
			text += " " + option[0] + "(" + mqsc.Quote(option[1]) + ")"
		}
	}
	return text
}

// RemoveCommand returns the command that removes one fault, if it is still there.
func RemoveCommand(id int32) string { return fmt.Sprintf("%s ID(%d)", ClearCommand, id) }

// AdvanceCommand returns the command that moves a queue manager's clock on.
func AdvanceCommand(by time.Duration) string { return fmt.Sprintf("EMCUE CLOCK ADVANCE('%v')", by) }
