package samples_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestCallbackConsumerPrintsUntilItsInputEnds(t *testing.T) {
	t.Parallel()
	qm := startQueueManager(t)
	qm.put("DEV.QUEUE.1", "before\n")
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(qm.prefix, "samp/bin/amqscbf"), "DEV.QUEUE.1")
	cmd.Env = qm.environment
	input := testkit.Value(cmd.StdinPipe())(t)
	consumer := process{t, cmd, startWithOutput(t, cmd)}
	t.Cleanup(consumer.kill)
	consumer.expect("Sample AMQSCBF0 start", "Press enter to end", "message 1 <before>")
	qm.put("DEV.QUEUE.1", "after %s\n")
	consumer.expect("message 2 <after %s>")
	testkit.Must(t, input.Close())
	consumer.expectEnd(0, "Sample AMQSCBF0 end")
}
