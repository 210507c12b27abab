package control

// This file says why a channel may not run at all.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/mca"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func failure(cause mca.Cause, format string, args ...any) *mca.Ending {
	return &mca.Ending{Cause: cause, Why: fmt.Sprintf(format, args...)}
}

// holdsDefaults recognises the channels that every queue manager has. Anyone knows their names, so they take no calls.
func holdsDefaults(name string) bool {
	return name == automaticModel || slices.ContainsFunc([]attr.Kind{attr.Sender, attr.Server, attr.Receiver, attr.Requester},
		func(kind attr.Kind) bool { return name == kind.DefaultObject() })
}

func dormant(name string) *mca.Ending {
	return failure(mca.Dormant, "channel %s was stored by a release of emcue that ran no message channels, so it neither calls nor answers; "+
		"check its definition, and then run START CHANNEL('%[1]s') or define it again", name)
}

func stopped(name string) *mca.Ending {
	return failure(mca.Unavailable, "channel %s is stopped; run START CHANNEL('%[1]s') on the queue manager where it was stopped", name)
}

var exits = []int32{mq.MQCACH_SEC_EXIT_NAME, mq.MQCACH_SEND_EXIT_NAME, mq.MQCACH_RCV_EXIT_NAME, mq.MQCACH_MSG_EXIT_NAME, mq.MQCACH_MR_EXIT_NAME}

// checkDefinition refuses a channel that asks for what emcue cannot do.
func checkDefinition(definition *attr.Object) *mca.Ending {
	name := definition.Name()
	if definition.Int(mq.MQIACH_XMIT_PROTOCOL_TYPE) != mq.MQXPT_TCP {
		return failure(mca.NotTCP, "emcue's channels use only TCP; run ALTER CHANNEL('%s') with TRPTYPE(TCP)", name)
	}
	for _, id := range exits {
		if definition.Has(id) && strings.TrimSpace(strings.Join(definition.Get(id).Texts(), "")) != "" {
			return failure(mca.HasExit, "channel %s has a %s, and emcue runs no exits; clear it with ALTER CHANNEL, and start the channel again",
				name, definition.Kind().Attribute(id).Keyword)
		}
	}
	return nil
}

// calls reports whether starting a channel makes it call. A server without a CONNAME only waits for its requester.
func calls(definition *attr.Object) bool {
	if definition.Kind() == attr.Server {
		return strings.TrimSpace(definition.Text(mq.MQCACH_CONNECTION_NAME)) != ""
	}
	return definition.Kind() != attr.Receiver
}
