package convert

import (
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

// holds reports whether count items of a size, at an offset, lie between the fixed fields and the structure's end.
func (r *rewrite) holds(at, count, size int) bool {
	return count == 0 || count > 0 && at >= r.least && int64(at)+int64(count)*int64(size) <= int64(len(r.in))
}

// resize ends a structure whose strings have been appended.
func (r *rewrite) resize() {
	r.out = r.to.Pad(r.out, (len(r.out)+3)&^3)
	r.setLong("StrucLength", len(r.out))
}

// folders leaves those of an MQRFH2 in their NameValueCCSID. UTF-16 follows the header's byte order.
func (r *rewrite) folders() mq.Result {
	swap := charset.IsUTF16(int32(r.long("NameValueCCSID"))) && r.source.Order() != r.target.Order()
	for at := r.least; at < len(r.in); {
		if !r.holds(at, 1, 4) || !r.holds(at+4, r.longAt(at), 1) {
			return damaged(r.source)
		}
		r.convertLong(at)
		folder := r.out[at+4:][:r.longAt(at)]
		for i := 1; swap && i < len(folder); i += 2 {
			folder[i-1], folder[i] = folder[i], folder[i-1]
		}
		at += 4 + len(folder)
	}
	return mq.OK
}

// nameValueString converts that of an MQRFH, which grows if it must.
func (r *rewrite) nameValueString() mq.Result {
	text, result := charset.Fill(r.in[r.least:], r.from, r.to, len(r.in)-r.least)
	r.out = append(r.out[:r.least], text...)
	r.resize()
	return result
}

// referenceStrings lays out the four strings of an MQRMH afresh, since each may change in length.
func (r *rewrite) referenceStrings() (result mq.Result) {
	r.out = r.out[:r.least]
	for _, name := range []string{"SrcEnv", "SrcName", "DestEnv", "DestName"} {
		at, length, start := r.long(name+"Offset"), r.long(name+"Length"), len(r.out)
		if !r.holds(at, length, 1) {
			return damaged(r.source)
		}
		if length == 0 {
			continue
		}
		r.out, result = charset.Append(r.out, r.in[at:][:length], r.from, r.to)
		if result.Failed() {
			return result
		}
		r.setLong(name+"Offset", start)
		r.setLong(name+"Length", len(r.out)-start)
	}
	r.resize()
	return mq.OK
}

// distributionRecords converts the MQOR and MQPMR arrays of an MQDH.
func (r *rewrite) distributionRecords() mq.Result {
	count, objects, puts := r.long("RecsPresent"), r.long("ObjectRecOffset"), r.long("PutMsgRecOffset")
	present := func(flag, size int) int {
		if r.long("PutMsgRecFields")&flag == 0 {
			return 0
		}
		return size
	}
	feedbackAt := present(mq.MQPMRF_MSG_ID, mq.MQ_MSG_ID_LENGTH) + present(mq.MQPMRF_CORREL_ID, mq.MQ_CORREL_ID_LENGTH) +
		present(mq.MQPMRF_GROUP_ID, mq.MQ_GROUP_ID_LENGTH)
	feedback := present(mq.MQPMRF_FEEDBACK, 4)
	putSize := feedbackAt + feedback + present(mq.MQPMRF_ACCOUNTING_TOKEN, mq.MQ_ACCOUNTING_TOKEN_LENGTH)
	if !r.holds(objects, count, layoutMQOR.least) || putSize > 0 && !r.holds(puts, count, putSize) {
		return damaged(r.source)
	}
	for i := range count {
		if result := r.convertFields(&layoutMQOR, objects+i*layoutMQOR.least); result.Failed() {
			return result
		}
		if feedback > 0 {
			r.convertLong(puts + i*putSize + feedbackAt)
		}
	}
	return mq.OK
}
