package powercut

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/mqi"
)

// errWrong marks an answer that the model rules out, as opposed to a call that failed.
var errWrong = errors.New("wrong answer")

const (
	longestBody = 530 << 10
	// A body starts with its actor's name and its number. The rest is noise, from a place that the number sets.
	actorLength, headerLength = 2, actorLength + 2
)

var noise = func() []byte {
	b := make([]byte, longestBody+1<<16)
	_, _ = rand.NewChaCha8([32]byte{}).Read(b) // never fails
	return b
}()

func (m message) body() []byte {
	return append(binary.BigEndian.AppendUint16([]byte(m.actor), uint16(m.number)), noise[m.number:][:m.length-headerLength]...)
}

func decodeMessage(md *mqi.MQMD, body []byte) (*message, error) {
	if len(body) < headerLength {
		return nil, fmt.Errorf("%w: a message has only %d bytes", errWrong, len(body))
	}
	m := &message{
		actor: string(body[:actorLength]), number: int(binary.BigEndian.Uint16(body[actorLength:])), length: len(body),
		priority: md.Priority, persistent: md.Persistence == mqi.MQPER_PERSISTENT, backouts: md.BackoutCount,
	}
	if !bytes.HasPrefix(noise[m.number:], body[headerLength:]) {
		return nil, fmt.Errorf("%w: the body of %s has changed", errWrong, m)
	}
	return m, nil
}

func correlID(actor string) []byte {
	id := make([]byte, mqi.MQ_CORREL_ID_LENGTH)
	copy(id, actor)
	return id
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

// program makes one actor's MQI calls. It has a connection for each unit, whose work interleaves, and one for a get that waits.
type program struct {
	qmgr        *engine.QueueManager
	removals    *removals
	actor       string
	connections [waiter]mqi.MQQueueManager
	buffer      []byte
	// giving and waiting are the calls of a hand-over.
	giving, waiting *call
}

// buffers are kept, because clearing one would be much of a cut's cost.
var buffers = make(chan []byte, 8)

func (q *running) connect(actor string) (r *program, err error) {
	r = &program{qmgr: q.QueueManager, removals: q.removals, actor: actor}
	for i := range r.connections {
		if err := r.dial(unit(i + 1)); err != nil {
			return nil, err
		}
	}
	select {
	case r.buffer = <-buffers:
	default:
		r.buffer = make([]byte, longestBody)
	}
	q.programs = append(q.programs, r)
	return r, nil
}

func (r *program) dial(u unit) (err error) {
	cno := mqi.NewMQCNO()
	cno.ApplName = r.tag(u)
	*r.connection(u), err = mqi.Connx(r.qmgr.Name(), cno)
	return err
}

func (r *program) tag(u unit) string { return fmt.Sprint("program", r.actor, u) }

// release follows the queue manager's end, so that disconnecting commits nothing.
func (r *program) release() {
	for i := range r.connections {
		_ = r.connections[i].Disc() // gives 2009
	}
	select {
	case buffers <- r.buffer:
	default:
	}
}

// connection gives calls outside syncpoint the first unit's connection.
func (r *program) connection(u unit) *mqi.MQQueueManager { return &r.connections[max(u, 1)-1] }

func (r *program) put(od *mqi.MQOD, msg message, retain bool) error {
	md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
	md.Priority, md.CorrelId, md.Persistence, pmo.Options = msg.priority, correlID(r.actor), mqi.MQPER_NOT_PERSISTENT, mqi.MQPMO_NO_SYNCPOINT
	if msg.persistent {
		md.Persistence = mqi.MQPER_PERSISTENT
	}
	if msg.putBy != noUnit {
		pmo.Options = mqi.MQPMO_SYNCPOINT
	}
	if retain {
		pmo.Options |= mqi.MQPMO_RETAIN
	}
	return r.connection(msg.putBy).Put1(od, md, pmo, msg.body())
}

// source is an open queue, and the subscription that manages it, if any.
type source struct {
	queue, subscription mqi.MQObject
	managed             bool
	topic               string
}

func (r *program) openQueue(u unit, name string) (s source, err error) {
	s.queue, err = r.connection(u).Open(queueOD(name), mqi.MQOO_INPUT_SHARED|mqi.MQOO_BROWSE)
	return s, err
}

func (r *program) openSubscription(u unit, name, topic string, options int32) (s source, err error) {
	sd := mqi.NewMQSD()
	sd.SubName, sd.ObjectString, sd.Options = name, topic, options|mqi.MQSO_MANAGED
	s.subscription, err = r.connection(u).Sub(sd, &s.queue)
	s.managed, s.topic = true, sd.ResObjectString
	return s, err
}

func (r *program) resume(u unit, name string) (source, error) {
	return r.openSubscription(u, name, "", mqi.MQSO_RESUME|mqi.MQSO_DURABLE)
}

func (s *source) close(subscriptionOptions int32) (err error) {
	if s.managed {
		err = s.subscription.Close(subscriptionOptions)
	}
	return cmp.Or(err, s.queue.Close(mqi.MQCO_NONE))
}

// next returns nil if there is no message. A nil correlID matches any.
func (r *program) next(from *source, options int32, correlID []byte) (*message, error) {
	md, gmo := mqi.NewMQMD(), mqi.NewMQGMO()
	gmo.WaitInterval = longestWait
	if gmo.Options = options | mqi.MQGMO_NO_PROPERTIES; correlID != nil {
		md.CorrelId = correlID
	}
	length, err := from.queue.Get(md, gmo, r.buffer)
	if errors.Is(err, mqi.Reason(mqi.MQRC_NO_MSG_AVAILABLE)) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return decodeMessage(md, r.buffer[:length])
}

func (r *program) get(queue string, managed bool, by unit, want *message) error {
	open, options, match := r.openQueue, mqi.MQGMO_NO_SYNCPOINT, []byte(nil)
	if managed {
		open = r.resume
	}
	if by == waiter {
		options |= mqi.MQGMO_WAIT
	} else if by != noUnit {
		options = mqi.MQGMO_SYNCPOINT
	}
	if queue == sharedQueue {
		match = correlID(r.actor)
	}
	from, err := open(by, queue)
	if err != nil {
		return err
	}
	got, err := r.next(&from, options, match)
	if err != nil {
		return err
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		return fmt.Errorf("%w: got %v, want %v", errWrong, got, want)
	}
	return from.close(mqi.MQCO_NONE)
}

func (r *program) subscribe(name, topic string) error {
	s, err := r.openSubscription(noUnit, name, topic, mqi.MQSO_CREATE|mqi.MQSO_DURABLE)
	if err != nil {
		return err
	}
	return s.close(mqi.MQCO_NONE)
}

func (r *program) unsubscribe(name string) error {
	s, err := r.resume(noUnit, name)
	if err != nil {
		return err
	}
	return s.close(mqi.MQCO_REMOVE_SUB)
}
