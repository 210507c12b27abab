// Package activity is the record of one MQI call, and its three forms: JSON, a line of text, and IBM's PCF.
package activity

import (
	"encoding/hex"
	"fmt"
	"time"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Connection says who made a call.
type Connection struct {
	Program string `json:"program"`
	// PID is 0 for a client on the network, which has a Channel and an Address.
	PID     int    `json:"pid,omitempty"`
	User    string `json:"user"`
	Channel string `json:"channel,omitempty"`
	Address string `json:"address,omitempty"`
	ID      ID     `json:"connectionId"`
}

// Call is one finished call. It holds no message data and no password.
type Call struct {
	Time         time.Time `json:"time"`
	Microseconds int64     `json:"microseconds"`
	Connection
	Verb     string `json:"verb"`
	CompCode int32  `json:"compCode"`
	Reason   int32  `json:"reason"`
	Why      string `json:"why,omitempty"`
	// Options are as the program gave them.
	Options int32 `json:"optionBits"`
	// OptionNames and ReasonName are filled in by Spell.
	OptionNames []string `json:"options,omitempty"`
	ReasonName  string   `json:"reasonName,omitempty"`

	Hobj       mq.Hobj `json:"hobj,omitempty"`
	Hsub       mq.Hobj `json:"hsub,omitempty"`
	ObjectType int32   `json:"objectType,omitempty"`
	// Object, ObjectQMgr and ObjectString are as the program gave them. Queue and Topic are what they led to.
	Object       string `json:"object,omitempty"`
	ObjectQMgr   string `json:"objectQMgr,omitempty"`
	ObjectString string `json:"objectString,omitempty"`
	Queue        string `json:"queue,omitempty"`
	Topic        string `json:"topic,omitempty"`
	Selector     string `json:"selector,omitempty"`
	SubName      string `json:"subName,omitempty"`
	SubCorrelID  ID     `json:"subCorrelId,omitzero"`

	Get *Get `json:"get,omitempty"`
	// Message is set for a put, and for a get that found one.
	Message *Message `json:"message,omitempty"`
	// Attributes are the selectors of MQINQ or MQSET.
	Attributes []int32 `json:"attributes,omitempty"`
	NumPubs    int32   `json:"numPubs,omitempty"`
}

// Get is what a get asked for. Each identifier is set only if the get matched on it.
type Get struct {
	WaitInterval int32    `json:"waitInterval"`
	BufferLength int32    `json:"bufferLength"`
	MatchOptions int32    `json:"matchOptionBits"`
	MatchNames   []string `json:"matchOptions,omitempty"`
	MsgID        ID       `json:"msgId,omitzero"`
	CorrelID     ID       `json:"correlId,omitzero"`
}

// Message is the MQMD as the call left it.
type Message struct {
	Length      int32  `json:"length"`
	MsgID       ID     `json:"msgId,omitzero"`
	CorrelID    ID     `json:"correlId,omitzero"`
	Format      string `json:"format,omitempty"`
	MsgType     int32  `json:"msgType"`
	Persistence int32  `json:"persistence"`
	Priority    int32  `json:"priority"`
	Expiry      int32  `json:"expiry"`
	Report      int32  `json:"report"`
	Encoding    int32  `json:"encoding"`
	CCSID       int32  `json:"ccsid"`
	ReplyToQ    string `json:"replyToQ,omitempty"`
	ReplyToQMgr string `json:"replyToQMgr,omitempty"`
	PutDate     string `json:"putDate,omitempty"`
	PutTime     string `json:"putTime,omitempty"`
}

// Describe returns the record of a message.
func Describe(md *mq.MD, length int32) *Message {
	return &Message{
		Length: length, MsgID: ID(md.MsgID), CorrelID: ID(md.CorrelID), Format: mq.Trim(md.Format[:]), MsgType: md.MsgType,
		Persistence: md.Persistence, Priority: md.Priority, Expiry: md.Expiry, Report: md.Report, Encoding: md.Encoding, CCSID: md.CodedCharSetID,
		ReplyToQ: md.ReplyToQ.String(), ReplyToQMgr: md.ReplyToQMgr.String(), PutDate: mq.Trim(md.PutDate[:]), PutTime: mq.Trim(md.PutTime[:]),
	}
}

// Size is about how many bytes a record takes, in any of its forms.
func (c *Call) Size() int {
	const fixed = 700
	return fixed + len(c.Why) + len(c.Object) + len(c.ObjectQMgr) + len(c.ObjectString) + len(c.Queue) + len(c.Topic) +
		len(c.Selector) + len(c.SubName) + 4*len(c.Attributes)
}

// ID is an identifier, which JSON has in hexadecimal.
type ID mq.ID

func (id ID) String() string { return fmt.Sprintf("%X", id[:]) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("an identifier has %d hexadecimal digits", hex.EncodedLen(len(id)))
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// Entry is a call, or stands where some were dropped.
type Entry struct {
	*Call
	Dropped int64 `json:"dropped,omitempty"`
}

// Batch is the answer to each command about a trace.
type Batch struct {
	QueueManager string  `json:"queueManager"`
	ID           int32   `json:"id"`
	Entries      []Entry `json:"entries"`
	// More is set if entries were left for the next batch.
	More bool `json:"more,omitempty"`
	// Lapsed is set if there is no such trace, as when its reader has been away too long.
	Lapsed bool `json:"lapsed,omitempty"`
	// Ending asks the reader to disconnect, so that the queue manager can end.
	Ending bool `json:"ending,omitempty"`
}
