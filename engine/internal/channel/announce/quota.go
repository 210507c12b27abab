package announce

import (
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
)

// In each interval the log takes quotaEntries different entries about a channel, and each of them quotaRepeats times. It counts the rest.
const (
	quotaInterval = 30 * time.Second
	quotaEntries  = 20
	quotaRepeats  = 3
)

// quota keeps a channel that retries, or a crowd of peers, from filling the log.
type quota struct {
	mu    sync.Mutex
	began time.Time
	seen  map[string]map[string]int
}

// count returns how often an entry has come in this interval, or 0 if its group has had too many others.
func (q *quota) count(group, entry string, now time.Time) int {
	q.mu.Lock()
	defer q.mu.Unlock()
	if now.Sub(q.began) >= quotaInterval {
		q.began, q.seen = now, map[string]map[string]int{}
	}
	if q.seen[group] == nil {
		q.seen[group] = map[string]int{}
	}
	counts := q.seen[group]
	if counts[entry] > 0 || len(counts) < quotaEntries {
		counts[entry]++
	}
	return counts[entry]
}

var overQuota = errorlog.ChannelEntry{
	Message: "AMQ9999E: More is happening to channels than is logged.", Explanation: "For the rest of this interval, some entries are only counted.",
	Action: "See the entries above for the channels and addresses, or run emcue doctor.",
}

func (a *Announcer) log(group string, entry errorlog.ChannelEntry) {
	if n := a.quota.count(group, entry.Message+entry.Explanation+entry.Action, time.Now()); n == 0 {
		a.manager.Log.MessageChannel(overQuota, true)
	} else {
		a.manager.Log.MessageChannel(entry, n >= quotaRepeats)
	}
}
