package mca

import (
	"cmp"
	"errors"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/engine/internal/transfer"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// The largest BATCHSZ, SEQWRAP and HBINT.
const (
	maxBatchSize = 9999
	maxSeqWrap   = 999_999_999
	maxHeartbeat = 999_999
)

// Purpose says why an end has called. The values cross the network.
type Purpose int

// The purposes.
const (
	// ToSend is a sender's or a server's, and its partner is a receiver or a requester.
	ToSend Purpose = iota + 1
	// ToReceive is a requester's. A server then sends on the same connection, and a sender calls back.
	ToReceive
	// ToPing is PING CHANNEL's.
	ToPing
)

// Hello is what each end says of itself.
type Hello struct {
	// Purpose is the calling end's.
	Purpose Purpose
	Channel string
	// Type is an MQCHT_ value.
	Type int32
	// Release is in the form of RVERSION.
	QMgrName, QMID, Release string
	// CCSID is the queue manager's.
	CCSID int32
	Terms

	// callsBack is in a sender's answer to a requester.
	callsBack bool
}

// Terms are the settings on which the two ends agree.
type Terms struct {
	BatchSize, MaxMsgLength, SeqWrap int32
	// Heartbeat is in seconds.
	Heartbeat int32
	// Fast is NPMSPEED(FAST).
	Fast bool
}

func (a *Agents) hello(channel *attr.Object, purpose Purpose) Hello {
	qmgr := a.objects.QMgr()
	return Hello{
		Purpose: purpose, Channel: channel.Name(), Type: channel.Int(mq.MQIACH_CHANNEL_TYPE),
		QMgrName: a.env.Name, QMID: qmgr.Text(mq.MQCA_Q_MGR_IDENTIFIER), Release: qmgr.Text(mq.MQCA_VERSION), CCSID: qmgr.Int(mq.MQIA_CODED_CHAR_SET_ID),
		Terms: Terms{
			BatchSize:    min(channel.Int(mq.MQIACH_BATCH_SIZE), qmgr.Int(mq.MQIA_MAX_UNCOMMITTED_MSGS)),
			MaxMsgLength: cmp.Or(channel.Int(mq.MQIACH_MAX_MSG_LENGTH), qmgr.Int(mq.MQIA_MAX_MSG_LENGTH)),
			SeqWrap:      channel.Int(mq.MQIACH_SEQUENCE_NUMBER_WRAP),
			Heartbeat:    channel.Int(mq.MQIACH_HB_INTERVAL),
			Fast:         channel.Int(mq.MQIACH_NPM_SPEED) == mq.MQNPMS_FAST,
		},
	}
}

// agree gives the same at both ends.
func (t Terms) agree(other Terms) Terms {
	heartbeat := max(t.Heartbeat, other.Heartbeat)
	if min(t.Heartbeat, other.Heartbeat) == 0 {
		heartbeat = 0
	}
	return Terms{min(t.BatchSize, other.BatchSize), min(t.MaxMsgLength, other.MaxMsgLength), t.SeqWrap, heartbeat, t.Fast && other.Fast}
}

// maxFrame is the longest message frame. It has room for the descriptor, and for what encoding adds to properties.
func (t Terms) maxFrame() int { return 2*int(t.MaxMsgLength) + 1<<20 }

const (
	tagHelloPurpose store.Tag = iota + 1
	tagHelloChannel
	tagHelloType
	tagHelloQMgrName
	tagHelloQMID
	tagHelloRelease
	tagHelloCCSID
	tagHelloBatchSize
	tagHelloMaxMsgLength
	tagHelloSeqWrap
	tagHelloHeartbeat
	tagHelloFast
	tagHelloCallsBack
)

func (h *Hello) encode() []byte {
	return store.Builder{}.Int(tagHelloPurpose, int64(h.Purpose)).Text(tagHelloChannel, h.Channel).Int(tagHelloType, int64(h.Type)).
		Text(tagHelloQMgrName, h.QMgrName).Text(tagHelloQMID, h.QMID).Text(tagHelloRelease, h.Release).Int(tagHelloCCSID, int64(h.CCSID)).
		Int(tagHelloBatchSize, int64(h.BatchSize)).Int(tagHelloMaxMsgLength, int64(h.MaxMsgLength)).Int(tagHelloSeqWrap, int64(h.SeqWrap)).
		Int(tagHelloHeartbeat, int64(h.Heartbeat)).Int(tagHelloFast, transfer.OneIf(h.Fast)).Int(tagHelloCallsBack, transfer.OneIf(h.callsBack))
}

func decodeHello(payload []byte) (h Hello, err error) {
	var purpose int32
	err = transfer.Fields{
		tagHelloPurpose: &purpose, tagHelloChannel: &h.Channel, tagHelloType: &h.Type, tagHelloQMgrName: &h.QMgrName, tagHelloQMID: &h.QMID,
		tagHelloRelease: &h.Release, tagHelloCCSID: &h.CCSID, tagHelloBatchSize: &h.BatchSize, tagHelloMaxMsgLength: &h.MaxMsgLength,
		tagHelloSeqWrap: &h.SeqWrap, tagHelloHeartbeat: &h.Heartbeat, tagHelloFast: &h.Fast, tagHelloCallsBack: &h.callsBack,
	}.Read(payload)
	h.Purpose, h.QMID, h.Release = Purpose(purpose), printable(h.QMID), printable(h.Release)
	switch {
	case err != nil:
	case h.Purpose < ToSend || h.Purpose > ToPing:
		err = errors.New("its purpose is one that only a later release knows")
	case !mq.ValidName(h.Channel) || len(h.Channel) > mq.MQ_CHANNEL_NAME_LENGTH || !mq.ValidName(h.QMgrName) ||
		len(h.QMID) > mq.MQ_Q_MGR_IDENTIFIER_LENGTH || len(h.Release) > mq.MQ_VERSION_LENGTH:
		err = errors.New("it has an improper name")
	case h.BatchSize < 1 || h.MaxMsgLength < 1 || h.SeqWrap < 1 || h.Heartbeat < 0 || h.Heartbeat > maxHeartbeat:
		err = errors.New("its settings are out of range")
	}
	return h, err
}
