package mqsc

// This file says which attributes a DISPLAY leaves out of its text and its JSON, since they mean nothing for the object at hand.
// PCF has them all.

import (
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/admin"
	"github.com/emcue-mq/emcue/internal/attr"
	"github.com/emcue-mq/emcue/internal/mq"
)

// names reports whether a command asks for an attribute by name, which shows it whether or not it applies.
func names(command *admin.Command, row *attr.Definition) bool {
	return slices.Contains(command.Show, row.ID) || command.Where != nil && command.Where.Value.ID == row.ID
}

func applies(o *attr.Object, row *attr.Definition) bool {
	switch o.Kind() {
	case attr.QHandleStatus:
		return row.Keyword != "OPENOPTS"
	case attr.Topic: // IBM MQ on Linux shows these two for queues, but not for topics
		return row.ID != mq.MQIA_OTEL_TRACE && row.ID != mq.MQIA_OTEL_PROPAGATION_CONTROL || o.Get(row.ID) != row.Default
	case attr.ChannelStatus:
		if o.Int(mq.MQIACH_CHANNEL_INSTANCE_TYPE) == mq.MQOT_SAVED_CHANNEL && !slices.Contains(savedStatus, row.Keyword) {
			return false
		}
		return appliesToChannel(o.Int(mq.MQIACH_CHANNEL_TYPE), row.Keyword)
	case attr.SSLPeerMap, attr.AddressMap, attr.UserMap, attr.QMgrMap:
		return appliesToRule(o.Int(mq.MQIACH_USER_SOURCE), row.Keyword) || o.Get(row.ID) != row.Default
	}
	return true
}

// savedStatus is all that a saved channel status has.
var savedStatus = strings.Fields("CHANNEL CHLINST CHLTYPE CONNAME CURLUWID CURMSGS CURSEQNO INDOUBT LSTLUWID LSTSEQNO RQMNAME STATUS XMITQ")

func appliesToChannel(channelType int32, keyword string) bool {
	client := channelType == mq.MQCHT_SVRCONN || channelType == mq.MQCHT_AMQP
	sending := channelType == mq.MQCHT_SENDER || channelType == mq.MQCHT_SERVER || channelType == mq.MQCHT_CLUSSDR
	switch keyword {
	case "MAXMSGL": // IBM has it only on z/OS
		return false
	case "CURSHCNV", "MAXSHCNV", "RAPPLTAG":
		return client
	case "BATCHES", "BATCHSZ", "CURLUWID", "CURMSGS", "CURSEQNO", "INDOUBT", "LSTLUWID", "LSTSEQNO", "NPMSPEED", "RQMNAME", "XBATCHSZ":
		return !client
	case "LONGRTS", "NETTIME", "SHORTRTS", "XMITQ", "XQTIME":
		return sending
	case "MCAUSER":
		return !sending
	}
	return true
}

func appliesToRule(userSource int32, keyword string) bool {
	switch keyword {
	case "MCAUSER":
		return userSource == mq.MQUSRC_MAP
	case "WARN":
		return userSource == mq.MQUSRC_NOACCESS
	case "CHCKCLNT":
		return userSource != mq.MQUSRC_NOACCESS
	}
	return true
}
