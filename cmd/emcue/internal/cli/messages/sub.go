package messages

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/tool"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// subscriber is one run of sub.
type subscriber struct {
	reader
	topic, durable  string
	newOnly, remove bool
}

func subCommand() *cobra.Command {
	var b subscriber
	b.wait, b.namesTopic = mq.MQWI_UNLIMITED, true
	command := connect(&cobra.Command{
		Use:   "sub TOPIC",
		Short: "Subscribe to a topic, and print what is published",
		Long: "Subscribe to a topic, and print what is published, until interrupted. In TOPIC, + stands for one level and # for any number.\n" +
			"A line on standard error says when it is ready.\n\n" + outputHelp,
		Example: `  emcue sub 'dev/#'
  emcue sub dev/price/+ --count 1 --wait 10s
  emcue sub dev/orders --selector "region = 'EU'" --json
  emcue sub dev/orders --durable audit     # keeps what comes while it is away
  emcue sub --durable audit --remove`,
		Args:              b.takeArguments,
		ValidArgsFunction: firstArgument(topicNames),
	}, b.run)
	b.addFlags(command, "end after `N` messages")
	set := command.Flags()
	set.StringVarP(&b.durable, "durable", "d", "", "create or resume the durable subscription `NAME`; to resume it needs no topic")
	set.BoolVar(&b.newOnly, "new-only", false, "leave out retained publications")
	set.BoolVar(&b.remove, "remove", false, "remove the durable subscription, with the messages that wait for it")
	return command
}

func (b *subscriber) takeArguments(command *cobra.Command, args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("name only one topic, in quotes if it has blanks; -m names the queue manager")
	case b.durable == "" && (b.remove || command.Flags().Changed("durable")):
		return errors.New("name the subscription with --durable NAME")
	case len(args) == 1 && args[0] == "", len(args) == 0 && b.durable == "":
		return errNoTopic
	case len(args) == 1:
		b.topic = args[0]
	}
	return nil
}

func (b *subscriber) descriptor() mq.SD {
	sd := mq.SD{
		Version: mq.MQSD_VERSION_1, Options: mq.MQSO_MANAGED | mq.MQSO_FAIL_IF_QUIESCING, SubExpiry: mq.MQEI_UNLIMITED,
		PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
	}
	sd.ObjectString.Text, sd.SubName.Text, sd.SelectionString.Text = b.topic, b.durable, b.selector
	if b.durable != "" {
		sd.Options |= mq.MQSO_DURABLE | mq.MQSO_RESUME
	}
	if b.topic != "" && !b.remove {
		sd.Options |= mq.MQSO_CREATE
		if b.newOnly {
			sd.Options |= mq.MQSO_NEW_PUBLICATIONS_ONLY
		}
	}
	return sd
}

func (b *subscriber) run(s *session, _ []string) error {
	var subscription mq.Hobj
	sd, queue, name := b.descriptor(), &object{s: s, title: "the subscription"}, tool.Plain(b.durable)
	attempt := "subscribe to " + tool.Plain(b.topic)
	if sd.Options&mq.MQSO_CREATE == 0 {
		attempt = "resume subscription " + name
	}
	if err := refused(client.Subscribe(client.AnyThread, s.Handle(), &sd, &queue.handle, &subscription), attempt); err != nil {
		return err
	}
	topic, selector := sd.ResObjectString.Text, sd.SelectionString.Text
	// A resume ignores the topic and selector that it is given.
	if b.durable != "" && (cmp.Or(b.topic, topic) != topic || cmp.Or(b.selector, selector) != selector) {
		return fmt.Errorf("subscription %s is to %s with the selector %q, and neither can change. Use another name, or first remove it with --remove and no topic",
			name, tool.Plain(topic), selector)
	}
	if b.remove {
		err := refused(client.Close(client.AnyThread, s.Handle(), &subscription, mq.MQCO_REMOVE_SUB), "remove subscription "+name)
		if err == nil {
			s.chat("removed subscription %s", name)
		}
		return err
	}
	if b.durable != "" {
		b.options = mq.MQGMO_SYNCPOINT
	}
	ctx, stop := interruptible()
	defer stop()
	s.note("ready, subscribed to %s", tool.Plain(topic))
	return b.receive(ctx, queue)
}
