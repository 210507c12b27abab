package control

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Start is strmqm.
var Start = command{
	name:  "strmqm",
	usage: "strmqm [-z] [-x] [QMgrName]",
	flags: map[string]flagRule{
		"z":  {},
		"ns": {noEffect: "listeners and services with CONTROL(QMGR) start all the same"},
		"x":  {},
		"c":  {refused: "reset a default object with DEFINE and REPLACE"},
		"ic": {takesValue: true, refused: "apply the MQSC with runmqsc, or at each start with emcue serve --mqsc"},
	},
	maxNames: 1,
	misuse:   ibm.BadParameter,
	run:      start,
}

func start(call *invocation) error {
	root, q, err := call.existingOrDefault()
	if err != nil {
		return err
	}
	mayStandBy := call.has("x") && q.InDatabase()
	if call.has("x") && !mayStandBy {
		call.note("-x has no effect: only a queue manager in PostgreSQL has standby instances")
	}
	if status, _ := q.Status(); status.Active() && !mayStandBy {
		return ibm.StillRunning.Because(nil)
	}
	// Starting empty would pass for a restart that had lost every message.
	if _, err := os.Stat(q.StoreDir()); errors.Is(err, fs.ErrNotExist) && !q.InDatabase() {
		return fmt.Errorf("%s has no store: it was held in memory, as under emcue run, or %s has been removed; use dltmqm and crtmqm to make it anew", q.Name, q.StoreDir())
	}
	call.say("IBM MQ queue manager '%s' starting.", q.Name)
	if err := launchServer(root, q, mayStandBy); err != nil {
		return err
	}
	call.say("IBM MQ queue manager '%s' started using V%s.", q.Name, mq.LevelName)
	return nil
}
