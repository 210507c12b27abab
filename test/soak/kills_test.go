package soak

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/test/soak/internal/history"
	"github.com/emcue-mq/emcue/test/soak/internal/load"
)

var (
	kills = flag.Int("kills", 8, "how many processes to kill under load")
	seed  = flag.Uint64("seed", 1, "chooses the clients' work and the victims; the scheduler chooses the rest")
)

const (
	clientCount = 4
	// A round ends with empty queues, so each is checked alone and the search stays small.
	killsPerRound = 4
	// mostCalls is how many calls may pass between kills.
	mostCalls = 600
)

// killer keeps clients at work on a queue manager, and kills one or the other.
type killer struct {
	t       *testing.T
	random  *rand.Rand
	server  *server
	load    *load.Load
	clients [clientCount]*load.Client
	counts  map[string]int
}

func newKiller(t *testing.T) *killer {
	return &killer{t: t, random: rand.New(rand.NewPCG(*seed, 0)), server: startServer(t, load.Objects), load: load.New(t), counts: map[string]int{}}
}

func TestKillsUnderLoad(t *testing.T) {
	k := newKiller(t)
	for done := 0; done < *kills; done += killsPerRound {
		k.startClients()
		for _, i := range k.random.Perm(killsPerRound) {
			k.load.Await(1 + k.random.IntN(mostCalls))
			if i%2 == 0 {
				k.killServer()
			} else {
				k.killClient(k.random.IntN(clientCount))
			}
		}
		k.load.Await(mostCalls / 4)
		h := k.finishRound()
		if err := h.Check(); err != nil {
			t.Fatalf("after %d kills: %v\nThe history is in %s", done+killsPerRound, err, save(t, h))
		}
		k.count(h)
	}
	t.Log(k.counts)
	if k.counts["get ok"] == 0 || k.counts["put unknown"]+k.counts["get unknown"]+k.counts["commit unknown"] == 0 {
		t.Error("no message was got, or no kill interrupted a call, so nothing was shown")
	}
}

// The clients' records, and not only the checker, must be good enough to show a loss.
func TestARealLossIsFound(t *testing.T) {
	k := newKiller(t)
	testkit.Eventually(t, func() error {
		k.startClients()
		k.load.Await(mostCalls / 4)
		k.stopClients()
		if strings.Contains(k.server.mqsc("DISPLAY QLOCAL(IN) CURDEPTH"), "CURDEPTH(0)") {
			return errors.New("there is no message to lose")
		}
		return nil
	})
	k.server.mqsc("CLEAR QLOCAL(IN)")
	if err := k.load.Finish(k.server.local()).Check(); !errors.Is(err, history.ErrImpossible) {
		t.Errorf("got %v", err)
	}
}

func (k *killer) startClients() {
	for i := range k.clients {
		k.startClient(i)
	}
}

func (k *killer) startClient(i int) {
	env := k.server.local()
	if i%2 == 1 {
		env = k.server.overTCP()
	}
	k.clients[i] = k.load.Start(k.random.Uint32(), env)
}

func (k *killer) stopClients() {
	for _, c := range k.clients {
		c.Stop()
	}
}

func (k *killer) finishRound() history.History {
	k.stopClients()
	return k.load.Finish(k.server.local())
}

func (k *killer) killClient(i int) {
	victim := k.clients[i]
	if !k.server.connected(victim) {
		k.t.Fatalf("DISPLAY CONN does not show %s", victim.Name)
	}
	victim.Kill()
	testkit.Eventually(k.t, func() error {
		if k.server.connected(victim) {
			return fmt.Errorf("the connection of %s outlives it", victim.Name)
		}
		return nil
	})
	victim.Over()
	k.counts["clients killed"]++
	k.startClient(i)
}

func (k *killer) killServer() {
	k.server.kill()
	k.counts["queue managers killed"]++
	for _, c := range k.clients {
		c.AwaitBreak()
		c.Over()
	}
	if k.random.IntN(4) == 0 {
		// The pause waits for nothing: it picks the moment of the recovery at which to kill again.
		const usualStart = 100 * time.Millisecond
		k.server.launch()
		time.Sleep(time.Duration(k.random.Int64N(int64(usualStart))))
		k.server.kill()
		k.counts["further kills around a start"]++
	}
	k.server.start()
	k.startClients()
}

func (k *killer) count(h history.History) {
	for _, connection := range h.Connections {
		k.counts["calls"] += len(connection.Calls)
		for _, c := range connection.Calls {
			k.counts[fmt.Sprint(c.Verb, " ", c.Outcome)]++
		}
	}
}

// save writes a history, in order of time, to a file that outlasts the test.
func save(t *testing.T, h history.History) string {
	var lines []string
	for i, connection := range h.Connections {
		for _, c := range connection.Calls {
			lines = append(lines, fmt.Sprintf("%020d connection %d: %v\n", c.Start, i, c))
		}
		lines = append(lines, fmt.Sprintf("%020d connection %d is over\n", connection.Over, i))
	}
	slices.Sort(lines)
	file, err := os.CreateTemp("", "emcue-history-")
	testkit.Must(t, err)
	_, err = file.WriteString(strings.Join(lines, ""))
	testkit.Must(t, errors.Join(err, file.Close()))
	return file.Name()
}
