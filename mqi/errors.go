package mqi

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// MQReturn is the error of a verb that failed or gave a warning.
type MQReturn struct {
	MQCC int32
	MQRC int32
	verb string
	why  string
}

// Error returns the verb and both codes, in mq-golang's words.
func (e *MQReturn) Error() string {
	return fmt.Sprintf("%s: MQCC = %s [%d] MQRC = %s [%d]",
		e.verb, mq.NameOf("MQCC", e.MQCC), e.MQCC, mq.NameOf("MQRC", e.MQRC), e.MQRC)
}

// Why returns emcue's explanation: the cause and, where there is one, the fix. It may be empty.
// It is for people, and its wording can change: programs go by MQRC.
func (e *MQReturn) Why() string { return e.why }

// Is reports whether target is the [Reason] of e.
func (e *MQReturn) Is(target error) bool { return target == Reason(e.MQRC) }

// Reason is a reason code as a target for [errors.Is]:
//
//	errors.Is(err, mqi.Reason(mqi.MQRC_PUT_INHIBITED))
type Reason int32

// The reasons that programs most often act on.
const (
	ErrNoMsgAvailable    = Reason(MQRC_NO_MSG_AVAILABLE)
	ErrQFull             = Reason(MQRC_Q_FULL)
	ErrUnknownObjectName = Reason(MQRC_UNKNOWN_OBJECT_NAME)
	ErrNotAuthorized     = Reason(MQRC_NOT_AUTHORIZED)
	ErrConnectionBroken  = Reason(MQRC_CONNECTION_BROKEN)
)

// Error returns the name and number of the reason.
func (r Reason) Error() string { return fmt.Sprintf("%s [%d]", MQItoString("RC", int(r)), int32(r)) }

// outcome is what a verb returns for a result.
func outcome(verb string, result mq.Result) error {
	if tracing.Load() {
		trace(verb, result)
	}
	if result.CompCode == MQCC_OK {
		return nil
	}
	return &MQReturn{MQCC: result.CompCode, MQRC: result.Reason, verb: verb, why: result.Why}
}

func nilStructure(reason int32, name string) mq.Result {
	return mq.Failf(reason, "the %s is nil; start from New%s", name, name)
}

func wrongLength(reason int32, field string, got, want int) mq.Result {
	return mq.Failf(reason, "%s has %d bytes and must have %d", field, got, want)
}

var tracing atomic.Bool

func init() { SetTrace(os.Getenv("MQIGO_TRACE") != "") }

// SetTrace turns on or off a line on standard error for each verb, with its codes and explanation.
// It starts on if the variable MQIGO_TRACE is set.
func SetTrace(on bool) { tracing.Store(on) }

func trace(verb string, result mq.Result) {
	fmt.Fprintf(os.Stderr, "[mqi] %s : %s %s %q\n",
		time.Now().Format("2006-01-02T15:04:05.000"), verb, Reason(result.Reason).Error(), result.Why)
}

// MQIGolangVersion returns the release of mq-golang that this package follows.
func MQIGolangVersion() string { return "v5.7.1" }
