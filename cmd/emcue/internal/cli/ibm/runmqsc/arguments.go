package runmqsc

import (
	"fmt"
	"strings"
)

const usage = `Usage: runmqsc [-c] [-u USER] [-e] [-v] [-f FILE] [QMGR]
  -c  Connect as a client, by MQSERVER, a channel table or mqclient.ini.
  -u  Connect as USER. The password is typed, or is the first line of standard input.
  -e  Do not echo the commands.
  -v  Check the syntax, and run nothing.
  -f  Read the commands from FILE, not from standard input.
`

// channelFlags are IBM's flags that need message channels or a binary channel table, with what each does.
var channelFlags = map[rune]string{
	'n': "edits a client channel table",
	'w': "sends commands over a channel to another queue manager",
	'm': "names the queue manager that relays the commands of -w",
	'x': "sends the commands of -w to z/OS",
}

type options struct {
	qmgr, file, user       string
	noEcho, verify, client bool
}

// parseArguments takes flags before or after the name, joined or apart, as IBM's commands do.
func parseArguments(args []string) (o options, err error) {
	for len(args) > 0 {
		flags, isFlag := strings.CutPrefix(args[0], "-")
		args = args[1:]
		if !isFlag {
			if o.qmgr != "" {
				return o, fmt.Errorf("%q is a second queue manager; to read a file, use -f", flags)
			}
			o.qmgr = flags
			continue
		}
		if args, err = o.takeFlags(flags, args); err != nil {
			return o, err
		}
	}
	return o, nil
}

// takeFlags reads one argument's letters, and returns the arguments that are left once a flag has had its value.
func (o *options) takeFlags(flags string, args []string) ([]string, error) {
	switches := map[rune]*bool{'c': &o.client, 'e': &o.noEcho, 'v': &o.verify}
	for at, flag := range flags {
		value, what := &o.file, "a file"
		switch {
		case switches[flag] != nil:
			*switches[flag] = true
			continue
		case channelFlags[flag] != "":
			return nil, fmt.Errorf("emcue does not support -%c, which %s. To reach another machine, use -c with MQSERVER", flag, channelFlags[flag])
		case flag == 'u':
			value, what = &o.user, "a user"
		case flag != 'f':
			return nil, fmt.Errorf("%q is not a flag", "-"+flags)
		}
		*value = flags[at+1:]
		if *value == "" && len(args) > 0 {
			*value, args = args[0], args[1:]
		}
		if *value == "" {
			return nil, fmt.Errorf("-%c needs %s", flag, what)
		}
		break
	}
	return args, nil
}
