package event_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/engine/internal/enginetest"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/mqi"
)

type rig struct {
	*enginetest.QMgr
	t     *testing.T
	admin *mqi.MQQueueManager
}

func start(t *testing.T, mqsc string) *rig {
	q := enginetest.Start(t, mqsc)
	return &rig{q, t, q.Connect(enginetest.Owner)}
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

func (r *rig) open(name string, options int32) mqi.MQObject {
	r.t.Helper()
	object, err := r.admin.Open(queueOD(name), options)
	r.want(err, 0)
	return object
}

func (r *rig) want(err error, reason int32) {
	r.t.Helper()
	if refusal, ok := errors.AsType[*mqi.MQReturn](err); err == nil && reason != 0 || err != nil && (!ok || refusal.MQRC != reason) {
		r.t.Fatalf("got %v, want reason %d", err, reason)
	}
}

func put1(c *mqi.MQQueueManager, od *mqi.MQOD) error {
	pmo := mqi.NewMQPMO()
	pmo.Options = mqi.MQPMO_NO_SYNCPOINT | mqi.MQPMO_FAIL_IF_QUIESCING
	return c.Put1(od, mqi.NewMQMD(), pmo, nil)
}

func get(object mqi.MQObject) error {
	_, err := object.Get(mqi.NewMQMD(), mqi.NewMQGMO(), nil)
	return err
}

type event struct {
	*pcf.Message
	md *mqi.MQMD
}

// String gives the reason, and then each parameter as id=value. Programs' names vary, so they are left out.
func (e event) String() string {
	text := fmt.Sprint(e.Reason)
	for _, p := range e.Parameters {
		var values []string
		for _, value := range p.Ints {
			values = append(values, fmt.Sprint(value))
		}
		for _, value := range p.Strings {
			values = append(values, strings.TrimRight(value, " \x00"))
		}
		if p.ID == mqi.MQCACF_APPL_NAME || p.ID == mqi.MQIA_TIME_SINCE_RESET {
			values = []string{"_"}
		}
		text += fmt.Sprintf(" %d=%s", p.ID, strings.Join(values, ","))
	}
	return text
}

// take empties SYSTEM.ADMIN.kind.EVENT.
func (r *rig) take(kind string) (events []event) {
	r.t.Helper()
	queue := r.open("SYSTEM.ADMIN."+kind+".EVENT", mqi.MQOO_INPUT_AS_Q_DEF)
	for message, err := range queue.Messages(context.Background(), nil, mqi.NewMQGMO()) {
		r.want(err, 0)
		decoded, result := pcf.Decode(message.Data, message.MD.Encoding)
		if result.Failed() {
			r.t.Fatal(result)
		}
		events = append(events, event{decoded, message.MD})
	}
	r.want(queue.Close(0), 0)
	return events
}

func (r *rig) expect(kind string, want ...string) []event {
	r.t.Helper()
	events := r.take(kind)
	if fmt.Sprintf("%q", events) != fmt.Sprintf("%q", want) {
		r.t.Fatalf("got  %q\nwant %q", events, want)
	}
	return events
}
