package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func rate(name string, value float64) score { return score{name, sample{rate: value}} }

func TestTargetIsAgainstTheBestPeer(t *testing.T) {
	for _, c := range []struct {
		emcue          float64
		allRan         bool
		ratio, verdict string
	}{{800, true, "4.00× nats", "yes"}, {790, true, "3.95× nats", "NO"}, {900, false, "4.50× nats", "not judged"}} {
		got := judgeAgainstPeers([]score{rate("emcue", c.emcue), rate("emcue-socket", 300), rate("redis", 100), rate("nats", 200)}, 4, c.allRan)[0]
		if got.ratio != c.ratio || got.verdict != c.verdict {
			t.Errorf("%+v gave %+v", c, got)
		}
	}
}

func TestRoundsRotateAndGiveTheMedian(t *testing.T) {
	var order []string
	scripted := func(name string, rates ...float64) contender {
		return contender{name, func() (trial, error) {
			return func() (s sample, err error) {
				order = append(order, name)
				s.rate, rates = rates[0], rates[1:]
				return s, nil
			}, nil
		}}
	}
	l := lab{options: options{rounds: 3, systems: patterns{"a", "b"}}}
	scores, err := l.compare(scripted("a", 90, 1, 5), scripted("b", 2, 30, 3), scripted("left out"))
	if err != nil || !slices.Equal(scores, []score{rate("a", 5), rate("b", 3)}) || strings.Join(order, "") != "abbaab" {
		t.Errorf("got %v, %v in the order %v", scores, err, order)
	}
}

func TestStaleReplyFailsTheTrial(t *testing.T) {
	var first []byte
	r := requester{noise: make([]byte, noiseSize+bodySize), body: make([]byte, bodySize), trip: func(request []byte) ([]byte, error) {
		if first == nil {
			first = slices.Clone(request)
		}
		return first, nil
	}}
	if _, err := r.step(); err != nil {
		t.Fatal(err)
	}
	if _, err := r.step(); err == nil {
		t.Error("the first reply was accepted for the second request")
	}
}

func TestPageKeepsItsProseAndReplacesItsFigures(t *testing.T) {
	read := func(file string) string {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	folder := t.TempDir()
	file := filepath.Join(folder, "performance.md")
	if err := os.WriteFile(file, []byte(read("../docs/internals/performance.md")), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, value := range []float64{987_654_321, 123_456_789} {
		if err := writePage(file, []result{{workload{title: "a < b", charted: true}, rateRows([]score{rate("emcue", value)})}}, ""); err != nil {
			t.Fatal(err)
		}
	}
	page := read(file)
	if !strings.Contains(page, "123,000,000 trips/s") || strings.Contains(page, "988,000,000") || !strings.Contains(page, "## Method") {
		t.Errorf("the page became:\n%s", page)
	}
	if err := xml.Unmarshal([]byte(read(filepath.Join(folder, "performance.svg"))), new(struct{})); err != nil {
		t.Error(err)
	}
}
