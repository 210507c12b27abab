package control

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// refusal is one of IBM's messages, with the exit status that goes with it.
type refusal struct {
	status  int
	message string
}

const badArgumentsMessage = "AMQ7024E: Arguments supplied to a command are not valid."

var (
	probeFailed      = refusal{1, "AMQ8146E: IBM MQ queue manager not available."}
	badProbeOption   = refusal{1, badArgumentsMessage}
	stillRunning     = refusal{5, "IBM MQ queue manager running."}
	alreadyExists    = refusal{8, "AMQ8110E: IBM MQ queue manager already exists."}
	doesNotExist     = refusal{16, "AMQ8118E: IBM MQ queue manager does not exist."}
	badVersionOption = refusal{20, badArgumentsMessage}
	startedAsStandby = refusal{30, "A standby instance of the queue manager has been started. The active instance is running elsewhere."}
	badDisplayOption = refusal{36, badArgumentsMessage}
	badParameter     = refusal{39, badArgumentsMessage}
	notAvailable     = refusal{40, "AMQ8146E: IBM MQ queue manager not available."}
	runningElsewhere = refusal{43, "IBM MQ queue manager running elsewhere."}
	unexpected       = refusal{71, "AMQ7047E: An unexpected error was encountered by a command."}
	badName          = refusal{72, "AMQ7048E: The queue manager name is either not valid or not known."}
	activeNotEnded   = refusal{79, "Active instance of IBM MQ queue manager not ended."}
	standbyNotEnded  = refusal{80, "Standby instance of IBM MQ queue manager not ended."}
	notAuthorized    = refusal{119, "AMQ7077E: You are not authorized to perform the requested operation."}
)

// failure is a refusal with emcue's own account of the cause and the fix.
type failure struct {
	refusal
	cause error
}

func (r refusal) because(cause error) error { return failure{r, cause} }

func (f failure) Error() string { return f.message }

// classify gives any error the refusal that fits it.
func classify(err error) failure {
	if known, ok := errors.AsType[failure](err); ok {
		return known
	}
	switch {
	case errors.Is(err, home.ErrInUse):
		return failure{stillRunning, err}
	case errors.Is(err, postgres.ErrActiveElsewhere):
		return failure{runningElsewhere, fmt.Errorf("%w; end that one first, or stand by with strmqm -x", err)}
	case errors.Is(err, fs.ErrPermission):
		return failure{notAuthorized, err}
	}
	return failure{unexpected, err}
}
