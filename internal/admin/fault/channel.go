package fault

// This file has what is particular to the faults of message channels.

import (
	"errors"
	"fmt"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

func (f *Fault) checkChannel() error {
	switch {
	case f.Verb+f.Queue+f.Topic+f.Program != "" || f.Reason != 0:
		return errors.New("a channel's fault hits batches and not calls, so it takes no verb, queue, topic, program or reason")
	case !matchesNames(f.Channel) || len(f.Channel) > mq.MQ_CHANNEL_NAME_LENGTH:
		return fmt.Errorf("%q cannot match the name of a channel", f.Channel)
	case f.Delay == 0 && f.Break == "" && !f.Stop:
		return errors.New("a channel's fault needs something to do: give a delay, a break or a stop")
	case f.Break != "" && f.Stop:
		return errors.New("a channel retries after a break, and not after a stop, so give one of them")
	}
	return nil
}

func (f *Fault) describeChannel() string {
	text := "the next batch"
	switch {
	case f.Count == Always:
		text = "every batch"
	case f.Count > 1:
		text = fmt.Sprintf("the next %d batches", f.Count)
	}
	text += fmt.Sprintf(" of channel %q", f.Channel)
	if f.Skip > 0 {
		text += fmt.Sprintf(", after skipping %d,", f.Skip)
	}
	var effects []string
	if f.Delay > 0 {
		effects = append(effects, "wait "+f.Delay.String())
	}
	if f.Break != "" {
		effects = append(effects, "cut the channel "+f.Break+" the receiver's commit")
	}
	if f.Stop {
		effects = append(effects, "stop the channel")
	}
	return text + " will " + strings.Join(effects, " and ")
}
