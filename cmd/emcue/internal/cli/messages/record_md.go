package messages

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/emcue-mq/emcue/internal/mq"
)

// mdField is an MQMD field in a record: a *int32, a textField or a hexField.
type mdField struct {
	name    string
	value   any
	context bool
}

func mdFields(md *mq.MD) []mdField {
	return []mdField{
		{"msgId", new(hexField(md.MsgID[:])), false}, {"correlId", new(hexField(md.CorrelID[:])), false},
		{"format", new(textField(md.Format[:])), false}, {"codedCharSetId", &md.CodedCharSetID, false}, {"encoding", &md.Encoding, false},
		{"msgType", &md.MsgType, false}, {"persistence", &md.Persistence, false}, {"priority", &md.Priority, false}, {"expiry", &md.Expiry, false},
		{"report", &md.Report, false}, {"feedback", &md.Feedback, false}, {"backoutCount", &md.BackoutCount, false},
		{"replyToQ", new(textField(md.ReplyToQ[:])), false}, {"replyToQMgr", new(textField(md.ReplyToQMgr[:])), false},
		{"userIdentifier", new(textField(md.UserIdentifier[:])), true}, {"accountingToken", new(hexField(md.AccountingToken[:])), true},
		{"applIdentityData", new(textField(md.ApplIdentityData[:])), true}, {"putApplType", &md.PutApplType, true},
		{"putApplName", new(textField(md.PutApplName[:])), true}, {"putDate", new(textField(md.PutDate[:])), true},
		{"putTime", new(textField(md.PutTime[:])), true}, {"applOriginData", new(textField(md.ApplOriginData[:])), true},
		{"groupId", new(hexField(md.GroupID[:])), false}, {"msgSeqNumber", &md.MsgSeqNumber, false}, {"offset", &md.Offset, false},
		{"msgFlags", &md.MsgFlags, false}, {"originalLength", &md.OriginalLength, false},
	}
}

func encodeMD(md *mq.MD) (json.RawMessage, error) {
	object := []byte{'{'}
	for _, f := range mdFields(md) {
		value, err := json.Marshal(f.value)
		if err != nil {
			return nil, err
		}
		object = fmt.Appendf(object, `"%s":%s,`, f.name, value)
	}
	object[len(object)-1] = '}'
	return object, nil
}

// decodeMD sets the fields that the object has.
func decodeMD(object json.RawMessage, md *mq.MD) (hasContext bool, err error) {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(object, &given); err != nil {
		return false, fmt.Errorf(`"md" must be an object: %w`, err)
	}
	for _, f := range mdFields(md) {
		if value, has := given[f.name]; has {
			if err := json.Unmarshal(value, f.value); err != nil {
				return false, fmt.Errorf("md.%s: %w", f.name, err)
			}
			hasContext = hasContext || f.context
			delete(given, f.name)
		}
	}
	if len(given) > 0 {
		return false, fmt.Errorf(`"md" has no field %.60q`, slices.Min(slices.Collect(maps.Keys(given))))
	}
	return hasContext, nil
}

// textField is text of a fixed width, which JSON has without its padding.
type textField []byte

func (f *textField) MarshalJSON() ([]byte, error) { return exact(mq.Trim(*f)).MarshalJSON() }

func (f *textField) UnmarshalJSON(value []byte) error {
	var text exact
	if err := json.Unmarshal(value, &text); err != nil {
		return err
	}
	if len(text) > len(*f) {
		return fmt.Errorf("it holds at most %d bytes", len(*f))
	}
	mq.Pad(*f, string(text))
	return nil
}

// hexField is an identifier or token. One that is all zeros is empty in JSON.
type hexField []byte

func (f *hexField) MarshalText() ([]byte, error) {
	if strings.Trim(string(*f), "\x00") == "" {
		return nil, nil
	}
	return fmt.Appendf(nil, "%X", []byte(*f)), nil
}

func (f *hexField) UnmarshalText(digits []byte) error {
	octets, err := hex.AppendDecode(nil, digits)
	if err != nil || len(octets) > len(*f) {
		return fmt.Errorf("give up to %d bytes in hexadecimal", len(*f))
	}
	clear((*f)[copy(*f, octets):])
	return nil
}
