package mqitest

import (
	"testing"

	"github.com/emcue-mq/emcue/internal/unsettled"
)

// WithStrict fails the test, as it ends, for each call or definition that emcue accepted and IBM MQ may refuse,
// and for messages that are stranded on a transmission queue. The calls themselves still succeed. It covers joined queue managers too.
func WithStrict() Option {
	return func(s *settings) { s.strict = true }
}

// watchStrictly comes before the start, so that it sees the set-up scripts, and so that its clean-up follows the stop.
func watchStrictly(t testing.TB, qmgr string) {
	t.Helper()
	var found unsettled.Set
	stop, ok := unsettled.Watch(qmgr, func(f unsettled.Finding) { found.Add(f) })
	if !ok {
		t.Fatalf("mqitest: a queue manager named %s is already running", qmgr)
	}
	t.Cleanup(func() {
		stop()
		for _, finding := range found.Findings() {
			t.Errorf("mqitest: IBM MQ may refuse this: %s", finding)
		}
	})
}
