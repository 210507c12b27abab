package control_test

import (
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
)

func TestATriggerStartsTheChannelAgainAfterEachDisconnection(t *testing.T) {
	for name, script := range map[string]string{
		"TRIGDATA": triggered + " TRIGDATA(C)",
		"USERDATA": "DEFINE PROCESS(P) USERDATA(C)\n" + triggered + " PROCESS(P)",
		"XMITQ":    triggered,
		"EVERY":    triggered + " TRIGTYPE(EVERY)",
		"DEPTH":    triggered + " TRIGTYPE(DEPTH) TRIGDPTH(1)",
		"CHINIT":   "DEFINE QLOCAL(OWN)\nSTART CHINIT INITQ(OWN)\nALTER QLOCAL(X) TRIGGER INITQ(OWN)",
	} {
		t.Run(name, func(t *testing.T) {
			a, b := pair(t, "DISCINT(1000)")
			a.run("%s", script)
			for count := 1; count <= 2; count++ {
				a.send()
				b.receives(count)
				a.await(status, "SUBSTATE(MQGET)", "BATCHES(1)")
				a.advance("1000s")
				a.await(status, inactive)
				b.await(status, inactive)
			}
		})
	}
}

func TestATriggerThatStartsNothingIsLogged(t *testing.T) {
	a, _ := pair(t, "")
	a.run(triggered + " TRIGDATA(TYPO)")
	a.send()
	a.logs("TYPO", "TRIGDATA")
	a.run("STOP CHANNEL(C)\nALTER QLOCAL(X) TRIGDATA(C) GET(ENABLED) TRIGGER")
	a.logs("channel C is stopped")
	a.says(status, "STATUS(STOPPED)")
}

func TestTheInitiatorLeavesItsQueueAloneUntilThereIsAChannel(t *testing.T) {
	a, b := two(t)
	const readers = "DISPLAY QLOCAL(SYSTEM.CHANNEL.INITQ) IPPROCS"
	a.says(readers, "IPPROCS(0)")
	a.join(b, "")
	a.await(readers, "IPPROCS(1)")
	a.await("DISPLAY QSTATUS(SYSTEM.CHANNEL.INITQ) TYPE(HANDLE) ALL", "APPLTAG(runmqchi)")
	b.says(readers, "IPPROCS(0)")
}

func TestMessagesThatWaitAtStartUpTriggerOnceTheInitiatorRuns(t *testing.T) {
	a, b := start(t, engine.Options{Store: disk.At(t.TempDir()), NoServices: true}), start(t, engine.Options{})
	a.join(b, "")
	a.run(triggered + "\nALTER QMGR SCHINIT(MANUAL)")
	a.send()
	a.options.NoServices = false
	a.restart()
	a.says("DISPLAY QMSTATUS CHINIT", "CHINIT(STOPPED)")
	a.says(status, inactive)
	a.run("ALTER QMGR SCHINIT(QMGR)")
	a.restart()
	b.receives(1)
	a.run("START CHINIT")
}
