package runmqtrm

import (
	"errors"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/mqi"
)

// reject moves a message to the dead-letter queue and commits. Failing that, it discards only a non-persistent one.
func (m *monitor) reject(connection *mqi.MQQueueManager, message mqi.Message, reason int32, cause string) error {
	err := m.deadLetter(connection, message, reason)
	switch {
	case err == nil:
		m.complain(fmt.Errorf("%s. The message goes to the dead-letter queue", cause))
	case message.MD.Persistence == mqi.MQPER_PERSISTENT:
		return fmt.Errorf("%s. The message is persistent, and cannot go to the dead-letter queue: %w", cause, err)
	default:
		m.complain(fmt.Errorf("%s. The message is discarded, as it cannot go to the dead-letter queue: %w", cause, err))
	}
	return connection.Cmit()
}

func (m *monitor) deadLetter(connection *mqi.MQQueueManager, message mqi.Message, reason int32) (err error) {
	od, md, pmo := mqi.NewMQOD(), *message.MD, mqi.NewMQPMO()
	if od.ObjectName, err = deadLetterQueue(connection); err != nil {
		return err
	}
	dlh := mqi.NewMQDLH(&md)
	dlh.Reason, dlh.DestQName, dlh.DestQMgrName = reason, m.initQ, m.resolvedQMgr
	dlh.PutApplType, dlh.PutApplName, dlh.PutDateTime = mqi.MQAT_UNIX, "RUNMQTRM", time.Now().UTC()
	md.MsgType, pmo.Options = message.MD.MsgType, mqi.MQPMO_SYNCPOINT
	return connection.Put1(od, &md, pmo, append(dlh.Bytes(), message.Data...))
}

func deadLetterQueue(connection *mqi.MQQueueManager) (string, error) {
	od := mqi.NewMQOD()
	od.ObjectType = mqi.MQOT_Q_MGR
	qmgr, err := connection.Open(od, mqi.MQOO_INQUIRE)
	if err != nil {
		return "", err
	}
	values, err := qmgr.Inq([]int32{mqi.MQCA_DEAD_LETTER_Q_NAME})
	name, _ := values[mqi.MQCA_DEAD_LETTER_Q_NAME].(string)
	if err == nil && name == "" {
		err = errors.New("the queue manager has no DEADQ; set one with ALTER QMGR")
	}
	return name, errors.Join(err, qmgr.Close(0))
}
