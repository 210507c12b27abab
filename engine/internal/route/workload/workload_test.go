package workload

import (
	"strings"
	"testing"
)

const anyNumber = 999_999_999

func members(names string) (candidates []Candidate) {
	for _, name := range strings.Split(names, "") {
		candidates = append(candidates, Candidate{Member: name, Channel: "TO." + name, State: Available, Weight: 50})
	}
	return candidates
}

// choices also checks that Explain foretells each one.
func choices(t *testing.T, b *Balancer, candidates []Candidate, maxChannels, count int) (got string) {
	t.Helper()
	for range count {
		foretold, _ := b.Explain(candidates, maxChannels)
		chosen := b.Choose(candidates, maxChannels)
		if foretold != chosen {
			t.Fatalf("after %s, Explain gave %d and Choose %d", got, foretold, chosen)
		}
		got += candidates[chosen].Member
	}
	return got
}

func TestRulesApplyInOrder(t *testing.T) {
	for name, c := range map[string]struct {
		change func(a, b *Candidate)
		// want is six choices from A, B and C, and whyNotC the reason for dropping C.
		want, whyNotC string
	}{
		"equals take turns":               {func(_, _ *Candidate) {}, "ABCABC", ""},
		"channel rank before queue rank":  {func(a, b *Candidate) { a.ChannelRank, b.QueueRank = 1, 9 }, "AAAAAA", "channel's CLWLRANK is 0, and that of A is 1"},
		"rank waits for a member":         {func(a, _ *Candidate) { a.QueueRank, a.State = 1, Retrying }, "AAAAAA", "its CLWLRANK"},
		"rank before put-disabled":        {func(a, _ *Candidate) { a.QueueRank, a.PutDisabled = 1, true }, "AAAAAA", "its CLWLRANK"},
		"put-disabled before local":       {func(a, _ *Candidate) { a.Preferred, a.PutDisabled = true, true }, "BCBCBC", ""},
		"local before suspended":          {func(a, _ *Candidate) { a.Preferred, a.Suspended = true, true }, "AAAAAA", "CLWLUSEQ"},
		"suspended":                       {func(a, _ *Candidate) { a.Suspended = true }, "BCBCBC", ""},
		"priority fails over":             {func(a, b *Candidate) { a.QueuePriority, a.State, b.QueuePriority = 9, Retrying, 5 }, "BBBBBB", "its CLWLPRTY"},
		"channel before queue priority":   {func(a, b *Candidate) { a.QueuePriority, b.ChannelPriority = 9, 1 }, "BBBBBB", "channel's CLWLPRTY"},
		"NETPRTY ignores other members":   {func(a, _ *Candidate) { a.NetworkPriority = 9 }, "ABCABC", ""},
		"NETPRTY picks among one's ways":  {func(a, _ *Candidate) { a.Member, a.NetworkPriority = "C", 9 }, "CBCBCB", "TO.A has a higher NETPRTY"},
		"stopped and retrying are passed": {func(a, b *Candidate) { a.State, b.State = Stopped, Retrying }, "CCCCCC", ""},
	} {
		var b Balancer
		candidates := members("ABC")
		c.change(&candidates[0], &candidates[1])
		_, verdicts := b.Explain(candidates, anyNumber)
		if why := verdicts[2].Dropped; !strings.Contains(why, c.whyNotC) || (why == "") != (c.whyNotC == "") {
			t.Errorf("%s: C is dropped because %q, want %q", name, why, c.whyNotC)
		}
		if got := choices(t, &b, candidates, anyNumber, 6); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestWeightsGiveShares(t *testing.T) {
	candidates := members("ABC")
	candidates[0].Weight, candidates[1].Weight, candidates[2].Weight = 10, 30, 60
	got := choices(t, new(Balancer), candidates, anyNumber, 1000)
	for _, c := range candidates {
		if count := strings.Count(got, c.Member); count != int(c.Weight)*10 {
			t.Errorf("%s has weight %d, and got %d of 1000", c.Member, c.Weight, count)
		}
	}
}

func TestAMemberThatReturnsIsOwedNoBacklog(t *testing.T) {
	var b Balancer
	choices(t, &b, members("AB"), anyNumber, 100)
	if got := choices(t, &b, members("ABC"), anyNumber, 7); got != "CABCABC" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyTheChannelsUsedLastAreKept(t *testing.T) {
	if got := choices(t, new(Balancer), members("ABCD"), 2, 6); got != "ABABAB" {
		t.Errorf("got %s", got)
	}
}
