package console

import (
	"encoding/hex"
	"fmt"
	"math"
	"net/http"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	maxSendBytes      = 8 << 20
	maxSentProperties = 100
)

// outgoing is the form. What it leaves out is as the queue or topic says.
type outgoing struct {
	// Publish says that To is a topic string, and not a queue.
	Publish    bool        `json:"publish"`
	To         string      `json:"to"`
	Body       string      `json:"body"`
	Retain     bool        `json:"retain"`
	Persistent *bool       `json:"persistent"`
	Priority   *int32      `json:"priority"`
	Seconds    *int32      `json:"expirySeconds"`
	CorrelID   string      `json:"correlId"`
	ReplyTo    string      `json:"replyTo"`
	Properties [][2]string `json:"properties"`
}

func send(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	var form outgoing
	if problem := caller.ReadJSON(r, maxSendBytes, &form); problem != nil {
		return nil, problem
	}
	md, problem := form.descriptor()
	if problem != nil {
		return nil, problem
	}
	pmo := mq.DefaultPMO()
	pmo.Version, pmo.Options = mq.MQPMO_VERSION_3, mq.MQPMO_NO_SYNCPOINT|mq.MQPMO_SYNC_RESPONSE|mq.MQPMO_FAIL_IF_QUIESCING
	od := mq.OD{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_Q, ObjectName: form.To}
	if form.Publish {
		od.ObjectType, od.ObjectName, od.ObjectString.Text = mq.MQOT_TOPIC, "", form.To
		pmo.Options |= mq.MQPMO_WARN_IF_NO_SUBS_MATCHED
		if form.Retain {
			pmo.Options |= mq.MQPMO_RETAIN
		}
	}
	var properties []mq.Property
	for _, p := range form.Properties {
		properties = append(properties, mq.Property{Name: p[0], Type: mq.MQTYPE_STRING, Value: []byte(p[1])})
	}
	handle, result := caller.NewHandle(mq.MQCMHO_DEFAULT_VALIDATION, properties...)
	if !result.Failed() {
		pmo.NewMsgHandle = handle
		result = client.Put1(client.AnyThread, caller.Conn, &od, &md, &pmo, client.ArrayOf([]byte(form.Body)))
	}
	if result.Failed() {
		return nil, web.Refusal(result)
	}
	answer := map[string]any{"msgId": fmt.Sprintf("%X", md.MsgID[:]), "unheard": result.Reason == mq.MQRC_NO_SUBS_MATCHED}
	if result.Reason != mq.MQRC_NONE && result.Reason != mq.MQRC_NO_SUBS_MATCHED {
		answer["warning"] = web.Refusal(result).Message
	}
	return answer, nil
}

func (form *outgoing) descriptor() (mq.MD, *web.Problem) {
	md := mq.DefaultMD()
	md.Version, md.CodedCharSetID = mq.MQMD_VERSION_2, charset.UTF8
	mq.Pad(md.Format[:], mq.MQFMT_STRING)
	id, err := hex.DecodeString(form.CorrelID)
	if err != nil || len(id) != len(md.CorrelID) {
		id = []byte(form.CorrelID)
	}
	switch {
	case !form.Publish && !mq.ValidName(form.To):
		return md, notAQueueName(form.To)
	case form.ReplyTo != "" && !mq.ValidName(form.ReplyTo):
		return md, notAQueueName(form.ReplyTo)
	case len(id) > len(md.CorrelID):
		return md, badRequest("The CorrelId is too long.").Fix("Give at most 24 bytes of text, or 48 hexadecimal digits.")
	case len(form.Properties) > maxSentProperties:
		return md, badRequest("The console sends at most %d properties.", maxSentProperties)
	case form.Seconds != nil && (*form.Seconds < 1 || *form.Seconds > math.MaxInt32/10):
		return md, badRequest("The expiry must be from 1 to %d seconds.", math.MaxInt32/10)
	case form.Seconds != nil:
		md.Expiry = 10 * *form.Seconds
	}
	copy(md.CorrelID[:], id)
	if form.ReplyTo != "" {
		md.MsgType, md.ReplyToQ = mq.MQMT_REQUEST, mq.NewName(form.ReplyTo)
	}
	if form.Priority != nil {
		md.Priority = *form.Priority
	}
	if form.Persistent != nil {
		md.Persistence = map[bool]int32{true: mq.MQPER_PERSISTENT, false: mq.MQPER_NOT_PERSISTENT}[*form.Persistent]
	}
	return md, nil
}
