package runmqsc

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
)

const usage = `Usage: runmqsc [-c] [-u USER] [-e] [-v] [-f FILE] [QMGR]
       runmqsc -w SECONDS [-m LOCAL] [-c] [-u USER] [-e] [-f FILE] REMOTE
       runmqsc -n [-e] [-f FILE]
  -c  Connect as a client, by MQSERVER, a channel table or mqclient.ini.
  -u  Connect as USER. The password is typed, or is the first line of standard input.
  -e  Do not echo the commands.
  -v  Check the syntax, and run nothing.
  -f  Read the commands from FILE, not from standard input.
  -w  Send the commands to REMOTE through channels, and wait this long for each reply.
  -m  Send them from LOCAL, not from the default queue manager.
  -n  Edit the client channel table that MQCHLLIB and MQCHLTAB name, with no queue manager.
`

type options struct {
	qmgr, file, user string
	// gateway is the queue manager of -m, and seconds is the text of -w, which gives wait.
	gateway, seconds              string
	wait                          time.Duration
	noEcho, verify, client, table bool
}

// relayed reports whether the commands go as messages. A client with no -m connects to their queue manager itself.
func (o options) relayed() bool { return o.wait != 0 && (!o.client || o.gateway != "") }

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
	switch {
	case o.table && (o.client || o.qmgr != "" || o.user != "" || o.seconds != ""):
		return o, errors.New("-n uses no queue manager, so it takes no name, and none of -c, -u and -w")
	case o.gateway != "" && o.seconds == "":
		return o, errors.New("-m names the queue manager that relays commands, and needs -w with the seconds to wait for each reply")
	case o.seconds != "":
		o.wait, err = tool.ParseWait(o.seconds)
	}
	return o, err
}

// takeFlags reads one argument's letters, and returns the arguments that are left once a flag has had its value.
func (o *options) takeFlags(flags string, args []string) ([]string, error) {
	switches := map[rune]*bool{'c': &o.client, 'e': &o.noEcho, 'v': &o.verify, 'n': &o.table}
	for at, flag := range flags {
		value, what := &o.file, "a file"
		switch {
		case switches[flag] != nil:
			*switches[flag] = true
			continue
		case flag == 'w':
			value, what = &o.seconds, "a number of seconds"
		case flag == 'm':
			value, what = &o.gateway, "a queue manager"
		case flag == 'x':
			return nil, errors.New("emcue does not support -x, which sends commands to z/OS; a channel's far end is always emcue, so leave it out")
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
