package channel

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"slices"
	"sync"

	"github.com/emcue-mq/emcue/internal/mq"
)

// order is by name, except in a group. There the channels of weight 0 come first, and the others are drawn by weight.
func (r *Route) order() []*definition {
	if !r.balanced {
		return r.channels
	}
	var fixed, weighted []*definition
	seed := hostSeed()
	for _, channel := range r.channels {
		if channel.Weight == 0 {
			fixed = append(fixed, channel)
			continue
		}
		weighted = append(weighted, channel)
		if channel.Affinity == mq.MQCAFTY_NONE {
			seed = rand.Uint64()
		}
	}
	draw(weighted, rand.New(rand.NewPCG(seed, 0)))
	demotions.Lock()
	defer demotions.Unlock()
	slices.SortStableFunc(weighted, func(a, b *definition) int { return cmp.Compare(demotions.when[a.CD], demotions.when[b.CD]) })
	return append(fixed, weighted...)
}

// hostSeed makes every process on a machine prefer the same channels.
var hostSeed = sync.OnceValue(func() uint64 {
	name, _ := os.Hostname() // any seed will do
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(name))
	return hash.Sum64()
})

// draw shuffles so that each channel's chance of coming next is in proportion to its weight.
func draw(channels []*definition, random *rand.Rand) {
	arrival := make(map[*definition]float64, len(channels))
	for _, channel := range channels {
		arrival[channel] = random.ExpFloat64() / float64(channel.Weight)
	}
	slices.SortStableFunc(channels, func(a, b *definition) int { return cmp.Compare(arrival[a], arrival[b]) })
}

const maxDemotions = 10_000

// demotions numbers the failures of preferred channels in this process.
var demotions struct {
	sync.Mutex
	when  map[mq.CD]uint64
	count uint64
}

// demote moves a preferred channel that has failed to the end, so that later connects stay with the one that worked.
func (r *Route) demote(channel *definition) {
	if !r.balanced || channel.Weight == 0 || channel.Affinity != mq.MQCAFTY_PREFERRED {
		return
	}
	demotions.Lock()
	defer demotions.Unlock()
	if demotions.when == nil || len(demotions.when) == maxDemotions {
		demotions.when = map[mq.CD]uint64{}
	}
	demotions.count++
	demotions.when[channel.CD] = demotions.count
}
