package server

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/daemon"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/engine"
)

// serveInstance is serve for a queue manager in a database. created says that its folder is new.
func serveInstance(command *cobra.Command, site *web.Server, instance daemon.Instance, created bool) error {
	q, announced := instance.QMgr, false
	announceOnce := func() {
		if announced {
			return
		}
		announced = true
		announce(command, site)
		if err := daemon.TellSystemdReady(); err != nil { // a standby has started too
			tool.Note(command, err)
		}
	}
	instance.OnSetupError = func(err error) { tool.Note(command, err) }
	instance.OnStandby = func(why error) error {
		announceOnce()
		if site != nil {
			site.SetAbsence("standby")
		}
		tool.Note(command, fmt.Sprintf("queue manager %s is running as standby: %s", q.Name, strings.TrimPrefix(why.Error(), "queue manager "+q.Name+" cannot start: ")))
		return nil
	}
	instance.OnActive = func(qmgr *engine.QueueManager) error {
		announceOnce()
		for _, address := range qmgr.Addresses() {
			tool.Note(command, "listening on "+address)
		}
		tool.Note(command, fmt.Sprintf("queue manager %s is ready in %s, with its store in %s", q.Name, q.Dir, instance.Database))
		return nil
	}
	if err := instance.Run(); err != nil {
		if status, _ := q.Status(); created && !announced && !status.Active() {
			err = errors.Join(err, instance.Root.Delete(q))
		}
		return err
	}
	tool.Note(command, fmt.Sprintf("queue manager %s has ended", q.Name))
	return nil
}
