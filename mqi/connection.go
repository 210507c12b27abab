package mqi

import (
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
	"github.com/emcue-mq/emcue/internal/transport/dial"
)

// MQQueueManager is a connection to a queue manager.
type MQQueueManager struct {
	hconn mq.Hconn
	// Name is the name that was given to Conn or Connx.
	Name string
}

// Conn connects to a queue manager with the default options. An empty name means the default queue manager.
func Conn(name string) (MQQueueManager, error) { return Connx(name, nil) }

// Connx connects to a queue manager. cno may be nil.
//
// Goroutines move between threads, so a connection is always shared: unless cno asks for
// MQCNO_HANDLE_SHARE_BLOCK, it gains MQCNO_HANDLE_SHARE_NO_BLOCK.
func Connx(name string, cno *MQCNO) (MQQueueManager, error) {
	if cno == nil {
		cno = NewMQCNO()
	}
	if cno.Options&MQCNO_HANDLE_SHARE_BLOCK == 0 {
		cno.Options |= MQCNO_HANDLE_SHARE_NO_BLOCK
	}
	qm := MQQueueManager{Name: name}
	options := cno.encode()
	result := client.Connect(dial.GoHost{}, client.AnyThread, fit(name, mq.MQ_Q_MGR_NAME_LENGTH), &options, &qm.hconn)
	if name, wanted := options.ChannelNameToReturn(); wanted {
		cno.ClientConn.ChannelName = name
	}
	return qm, outcome("MQCONNX", result)
}

// Disc commits the unit of work and disconnects.
func (qm *MQQueueManager) Disc() error {
	if qm == nil {
		return outcome("MQDISC", client.Disconnect(client.AnyThread, nil))
	}
	if hooks.Disc != nil {
		hooks.Disc(qm)
	}
	hconn := qm.hconn
	result := client.Disconnect(client.AnyThread, &qm.hconn)
	if qm.hconn != hconn {
		registrations.removeAll(hconn)
	}
	return outcome("MQDISC", result)
}

// Begin fails with MQRC_HCONN_ERROR, as MQBEGIN does on any shared connection, which all of this package's are.
// A unit of work starts with its first put or get under syncpoint.
func (qm *MQQueueManager) Begin(bo *MQBO) error {
	options := &mq.BO{Version: mq.MQBO_VERSION_1}
	if bo != nil {
		options.Options = bo.Options
	}
	return outcome("MQBEGIN", client.Begin(client.AnyThread, qm.handle(), options))
}

// Cmit commits the unit of work.
func (qm *MQQueueManager) Cmit() error {
	return outcome("MQCMIT", client.Commit(client.AnyThread, qm.handle()))
}

// Back backs out the unit of work.
func (qm *MQQueueManager) Back() error {
	return outcome("MQBACK", client.Backout(client.AnyThread, qm.handle()))
}

// GetValue returns the number of the connection handle.
func (qm *MQQueueManager) GetValue() int32 { return int32(qm.handle()) }

func (qm *MQQueueManager) handle() mq.Hconn {
	if qm == nil {
		return mq.MQHC_UNUSABLE_HCONN
	}
	return qm.hconn
}
