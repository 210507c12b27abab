package history

import (
	"errors"
	"strconv"
	"strings"
	"testing"
)

// parse reads calls such as "a put Q 1", which follow one another in time. The first word names the connection.
// A verb ending in + is under syncpoint, a last word ? makes the outcome Unknown, and a get of no message is Empty.
// "a over" is when the queue manager finished with a, and a call that starts with & overlaps the one before.
func parse(script string) History {
	h := History{Subscribers: map[string][]string{"topic": {"Q", "R"}}, Connections: make([]Connection, 3)}
	for i := range h.Connections {
		h.Connections[i].Over = 1000
	}
	for i, line := range strings.Split(script, ",") {
		now := int64(10 * (i + 1))
		words := append(strings.Fields(strings.Trim(line, " &?")), "", "")
		connection := &h.Connections[words[0][0]-'a']
		verb, syncpoint := strings.CutSuffix(words[1], "+")
		c := Call{Verb: Verb(verb), Target: words[2], Syncpoint: syncpoint, Outcome: OK, Start: now, End: now + 5}
		c.Message, _ = strconv.ParseUint(words[3], 10, 64) // 0 if there is none
		if strings.Contains(line, "&") {
			c.Start -= 10
		}
		switch {
		case verb == "over":
			connection.Over = now
			continue
		case strings.HasSuffix(line, "?"):
			c.Outcome, c.End = Unknown, 0
		case c.Verb == Get && c.Message == 0:
			c.Outcome = Empty
		}
		connection.Calls = append(connection.Calls, c)
	}
	return h
}

func TestPossibleHistoriesAreAccepted(t *testing.T) {
	for name, script := range map[string]string{
		"in order":                           "a put Q 1, a put Q 2, b get Q 1, b get Q 2, b get Q",
		"overlapping puts, either way":       "a put Q 1, & b put Q 2, c get Q 2, c get Q 1",
		"an uncommitted put is passed":       "a put+ Q 1, b put Q 2, c get Q 2, a commit, c get Q 1",
		"a backout restores the place":       "a put Q 1, a put Q 2, b get+ Q 1, b backout, c get Q 1",
		"a unit gets its own put":            "a put+ Q 1, a put+ Q 2, a get+ Q 1, a commit, b get Q 2, b get Q",
		"an unknown put arrived late":        "a put Q 1 ?, b get Q, b get Q 1",
		"an unknown put did not arrive":      "a put Q 1 ?, a over, b get Q",
		"an unknown get took the message":    "a put Q 1, b get Q ?, b over, c get Q",
		"an unknown get hid it for a while":  "a put Q 1, b get Q ?, c get Q, b over, c get Q 1",
		"an unknown commit moved it":         "a put Q 1, b get+ Q 1, b put+ R 2, b commit ?, b over, c get Q, c get R 2",
		"an unknown commit did not move it":  "a put Q 1, b get+ Q 1, b put+ R 2, b commit ?, b over, c get Q 1, c get R",
		"a dead client's get is backed out":  "a put Q 1, b get+ Q 1, c get Q, b over, c get Q 1",
		"each subscriber gets a publication": "a put topic 1, b get Q 1, b get R 1, b get Q, b get R",
	} {
		if err := parse(script).Check(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestImpossibleHistoriesAreRejected(t *testing.T) {
	for name, script := range map[string]string{
		"lost":                               "a put Q 1, b get Q",
		"duplicated":                         "a put Q 1, b get Q 1, c get Q 1",
		"reordered":                          "a put Q 1, b put Q 2, c get Q 2, c get Q 1",
		"reordered by commits":               "a put+ Q 1, b put Q 2, a commit, c get Q 2, c get Q 1",
		"reordered by a backout":             "a put Q 1, a put Q 2, b get+ Q 1, b backout, c get Q 2",
		"reordered by a unit's own put":      "b put Q 1, a put+ Q 2, a get+ Q 2, a commit",
		"duplicated by a unit's own get":     "a put+ Q 1, a get+ Q 1, a commit, b get Q 1",
		"never put":                          "a get Q 1",
		"seen before its commit":             "a put+ Q 1, b get Q 1, a commit",
		"seen after its backout":             "a put+ Q 1, a backout, b get Q 1",
		"committed by a death":               "a put+ Q 1, a over, b get Q 1",
		"held by two units":                  "a put Q 1, b get+ Q 1, c get+ Q 1, b backout, c commit",
		"lost with a dead client":            "a put Q 1, b get+ Q 1, b over, c get Q",
		"lost by an unknown syncpoint get":   "a put Q 1, b get+ Q ?, b over, c get Q",
		"two lost by one unknown get":        "a put Q 1, a put Q 2, b get Q ?, b over, c get Q",
		"an unknown get took the second":     "a put Q 1, a put Q 2, b get Q ?, b over, c get Q 1, c get Q",
		"an unknown put arrived too late":    "a put Q 1 ?, a over, b get Q, b get Q 1",
		"half a move, which loses":           "a put Q 1, b get+ Q 1, b put+ R 2, b commit ?, b over, c get Q, c get R",
		"half a move, which duplicates":      "a put Q 1, b get+ Q 1, b put+ R 2, b commit ?, b over, c get Q 1, c get R 2",
		"a publication reached only one sub": "a put topic 1 ?, a over, b get Q 1, b get R",
	} {
		if err := parse(script).Check(); !errors.Is(err, ErrImpossible) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARejectionNamesTheCall(t *testing.T) {
	err := parse("a put Q 1, a put Q 2, a put Q 3, b get Q 1, b get Q 3, b get Q 2").Check()
	if err == nil || !strings.Contains(err.Error(), "get Q (message 3,") {
		t.Errorf("got %v", err)
	}
}
