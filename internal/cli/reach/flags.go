package cli

import (
	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/cli/reach"
)

// targetFlags are the flags with which user and doctor choose a queue manager.
type targetFlags struct{ reach.Target }

func (f *targetFlags) addTo(command *cobra.Command) {
	flags := command.PersistentFlags()
	flags.StringVarP(&f.QMgr, "qmgr", "m", "", "the queue manager `QMGR`, and not the default one")
	flags.BoolVarP(&f.Client, "client", "c", false, "connect as a client, by MQSERVER, a channel table or mqclient.ini")
	flags.StringVarP(&f.User, "login", "u", "", "connect as `USER`, whose password is typed or is the first line of standard input")
}

// withPassword returns the target, having read the password that it needs.
func (f *targetFlags) withPassword(command *cobra.Command) (target reach.Target, err error) {
	if target = f.Target; target.User != "" {
		target.Password, err = reach.ReadPassword(command.InOrStdin(), command.ErrOrStderr(), "Password to connect with: ")
	}
	return target, err
}
