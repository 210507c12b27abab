// Package channel finds the client channels that lead to a queue manager, and connects through them.
package channel

import (
	"context"
	"fmt"
	"os"
	"os/user"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// Route is the channels that a connect may use. They are read once, so a reconnection goes by the same ones.
type Route struct {
	host     dial.Host
	options  int32
	settings *settings
	security *security
	ccsid    int32
	// unknownCCSID is a stated one that was passed over.
	unknownCCSID string
	// source says where the channels came from, for people.
	source   string
	channels []*definition
	// listed is set for a table's channels, and balanced if they are also a group's.
	listed, balanced bool
	used             atomic.Pointer[connection]
}

// connection is where the last successful Dial went.
type connection struct {
	channel *definition
	to      address.Address
	// failsOver is set if the queue manager there may have standby instances.
	failsOver bool
}

// attempt changes call only if it connects.
func (r *Route) attempt(ctx context.Context, channel *definition, to address.Address, answerTimeout time.Duration, call *link.ConnectCall, resume *link.Break) (link.Link, mq.Result) {
	if channel.Fault.Failed() {
		return nil, channel.Fault
	}
	sent := *call
	if strings.HasPrefix(sent.QMgrName, "*") {
		sent.QMgrName = ""
	}
	sent.Channel = &link.ChannelCall{
		Name: channel.Name, User: claimedUser(),
		Heartbeat: channel.Heartbeat, MaxMsgLength: channel.MaxMsgLength, SharedConversations: channel.SharedConversations,
		Resumable: r.reconnectMode(channel) != mq.MQRCN_NO, Resume: resume,
	}
	link, result := r.dialAddress(ctx, channel, to, answerTimeout, &sent)
	if !result.Failed() {
		call.Channel, call.ResolvedQMgrName, call.ConnectionID, call.CCSID = sent.Channel, sent.ResolvedQMgrName, sent.ConnectionID, sent.CCSID
		call.Capabilities = sent.Capabilities
	}
	return link, result
}

// claimedUser is the process's user, by number if it has no name, as in many containers.
func claimedUser() string {
	uid := strconv.Itoa(os.Geteuid())
	if name, ok := userNames.Load(uid); ok {
		return name.(string)
	}
	account, err := user.LookupId(uid)
	if err != nil {
		return uid
	}
	userNames.Store(uid, account.Username)
	return account.Username
}

var userNames sync.Map

// Used returns the definition that the last successful Dial went by.
func (r *Route) Used() *mq.CD { return &r.used.Load().channel.CD }

// Describe lists the attempts that Dial would make, and then any settings that have no effect.
func (r *Route) Describe() []string {
	var lines []string
	for _, channel := range r.order() {
		for _, to := range channel.addresses {
			line := r.describe(channel, to)
			if channel.Fault.Failed() {
				line += ", which cannot be used: " + channel.Fault.Why
			}
			lines = append(lines, line)
		}
	}
	return append(lines, r.settings.notes()...)
}

func (r *Route) describe(channel *definition, to address.Address) string {
	text := fmt.Sprintf("channel %s at %s, from %s", channel.Name, to, r.source)
	if channel.CipherSpec != "" {
		text += fmt.Sprintf(", with CipherSpec %q and %s", channel.CipherSpec, r.security.describe())
	}
	return text
}
