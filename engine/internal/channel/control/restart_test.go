package control_test

import (
	"os"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestEachStateOutlivesARestart(t *testing.T) {
	a, b := start(t, engine.Options{Store: disk.At(t.TempDir())}), start(t, engine.Options{})
	a.join(b, "")
	a.restart()
	a.says(status, inactive)

	a.startChannel()
	a.options.Setup = []engine.Script{{Name: "again", Text: []byte("START CHANNEL(C)\nSTART CHANNEL(C)")}}
	a.restart()
	a.options.Setup = nil
	a.restart()
	a.send()
	b.receives(1)

	a.run(triggered)
	b.run("STOP CHANNEL(C)")
	a.await(status, "STATUS(RETRYING)", "SHORTRTS(9)")
	a.restart()
	a.await(status, "STATUS(RETRYING)", "SHORTRTS(8)")

	a.run("STOP CHANNEL(C)")
	b.run("START CHANNEL(C)")
	a.restart()
	a.says(status, "STATUS(STOPPED)")
	a.says(queueState, "GET(DISABLED)", "NOTRIGGER")
	a.startChannel()
	a.says(queueState, "GET(ENABLED)", " TRIGGER")

	a.run("STOP CHANNEL(C) STATUS(INACTIVE)")
	a.await(status, inactive)
	a.restart()
	a.says(status, inactive)
}

func TestARunningChannelOutlivesACrash(t *testing.T) {
	live, image := t.TempDir(), t.TempDir()
	a, b := start(t, engine.Options{Store: disk.At(live)}), start(t, engine.Options{})
	a.join(b, "")
	a.startChannel()
	testkit.Must(t, os.CopyFS(image, os.DirFS(live)))
	a.run("STOP CHANNEL(C)")
	a.options.Store = disk.At(image)
	a.restart()
	a.send()
	b.receives(1)
}

func TestASenderRetriesUntilItsPartnerIsBack(t *testing.T) {
	a, b := start(t, engine.Options{}), start(t, engine.Options{Store: disk.At(t.TempDir())})
	a.join(b, "SHORTTMR(0) SHORTRTY(100000)")
	a.startChannel()
	a.send()
	b.receives(1)
	b.restart()
	a.logs("AMQ9525W")
	a.send()
	b.receives(2)
}
