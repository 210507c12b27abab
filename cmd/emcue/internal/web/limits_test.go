package web

import (
	"net/http"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/emcue-mq/emcue/internal/link"
)

func TestGuessingIsStoppedForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var g guesses
		tried := func(address, user string, wrong bool) (ran bool) {
			_, problem := g.attempt(t.Context(), &link.WebPeer{Address: netip.MustParseAddr(address), User: user}, func() bool {
				ran = true
				return wrong
			})
			if ran == (problem != nil) || problem != nil && problem.Status != http.StatusTooManyRequests {
				t.Errorf("ran is %v, with the problem %v", ran, problem)
			}
			return ran
		}
		for i := range maxWrong {
			if !tried("2001:db8::1", "alice", true) {
				t.Fatalf("guess %d was refused", i)
			}
		}
		if tried("2001:db8::2", "alice", false) || !tried("2001:db8::1", "bob", false) || !tried("192.0.2.1", "alice", false) {
			t.Error("the penalty is not for exactly that user from that network")
		}
		time.Sleep(guessPeriod + time.Second) // on the bubble's clock
		if !tried("2001:db8::1", "alice", false) || len(g.guessers) != 0 {
			t.Errorf("the penalty lasts, or %d guessers are remembered", len(g.guessers))
		}
	})
}

func TestSessionsAreBoundedAndExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var s sessions
		other, first := s.begin(link.WebPeer{User: "bob", Password: "secret"}), s.begin(link.WebPeer{User: "alice"})
		time.Sleep(time.Second) // on the bubble's clock
		for range maxSessionsPerUser {
			s.begin(link.WebPeer{User: "alice"})
		}
		if s.find(first) != nil || s.find(other) == nil || s.find(other).peer.Password != "" || len(s.byKey) != maxSessionsPerUser+1 {
			t.Errorf("of %d sessions, alice's first is %v and bob's is %v", len(s.byKey), s.find(first), s.find(other))
		}
		if time.Sleep(sessionLife); s.find(other) != nil {
			t.Error("a session outlives its time")
		}
	})
}

func TestOneSourceCannotTakeEveryConnection(t *testing.T) {
	l := limitConnections(nil).(*limitedListener)
	admitted := func(address string) (count int) {
		source := sourceOf(netip.MustParseAddr(address))
		for l.count(source, 1) {
			count++
		}
		l.count(source, -1)
		return count
	}
	if a, b, c := admitted("192.0.2.1"), admitted("192.0.2.2"), admitted("192.0.2.3"); a != maxConnectionsPerSource || a+b+c != maxConnections {
		t.Errorf("three sources got %d, %d and %d connections", a, b, c)
	}
}

func TestRequestsShareABudget(t *testing.T) {
	var memory budget
	first, second := &Caller{memory: &memory}, &Caller{memory: &memory}
	if first.Hold(maxHeldBytes) != nil || second.Hold(1) == nil {
		t.Error("the budget is not the limit")
	}
	if first.close(); second.Hold(maxHeldBytes) != nil {
		t.Error("an ended request still holds memory")
	}
}
