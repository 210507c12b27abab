package dmpmqcfg

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/admin/channeltable"
	"github.com/emcue-mq/emcue/internal/admin/mqsc"
	"github.com/emcue-mq/emcue/internal/mq"
)

const usage = `Usage: dmpmqcfg [-m QMGR] [-a] [-n NAME] [-t TYPE] [-x PART] [-o LAYOUT] [-z] [-c CHANNEL] [-u USER]
                [-s NUMBER] [-r REMOTE [-q QUEUE] [-w SECONDS]]
  -m  The queue manager, if not the default one.
  -a  Write every attribute, not only those that differ from the defaults.
  -n  Only objects with this name, which may end in *.
  -t  Only this type: all, authinfo, authrec, channel, clntconn, comminfo, listener, namelist,
      process, qmgr, queue, service, sub or topic.
  -x  Only this part: all, object, sub, authrec, chlauth or policy.
  -o  The layout: mqsc, 1line, 2line, or defaults, which is mqsc with -a.
      setmqaut writes only the authority records, as shell commands.
  -z  Leave out warnings.
  -c  Connect as a client: give the word default, or a DEFINE CHANNEL of a CLNTCONN.
  -u  Connect as USER. The password is typed, or is the first line of standard input.
  -s  End with a RESET CHANNEL to this sequence number for each sending channel.
  -r  Dump REMOTE, by asking it through the channels of the queue manager of -m.
  -q  The queue for its replies, or a model. The default is SYSTEM.DEFAULT.MODEL.QUEUE.
  -w  The seconds to wait for each reply. The default is 60.
`

type options struct {
	target tool.Target
	// command is the EMCUE DUMP that the flags stand for.
	command               string
	quiet, help, setmqaut bool
	notes                 []string
	// remote, if set, is asked through the target's channels.
	remote, replyQueue string
	wait               time.Duration
	sequenceNumber     int
}

var typeSynonyms = map[string]string{
	"chl": "channel", "clcn": "clntconn", "lstr": "listener", "nl": "namelist", "prcs": "process", "q": "queue", "srvc": "service", "top": "topic",
}

// parseArguments takes a value joined to its flag or apart from it, as IBM's commands do.
func parseArguments(args []string) (o options, err error) {
	values := map[byte]string{'t': "all", 'x': "all", 'o': "mqsc", 'n': "*"}
	everyAttribute := false
	for ; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "-?" || arg == "--help":
			return options{help: true}, nil
		case arg == "-a":
			everyAttribute = true
		case arg == "-z":
			o.quiet = true
		case len(arg) < 2 || arg[0] != '-':
			return o, fmt.Errorf("%q is not a flag; name the queue manager with -m", arg)
		case !strings.Contains("mntxocuqwrs", arg[1:2]):
			return o, fmt.Errorf("%q is not one of its flags", arg)
		case len(arg) > 2:
			values[arg[1]] = arg[2:]
		case len(args) == 1:
			return o, fmt.Errorf("%s needs a value", arg)
		default:
			values[arg[1]], args = args[1], args[1:]
		}
	}
	if channel, given := values['c']; given {
		o.target.Client = true
		if o.target.Channel, err = channelOf(channel); err != nil {
			return o, fmt.Errorf("-c takes the word default, or a channel's definition in quotes: %w", err)
		}
	}
	if err := o.takeChannelFlags(values); err != nil {
		return o, err
	}
	if o.setmqaut = strings.EqualFold(values['o'], "setmqaut"); o.setmqaut {
		if part := strings.ToLower(values['x']); part != "all" && part != "authrec" {
			o.notes = append(o.notes, "-x has no effect: -o setmqaut writes only authority records")
		}
		values['o'], values['x'] = "1line", "authrec"
	}
	if strings.EqualFold(values['o'], "defaults") {
		values['o'], everyAttribute = "mqsc", true
	}
	values['t'] = cmp.Or(typeSynonyms[strings.ToLower(values['t'])], values['t'])
	o.target.QMgr, o.target.User, o.command = values['m'], values['u'], "EMCUE DUMP"
	for _, option := range []string{"nNAME", "tTYPE", "xONLY", "oLAYOUT"} {
		flag, keyword := option[0], option[1:]
		o.command += " " + keyword + "(" + mqsc.Quote(values[flag]) + ")"
		if _, fault := mqsc.Parse(o.command); fault != nil {
			return o, fmt.Errorf("-%c does not take %.60q", flag, values[flag])
		}
	}
	if everyAttribute {
		o.command += " ALL"
	}
	return o, nil
}

// takeChannelFlags reads the flags that are about message channels.
func (o *options) takeChannelFlags(values map[byte]string) (err error) {
	if number, given := values['s']; given {
		if o.sequenceNumber, err = strconv.Atoi(number); err != nil || o.sequenceNumber < 1 || o.sequenceNumber > 999_999_999 {
			return fmt.Errorf("-s takes a sequence number from 1 to 999999999, not %.20q", number)
		}
	}
	if o.remote = values['r']; o.remote != "" {
		o.replyQueue = cmp.Or(values['q'], "SYSTEM.DEFAULT.MODEL.QUEUE")
		o.wait, err = tool.ParseWait(cmp.Or(values['w'], "60"))
		return err
	}
	for _, flag := range []byte("qw") {
		if _, given := values[flag]; given {
			o.notes = append(o.notes, fmt.Sprintf("-%c has no effect: without -r the dump comes back in one call, with no reply queue", flag))
		}
	}
	return nil
}

// channelOf returns nil for the word default, which leaves the channel to the environment.
func channelOf(text string) (*mq.CD, error) {
	if strings.EqualFold(text, "default") {
		return nil, nil
	}
	defined, err := channeltable.Defined(text)
	if err != nil {
		return nil, err
	}
	cd, err := channeltable.CD(defined)
	return &cd, err
}
