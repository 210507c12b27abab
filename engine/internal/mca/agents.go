// Package mca is the message channel agent: the conversation between the two ends of a message channel, over any net.Conn.
// docs/internals/channel-protocol.md specifies the frames.
//
// The calling end uses Call. The other uses Hear, and then Accept, CallBack or Refuse. Each then runs Send, Receive, Ping or Echo.
// Whatever returns an Ending has closed the connection, and so have Refuse, CallBack, Ping and Echo.
//
// Invariants:
//
//   - A receiver delivers no numbered message until it is asked to commit, and a sender asks only once it has stored the batch as in doubt.
//   - A receiver stores a batch's LUWID, and how much of it has been delivered, in each commit that delivers any.
//   - A message in doubt is out of sight, across restarts, until the receiver's record or an administrator says what became of it.
//   - One conversation at a time has a record, so the position that a receiver reports cannot change behind it.
package mca

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/engine/internal/agent"
	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/env"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxPartners is how many queue managers one channel remembers. A further one is refused, since forgetting one would stop its channel.
const maxPartners = 1000

// Agents holds the saved state of a queue manager's message channels. Any goroutine may use it.
type Agents struct {
	env     *env.Env
	objects *catalog.Catalog
	connect func() *agent.Conn

	// commands keeps RESET, RESOLVE and DELETE apart from each other, and from the start of a conversation. It comes before a record's lock.
	commands sync.Mutex
	// mu guards records, and the state and holder of each. It is the last lock, and is never held across a write.
	mu sync.Mutex
	// records is by channel and then by partner.
	records map[string]map[partner]*record
}

// New returns agents with no saved state.
func New(e *env.Env, objects *catalog.Catalog, connect func() *agent.Conn) *Agents {
	return &Agents{env: e, objects: objects, connect: connect, records: map[string]map[partner]*record{}}
}

// Load reads the saved state, and takes the batches in doubt out of sight again.
func (a *Agents) Load() error {
	var loaded []*record
	err := a.env.Journal.Recover().Load(store.Transfers, func(key, value []byte) error {
		r, err := a.decodeRecord(key, value)
		loaded = append(loaded, r)
		return err
	})
	for _, r := range loaded {
		if err == nil {
			a.add(r)
			err = r.retake()
		}
	}
	if err != nil {
		return fmt.Errorf("%w: a channel's saved state: %w", store.ErrDamaged, err)
	}
	return nil
}

// Close follows the end of every conversation. It returns the messages in doubt to their queues, where NPMCLASS(HIGH) can find them.
func (a *Agents) Close() {
	for _, r := range a.recordsOf("") {
		giveBack(a.env.Journal, r.items)
		r.items = nil
	}
}

func (a *Agents) add(r *record) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.records[r.channel] == nil {
		a.records[r.channel] = map[partner]*record{}
	}
	a.records[r.channel][r.partner] = r
}

func (a *Agents) drop(r *record) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.records[r.channel], r.partner)
	if len(a.records[r.channel]) == 0 {
		delete(a.records, r.channel)
	}
}

// recordsOf returns those of a channel, or with "" of every channel.
func (a *Agents) recordsOf(channel string) []*record {
	a.mu.Lock()
	defer a.mu.Unlock()
	found := slices.Collect(maps.Values(a.records[channel]))
	if channel == "" {
		for _, partners := range a.records {
			found = slices.AppendSeq(found, maps.Values(partners))
		}
	}
	return found
}

// Saved returns the saved state of a channel, or with "" of every channel, in order of name.
// One with no RemoteQMgr has only a ResetSequence, for a channel that has never run.
func (a *Agents) Saved(channel string) (all []Saved) {
	for _, r := range a.recordsOf(channel) {
		if s, _ := r.read(); s.stored {
			all = append(all, Saved{r.channel, r.sending, s.xmitQ, r.qmgrName, s.connName, s.position(), s.reset})
		}
	}
	slices.SortFunc(all, func(x, y Saved) int {
		return cmp.Or(cmp.Compare(x.Channel, y.Channel), cmp.Compare(x.RemoteQMgr, y.RemoteQMgr))
	})
	return all
}

// Reset is RESET CHANNEL. It takes effect when the channel next starts, so the channel may be running.
func (a *Agents) Reset(channel *attr.Object, next int64) mq.Result {
	if wrap := channel.Int(mq.MQIACH_SEQUENCE_NUMBER_WRAP); next < 1 || next > int64(wrap) {
		return mq.Failf(mq.MQRCCF_MSG_SEQ_NUMBER_ERROR, "SEQNUM must be from 1 to the channel's SEQWRAP, which is %d", wrap)
	}
	a.commands.Lock()
	defer a.commands.Unlock()
	records := a.recordsOf(channel.Name())
	if len(records) == 0 {
		records = []*record{{agents: a, channel: channel.Name(), partner: partner{sending: Sends(channel)}}}
		a.add(records[0])
	}
	for _, r := range records {
		if result := r.commit(a.env.Journal.Immediate(), func(s *state) { s.reset = next }); result.Failed() {
			return result
		}
	}
	return mq.OK
}

// Resolve is RESOLVE CHANNEL. It fails if the channel is running, and reports whether a batch was in doubt.
func (a *Agents) Resolve(channel string, commit bool) (resolved bool, _ mq.Result) {
	a.commands.Lock()
	defer a.commands.Unlock()
	for _, r := range a.recordsOf(channel) {
		switch s, holder := r.read(); {
		case holder != nil:
			return false, inUse(channel)
		case s.doubt.count == 0:
		case commit:
			return true, r.resolve(s.doubt.count, nil)
		default:
			return true, r.resolve(0, nil)
		}
	}
	return false, mq.OK
}

// Forget drops the state of a channel that is being deleted. It fails if the channel is running, or a batch is in doubt.
func (a *Agents) Forget(channel string) mq.Result {
	a.commands.Lock()
	defer a.commands.Unlock()
	records := a.recordsOf(channel)
	var changes store.Batch
	for _, r := range records {
		switch s, holder := r.read(); {
		case holder != nil:
			return inUse(channel)
		case s.doubt.count > 0:
			return mq.Failf(mq.MQRCCF_CHANNEL_INDOUBT, "it has a batch in doubt with %s; start it, or run RESOLVE CHANNEL('%s')", r.qmgrName, channel)
		}
		changes.Delete(store.Transfers, r.key())
	}
	if result := a.env.Journal.Apply(&changes); result.Failed() {
		return result
	}
	for _, r := range records {
		a.drop(r)
	}
	return mq.OK
}

func inUse(channel string) mq.Result {
	return mq.Failf(mq.MQRCCF_CHANNEL_IN_USE, "it is running; run STOP CHANNEL('%s') first", channel)
}
