package soak

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/mqi"
)

// visit is one step: a program connects, subscribes to a topic that nobody has used, publishes there and leaves.
type visit struct {
	number int
	random *rand.Rand
	conn   mqi.MQQueueManager
	topic  string
	// queue is the subscription's.
	queue, subscription mqi.MQObject
	// onDisk visits are rare, because each waits for several syncs.
	onDisk, retained bool
}

func (v *visit) oneIn(n int) bool { return v.random.IntN(n) == 0 }

func (v *visit) run() error {
	v.topic = fmt.Sprintf("visit/%d/of/%d", v.number, v.number%7)
	v.onDisk, v.retained = v.oneIn(100), v.oneIn(10)
	for _, part := range []func() error{v.subscribe, v.publish, v.receive, v.removeWhatLasts, v.leave} {
		if err := part(); err != nil {
			if refusal, refused := errors.AsType[*mqi.MQReturn](err); refused {
				err = fmt.Errorf("%w: %s", err, refusal.Why())
			}
			return fmt.Errorf("visit %d: %w", v.number, err)
		}
	}
	return nil
}

func (v *visit) subscribe() (err error) {
	sd := mqi.NewMQSD()
	sd.Options = mqi.MQSO_CREATE | mqi.MQSO_MANAGED
	sd.ObjectString = []string{v.topic, v.topic + "/#", fmt.Sprintf("+/%d/of/+", v.number)}[v.random.IntN(3)]
	if v.oneIn(10) {
		sd.SelectionString = fmt.Sprintf("absent IS NULL OR absent = %d", v.number)
	}
	if v.onDisk || v.oneIn(4) {
		sd.SubName = v.topic
	}
	if v.onDisk {
		sd.Options |= mqi.MQSO_DURABLE
	} else if v.oneIn(3) {
		sd.Options = mqi.MQSO_CREATE
		od := mqi.NewMQOD()
		od.ObjectName = "SYSTEM.DEFAULT.MODEL.QUEUE"
		if v.queue, err = v.conn.Open(od, mqi.MQOO_INPUT_SHARED|mqi.MQOO_OUTPUT); err != nil {
			return err
		}
	}
	v.subscription, err = v.conn.Sub(sd, &v.queue)
	return err
}

func (v *visit) publish() error {
	options := mqi.MQPMO_NO_SYNCPOINT
	if v.retained {
		options |= mqi.MQPMO_RETAIN
	}
	return v.put(options)
}

func (v *visit) put(options int32) error {
	od, md, pmo := mqi.NewMQOD(), mqi.NewMQMD(), mqi.NewMQPMO()
	od.ObjectType, od.ObjectString, pmo.Options = mqi.MQOT_TOPIC, v.topic, options
	if v.onDisk {
		md.Persistence = mqi.MQPER_PERSISTENT
	}
	if v.oneIn(2) {
		return v.conn.Put1(od, md, pmo, []byte(v.topic))
	}
	topic, err := v.conn.Open(od, mqi.MQOO_OUTPUT)
	if err != nil {
		return err
	}
	return topic.Put(md, pmo, []byte(v.topic))
}

// receive gets the publication, and may leave another, committed or not, to go with its queue.
func (v *visit) receive() error {
	gmo, buffer := mqi.NewMQGMO(), make([]byte, 100)
	gmo.Options = mqi.MQGMO_NO_PROPERTIES
	if !v.onDisk && v.oneIn(3) {
		gmo.Options |= mqi.MQGMO_SYNCPOINT
	}
	n, err := v.queue.Get(mqi.NewMQMD(), gmo, buffer)
	if err == nil && string(buffer[:n]) != v.topic {
		return fmt.Errorf("got %q", buffer[:n])
	}
	if err != nil || v.onDisk || v.oneIn(2) {
		return err
	}
	return v.put([]int32{mqi.MQPMO_SYNCPOINT, mqi.MQPMO_NO_SYNCPOINT}[v.random.IntN(2)])
}

func (v *visit) removeWhatLasts() error {
	if v.onDisk {
		return v.subscription.Close(mqi.MQCO_REMOVE_SUB)
	}
	return nil
}

// leave closes nothing itself. It disconnects, or drops the connection as a death would, perhaps during a wait.
func (v *visit) leave() error {
	handle := mq.Hconn(v.conn.GetValue())
	switch {
	case v.oneIn(2):
		return v.conn.Disc()
	case v.onDisk || v.oneIn(2):
		client.Abandon(handle)
		return nil
	}
	md, gmo := mqi.NewMQMD(), mqi.NewMQGMO()
	md.CorrelId = []byte("that no message has.....")
	gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT, mqi.MQWI_UNLIMITED
	go func() {
		runtime.Gosched()
		client.Abandon(handle)
	}()
	if _, err := v.queue.Get(md, gmo, nil); err == nil {
		return errors.New("a get matched nothing, and succeeded")
	}
	return nil
}
