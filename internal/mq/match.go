package mq

// Match is what a get asks of a message's identifiers. A zero identifier or token matches any message.
type Match struct {
	MsgID, CorrelID, GroupID ID
	Token                    [MQ_MSG_TOKEN_LENGTH]byte
	// Options says, with MQMO_ bits, whether these two count.
	Options           int32
	SeqNumber, Offset int32
}

// MatchOf returns the fields of a get's descriptors that its MatchOptions name.
func MatchOf(md *MD, gmo *GMO) Match {
	m := Match{Options: gmo.MatchOptions, SeqNumber: md.MsgSeqNumber, Offset: md.Offset}
	if m.Options&MQMO_MATCH_MSG_ID != 0 {
		m.MsgID = md.MsgID
	}
	if m.Options&MQMO_MATCH_CORREL_ID != 0 {
		m.CorrelID = md.CorrelID
	}
	if m.Options&MQMO_MATCH_GROUP_ID != 0 {
		m.GroupID = md.GroupID
	}
	if m.Options&MQMO_MATCH_MSG_TOKEN != 0 {
		m.Token = gmo.MsgToken
	}
	return m
}

// Selects reports whether a message has what is asked for. Its two identifiers come apart from md,
// because a queue keeps them in memory when the rest of a message is on disk.
func (m *Match) Selects(msgID, correlID *ID, md *MD, token [MQ_MSG_TOKEN_LENGTH]byte) bool {
	matchesID := func(want, have *ID) bool { return *want == ID{} || *want == *have }
	return matchesID(&m.CorrelID, correlID) && matchesID(&m.MsgID, msgID) && matchesID(&m.GroupID, &md.GroupID) &&
		(m.Token == [MQ_MSG_TOKEN_LENGTH]byte{} || m.Token == token) &&
		(m.Options&MQMO_MATCH_MSG_SEQ_NUMBER == 0 || m.SeqNumber == md.MsgSeqNumber) &&
		(m.Options&MQMO_MATCH_OFFSET == 0 || m.Offset == md.Offset)
}
