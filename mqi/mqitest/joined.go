package mqitest

import (
	"testing"

	"github.com/emcue-mq/emcue/engine"
)

// WithJoined starts another queue manager beside the first, with options of its own. It may be given many times.
// Their channels and clusters reach each other by name, whatever CONNAME says, and they share one clock.
// Only one queue manager of a name can run at a time.
//
//	gw := mqitest.Start(t, mqitest.WithName("GW"), mqitest.WithMQSC(gateway), mqitest.WithJoined("BO", mqitest.WithMQSC(backOffice)))
//	bo := gw.Joined(t, "BO")
func WithJoined(name string, options ...Option) Option {
	return func(s *settings) { s.joined = append(s.joined, describe(name, options)...) }
}

// Joined returns a queue manager that was started together with this one. It fails the test if there is none of that name.
func (qm *QueueManager) Joined(t testing.TB, name string) *QueueManager {
	t.Helper()
	var names []string
	for _, running := range *qm.all {
		if running.Name() == name {
			return &QueueManager{running, qm.all}
		}
		names = append(names, running.Name())
	}
	t.Fatalf("mqitest: %q is not among %v; start it with WithJoined", name, names)
	return nil
}

func startAll(all []*settings) ([]*engine.QueueManager, error) {
	if len(all) == 1 {
		running, err := engine.Start(all[0].engine)
		return []*engine.QueueManager{running}, err
	}
	var options []engine.Options
	for _, s := range all {
		options = append(options, s.engine)
	}
	return engine.StartJoined(options...)
}

// stopAll first reports the messages that no channel has taken away.
func stopAll(t testing.TB, all []*engine.QueueManager, strict bool) {
	report := t.Logf
	if strict {
		report = t.Errorf
	}
	for _, finding := range engine.Stranded(all...) {
		report("mqitest: %s", finding)
	}
	for _, running := range all {
		if err := running.Stop(); err != nil {
			t.Errorf("mqitest: %v", err)
		}
	}
}
