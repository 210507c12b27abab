package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/lasting"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/engine"
)

// addStoreFlag never shows the variable's value as a default, since it may hold a password.
func addStoreFlag(command *cobra.Command, url *string, purpose string) {
	command.Flags().StringVar(url, "store", "", purpose+" the PostgreSQL database at `URL`; "+lasting.StoreVariable+" can give it instead")
}

// serveInstance is serve for a queue manager in a database. created says that its folder is new.
func serveInstance(command *cobra.Command, site *web.Server, instance lasting.Instance, created bool) error {
	q, announced := instance.QMgr, false
	announceOnce := func() {
		if announced {
			return
		}
		announced = true
		announce(command, site)
		if err := lasting.TellSystemdReady(); err != nil { // a standby has started too
			report(command, err)
		}
	}
	instance.OnSetupError = func(err error) { report(command, err) }
	instance.OnStandby = func(why error) error {
		if announceOnce(); site != nil {
			site.SetAbsence("standby")
		}
		report(command, fmt.Sprintf("queue manager %s is running as standby: %s", q.Name, strings.TrimPrefix(why.Error(), "queue manager "+q.Name+" cannot start: ")))
		return nil
	}
	instance.OnActive = func(qmgr *engine.QueueManager) error {
		announceOnce()
		for _, address := range qmgr.Addresses() {
			report(command, "listening on "+address)
		}
		report(command, fmt.Sprintf("queue manager %s is ready in %s, with its store in %s", q.Name, q.Dir, instance.Database))
		return nil
	}
	if err := instance.Run(); err != nil {
		if status, _ := q.Status(); created && !announced && !status.Active() {
			err = errors.Join(err, instance.Root.Delete(q))
		}
		return err
	}
	report(command, fmt.Sprintf("queue manager %s has ended", q.Name))
	return nil
}
