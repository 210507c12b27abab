package engine_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// rig is a queue manager with one connection. Its methods fail the test on any error.
type rig struct {
	t    testing.TB
	qmgr *engine.QueueManager
	conn mqi.MQQueueManager
}

func start(t testing.TB, store *engine.Store, mqsc string) *rig {
	t.Helper()
	qmgr, err := engine.Start(engine.Options{Store: store, Setup: []engine.Script{{Name: "setup", Text: []byte(mqsc)}}})
	testkit.Must(t, err)
	t.Cleanup(func() { _ = qmgr.Stop() }) // a test that cares has checked it
	return (&rig{t: t, qmgr: qmgr}).another()
}

// another returns a rig with a second connection.
func (r *rig) another() *rig {
	conn, err := mqi.Conn(r.qmgr.Name())
	testkit.Must(r.t, err)
	return &rig{r.t, r.qmgr, conn}
}

func (r *rig) mqsc(script string) string {
	r.t.Helper()
	out, err := r.qmgr.MQSC(script)
	testkit.Must(r.t, err)
	return out
}

func queueOD(name string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectName = name
	return od
}

func topicOD(text string) *mqi.MQOD {
	od := mqi.NewMQOD()
	od.ObjectType, od.ObjectString = mqi.MQOT_TOPIC, text
	return od
}

func (r *rig) open(name string) mqi.MQObject {
	r.t.Helper()
	object, err := r.conn.Open(queueOD(name), mqi.MQOO_INPUT_SHARED|mqi.MQOO_OUTPUT)
	testkit.Must(r.t, err)
	return object
}

func (r *rig) tryPut(od *mqi.MQOD, body string, persistence, options int32) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Persistence, pmo.Options = persistence, options
	return r.conn.Put1(od, md, pmo, []byte(body))
}

// put puts a persistent message.
func (r *rig) put(od *mqi.MQOD, body string, options int32) {
	r.t.Helper()
	testkit.Must(r.t, r.tryPut(od, body, mqi.MQPER_PERSISTENT, options))
}

func (r *rig) subscribe(name, text string, options int32) (queue, subscription mqi.MQObject) {
	r.t.Helper()
	sd := mqi.NewMQSD()
	sd.SubName, sd.ObjectString, sd.Options = name, text, options|mqi.MQSO_MANAGED
	subscription, err := r.conn.Sub(sd, &queue)
	testkit.Must(r.t, err)
	return queue, subscription
}

// get returns a nil descriptor when there is no message.
func get(object mqi.MQObject, options, wait int32) (*mqi.MQMD, string, error) {
	md, gmo, buffer := mqi.NewMQMD(), mqi.NewMQGMO(), make([]byte, 1024)
	gmo.Options, gmo.WaitInterval = options|mqi.MQGMO_WAIT, wait
	n, err := object.Get(md, gmo, buffer)
	if err == nil {
		return md, string(buffer[:n]), nil
	}
	if errors.Is(err, mqi.Reason(mqi.MQRC_NO_MSG_AVAILABLE)) {
		err = nil
	}
	return nil, "", err
}

// expect drains a queue, and compares its bodies with those in want, which blanks separate.
func (r *rig) expect(object mqi.MQObject, want string) {
	r.t.Helper()
	var bodies []string
	for {
		md, body, err := get(object, 0, 0)
		testkit.Must(r.t, err)
		if md == nil {
			break
		}
		bodies = append(bodies, body)
	}
	if got := strings.Join(bodies, " "); got != want {
		r.t.Errorf("%s held %q, want %q", object.Name, got, want)
	}
}
