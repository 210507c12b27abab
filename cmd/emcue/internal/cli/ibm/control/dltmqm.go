package control

import (
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/engine/postgres"
	"github.com/emcue-mq/emcue/internal/host/home"
)

// Delete is dltmqm.
var Delete = command{
	name:     "dltmqm",
	usage:    "dltmqm [-z] QMgrName",
	flags:    map[string]flagRule{"z": {}},
	maxNames: 1,
	misuse:   ibm.BadParameter,
	run: func(call *invocation) error {
		root, q, err := call.existing()
		if err != nil {
			return err
		}
		if status, _ := q.Status(); status == home.Standby {
			return ibm.StillRunning.Becausef("end its standby instance first with endmqm -x %s", q.Name)
		} else if status.Active() {
			return ibm.StillRunning.Becausef("end it first with endmqm -w %s", q.Name)
		}
		if err := deleteFromDatabase(q); err != nil {
			return err
		}
		if err := root.Delete(q); err != nil {
			return err
		}
		call.say("IBM MQ queue manager '%s' deleted.", q.Name)
		return nil
	},
}

// deleteFromDatabase does nothing for a queue manager that is not known to be in one.
func deleteFromDatabase(q home.QMgr) error {
	if placement, err := q.Placement(); err != nil || !placement.Filled {
		return err
	}
	db, err := daemon.RecordedDatabase(q)
	if err == nil {
		err = db.Delete(q.Name)
	}
	if err == nil {
		return nil
	}
	cause := fmt.Errorf("%w; to take the queue manager off this machine only, delete %s", err, q.Dir)
	if errors.Is(err, postgres.ErrActiveElsewhere) {
		return ibm.StillRunning.Because(cause)
	}
	return cause
}
