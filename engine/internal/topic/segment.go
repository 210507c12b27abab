package topic

import (
	"index/suffixarray"
	"slices"
	"strings"
	"unicode/utf8"
)

// segment finds, among some members of a Set, those whose framed topics contain a fragment.
//
// A topic's frame is opening, the topic, closing, with its number of levels at each end. So every level lies between
// slashes, and a fragment can also ask for the start, the end or the depth. A topic that imitates a frame only adds candidates.
type segment struct {
	members []*member
	// ends holds the offset in the text after each member's frame.
	ends []int
	text *suffixarray.Index
}

const (
	opening = "\x00/"
	closing = "/\x00"
)

func depthMark(levels int) byte { return byte(levels) }

func newSegment(members []*member) *segment {
	length := 0
	for _, m := range members {
		length += 1 + len(opening) + len(m.topic) + len(closing) + 1
	}
	text, ends := make([]byte, 0, length), make([]int, len(members))
	for i, m := range members {
		depth := depthMark(1 + strings.Count(m.topic, "/"))
		text = append(append(text, depth), opening...)
		text = append(append(text, m.topic...), closing...)
		text = append(text, depth)
		ends[i] = len(text)
	}
	return &segment{members, ends, suffixarray.New(text)}
}

// appendCandidates appends the members that have the rarest of the fragments.
func (g *segment) appendCandidates(found []*member, fragments [][]byte) []*member {
	// The suffix array cannot count, so each fragment is asked for ever more occurrences until one runs out.
	for most := 4; most <= len(g.members); most *= 4 {
		for _, fragment := range fragments {
			if offsets := g.text.Lookup(fragment, most); len(offsets) < most {
				return g.appendOwners(found, offsets)
			}
		}
	}
	return append(found, g.members...)
}

// appendOwners appends, once each, the members in whose frames the offsets lie.
func (g *segment) appendOwners(found []*member, offsets []int) []*member {
	slices.Sort(offsets)
	end := 0
	for _, offset := range offsets {
		if offset >= end {
			i, _ := slices.BinarySearch(g.ends, offset+1)
			found, end = append(found, g.members[i]), g.ends[i]
		}
	}
	return found
}

// fragments returns texts, none empty, that the frame of every matching topic contains.
func (p *Pattern) fragments() [][]byte {
	if p.characters != nil {
		return characterFragments(p.characters)
	}
	return levelFragments(p.levelPath())
}

func levelFragments(p path[string]) (fragments [][]byte) {
	var depth []byte
	if !slices.Contains(p.items[p.literal:], anyLevels) {
		depth = []byte{depthMark(len(p.items))}
	}
	fragment := slices.Concat(depth, []byte(opening))
	for i, level := range p.items {
		if p.isOne(i) || p.isMany(i) {
			fragments, fragment = append(fragments, fragment), []byte("/")
		} else {
			fragment = append(append(fragment, level...), '/')
		}
	}
	return append(fragments, slices.Concat(fragment, []byte(closing[1:]), depth))
}

func characterFragments(characters []rune) (fragments [][]byte) {
	fragment := []byte(opening)
	for _, c := range characters {
		// RuneError matches any byte that is not UTF-8.
		if c != oneCharacter && c != anyCharacters && c != utf8.RuneError {
			fragment = utf8.AppendRune(fragment, c)
		} else if fragment != nil {
			fragments, fragment = append(fragments, fragment), nil
		}
	}
	return append(fragments, append(fragment, closing...))
}
