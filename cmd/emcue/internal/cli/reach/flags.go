package reach

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// Flags are the flags with which emcue's own commands choose a queue manager.
type Flags struct {
	given        Target
	passwordFile string
}

// AddTo gives the flags to a command and those below it.
func (f *Flags) AddTo(command *cobra.Command) {
	flags := command.PersistentFlags()
	flags.StringVarP(&f.given.QMgr, "qmgr", "m", "", "the queue manager `QMGR`, and not the default one")
	flags.BoolVarP(&f.given.Client, "client", "c", false, "connect as a client, by MQSERVER, a channel table or mqclient.ini")
	flags.StringVarP(&f.given.User, "login", "u", "", "connect as `USER`, whose password is typed or is the first line of standard input")
	flags.StringVar(&f.passwordFile, "password-file", "", "take the password for -u from the first line of `FILE`, and not from standard input")
}

// Target returns what the flags say, having read the password that it needs.
func (f *Flags) Target(command *cobra.Command) (target Target, err error) {
	const prompt = "Password to connect with: "
	switch target = f.given; {
	case target.User == "" && f.passwordFile != "":
		err = errors.New("--password-file needs -u, to say whose password it is")
	case target.User == "":
	case f.passwordFile == "":
		target.Password, err = ReadPassword(command.InOrStdin(), command.ErrOrStderr(), prompt)
	default:
		var file *os.File
		if file, err = os.Open(f.passwordFile); err == nil {
			target.Password, err = ReadPassword(file, command.ErrOrStderr(), prompt)
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			err = fmt.Errorf("--password-file: %w", err)
		}
	}
	return target, err
}

// CheckInputIsFree is for a command that reads data from standard input, whose first line must not be taken for a password.
func CheckInputIsFree(command *cobra.Command) error {
	flags := command.Flags()
	if flags.Lookup("login").Value.String() == "" || flags.Lookup("password-file").Value.String() != "" || IsTerminal(command.InOrStdin()) {
		return nil
	}
	return errors.New("standard input holds the messages, so -u needs --password-file FILE; /dev/tty there asks for the password")
}
