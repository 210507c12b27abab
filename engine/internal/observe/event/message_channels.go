package event

import (
	"slices"
	"strconv"

	"github.com/emcue-mq/emcue/engine/internal/observe/errorlog"
	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Channel names an instance of a message channel. Only a sending end has an XmitQ.
type Channel struct{ Channel, Host, XmitQ string }

func (c Channel) parameters() []pcf.Parameter {
	parameters := []pcf.Parameter{channelNamed(c.Channel)}
	if c.XmitQ != "" {
		parameters = append(parameters, name(mq.MQCACH_XMIT_Q_NAME, c.XmitQ))
	}
	return append(parameters, pcf.String(mq.MQCACH_CONNECTION_NAME, fixed(c.Host, mq.MQ_CONN_NAME_LENGTH)))
}

// everyChannelEvent is false under CHLEV(EXCEPTION), which leaves out what is routine.
func (r *Raiser) everyChannelEvent() bool {
	return r.catalog.QMgr().Int(mq.MQIA_CHANNEL_EVENT) == mq.MQEVR_ENABLED
}

// ChannelStarted raises the event for a channel whose two ends have agreed.
func (r *Raiser) ChannelStarted(c Channel) {
	if r.everyChannelEvent() {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_STARTED, c.parameters()...)
	}
}

// ChannelActivated raises Channel Not Activated for a channel that must wait for room, or Channel Activated once it has some.
func (r *Raiser) ChannelActivated(c Channel, activated bool) {
	reason := int32(mq.MQRC_CHANNEL_NOT_ACTIVATED)
	if activated {
		reason = mq.MQRC_CHANNEL_ACTIVATED
	}
	if r.enabled(mq.MQIA_CHANNEL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, reason, c.parameters()...)
	}
}

// ChannelStopped raises the event for the end of a channel that had started. It carries the id and inserts of the cause, if there is one.
func (r *Raiser) ChannelStopped(c Channel, qualifier int32, cause errorlog.ChannelEntry) {
	if !r.enabled(mq.MQIA_CHANNEL_EVENT) || qualifier == mq.MQRQ_CHANNEL_STOPPED_OK && !r.everyChannelEvent() {
		return
	}
	var numbers [2]int
	var inserts [3]string
	copy(numbers[:], cause.Numbers)
	copy(inserts[:], cause.Inserts)
	r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_STOPPED, append(c.parameters(),
		pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier), pcf.Int(mq.MQIACF_ERROR_IDENTIFIER, errorIdentifier(cause.Message)),
		pcf.Int(mq.MQIACF_AUX_ERROR_DATA_INT_1, int32(numbers[0])), pcf.Int(mq.MQIACF_AUX_ERROR_DATA_INT_2, int32(numbers[1])),
		pcf.String(mq.MQCACF_AUX_ERROR_DATA_STR_1, inserts[0]), pcf.String(mq.MQCACF_AUX_ERROR_DATA_STR_2, inserts[1]),
		pcf.String(mq.MQCACF_AUX_ERROR_DATA_STR_3, inserts[2]))...)
}

var severities = map[byte]int32{'W': 0x10000000, 'E': 0x20000000}

// errorIdentifier gives a message's severity, and then its number as hexadecimal digits: AMQ9202E is 0x20009202.
func errorIdentifier(message string) int32 {
	if message == "" {
		return 0
	}
	number, _ := strconv.ParseInt(message[3:7], 16, 32) // every id has four digits there
	return severities[message[7]] | int32(number)
}

// MessageChannelTLSFailed raises Channel SSL Error.
func (r *Raiser) MessageChannelTLSFailed(c Channel, qualifier int32) {
	if r.enabled(mq.MQIA_SSL_EVENT) {
		r.raise(mq.MQCMD_CHANNEL_EVENT, mq.MQRC_CHANNEL_SSL_ERROR, slices.Insert(c.parameters(), 0, pcf.Int(mq.MQIACF_REASON_QUALIFIER, qualifier))...)
	}
}
