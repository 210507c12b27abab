package mca

// This file says what each type of channel does, and which types go together.

import (
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

func sends(channelType int32) bool {
	return channelType == mq.MQCHT_SENDER || channelType == mq.MQCHT_SERVER
}

func receives(channelType int32) bool {
	return channelType == mq.MQCHT_RECEIVER || channelType == mq.MQCHT_REQUESTER
}

// Suits reports whether a caller can have a partner of this type.
func (h *Hello) Suits(partnerType int32) bool {
	if h.Purpose == ToReceive {
		return h.Type == mq.MQCHT_REQUESTER && sends(partnerType)
	}
	return sends(h.Type) && receives(partnerType)
}

// Sends recognises a sender or a server.
func Sends(channel *attr.Object) bool { return sends(channel.Int(mq.MQIACH_CHANNEL_TYPE)) }

// Empties reports whether a channel sends from this transmission queue.
func Empties(channel *attr.Object, xmitQ string) bool {
	return Sends(channel) && channel.Text(mq.MQCACH_XMIT_Q_NAME) == xmitQ
}

// PurposeOf says why a channel calls when it is started.
func PurposeOf(channel *attr.Object) Purpose {
	if Sends(channel) {
		return ToSend
	}
	return ToReceive
}

// Answers reports whether one channel's type lets it take another's call.
func Answers(partner, caller *attr.Object) bool {
	hello := Hello{Purpose: PurposeOf(caller), Type: caller.Int(mq.MQIACH_CHANNEL_TYPE)}
	return hello.Suits(partner.Int(mq.MQIACH_CHANNEL_TYPE))
}
