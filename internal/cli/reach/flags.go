package reach

import "github.com/spf13/cobra"

// Flags are the flags with which emcue's own commands choose a queue manager.
type Flags struct{ given Target }

// AddTo gives the flags to a command and those below it.
func (f *Flags) AddTo(command *cobra.Command) {
	flags := command.PersistentFlags()
	flags.StringVarP(&f.given.QMgr, "qmgr", "m", "", "the queue manager `QMGR`, and not the default one")
	flags.BoolVarP(&f.given.Client, "client", "c", false, "connect as a client, by MQSERVER, a channel table or mqclient.ini")
	flags.StringVarP(&f.given.User, "login", "u", "", "connect as `USER`, whose password is typed or is the first line of standard input")
}

// Target returns what the flags say, having read the password that it needs.
func (f *Flags) Target(command *cobra.Command) (target Target, err error) {
	if target = f.given; target.User != "" {
		target.Password, err = ReadPassword(command.InOrStdin(), command.ErrOrStderr(), "Password to connect with: ")
	}
	return target, err
}
