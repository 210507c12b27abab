package activity

import (
	"encoding/binary"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/format/pcf"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Origin is what the head of a PCF message says besides the connection.
type Origin struct {
	QMgrName, HostName string
	// Sequence counts the connection's earlier messages.
	Sequence int32
}

// PCF returns IBM's activity trace message for some calls of one connection. There is at least one.
func PCF(origin Origin, calls []*Call) *pcf.Message {
	first, last := calls[0], calls[len(calls)-1]
	var p parameters
	p.name(mq.MQCA_Q_MGR_NAME, origin.QMgrName, mq.MQ_Q_MGR_NAME_LENGTH)
	p.text(mq.MQCACF_HOST_NAME, origin.HostName)
	p.moment(mq.MQCAMO_START_DATE, mq.MQCAMO_START_TIME, first.Time)
	p.moment(mq.MQCAMO_END_DATE, mq.MQCAMO_END_TIME, last.Time.Add(time.Duration(last.Microseconds)*time.Microsecond))
	p.int(mq.MQIA_COMMAND_LEVEL, mq.CommandLevel)
	p.int(mq.MQIACF_SEQUENCE_NUMBER, origin.Sequence)
	p.name(mq.MQCACF_APPL_NAME, first.Program, mq.MQ_APPL_NAME_LENGTH)
	p.int(mq.MQIA_APPL_TYPE, mq.MQAT_UNIX)
	p.int(mq.MQIACF_PROCESS_ID, int32(first.PID))
	p.name(mq.MQCACF_USER_IDENTIFIER, first.User, mq.MQ_USER_ID_LENGTH)
	p.int(mq.MQIACF_API_CALLER_TYPE, mq.MQXACT_EXTERNAL)
	if first.Channel == "" {
		p.int(mq.MQIACF_API_ENVIRONMENT, mq.MQXE_OTHER)
	} else {
		p.int(mq.MQIACF_API_ENVIRONMENT, mq.MQXE_MCA_SVRCONN)
		p.name(mq.MQCACH_CHANNEL_NAME, first.Channel, mq.MQ_CHANNEL_NAME_LENGTH)
		p.text(mq.MQCACH_CONNECTION_NAME, first.Address)
		p.int(mq.MQIACH_CHANNEL_TYPE, mq.MQCHT_SVRCONN)
	}
	p.id(mq.MQBACF_CONNECTION_ID, first.ID)
	p.int(mq.MQIACF_TRACE_DETAIL, mq.MQACTV_DETAIL_MEDIUM)
	p.int(mq.MQIACF_TRACE_DATA_LENGTH, 0)
	p.int(mq.MQIACF_POINTER_SIZE, 8)
	p.int(mq.MQIA_PLATFORM, mq.MQPL_UNIX)
	for _, c := range calls {
		p = append(p, pcf.Parameter{Type: mq.MQCFT_GROUP, ID: mq.MQGACF_ACTIVITY_TRACE, Members: operation(c)})
	}
	return &pcf.Message{
		Type: mq.MQCFT_APP_ACTIVITY, Version: mq.MQCFH_VERSION_3, Command: mq.MQCMD_ACTIVITY_TRACE,
		MsgSeqNumber: 1, Control: mq.MQCFC_LAST, Parameters: p,
	}
}

// IsPCF reports whether a message that was got, in this machine's byte order, is an activity trace message.
func IsPCF(md *mq.MD, data []byte) bool {
	return mq.IsFormat(&md.Format, mq.MQFMT_ADMIN) && (len(data) < 4 || binary.NativeEndian.Uint32(data) == mq.MQCFT_APP_ACTIVITY)
}

func operation(c *Call) (p parameters) {
	v := verbs[c.Verb]
	p.int(mq.MQIACF_OPERATION_ID, v.operation)
	p.int(mq.MQIACF_THREAD_ID, 1) // the queue manager sees connections, not threads
	p.moment(mq.MQCACF_OPERATION_DATE, mq.MQCACF_OPERATION_TIME, c.Time)
	p.long(mq.MQIAMO64_HIGHRES_TIME, c.Time.UnixMicro())
	p.long(mq.MQIAMO64_QMGR_OP_DURATION, c.Microseconds)
	p.int(mq.MQIACF_COMP_CODE, c.CompCode)
	p.int(mq.MQIACF_REASON_CODE, c.Reason)
	if v.optionsID != 0 {
		p.int(v.optionsID, c.Options)
	}
	p.object(c)
	switch c.Verb {
	case "MQCONN":
		p.id(mq.MQBACF_CONNECTION_ID, c.ID)
	case "MQSUB":
		p.int(mq.MQIACF_HSUB, int32(c.Hsub))
		p.text(mq.MQCACF_SUB_NAME, c.SubName)
		p.id(mq.MQBACF_SUB_CORREL_ID, c.SubCorrelID)
	case "MQSUBRQ":
		p.int(mq.MQIACF_HSUB, int32(c.Hsub))
		p.int(mq.MQIACF_NUM_PUBS, c.NumPubs)
	case "MQINQ", "MQSET":
		selectors := pcf.Parameter{Type: mq.MQCFT_INTEGER_LIST, ID: mq.MQIACF_SELECTORS}
		for _, selector := range c.Attributes {
			selectors.Ints = append(selectors.Ints, int64(selector))
		}
		p = append(p, pcf.Int(mq.MQIACF_SELECTOR_COUNT, int32(len(c.Attributes))), selectors)
	case "MQGET":
		p.int(mq.MQIACF_BUFFER_LENGTH, c.Get.BufferLength)
	}
	if c.Message != nil {
		p.message(c.Message)
	}
	return p
}

type parameters []pcf.Parameter

func (p *parameters) object(c *Call) {
	if c.Hobj != 0 || c.Verb == "MQSUB" || c.Verb == "MQOPEN" {
		p.int(mq.MQIACF_HOBJ, int32(c.Hobj))
	} else if c.Verb == "MQCLOSE" {
		p.int(mq.MQIACF_HOBJ, int32(c.Hsub))
	}
	if c.ObjectType == 0 {
		return
	}
	p.int(mq.MQIACF_OBJECT_TYPE, c.ObjectType)
	p.name(mq.MQCACF_OBJECT_NAME, c.Object, mq.MQ_OBJECT_NAME_LENGTH)
	p.name(mq.MQCACF_OBJECT_Q_MGR_NAME, c.ObjectQMgr, mq.MQ_Q_MGR_NAME_LENGTH)
	p.text(mq.MQCACF_OBJECT_STRING, c.ObjectString)
	p.text(mq.MQCACF_RESOLVED_OBJECT_STRING, c.Topic)
	p.text(mq.MQCACF_SELECTION_STRING, c.Selector)
	if c.Queue != "" {
		p.name(mq.MQCACF_RESOLVED_Q_NAME, c.Queue, mq.MQ_Q_NAME_LENGTH)
	}
}

func (p *parameters) message(m *Message) {
	p.int(mq.MQIACF_MSG_LENGTH, m.Length)
	p.int(mq.MQIACF_REPORT, m.Report)
	p.int(mq.MQIACF_MSG_TYPE, m.MsgType)
	p.int(mq.MQIACF_EXPIRY, m.Expiry)
	p.name(mq.MQCACH_FORMAT_NAME, m.Format, mq.MQ_FORMAT_LENGTH)
	p.int(mq.MQIACF_PRIORITY, m.Priority)
	p.int(mq.MQIACF_PERSISTENCE, m.Persistence)
	p.id(mq.MQBACF_MSG_ID, m.MsgID)
	p.id(mq.MQBACF_CORREL_ID, m.CorrelID)
	p.name(mq.MQCACF_REPLY_TO_Q, m.ReplyToQ, mq.MQ_Q_NAME_LENGTH)
	p.name(mq.MQCACF_REPLY_TO_Q_MGR, m.ReplyToQMgr, mq.MQ_Q_MGR_NAME_LENGTH)
	p.int(mq.MQIA_CODED_CHAR_SET_ID, m.CCSID)
	p.int(mq.MQIACF_ENCODING, m.Encoding)
	p.name(mq.MQCACF_PUT_DATE, m.PutDate, mq.MQ_PUT_DATE_LENGTH)
	p.name(mq.MQCACF_PUT_TIME, m.PutTime, mq.MQ_PUT_TIME_LENGTH)
}

func (p *parameters) int(id, value int32) { *p = append(*p, pcf.Int(id, value)) }

func (p *parameters) long(id int32, value int64) {
	*p = append(*p, pcf.Parameter{Type: mq.MQCFT_INTEGER64, ID: id, Ints: []int64{value}})
}

// text leaves out a string that is empty.
func (p *parameters) text(id int32, value string) {
	if value != "" {
		*p = append(*p, pcf.String(id, value))
	}
}

func (p *parameters) name(id int32, value string, width int) {
	p.text(id, value+fmt.Sprintf("%*s", max(0, width-len(value)), ""))
}

func (p *parameters) id(id int32, value ID) {
	*p = append(*p, pcf.Parameter{Type: mq.MQCFT_BYTE_STRING, ID: id, Strings: []string{string(value[:])}})
}

func (p *parameters) moment(dateID, timeID int32, at time.Time) {
	p.text(dateID, at.Format(time.DateOnly))
	p.text(timeID, at.Format(time.TimeOnly))
}
