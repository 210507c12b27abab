package topic

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Set holds topics, and finds those that a pattern matches. The zero value is empty, and any goroutine may use it.
//
// A tree would have to try every branch for a pattern that starts with a wildcard. So the topics are searched as text,
// for the rarest of the pattern's fragments, and only those that have it are matched.
//
// Each topic is either unindexed or in one segment. Segments never change, and each is over twice as long as the next,
// so there are few, and a topic is indexed again only a few times. Add and Remove never wait for indexing.
type Set struct {
	// indexing lets one search at a time make a segment. It comes before mu.
	indexing sync.Mutex

	mu      sync.Mutex
	members map[string]*member
	contents
	// scanned counts the unindexed members that searches have looked at.
	scanned int
	// bytes weighs the members by SetBytes. stale weighs those removed since the last reset, and again each time that a search meets one.
	bytes, stale int64
	// resets tells a search that the segment which it has made is no longer wanted.
	resets int
}

// contents can be read without a lock once it has been copied, because its slices are only appended to or replaced.
type contents struct {
	segments  []*segment
	unindexed []*member
}

type member struct {
	topic   string
	removed atomic.Bool
}

const (
	// scansPerIndexing is about how many times longer it takes to index a topic than to match it.
	// Waiting for so many scans spares the index to those who seldom search.
	scansPerIndexing = 8
	// alwaysScanned is how many topics are not worth a segment.
	alwaysScanned = 16
)

// SetBytes returns about how much memory a topic takes in a Set that has been searched.
func SetBytes(topic string) int64 {
	const perMember, perByte = 120, 5
	return int64(perMember + perByte*len(topic))
}

// Add does nothing if the set has the topic.
func (s *Set) Add(topic string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.members[topic] != nil {
		return
	}
	if s.members == nil {
		s.members = map[string]*member{}
	}
	m := &member{topic: topic}
	s.members[topic], s.unindexed = m, append(s.unindexed, m)
	s.bytes += SetBytes(topic)
}

// Remove does nothing if the set lacks the topic.
func (s *Set) Remove(topic string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.members[topic]; m != nil {
		m.removed.Store(true)
		delete(s.members, topic)
		s.bytes -= SetBytes(topic)
		s.countStale(SetBytes(topic))
	}
}

// Include is Add or, if wanted is false, Remove.
func (s *Set) Include(topic string, wanted bool) {
	if wanted {
		s.Add(topic)
	} else {
		s.Remove(topic)
	}
}

// countStale drops the segments once their removed members have cost as much, in memory or time, as the rest. It needs mu.
func (s *Set) countStale(bytes int64) {
	s.stale += bytes
	if s.stale > s.bytes {
		s.contents, s.scanned, s.stale = contents{unindexed: s.remaining()}, 0, 0
		s.resets++
	}
}

// remaining returns the members that have not been removed.
func (c contents) remaining() []*member {
	all := slices.Clone(c.unindexed)
	for _, g := range c.segments {
		all = append(all, g.members...)
	}
	return slices.DeleteFunc(all, func(m *member) bool { return m.removed.Load() })
}

// Matching returns the topics that a pattern matches, in order. One that is added or removed meanwhile may or may not be among them.
func (s *Set) Matching(p *Pattern) (found []string) {
	var removed int64
	for _, m := range s.candidates(p) {
		if m.removed.Load() {
			removed += SetBytes(m.topic)
		} else if p.Matches(m.topic) {
			found = append(found, m.topic)
		}
	}
	slices.Sort(found)
	if removed > 0 {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.countStale(removed)
	}
	return found
}

// candidates returns members among which are all that the pattern matches.
func (s *Set) candidates(p *Pattern) []*member {
	if !p.Wild() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if m := s.members[p.Stem()]; m != nil {
			return []*member{m}
		}
		return nil
	}
	c := s.searchable()
	found := slices.Clip(c.unindexed)
	if len(c.segments) > 0 {
		fragments := p.fragments()
		for _, g := range c.segments {
			found = g.appendCandidates(found, fragments)
		}
	}
	return found
}

// searchable returns the contents, first indexing them if that will pay.
func (s *Set) searchable() contents {
	s.indexing.Lock()
	defer s.indexing.Unlock()
	s.mu.Lock()
	c, resets := s.contents, s.resets
	s.scanned += len(c.unindexed)
	pays := len(c.unindexed) > alwaysScanned && s.scanned > scansPerIndexing*len(c.unindexed)
	s.mu.Unlock()
	if !pays {
		return c
	}
	segments := c.indexed()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.resets == resets {
		s.contents, s.scanned = contents{segments, slices.Clone(s.unindexed[len(c.unindexed):])}, 0
	}
	return contents{segments: segments}
}

// indexed returns segments for all the contents. The unindexed members share one with the shortest that there were.
func (c contents) indexed() []*segment {
	kept, length := len(c.segments), len(c.unindexed)
	for kept > 0 && len(c.segments[kept-1].members) <= 2*length {
		kept--
		length += len(c.segments[kept].members)
	}
	return append(slices.Clip(c.segments[:kept]), newSegment(contents{c.segments[kept:], c.unindexed}.remaining()))
}
