package engine_test

import (
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/engine/disk"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/testkit"
)

var (
	fixtureShared  = wanted{name: "shared", topic: "fix", durable: true, shared: true}
	fixtureNoLocal = wanted{name: "nolocal", topic: "fix", durable: true, noLocal: true}
)

// fillJMSFixture writes a shared subscription, one with noLocal, and a retained publication that knows its client id.
func fillJMSFixture(t *testing.T, dir string) {
	r := start(t, disk.At(dir), "")
	s := r.session(newFamily("id"))
	s.consumer(fixtureShared)
	s.consumer(fixtureNoLocal)
	s.publish("fix", "own", mq.MQPMO_RETAIN)
	r.put(topicOD("fix"), "other", 0)
	// The fixture must serve whoever runs the tests.
	r.mqsc("ALTER SUB('JMS:" + r.qmgr.Name() + ":id:shared') VARUSER(ANY)\nALTER SUB('JMS:" + r.qmgr.Name() + ":id:nolocal') VARUSER(ANY)")
	testkit.Must(t, r.qmgr.Stop())
}

func checkJMSFixture(r *rig) {
	s := r.session(newFamily("id"))
	s.publish("fix", "later", 0)
	s.consumer(fixtureShared)
	s.consumer(fixtureShared).expect("own other later")
	s.consumer(fixtureNoLocal).expect("other")
	s.consumer(wanted{name: "new", topic: "fix", durable: true, noLocal: true}).expect("")
	s.consumer(wanted{topic: "fix", noLocal: true}).expect("own")
}

func TestJMSSubscriptionsFollowARenamedQueueManager(t *testing.T) {
	dir := t.TempDir()
	fillJMSFixture(t, dir)
	qmgr, err := engine.Start(engine.Options{Name: "OTHER", Store: restoredInMemory(t, "OTHER", backupOf(t, disk.At(dir)))})
	testkit.Must(t, err)
	defer func() { testkit.Must(t, qmgr.Stop()) }()
	checkJMSFixture((&rig{t: t, qmgr: qmgr}).another())
}
