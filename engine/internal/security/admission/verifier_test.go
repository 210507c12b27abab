package admission

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/emcue-mq/emcue/internal/keys/password"
)

func TestGuessesDelayNoRememberedUserAndCostOthersOneTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, hash := newVerifier(), password.Decoy()
		v.workers = make(chan struct{}, 1)
		var hashed atomic.Int32
		finishGuess := make(chan struct{})
		v.matches = func(_ password.Hash, secret string) bool {
			if hashed.Add(1); secret != "right" {
				<-finishGuess
			}
			return secret == "right"
		}
		v.verify("regular", hash, "right")
		var guessers sync.WaitGroup
		for range 20 {
			guessers.Go(func() { v.verify("guesser", hash, "wrong") })
		}
		synctest.Wait()
		if matches, _ := v.verify("regular", hash, "right"); !matches || hashed.Load() != 2 {
			t.Errorf("a remembered password: matches %v, after %d hashes", matches, hashed.Load())
		}
		var admitted atomic.Bool
		go func() {
			matches, _ := v.verify("newcomer", hash, "right")
			admitted.Store(matches)
		}()
		if synctest.Wait(); admitted.Load() {
			t.Error("a password that one source had proved was quick for another")
		}
		finishGuess <- struct{}{}
		if synctest.Wait(); !admitted.Load() {
			t.Error("a newcomer waited for more than one guess")
		}
		if matches, checked := v.verify("guesser", hash, "right"); matches || checked {
			t.Error("a check whose turn never came had an answer")
		}
		close(finishGuess)
		if guessers.Wait(); len(v.lines) != 0 {
			t.Errorf("%d lines are left", len(v.lines))
		}
	})
}
