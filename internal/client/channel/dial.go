package channel

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial/address"
)

// candidate is one address of one channel, and how the last attempt at it failed.
type candidate struct {
	channel *definition
	to      address.Address
	failure mq.Result
}

// rounds has how long each address of a list may take to answer, each time round. They add up to what a lone address has.
// A paused queue manager accepts connections and says nothing, and one long wait for it would hide the instance that takes over.
var rounds = []time.Duration{2 * time.Second, 2 * time.Second, 2 * time.Second, 2 * time.Second, 2 * time.Second, 4 * time.Second, 16 * time.Second}

// Dial tries each channel and each of its addresses, until one connects or refuses the user.
// The queue manager must have the name call.QMgrName, unless that is blank or starts with *.
// A failure has the last attempt's reason, and explains every attempt.
func (r *Route) Dial(ctx context.Context, call *link.ConnectCall, resume *link.Break) (link.Link, mq.Result) {
	candidates, timeouts := r.candidates(), rounds
	if len(candidates) == 1 || r.settings.connectTimeout != 0 {
		timeouts = []time.Duration{0}
	}
	for round, limit := range timeouts {
		anySilent := false
		for i := range candidates {
			c := &candidates[i]
			if round > 0 && c.failure.Reason != mq.MQRC_HOST_NOT_AVAILABLE {
				continue
			}
			began := time.Now()
			link, result := r.attempt(ctx, c.channel, c.to, limit, call, resume)
			if !result.Failed() {
				r.used.Store(&connection{c.channel, c.to, call.Channel.FailoverMillis > 0})
				return link, result
			}
			c.failure = result
			if result.Reason == mq.MQRC_NOT_AUTHORIZED || ctx.Err() != nil {
				return nil, r.summarise(candidates[:i+1])
			}
			anySilent = anySilent || result.Reason == mq.MQRC_HOST_NOT_AVAILABLE && time.Since(began) >= limit
			if !slices.ContainsFunc(candidates[i+1:], func(later candidate) bool { return later.channel == c.channel }) {
				r.demote(c.channel)
			}
		}
		if !anySilent {
			break
		}
	}
	return nil, r.summarise(candidates)
}

// candidates puts last the instance whose connection has broken, if another can take over from it.
func (r *Route) candidates() (list []candidate) {
	var last []candidate
	used := r.used.Load()
	for _, channel := range r.order() {
		for _, to := range channel.addresses {
			if used != nil && used.failsOver && used.channel == channel && used.to == to {
				last = append(last, candidate{channel: channel, to: to})
			} else {
				list = append(list, candidate{channel: channel, to: to})
			}
		}
	}
	return append(list, last...)
}

// maxExplained is how many attempts a failure explains.
const maxExplained = 20

func (r *Route) summarise(failed []candidate) mq.Result {
	var lines []string
	if extra := len(failed) - maxExplained; extra > 0 {
		lines, failed = []string{fmt.Sprintf("%d attempts failed before these:", extra)}, failed[extra:]
	}
	var reason int32
	for _, c := range failed {
		reason = c.failure.Reason
		if r.listed && reason == mq.MQRC_Q_MGR_NAME_ERROR {
			reason = mq.MQRC_Q_MGR_NOT_AVAILABLE
		}
		lines = append(lines, r.describe(c.channel, c.to)+": "+c.failure.Why)
	}
	return mq.Fail(reason, strings.Join(append(lines, r.settings.notes()...), "\n"))
}
