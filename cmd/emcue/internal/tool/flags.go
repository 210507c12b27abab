package tool

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Flags are the flags with which emcue's own commands choose a queue manager.
type Flags struct {
	// IfStopped, if set, is a note to print when the queue manager is not running.
	IfStopped string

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
	target = f.given
	switch {
	case target.User == "" && f.passwordFile != "":
		err = errors.New("--password-file needs -u, to say whose password it is")
	case target.User == "":
	case f.passwordFile == "":
		target.Password, err = ReadPassword(command.InOrStdin(), command.ErrOrStderr(), prompt)
	default:
		var file *os.File
		file, err = os.Open(f.passwordFile)
		if err == nil {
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

// Connect connects to the queue manager that the flags choose.
func (f *Flags) Connect(command *cobra.Command) (*Connection, error) {
	target, err := f.Target(command)
	if err != nil {
		return nil, err
	}
	target = target.OrOnlyQMgr()
	connection, result := target.Connect()
	if !result.Failed() {
		return connection, nil
	}
	if result.Reason == mq.MQRC_Q_MGR_NOT_AVAILABLE && f.IfStopped != "" {
		Note(command, f.IfStopped)
	}
	return nil, Error(result, target.QMgr)
}

// Connected returns a command's RunE: it connects, runs action, and prints what that returns.
func (f *Flags) Connected(action func(command *cobra.Command, connection *Connection, args []string) (string, error)) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		connection, err := f.Connect(command)
		if err != nil {
			return Failed(err)
		}
		defer connection.Close()
		output, err := action(command, connection, args)
		if err == nil {
			_, err = io.WriteString(command.OutOrStdout(), output)
		}
		return Failed(err)
	}
}
