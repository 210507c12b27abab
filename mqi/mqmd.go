package mqi

import "github.com/emcue-mq/emcue/internal/mq"

var defaultMD = mq.DefaultMD()

// NewMQMD returns the default message descriptor.
func NewMQMD() *MQMD {
	md := newMD(&defaultMD)
	md.Format = mq.MQFMT_NONE // mq-golang leaves this one untrimmed until a verb returns
	return md
}

func newMD(from *mq.MD) *MQMD {
	// One allocation holds the descriptor and the bytes of its slices.
	whole := new(struct {
		md                       MQMD
		msgID, correlID, groupID mq.ID
		token                    [mq.MQ_ACCOUNTING_TOKEN_LENGTH]byte
	})
	md := &whole.md
	md.MsgId, md.CorrelId, md.GroupId, md.AccountingToken = whole.msgID[:], whole.correlID[:], whole.groupID[:], whole.token[:]
	md.decode(from)
	return md
}

// check tests the fields in the order that gives mq-golang's reason when several are wrong.
func (md *MQMD) check() mq.Result {
	switch {
	case md == nil:
		return nilStructure(MQRC_MD_ERROR, "MQMD")
	case md.PutTime != "" && len(md.PutTime) != mq.MQ_PUT_TIME_LENGTH:
		return wrongLength(MQRC_MD_ERROR, "PutTime", len(md.PutTime), mq.MQ_PUT_TIME_LENGTH)
	case md.PutDate != "" && len(md.PutDate) != mq.MQ_PUT_DATE_LENGTH:
		return wrongLength(MQRC_MD_ERROR, "PutDate", len(md.PutDate), mq.MQ_PUT_DATE_LENGTH)
	case len(md.AccountingToken) != mq.MQ_ACCOUNTING_TOKEN_LENGTH:
		return wrongLength(MQRC_MD_ERROR, "AccountingToken", len(md.AccountingToken), mq.MQ_ACCOUNTING_TOKEN_LENGTH)
	case len(md.GroupId) != mq.MQ_GROUP_ID_LENGTH:
		return wrongLength(MQRC_GROUP_ID_ERROR, "GroupId", len(md.GroupId), mq.MQ_GROUP_ID_LENGTH)
	case len(md.CorrelId) != mq.MQ_CORREL_ID_LENGTH:
		return wrongLength(MQRC_CORREL_ID_ERROR, "CorrelId", len(md.CorrelId), mq.MQ_CORREL_ID_LENGTH)
	case len(md.MsgId) != mq.MQ_MSG_ID_LENGTH:
		return wrongLength(MQRC_MSG_ID_ERROR, "MsgId", len(md.MsgId), mq.MQ_MSG_ID_LENGTH)
	}
	return mq.OK
}

func (md *MQMD) encode() (out mq.MD) {
	out.StrucID = defaultMD.StrucID
	md.copyTo(&out)
	if !md.PutDateTime.IsZero() {
		date, clock := splitTimestamp(md.PutDateTime)
		copy(out.PutDate[:], date)
		copy(out.PutTime[:], clock)
	}
	return out
}

func (md *MQMD) decode(from *mq.MD) {
	md.copyFrom(from)
	md.PutDateTime = joinTimestamp(md.PutDate, md.PutTime)
}
