package topic

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestSetAgreesWithMatchingEveryTopic(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var set Set
	held, mostSegments := map[string]bool{}, 0
	for step := range 6000 {
		topic := randomTopic(r, "a", "b", "é", "", "#", "+", "aé", "*", "\xff", "\x00")
		if shrinking := step/1000%3 == 2; shrinking && len(held) > 0 {
			topic = slices.Sorted(maps.Keys(held))[r.IntN(len(held))]
			set.Remove(topic)
			delete(held, topic)
		} else {
			set.Add(topic)
			held[topic] = true
		}
		if step%3 != 0 {
			continue
		}
		text, byCharacter := randomTopic(r, "a", "b", "é", "", "#", "+", "*", "a?", "*é", "%*", "\xfe"), r.IntN(2) == 0
		p, _ := Parse(text, byCharacter)
		var want []string
		for topic := range held {
			if p.Matches(topic) {
				want = append(want, topic)
			}
		}
		slices.Sort(want)
		if got := set.Matching(p); !slices.Equal(got, want) {
			t.Fatalf("step %d, %q (by character: %v): got %q, want %q", step, text, byCharacter, got, want)
		}
		mostSegments = max(mostSegments, len(set.segments))
	}
	if mostSegments < 3 || set.resets == 0 {
		t.Errorf("with %d segments and %d resets, merging and resetting were not both tried", mostSegments, set.resets)
	}
}

// shapes are patterns for the topic that numbered makes of N. Each matches that one alone, or none.
var shapes = []struct {
	format      string
	byCharacter bool
	matches     int
}{
	{"r/nN./#", false, 1}, {"r/nN./+", false, 1}, {"+/nN./v", false, 1}, {"#/nN./#", false, 1}, {"+/nN./+", false, 1},
	{"#/nN./v", false, 1}, {"r/+/wN", false, 0}, {"r/+", false, 0}, {"+/+/+/+", false, 0},
	{"r/nN.*", true, 1}, {"*nN./v", true, 1}, {"*nN.*", true, 1}, {"?/nN.??", true, 1}, {"r*nN.*v", true, 1},
}

func numbered(n int) string { return fmt.Sprintf("r/n%d./v", n) }

func shaped(format string, byCharacter bool, n int) *Pattern {
	p, _ := Parse(strings.ReplaceAll(format, "N", fmt.Sprint(n)), byCharacter)
	return p
}

func TestASearchLooksAtFewTopics(t *testing.T) {
	const size, mostEach = 2000, 2 * alwaysScanned
	for _, shape := range shapes {
		for _, growing := range []bool{false, true} {
			var set Set
			for n := 0; n < size && !growing; n++ {
				set.Add(numbered(n))
			}
			looked := 0
			for n := range size {
				set.Add(numbered(n))
				p := shaped(shape.format, shape.byCharacter, n)
				looked += len(set.candidates(p))
				if found := set.Matching(p); len(found) != shape.matches {
					t.Fatalf("%s, number %d: found %q", shape.format, n, found)
				}
			}
			if looked > mostEach*size || len(set.segments) > 8 {
				t.Errorf("%s (growing: %v): %d searches looked at %d topics, and left %d segments", shape.format, growing, size, looked, len(set.segments))
			}
		}
	}
}

func TestRemovedTopicsStopCostingSearches(t *testing.T) {
	const size = 2000
	var set Set
	for n := range size {
		set.Add(fmt.Sprint(n%3, "/", n))
	}
	p, _ := Parse("0/#", false)
	for range 2 * scansPerIndexing {
		for _, topic := range set.Matching(p) {
			set.Remove(topic)
		}
	}
	for range 2 * scansPerIndexing {
		set.Matching(p)
	}
	if looked := len(set.candidates(p)); looked != 0 {
		t.Errorf("a search of an emptied branch looks at %d topics", looked)
	}
}

func TestRemovedTopicsKeepNoMoreMemoryThanTheRest(t *testing.T) {
	var set Set
	for n := range 1000 {
		set.Add(fmt.Sprint(n))
	}
	for n := range 500 {
		long := fmt.Sprint(n, strings.Repeat("x", 10_000))
		set.Add(long)
		set.Remove(long)
	}
	var kept int64
	for _, m := range set.unindexed {
		kept += SetBytes(m.topic)
	}
	if kept > 2*set.bytes {
		t.Errorf("topics of %d bytes keep %d", set.bytes, kept)
	}
}

func TestASearchFindsWhatStaysWhileOthersComeAndGo(t *testing.T) {
	var set Set
	var group sync.WaitGroup
	for worker := range 4 {
		group.Go(func() {
			p, _ := Parse(fmt.Sprint("+/", worker, "/#"), false)
			for round := range 5 {
				var want []string
				for n := range 100 {
					want = append(want, fmt.Sprintf("%03d/%d/%d", n, worker, round))
					set.Add(want[n])
					if got := set.Matching(p); !slices.Equal(got, want) {
						t.Errorf("got %q, want %q", got, want)
						return
					}
				}
				for _, topic := range want {
					set.Remove(topic)
				}
			}
		})
	}
	group.Wait()
}
