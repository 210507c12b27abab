package amqsevt

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/cli/ibm"
)

const usage = `Usage: amqsevt [-m QMgrName] [-q Queue]... [-w Seconds] [-b] [-c] [-u User] [-d] [-o json|json_compact|json_array]
  -m  The queue manager. Without it, the default one
  -q  A queue to read; may be repeated. Without it, the SYSTEM.ADMIN.*.EVENT queues
  -w  End once no message has come for this long. Without it, wait until interrupted
  -b  Browse, leaving the messages on their queues
  -c  Connect as a client
  -u  Connect as this user. The password is typed, or is the first line of standard input
  -d  Print the names of constants in place of words
  -o  Print JSON: indented, one event to a line, or as one array
`

const (
	maxQueues      = 64
	maxWaitSeconds = 2_000_000 // its milliseconds fit a WaitInterval
	forEver        = time.Duration(-1)
)

var eventQueues = []string{
	"SYSTEM.ADMIN.PERFM.EVENT", "SYSTEM.ADMIN.CHANNEL.EVENT", "SYSTEM.ADMIN.QMGR.EVENT", "SYSTEM.ADMIN.LOGGER.EVENT",
	"SYSTEM.ADMIN.PUBSUB.EVENT", "SYSTEM.ADMIN.CONFIG.EVENT", "SYSTEM.ADMIN.COMMAND.EVENT",
}

type options struct {
	qmgr, format      string
	queues            []string
	wait              time.Duration
	browse, constants bool
	client            bool
	user, password    string
}

func parseArguments(args []string) (options, error) {
	o := options{wait: forEver}
	flags := flag.NewFlagSet("amqsevt", flag.ContinueOnError)
	flags.StringVar(&o.qmgr, "m", "", "")
	flags.StringVar(&o.format, "o", "text", "")
	flags.StringVar(&o.user, "u", "", "")
	flags.BoolVar(&o.client, "c", false, "")
	flags.BoolVar(&o.browse, "b", false, "")
	flags.BoolVar(&o.constants, "d", false, "")
	flags.Func("q", "", func(name string) error {
		if !slices.Contains(o.queues, name) {
			o.queues = append(o.queues, name)
		}
		return nil
	})
	flags.Func("w", "", func(text string) error {
		seconds, err := strconv.Atoi(text)
		if err != nil || seconds < 0 || seconds > maxWaitSeconds {
			return fmt.Errorf("give 0 to %d seconds", maxWaitSeconds)
		}
		o.wait = time.Duration(seconds) * time.Second
		return nil
	})
	switch err := ibm.ParseFlags(flags, args); {
	case err != nil:
		return o, err
	case !slices.Contains([]string{"text", "json", "json_compact", "json_array"}, o.format):
		return o, errors.New("-o takes json, json_compact or json_array")
	case len(o.queues) > maxQueues:
		return o, fmt.Errorf("at most %d queues can be read at once", maxQueues)
	case o.queues == nil:
		o.queues = eventQueues
	}
	return o, nil
}
