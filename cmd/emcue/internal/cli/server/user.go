package server

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/admin/report"
	"github.com/emcue-mq/emcue/internal/text"
)

// UserCommand returns emcue user. Its commands connect first, so that nobody types a new password in vain.
func UserCommand() *cobra.Command {
	var (
		flags  = tool.Flags{IfStopped: "users are kept in the queue manager's store, so it must be running"}
		groups []string
		asJSON bool
	)
	add := &cobra.Command{
		Use:     "add NAME",
		Short:   "Add a user, or change its password, which is typed or is a line of standard input",
		Example: "  emcue user add ann\n  emcue user add --group mqm admin < password.txt",
		Args:    oneUserName,
		RunE: flags.Connected(func(command *cobra.Command, connection *tool.Connection, args []string) (string, error) {
			return addUser(command, connection, args[0], groups)
		}),
	}
	add.Flags().StringArrayVarP(&groups, "group", "g", nil, "put the user in `GROUP`, in place of its present groups; may be repeated. mqm makes an administrator")
	remove := &cobra.Command{
		Use: "remove NAME", Short: "Remove a user's password and groups", Args: oneUserName,
		RunE: flags.Connected(func(_ *cobra.Command, connection *tool.Connection, args []string) (string, error) {
			_, err := connection.Run(admin.DeleteUserCommand(args[0]))
			return fmt.Sprintf("User %q is removed. Its authority records and present connections remain.\n", args[0]), err
		}),
	}
	list := &cobra.Command{
		Use: "list", Short: "List the users, with their groups", Args: cobra.NoArgs,
		RunE: flags.Connected(func(_ *cobra.Command, connection *tool.Connection, _ []string) (string, error) {
			return listUsers(connection, asJSON)
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command := &cobra.Command{
		Use: "user", Short: "Add, remove and list the users who connect with a password", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("say add, remove or list") },
	}
	flags.AddTo(command)
	command.AddCommand(add, remove, list)
	return command
}

// oneUserName never repeats a second argument, which is likely to be a password.
func oneUserName(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New("name one user. A password is never an argument, where other users could see it")
	}
	return admin.CheckUserName(args[0])
}

func addUser(command *cobra.Command, connection *tool.Connection, name string, groups []string) (string, error) {
	input, prompts := command.InOrStdin(), command.ErrOrStderr()
	password, err := tool.ReadPassword(input, prompts, fmt.Sprintf("New password for %s: ", name))
	if err != nil {
		return "", err
	}
	if tool.IsTerminal(input) {
		again, err := tool.ReadPassword(input, prompts, "Again: ")
		if err != nil {
			return "", err
		}
		if again != password {
			return "", errors.New("the two passwords differ, so nothing has changed")
		}
	}
	text, err := admin.SetUserCommand(name, password, groups...)
	if err == nil {
		_, err = connection.Run(text)
	}
	return fmt.Sprintf("The password of user %q is set.\n", name), err
}

func listUsers(connection *tool.Connection, asJSON bool) (string, error) {
	var answer report.Users
	if err := connection.Ask(admin.ListUsersCommand, &answer); err != nil {
		return "", err
	}
	if asJSON {
		return text.JSON(answer)
	}
	var lines strings.Builder
	for _, user := range answer.Users {
		lines.WriteString(strings.Join(append([]string{user.Name}, user.Groups...), "\t") + "\n")
	}
	return lines.String(), nil
}
