package grant

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// ProfileSet holds profiles, and finds those that cover a name without trying each. The zero value is empty.
//
// It is a radix tree, and a search leaves a branch as soon as no part of the name can follow it.
// The search takes every asterisk for any text, so it passes too many, and Covers has the last word.
type ProfileSet struct{ root profileNode }

// profileNode holds the profiles that begin with start. Below the root it is held, or has two children or more.
type profileNode struct {
	start string
	held  bool // start is itself a profile
	// keys has, for each child, the byte that follows start.
	keys     []byte
	children []*profileNode
}

func (n *profileNode) adopt(child *profileNode) {
	n.keys, n.children = append(n.keys, child.start[len(n.start)]), append(n.children, child)
}

// Add adds a profile, unless it is there.
func (s *ProfileSet) Add(profile string) {
	n := &s.root
	for n.start != profile {
		at := slices.Index(n.keys, profile[len(n.start)])
		if at < 0 {
			n.adopt(&profileNode{start: profile, held: true})
			return
		}
		child, shared := n.children[at], len(n.start)
		for shared < min(len(profile), len(child.start)) && profile[shared] == child.start[shared] {
			shared++
		}
		if shared < len(child.start) {
			n.children[at] = &profileNode{start: profile[:shared]}
			n.children[at].adopt(child)
		}
		n = n.children[at]
	}
	n.held = true
}

// Has reports whether a profile is there.
func (s *ProfileSet) Has(profile string) bool {
	n := &s.root
	for len(n.start) < len(profile) {
		at := slices.Index(n.keys, profile[len(n.start)])
		if at < 0 {
			return false
		}
		n = n.children[at]
	}
	return n.held && n.start == profile
}

// Remove removes a profile, if it is there.
func (s *ProfileSet) Remove(profile string) { s.root.remove(profile) }

func (n *profileNode) remove(profile string) {
	if n.start == profile {
		n.held = false
		return
	}
	at := slices.Index(n.keys, profile[len(n.start)])
	if at < 0 || !strings.HasPrefix(profile, n.children[at].start) {
		return
	}
	child := n.children[at]
	child.remove(profile)
	switch {
	case child.held:
	case len(child.children) == 0:
		n.keys, n.children = slices.Delete(n.keys, at, at+1), slices.Delete(n.children, at, at+1)
	case len(child.children) == 1:
		n.children[at] = child.children[0]
	}
}

// Covering yields the profiles that cover a name, in no useful order.
func (s *ProfileSet) Covering(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		search := profileSearch{name: name, yield: yield, qualifiers: 1 | 1<<(len(name)+1)}
		for at := range len(name) {
			if name[at] == '.' {
				search.qualifiers |= 1 << (at + 1)
			}
		}
		search.walk(&s.root, 0, 1)
	}
}

// offsets has a bit for each of some places in a name.
type offsets uint64

// longestFollowed is the longest name whose offsets fit. An object's name is shorter, and for a longer one every profile is tried.
const longestFollowed = 62

type profileSearch struct {
	name string
	// qualifiers is where each begins, and where one more would.
	qualifiers offsets
	yield      func(string) bool
}

// walk searches a node, the first depth bytes of whose start may have reached some offsets. It reports whether to go on.
func (s *profileSearch) walk(n *profileNode, depth int, reached offsets) bool {
	for ; depth < len(n.start); depth++ {
		reached = s.step(n.start[:depth], n.start[depth], reached)
		if reached == 0 {
			return true
		}
	}
	if n.held && Covers(n.start, s.name) && !s.yield(n.start) {
		return false
	}
	for i, key := range n.keys {
		if next := s.step(n.start, key, reached); next != 0 && !s.walk(n.children[i], depth+1, next) {
			return false
		}
	}
	return true
}

// step returns where one more byte of a profile leads.
func (s *profileSearch) step(before string, c byte, reached offsets) (next offsets) {
	switch {
	case len(s.name) > longestFollowed:
		return reached
	case c == '*':
		return ^offsets(0) << bits.TrailingZeros64(uint64(reached))
	case c == '.' && strings.HasSuffix(before, "*"): // ** may stand for no qualifier, and then takes no dot
		return reached & s.qualifiers
	case c == '.':
		return reached << 1 & s.qualifiers
	}
	for reached &= 1<<len(s.name) - 1; reached != 0; reached &= reached - 1 {
		if at := bits.TrailingZeros64(uint64(reached)); c == '?' || c == s.name[at] {
			next |= 1 << (at + 1)
		}
	}
	return next
}
