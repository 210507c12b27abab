package spin

import "testing"

func TestSlowAnswersAreSpunForLessAndLessAndQuickOnesAgain(t *testing.T) {
	var w Waiter
	looks := 0
	wait := func(ready bool) bool {
		w.slept = firstWaits
		w.spinner = Spinner{} // a slow machine's long yields are not under test
		return w.Until(func() { looks++ }, func() bool { return ready })
	}
	const waits = 1000
	for range waits {
		wait(false)
	}
	if looks > waits*maxLooks/20 {
		t.Errorf("%d waits that failed took %d looks", waits, looks)
	}
	if w.Expect(1); !wait(true) {
		t.Error("another kind of wait did not spin")
	}
	w.Expect(0)
	for range maxSkipped {
		wait(true)
	}
	if !wait(true) {
		t.Error("spinning did not resume")
	}
}

func TestRareLostTurnsAreForgivenAndConstantOnesPauseForLonger(t *testing.T) {
	var s Spinner
	for range maxCredit / maxLoss {
		if !s.pay(10*maxLoss, 0) {
			t.Fatal("a loss within the credit paused spinning")
		}
	}
	for want := minPause; want <= maxPause; want *= 2 {
		if s.spent = maxCredit; s.pay(longYield, 0) || s.pause != want || s.resumeAt <= 0 || s.resumeAt > want {
			t.Fatalf("got a pause of %v that ends at %v, want %v", s.pause, s.resumeAt, want)
		}
	}
}

func TestANewWaiterSleepsBeforeItSpins(t *testing.T) {
	var w Waiter
	for n := range firstWaits + 1 {
		spun := false
		if w.Until(func() { spun = true }, func() bool { return true }); spun != (n == firstWaits) {
			t.Errorf("wait %d: spun is %t", n, spun)
		}
	}
}
