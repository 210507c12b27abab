package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/catalog"
	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// keptEpochs is how many of a sender's starts are remembered. The mailbox is cleared at each new one, so few can come again.
	keptEpochs = 16
	// maxAttempts is how many sendings of one batch are put together at once.
	maxAttempts = 3
	// maxSenders bounds the senders that are remembered, members or not.
	maxSenders = 4 * maxMembers
)

// receiver empties this member's mailbox. One goroutine at a time runs it.
type receiver struct {
	*Cluster
	// mu guards the map, and each expected, against the beats.
	mu      sync.Mutex
	senders map[string]*received
	// slow holds when each queue was last waited for in vain.
	slow map[*catalog.Object]time.Time

	// These last for one run. done is, by sender, the position through which frames are no longer needed.
	partial  map[string][]*assembly
	done     map[string]uint64
	clearDue bool
}

// received is how far a sender's messages have been delivered. It is stored in the commit that delivers them.
type received struct {
	qmid     string
	expected int64
	epochs   []epochEnd // the latest last
}

type epochEnd struct{ epoch, end int64 }

// assembly is the start of a batch.
type assembly struct {
	attempt, length int64
	parts           [][]byte
}

const (
	tagReceivedQMID store.Tag = iota + 1
	tagReceivedExpected
	tagReceivedEpoch // repeated, each before its tagReceivedEnd
	tagReceivedEnd
)

func newReceiver(c *Cluster) *receiver {
	return &receiver{Cluster: c, senders: map[string]*received{}, slow: map[*catalog.Object]time.Time{}}
}

func (r *receiver) load(name string, stored []byte) error {
	state, epoch := &received{}, int64(0)
	r.senders[name] = state
	return fields{
		tagReceivedQMID: &state.qmid, tagReceivedExpected: &state.expected, tagReceivedEpoch: &epoch,
		tagReceivedEnd: func(f store.Field) error { state.epochs = append(state.epochs, epochEnd{epoch, f.Int()}); return nil },
	}.read(stored)
}

func (s *received) encode() []byte {
	b := store.Builder{}.Text(tagReceivedQMID, s.qmid).Int(tagReceivedExpected, s.expected)
	for _, e := range s.epochs {
		b = b.Int(tagReceivedEpoch, e.epoch).Int(tagReceivedEnd, e.end)
	}
	return b
}

// endOf returns the number after the last that was delivered from an epoch, or 0.
func (s *received) endOf(epoch int64) int64 {
	if at := slices.IndexFunc(s.epochs, func(e epochEnd) bool { return e.epoch == epoch }); at >= 0 {
		return s.epochs[at].end
	}
	return 0
}

// after returns the state once a batch's messages before end have been delivered.
func (s *received) after(h *heading, end int64, ownQMID string) *received {
	next := *s
	if h.toQMID == ownQMID { // the numbers that an earlier queue manager of this name was sent say nothing of gaps
		next.qmid, next.expected = h.fromQMID, end
	}
	if h.count > 0 {
		next.epochs = slices.DeleteFunc(slices.Clone(s.epochs), func(e epochEnd) bool { return e.epoch == h.epoch })
		next.epochs = append(next.epochs[max(0, len(next.epochs)-keptEpochs+1):], epochEnd{h.epoch, end})
	}
	return &next
}

func (r *receiver) expectations() map[string]int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	expects := map[string]int64{}
	for name, state := range r.senders {
		if m := r.member(name); m != nil && m.known.Load().qmid == state.qmid {
			expects[name] = state.expected
		}
	}
	return expects
}

// run reads the mailbox from its start, since what has been delivered before is known by its numbers.
func (r *receiver) run(ctx context.Context) error {
	select {
	case <-r.admitted:
	case <-ctx.Done():
		return ctx.Err()
	}
	r.partial, r.done = map[string][]*assembly{}, map[string]uint64{}
	ticker := time.NewTicker(r.link.Beat() / 2)
	defer ticker.Stop()
	for position, uncleared := uint64(0), 0; ctx.Err() == nil; {
		item, err := r.link.Collect(ctx, position)
		if err == nil && item.Position != 0 {
			position, uncleared = item.Position, uncleared+len(item.Data)
			err = r.accept(ctx, item)
		}
		if err != nil {
			return err
		}
		if item.Position == 0 {
			select {
			case <-ctx.Done():
			case <-r.link.Mail():
			case <-ticker.C:
				r.clearDue = true
			}
		}
		if uncleared > window/4 { // so that a busy sender never waits for its window
			uncleared, r.clearDue = 0, true
			r.beatNow.raise()
		}
		if err := r.clearIfDue(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *receiver) clearIfDue(ctx context.Context) error {
	if !r.clearDue {
		return nil
	}
	for from, through := range r.done {
		if err := r.link.Clear(ctx, from, through); err != nil {
			return err
		}
		delete(r.done, from)
	}
	r.clearDue = false
	return nil
}

func (r *receiver) accept(ctx context.Context, item link.Item) (err error) {
	from := item.Member
	f, fault := decodeFrame(item.Data)
	if fault == nil && !mq.ValidName(from) {
		fault = errNoName
	}
	if fault != nil {
		r.Log.ClusterMalformed(from, fmt.Errorf("a frame: %w", fault))
	} else if state := r.stateOf(from); f.count == 0 || state.endOf(f.epoch) < f.end() {
		if data, whole := r.assemble(from, f); whole {
			err = r.acceptBatch(ctx, from, state, &f.heading, data)
		}
	}
	if err == nil && r.partial[from] == nil && from != "" {
		r.done[from] = item.Position
	}
	return err
}

func (r *receiver) stateOf(from string) *received {
	if state := r.senders[from]; state != nil {
		return state
	}
	return &received{}
}

// assemble returns the batch once it has its last part. It drops a part that is repeated, or that follows a lost one.
func (r *receiver) assemble(from string, f *frame) (data []byte, whole bool) {
	if f.count == 0 {
		return nil, true
	}
	attempts := r.partial[from]
	at := slices.IndexFunc(attempts, func(a *assembly) bool { return a.attempt == f.attempt })
	if at < 0 && f.offset == 0 {
		attempts = append(attempts[max(0, len(attempts)-maxAttempts+1):], &assembly{attempt: f.attempt})
		at, r.partial[from] = len(attempts)-1, attempts
	}
	if at < 0 || attempts[at].length != f.offset {
		return nil, false
	}
	a := attempts[at]
	a.parts, a.length = append(a.parts, f.data), a.length+int64(len(f.data))
	if a.length < f.total {
		return nil, false
	}
	delete(r.partial, from)
	return slices.Concat(a.parts...), true
}

func (r *receiver) acceptBatch(ctx context.Context, from string, state *received, h *heading, data []byte) error {
	messages, fault := transfer.Decode(data, h.count)
	if fault != nil {
		r.Log.ClusterMalformed(from, fmt.Errorf("a batch: %w", fault))
		return nil
	}
	if r.member(from) == nil { // or there would be no way back for a reply
		if err := r.lookUp(ctx, from); err != nil {
			return err
		}
	}
	expected, delivered := state.expected, state.endOf(h.epoch)
	if state.qmid != h.fromQMID {
		expected = 1
	}
	switch mine := h.toQMID == r.qmid; {
	case mine && h.first > expected:
		r.Log.ClusterGap(from, expected, h.first-1)
	case h.count == 0:
		return nil
	case mine && h.first < expected && delivered <= h.first:
		r.Log.ClusterRewind(from, h.first, expected)
	}
	r.clearDue = r.clearDue || delivered == 0
	if m := r.member(from); m != nil && delivered < h.end() {
		m.received.add(len(messages))
	}
	d := &delivery{receiver: r, from: from, heading: h, unit: r.Env.Journal.Immediate(), reached: max(h.first, delivered)}
	return d.run(ctx, messages)
}

// commit stores how far a batch has got, with the messages that have been delivered since the last.
func (d *delivery) commit() mq.Result {
	state, stale := d.stateOf(d.from).after(d.heading, d.reached, d.qmid), d.staleSender()
	d.unit.AddRecords(func(batch *store.Batch) {
		batch.Set(store.Cluster, storeKey(receivedKey, d.from), state.encode())
		if stale != "" {
			batch.Delete(store.Cluster, storeKey(receivedKey, stale))
		}
	})
	result := d.unit.Commit()
	if !result.Failed() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.senders[d.from] = state
		delete(d.senders, stale)
	}
	return result
}

// staleSender names one that is no member any more, if too many are remembered.
func (d *delivery) staleSender() string {
	if len(d.senders) >= maxSenders {
		for name := range d.senders {
			if name != d.from && !d.Knows(name) {
				return name
			}
		}
	}
	return ""
}
