package selector

import (
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file gives the names of JMS the values that a JMS consumer would find in the message.

// jmsForms gives JMS's form of the header fields that it takes from the descriptor.
var jmsForms = map[string]func(*message.Message, *mq.Property) value{
	"JMSMessageID": jmsID, "JMSCorrelationID": jmsID, "JMSXGroupID": jmsID,
	"JMSRedelivered":    func(m *message.Message, _ *mq.Property) value { return truth(m.MD.BackoutCount > 0) },
	"JMSXDeliveryCount": func(m *message.Message, _ *mq.Property) value { return integer(int64(m.MD.BackoutCount) + 1) },
	"JMSExpiration":     func(m *message.Message, _ *mq.Property) value { return integer(m.Expires / 1e6) },
	"JMSXGroupSeq": func(m *message.Message, p *mq.Property) value {
		return nullUnless(m.MD.MsgFlags&(mq.MQMF_MSG_IN_GROUP|mq.MQMF_LAST_MSG_IN_GROUP) != 0, integer(p.Int()))
	},
	"JMSDeliveryMode": func(m *message.Message, _ *mq.Property) value {
		if m.Persistent() {
			return text("PERSISTENT")
		}
		return text("NON_PERSISTENT")
	},
	"JMSTimestamp": func(m *message.Message, _ *mq.Property) value {
		at, err := time.Parse("20060102150405.00", string(m.MD.PutDate[:])+string(m.MD.PutTime[:6])+"."+string(m.MD.PutTime[6:]))
		return nullUnless(err == nil, integer(at.UnixMilli()))
	},
}

func nullUnless(present bool, v value) value {
	if present {
		return v
	}
	return value{}
}

// descriptorPrefix comes before the name of any field of the MQMD.
const descriptorPrefix = "JMS_IBM_MQMD_"

// ibmProperties are those that IBM's mapping works out from the descriptor and the last header. No message carries them.
var ibmProperties = map[string]evaluator{
	"JMS_IBM_Format":        func(v *View) value { return text(string(v.content().Format[:])) },
	"JMS_IBM_Encoding":      func(v *View) value { return integer(int64(v.content().Encoding)) },
	"JMS_IBM_Character_Set": func(v *View) value { return text(javaCharset(v.content().CCSID)) },
	"JMS_IBM_MsgType":       func(v *View) value { return integer(int64(v.Message.MD.MsgType)) },
	"JMS_IBM_PutApplType":   func(v *View) value { return integer(int64(v.Message.MD.PutApplType)) },
	"JMS_IBM_PutDate":       func(v *View) value { return text(mq.Trim(v.Message.MD.PutDate[:])) },
	"JMS_IBM_PutTime":       func(v *View) value { return text(mq.Trim(v.Message.MD.PutTime[:])) },
	"JMS_IBM_Feedback": func(v *View) value {
		return nullUnless(v.Message.MD.Feedback != mq.MQFB_NONE, integer(int64(v.Message.MD.Feedback)))
	},
	"JMS_IBM_Last_Msg_In_Group": func(v *View) value {
		return nullUnless(v.Message.MD.MsgFlags&mq.MQMF_LAST_MSG_IN_GROUP != 0, truth(true))
	},
	"JMS_IBM_Report_Exception":      reportOptions(mq.MQRO_EXCEPTION_WITH_FULL_DATA),
	"JMS_IBM_Report_Expiration":     reportOptions(mq.MQRO_EXPIRATION_WITH_FULL_DATA),
	"JMS_IBM_Report_COA":            reportOptions(mq.MQRO_COA_WITH_FULL_DATA),
	"JMS_IBM_Report_COD":            reportOptions(mq.MQRO_COD_WITH_FULL_DATA),
	"JMS_IBM_Report_PAN":            reportOptions(mq.MQRO_PAN),
	"JMS_IBM_Report_NAN":            reportOptions(mq.MQRO_NAN),
	"JMS_IBM_Report_Pass_Msg_ID":    reportOptions(mq.MQRO_PASS_MSG_ID),
	"JMS_IBM_Report_Pass_Correl_ID": reportOptions(mq.MQRO_PASS_CORREL_ID),
	"JMS_IBM_Report_Discard_Msg":    reportOptions(mq.MQRO_DISCARD_MSG),
}

func reportOptions(mask int32) evaluator {
	return func(v *View) value {
		options := v.Message.MD.Report & mask
		return nullUnless(options != 0, integer(int64(options)))
	}
}

var javaCharsets = map[int32]string{367: "US-ASCII", 819: "ISO-8859-1", 923: "ISO-8859-15", 1200: "UTF-16", 1208: "UTF-8"}

// javaCharset returns Java's name for a Unicode, Latin, Windows or single-byte IBM character set.
func javaCharset(ccsid int32) string {
	switch name, listed := javaCharsets[ccsid]; {
	case listed:
		return name
	case ccsid >= 1250 && ccsid <= 1258:
		return fmt.Sprintf("windows-%d", ccsid)
	case ccsid >= 1140 && ccsid <= 1149:
		return fmt.Sprintf("IBM%05d", ccsid)
	}
	return fmt.Sprintf("IBM%03d", ccsid)
}
