package grant

import (
	"iter"
	"math/bits"
	"slices"
	"sort"
)

// ProfileSet holds profiles, and finds those that cover a name without trying each. The zero value is empty.
//
// It reads its sorted profiles as a trie, and leaves a branch as soon as no part of the name can follow it.
// That walk takes every asterisk for any text, so it passes too many, and Covers has the last word.
type ProfileSet struct{ sorted []string }

// Add adds a profile, unless it is there.
func (s *ProfileSet) Add(profile string) {
	if at, found := slices.BinarySearch(s.sorted, profile); !found {
		s.sorted = slices.Insert(s.sorted, at, profile)
	}
}

// Remove removes a profile, if it is there.
func (s *ProfileSet) Remove(profile string) {
	if at, found := slices.BinarySearch(s.sorted, profile); found {
		s.sorted = slices.Delete(s.sorted, at, at+1)
	}
}

// Covering yields the profiles that cover a name.
func (s *ProfileSet) Covering(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		search := profileSearch{name: name, yield: yield}
		search.walk(s.sorted, 0, 1)
	}
}

// offsets has a bit for each place in a name that the start of a profile may have reached.
type offsets uint64

// longestWalked is the longest name whose offsets fit. An object's name is shorter.
const longestWalked = 62

type profileSearch struct {
	name  string
	yield func(string) bool
}

// walk searches profiles whose first depth bytes are the same, and reports whether to go on.
func (s *profileSearch) walk(profiles []string, depth int, reached offsets) bool {
	for len(profiles) > 0 {
		first, branch := profiles[0], profiles[:1]
		if len(first) == depth || len(s.name) > longestWalked {
			if Covers(first, s.name) && !s.yield(first) {
				return false
			}
		} else {
			if branch = profiles; profiles[len(profiles)-1][depth] != first[depth] {
				branch = profiles[:sort.Search(len(profiles), func(i int) bool { return profiles[i][depth] > first[depth] })]
			}
			if next := s.step(first[:depth+1], reached); next != 0 && !s.walk(branch, depth+1, next) {
				return false
			}
		}
		profiles = profiles[len(branch):]
	}
	return true
}

// step returns where the last byte of a profile's start leads.
func (s *profileSearch) step(start string, reached offsets) (next offsets) {
	last := start[len(start)-1]
	switch {
	case last == '*':
		return ^offsets(0) << bits.TrailingZeros64(uint64(reached))
	case last == '.' && len(start) > 1 && start[len(start)-2] == '*': // ** may stand for no qualifier, and so for no dot
		return reached
	}
	for ; reached != 0; reached &= reached - 1 {
		at := bits.TrailingZeros64(uint64(reached))
		if at > len(s.name) {
			break
		}
		// A dot may also meet the name's end, for a ** that follows.
		if at == len(s.name) && last == '.' || at < len(s.name) && (last == '?' || last == s.name[at]) {
			next |= 1 << (at + 1)
		}
	}
	return next
}
