package grant

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAProfileSetFindsWhatTryingEachProfileWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(parts ...string) (text string) {
		for range 1 + random.IntN(7) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	var set ProfileSet
	held, covered := map[string]bool{}, 0
	for range 2000 {
		profile := draw("A", "B", "/", ".", ".", "?", "*", "**", ".**", "**.")
		if CheckProfile(profile).Failed() {
			continue
		}
		if held[profile] = random.IntN(4) > 0; held[profile] {
			set.Add(profile)
		} else {
			set.Remove(profile)
		}
	}
	names := []string{"", "*", strings.Repeat("A", longestFollowed), strings.Repeat("A.", longestFollowed/2) + "B"}
	for range 500 {
		names = append(names, draw("A", "B", "/", ".", "AB"))
	}
	for _, name := range names {
		var want []string
		for profile, in := range held {
			if in && Covers(profile, name) {
				want = append(want, profile)
			}
		}
		slices.Sort(want)
		if got := slices.Sorted(set.Covering(name)); !slices.Equal(got, want) {
			t.Fatalf("%q is covered by %q, want %q", name, got, want)
		}
		covered += len(want)
	}
	if covered < len(names) {
		t.Errorf("only %d profiles covered a name, which shows too little", covered)
	}
	for profile, in := range held {
		if set.Has(profile) != in {
			t.Errorf("Has(%q) is %v", profile, !in)
		}
		set.Remove(profile)
	}
	if left := len(set.root.children); left > 0 {
		t.Errorf("an empty set keeps %d branches", left)
	}
}
