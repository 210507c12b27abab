package admin

import (
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/keys/password"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

// The commands about users with passwords.
const (
	CodeSetUser = 100_030 + iota
	CodeDeleteUser
	CodeListUsers
)

// ListUsersCommand is answered with a report.Users, as JSON.
const ListUsersCommand = "EMCUE USERS"

// MaxUserName is the most bytes in the name of a user with a password, or of one of its groups.
const MaxUserName = mq.MQ_MAX_USER_ID_LENGTH

func userForms() []*Form {
	const maxHashLength, maxGroups = 256, 64
	name := &attr.Definition{ID: mq.MQCACF_ENTITY_NAME, Keyword: "NAME", Type: attr.String, Width: MaxUserName}
	return []*Form{
		{Verb: "EMCUE", Object: "SETUSER", Code: CodeSetUser, Done: "The user has been set.", Options: []*attr.Definition{
			name, {ID: mq.MQCACH_PASSWORD, Keyword: "HASH", Type: attr.String, Width: maxHashLength},
			{ID: mq.MQCACF_GROUP_ENTITY_NAMES, Keyword: "GROUP", Type: attr.StringList, Width: MaxUserName, MaxItems: maxGroups},
		}},
		{Verb: "EMCUE", Object: "DELUSER", Code: CodeDeleteUser, Done: "The user has been deleted.", Options: []*attr.Definition{name, ignoreState}},
		{Verb: "EMCUE", Object: "USERS", Code: CodeListUsers},
	}
}

// CheckUserName says what is wrong with the name of a user or a group, if anything.
func CheckUserName(name string) error {
	if name == "" || len(name) > MaxUserName || !text.Printable(name) || strings.TrimSpace(name) != name || name[0] == '*' {
		return fmt.Errorf("%q cannot name a user or a group: use 1 to %d printable bytes, with no blank at either end and no * first", name, MaxUserName)
	}
	return nil
}

// SetUserCommand returns the command that adds a user or changes its password. It holds only a hash.
// Groups, if any are given, replace the user's present ones. A member of mqm is an administrator.
func SetUserCommand(name, secret string, groups ...string) (string, error) {
	var quoted []string
	for _, each := range append([]string{name}, groups...) {
		if err := CheckUserName(each); err != nil {
			return "", err
		}
		quoted = append(quoted, quoteName(each))
	}
	hash, err := password.New(secret)
	if err != nil {
		return "", err
	}
	command := fmt.Sprintf("EMCUE SETUSER NAME(%s) HASH('%s')", quoted[0], hash.Encode())
	if len(groups) > 0 {
		command += " GROUP(" + strings.Join(quoted[1:], ",") + ")"
	}
	return command, nil
}

// DeleteUserCommand returns the command that deletes a user. With IGNSTATE(YES) after it, there need be none.
func DeleteUserCommand(name string) string { return "EMCUE DELUSER NAME(" + quoteName(name) + ")" }

func quoteName(name string) string {
	if !text.Printable(name) {
		return fmt.Sprintf("X'%X'", name)
	}
	return "'" + strings.ReplaceAll(name, "'", "''") + "'"
}
