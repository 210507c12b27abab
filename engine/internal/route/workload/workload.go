// Package workload is IBM's cluster workload algorithm: it chooses which instance of a cluster queue gets a message.
//
// Each rule in turn drops the candidates that score less than the best, so one always remains. Those that pass every rule take turns.
package workload

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

// State is how usable the channel to a candidate is. A higher state is preferred.
type State int32

// The states.
const (
	Stopped State = iota
	Retrying
	// Available is a channel that is running or inactive, or none at all.
	Available
)

func (s State) String() string { return [...]string{"stopped", "retrying", "available"}[s] }

// Candidate is an instance of a queue or a queue manager alias, with one channel that reaches it.
type Candidate struct {
	Member, Channel string
	// Local marks this queue manager's own instance, and Preferred one that is used whenever it can be.
	Local, Preferred       bool
	PutDisabled, Suspended bool
	State                  State

	ChannelRank, QueueRank, ChannelPriority, QueuePriority, NetworkPriority int32
	// Weight is 1 to 99.
	Weight int32
}

// Verdict says what the algorithm makes of a candidate.
type Verdict struct {
	Member, Channel string
	// Chosen marks the one whose turn it is.
	Chosen bool
	// Dropped is why it gets no messages, or "" if it has its turns.
	Dropped string
}

type rule struct {
	score func(*Candidate) int32
	why   func(dropped, best *Candidate) string
	// perMember compares only the channels that lead to one queue manager.
	perMember bool
}

func highest(attribute string, score func(*Candidate) int32) rule {
	return rule{score: score, why: func(dropped, best *Candidate) string {
		return fmt.Sprintf("its %s is %d, and that of %s is %d", attribute, score(dropped), best.Member, score(best))
	}}
}

func unless(why string, holds func(*Candidate) bool) rule {
	return rule{why: func(_, _ *Candidate) string { return why }, score: func(c *Candidate) int32 {
		if holds(c) {
			return 0
		}
		return 1
	}}
}

// rules are in IBM's order. Ranks come before the channel's state, so they wait for a member that is away; priorities come after it, so they fail over.
var rules = []rule{
	highest("channel's CLWLRANK", func(c *Candidate) int32 { return c.ChannelRank }),
	highest("CLWLRANK", func(c *Candidate) int32 { return c.QueueRank }),
	unless("it has PUT(DISABLED)", func(c *Candidate) bool { return c.PutDisabled }),
	unless("the local instance is preferred, as with CLWLUSEQ(LOCAL)", func(c *Candidate) bool { return !c.Preferred }),
	unless("its queue manager is suspended", func(c *Candidate) bool { return c.Suspended }),
	{
		score: func(c *Candidate) int32 { return int32(c.State) },
		why:   func(dropped, _ *Candidate) string { return "its channel is " + dropped.State.String() },
	},
	{
		score: func(c *Candidate) int32 { return c.NetworkPriority }, perMember: true,
		why: func(_, best *Candidate) string { return "channel " + best.Channel + " has a higher NETPRTY" },
	},
	highest("channel's CLWLPRTY", func(c *Candidate) int32 { return c.ChannelPriority }),
	highest("CLWLPRTY", func(c *Candidate) int32 { return c.QueuePriority }),
}

func (r *rule) group(c *Candidate) string {
	if r.perMember {
		return c.Member
	}
	return ""
}

// apply returns the positions, out of kept, that pass. verdicts may be nil.
func (r *rule) apply(candidates []Candidate, kept []int, verdicts []Verdict) []int {
	best := map[string]*Candidate{}
	for _, i := range kept {
		c := &candidates[i]
		if rival := best[r.group(c)]; rival == nil || r.score(c) > r.score(rival) {
			best[r.group(c)] = c
		}
	}
	return slices.DeleteFunc(kept, func(i int) bool {
		c := &candidates[i]
		rival := best[r.group(c)]
		beaten := r.score(c) < r.score(rival)
		if beaten && verdicts != nil {
			verdicts[i].Dropped = r.why(c, rival)
		}
		return beaten
	})
}

// Balancer remembers whose turn it is. As in IBM MQ the turns belong to channels, and all queues share them. Its zero value is ready.
type Balancer struct {
	mu      sync.Mutex
	turns   map[way]turn
	choices int64
}

type way struct{ member, channel string }

// turn is a channel's record. due grows at each use, by less for a heavier channel, and last is the number of the last choice of it.
type turn struct{ due, last int64 }

// stride is what one use adds to the due of a channel of weight 1.
const stride = 1 << 24

func (c *Candidate) way() way { return way{c.Member, c.Channel} }

// Choose returns the position of the candidate for one message, and moves the turn on. maxChannels is CLWLMRUC.
func (b *Balancer) Choose(candidates []Candidate, maxChannels int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := b.eligible(candidates, maxChannels, nil)
	chosen := b.next(candidates, kept)
	if b.turns == nil {
		b.turns = map[way]turn{}
	}
	// Catching up is stored for all, or one that has been away would stay just behind the leader, and get every message.
	floor := b.floor(candidates, kept)
	for _, i := range kept {
		t := b.turns[candidates[i].way()]
		t.due = max(t.due, floor)
		if i == chosen {
			b.choices++
			t.last = b.choices
			if len(kept) > 1 { // with no rival it has taken nobody's turn
				t.due += candidates[i].step()
			}
		}
		b.turns[candidates[i].way()] = t
	}
	return chosen
}

// ChooseFor is Choose for one of several messages that must go the same way. While the same candidates pass the rules, a key gives the same one.
func (b *Balancer) ChooseFor(key uint32, candidates []Candidate, maxChannels int) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	kept := b.eligible(candidates, maxChannels, nil)
	slices.Sort(kept)
	var total uint32
	for _, i := range kept {
		total += candidates[i].weight()
	}
	at := 0
	for share := key % total; share >= candidates[kept[at]].weight(); at++ {
		share -= candidates[kept[at]].weight()
	}
	return kept[at]
}

// Explain returns what Choose would, with a verdict on each candidate, and moves nothing.
func (b *Balancer) Explain(candidates []Candidate, maxChannels int) (int, []Verdict) {
	verdicts := make([]Verdict, len(candidates))
	for i := range candidates {
		verdicts[i] = Verdict{Member: candidates[i].Member, Channel: candidates[i].Channel}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	chosen := b.next(candidates, b.eligible(candidates, maxChannels, verdicts))
	verdicts[chosen].Chosen = true
	return chosen, verdicts
}

func (c *Candidate) weight() uint32 { return uint32(max(c.Weight, 1)) }

func (c *Candidate) step() int64 { return stride / int64(c.weight()) }

// eligible returns the positions of the candidates that take turns.
func (b *Balancer) eligible(candidates []Candidate, maxChannels int, verdicts []Verdict) []int {
	kept := make([]int, len(candidates))
	for i := range kept {
		kept[i] = i
	}
	for i := 0; i < len(rules) && len(kept) > 1; i++ {
		kept = rules[i].apply(candidates, kept, verdicts)
	}
	if len(kept) <= maxChannels {
		return kept
	}
	slices.SortStableFunc(kept, func(x, y int) int {
		return cmp.Compare(b.turns[candidates[y].way()].last, b.turns[candidates[x].way()].last)
	})
	channels := 0
	return slices.DeleteFunc(kept, func(i int) bool {
		if candidates[i].Local {
			return false
		}
		if channels++; channels > maxChannels && verdicts != nil {
			verdicts[i].Dropped = fmt.Sprintf("CLWLMRUC allows only the %d channels that were used last", maxChannels)
		}
		return channels > maxChannels
	})
}

// floor is the least due that counts, so that a channel which is new or has been away is owed no backlog of turns.
func (b *Balancer) floor(candidates []Candidate, kept []int) int64 {
	floor := int64(math.MinInt64)
	for _, i := range kept {
		floor = max(floor, b.turns[candidates[i].way()].due-candidates[i].step())
	}
	return floor
}

// next returns the candidate that is due first and, of several, the one that was used longest ago.
func (b *Balancer) next(candidates []Candidate, kept []int) int {
	floor := b.floor(candidates, kept)
	return slices.MinFunc(kept, func(x, y int) int {
		p, q := b.turns[candidates[x].way()], b.turns[candidates[y].way()]
		return cmp.Or(cmp.Compare(max(p.due, floor), max(q.due, floor)), cmp.Compare(p.last, q.last))
	})
}
