package messages

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/text"
)

const inputHelp = `Each further argument is a message. With none, all of standard input is one message, byte for byte.
With --lines or --json, or at a terminal, each line is one.`

func putCommand() *cobra.Command {
	var p sender
	command := connect(&cobra.Command{
		Use:   "put QUEUE [MESSAGE]...",
		Short: "Put messages on a queue",
		Long:  "Put messages on a queue.\n\n" + inputHelp,
		Example: `  emcue put DEV.QUEUE.1 hello
  emcue put ORDERS --persistent -p region=EU -p size:int=3 < order.xml
  seq 1000 | emcue put DEV.QUEUE.1 --lines
  emcue put PRICES 'bolts?' --reply-to ANSWERS --correl-id q17 --expiry 30s
  emcue browse ORDERS --json | emcue put ORDERS.COPY --json`,
		Args:              queueFirst(true),
		ValidArgsFunction: firstArgument(queueNames),
	}, func(s *session, args []string) error { return p.run(s, queueOD(args[0]), args[1:]) })
	p.addFlags(command)
	command.Flags().BoolVar(&p.newContext, "new-context", false, "with --json, put as yourself and now, not with each message's user, program and time")
	return command
}

func pubCommand() *cobra.Command {
	var (
		p      sender
		retain bool
	)
	command := connect(&cobra.Command{
		Use:   "pub TOPIC [MESSAGE]...",
		Short: "Publish messages on a topic",
		Long:  "Publish messages on a topic.\n\n" + inputHelp,
		Example: `  emcue pub dev/news hello
  emcue pub dev/price/bolts 0.25 --retain
  emcue pub dev/orders -p region=EU < order.json
  tail -f app.log | emcue pub dev/logs --lines`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "" {
				return errNoTopic
			}
			return nil
		},
		ValidArgsFunction: firstArgument(topicNames),
	}, func(s *session, args []string) error {
		p.options, p.newContext = mq.MQPMO_WARN_IF_NO_SUBS_MATCHED, true // a copy's context is never the publisher's
		if retain {
			p.options = mq.MQPMO_RETAIN
		}
		return p.run(s, mq.OD{ObjectType: mq.MQOT_TOPIC, ObjectString: mq.VarString{Text: args[0]}}, args[1:])
	})
	p.addFlags(command)
	command.Flags().BoolVar(&retain, "retain", false, "keep the latest for those who subscribe later")
	return command
}

// sender is one run of put or pub.
type sender struct {
	lines, json, newContext   bool
	persistent, nonPersistent bool
	count                     int
	replyTo, replyToQMgr      string
	// given holds the fields that flags set.
	given      mq.MD
	properties []mq.Property
	options    int32

	s            *session
	destination  *object
	setsContext  bool
	sent, unseen int
	warned       mq.Result
}

func (p *sender) addFlags(command *cobra.Command) {
	p.count = 1
	set := command.Flags()
	set.BoolVarP(&p.lines, "lines", "l", false, "take each line of standard input as a message")
	set.BoolVar(&p.json, "json", false, "read lines of JSON, as get, browse and sub write them; other flags override their fields")
	set.VarP(countFlag(&p.count), "count", "n", "send each message `N` times")
	AddPropertyFlag(command, &p.properties)
	set.BoolVar(&p.persistent, "persistent", false, "survive a restart, whatever DEFPSIST says")
	set.BoolVar(&p.nonPersistent, "non-persistent", false, "do not survive a restart")
	set.Var(numberFlag(&p.given.Priority, 0, 9), "priority", "the priority `N`, from 0 to 9")
	set.Var(timeFlag(&p.given.Expiry, 100*time.Millisecond, 1), "expiry", "expire after `TIME`, such as 30s")
	set.Var(idFlag(&p.given.CorrelID), "correl-id", "the CorrelId `ID`: text, or 48 hexadecimal digits")
	set.Var(idFlag(&p.given.MsgID), "msg-id", "the MsgId `ID`, and not a new one")
	set.Var(nameFlag(&p.replyTo), "reply-to", "make it a request, to be answered on `QUEUE`")
	set.Var(nameFlag(&p.replyToQMgr), "reply-to-qmgr", "the queue manager `QMGR` of --reply-to")
	set.Var(parsed(p.setFormat), "format", "the Format `NAME`; by default MQSTR for UTF-8 text, and otherwise none")
	set.Var(numberFlag(&p.given.CodedCharSetID, 1, math.MaxUint16), "ccsid", "say that the data is in the character set `N`; it is not converted")
	command.MarkFlagsMutuallyExclusive("persistent", "non-persistent")
	command.MarkFlagsMutuallyExclusive("lines", "json")
	command.PreRunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 {
			return tool.CheckInputIsFree(command)
		}
		if p.lines || p.json {
			return errors.New("--lines and --json read standard input; to send an argument, JSON or not, leave them out")
		}
		return nil
	}
}

func (p *sender) setFormat(name string) error {
	if len(name) > len(p.given.Format) {
		return errors.New("a Format has up to 8 characters, such as MQSTR")
	}
	mq.Pad(p.given.Format[:], name)
	return nil
}

// applyFlags overrides the fields for which a flag was given.
func (p *sender) applyFlags(m *message) {
	md, given, changed := &m.md, &p.given, p.s.command.Flags().Changed
	override(changed("priority"), &md.Priority, given.Priority)
	override(changed("expiry"), &md.Expiry, given.Expiry)
	override(changed("correl-id"), &md.CorrelID, given.CorrelID)
	override(changed("msg-id"), &md.MsgID, given.MsgID)
	override(changed("format"), &md.Format, given.Format)
	override(changed("ccsid"), &md.CodedCharSetID, given.CodedCharSetID)
	override(changed("persistent") || p.nonPersistent, &md.Persistence, mq.MQPER_NOT_PERSISTENT)
	override(p.persistent, &md.Persistence, mq.MQPER_PERSISTENT)
	override(p.replyTo != "", &md.ReplyToQ, mq.NewName(p.replyTo))
	override(p.replyTo != "" || p.replyToQMgr != "", &md.ReplyToQMgr, mq.NewName(p.replyToQMgr))
	override(p.replyTo != "" && md.MsgType == mq.MQMT_DATAGRAM, &md.MsgType, mq.MQMT_REQUEST)
	m.properties = mq.MergeProperties(m.properties, p.properties...)
}

func override[T any](wanted bool, field *T, value T) {
	if wanted {
		*field = value
	}
}

func (p *sender) run(s *session, od mq.OD, arguments []string) (err error) {
	p.s = s
	if p.destination, err = s.open(od, mq.MQOO_OUTPUT); err != nil {
		return err
	}
	err = p.sendAll(arguments)
	switch sent := tool.Counted(p.sent, "message"); {
	case err != nil && p.sent > 0:
		s.note("sent %s before this:", sent)
	case err != nil:
	case p.unseen == p.sent && p.sent > 0:
		s.chat("sent %s to %s, but no subscription matches", sent, p.destination.title)
	default:
		s.chat("sent %s to %s", sent, p.destination.title)
	}
	return err
}

func (p *sender) sendAll(arguments []string) error {
	input := p.s.command.InOrStdin()
	switch {
	case len(arguments) > 0:
		for _, text := range arguments {
			if err := p.send(plainMessage([]byte(text)), 0); err != nil {
				return err
			}
		}
		return nil
	case tool.IsTerminal(input):
		p.s.note("type a message on each line; Ctrl-D ends")
		return p.sendLines(input)
	case p.lines || p.json:
		return p.sendLines(input)
	}
	data, err := readWhole(input)
	if err != nil {
		return err
	}
	if len(data) == 0 {
		p.s.note("standard input is empty, so the message is too")
	}
	return p.send(plainMessage(data), 0)
}

func (p *sender) sendLines(input io.Reader) error {
	source := lines{Reader: bufio.NewReaderSize(input, 64<<10), limit: mq.MaxMessageLength}
	if p.json {
		source.limit = maxRecordLength
	}
	for {
		line, err := source.next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case !p.json:
			err = p.send(plainMessage(line), 0)
		case len(bytes.TrimSpace(line)) > 0:
			err = p.sendRecord(line, &source, input)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", source.number, err)
		}
	}
}

func (p *sender) sendRecord(line []byte, source *lines, input io.Reader) error {
	m, hasContext, err := readRecord(bytes.TrimLeftFunc(line, text.IsSpace))
	if err != nil {
		return fmt.Errorf("not a message: %s\n"+`--json reads one object a line, such as {"data":"hello"}. To send JSON as the data, leave --json out`, text.Line(err.Error()))
	}
	if hasContext {
		m.keepHeadersUnchecked()
	}
	var options int32
	if hasContext && p.maySetContext() {
		options = mq.MQPMO_SET_ALL_CONTEXT
	}
	// A get at the other end of the pipe has removed what was read here, so this may be the only copy.
	err = p.send(m, options)
	if err != nil && hasContext && modeOf(input) == fs.ModeNamedPipe {
		name, failure := source.rescue(input.(*os.File))
		if failure != nil {
			return fmt.Errorf("%w\nWhat the pipe gave and was not sent could not be saved: %w", err, failure)
		}
		return fmt.Errorf("%w\nWhat the pipe gave and was not sent is saved in %s", err, name)
	}
	return err
}

// maySetContext opens the queue again the first time, so that only those who need that authority are asked for it.
func (p *sender) maySetContext() bool {
	if p.newContext || p.setsContext {
		return p.setsContext
	}
	reopened, err := p.s.open(p.destination.od, mq.MQOO_OUTPUT|mq.MQOO_SET_ALL_CONTEXT)
	p.setsContext, p.newContext = err == nil, err != nil
	if err == nil {
		p.destination = reopened
	} else {
		p.s.note("the messages get a new user, program and time, since keeping theirs needs setall (%s); --new-context asks for that", reasonText(reasonOf(err)))
	}
	return p.setsContext
}

func (p *sender) send(m *message, options int32) error {
	p.applyFlags(m)
	for range p.count {
		warning, err := p.destination.put(m, p.options|options|mq.MQPMO_NO_SYNCPOINT, nil)
		if err != nil {
			return err
		}
		p.sent++
		if warning.Reason == mq.MQRC_NO_SUBS_MATCHED {
			p.unseen++
		} else if warning != mq.OK && warning != p.warned {
			p.warned = warning
			p.s.note("warning: %s: %s", reasonText(warning.Reason), text.Line(warning.Why))
		}
	}
	return nil
}
