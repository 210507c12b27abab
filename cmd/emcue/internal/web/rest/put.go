package rest

import (
	"mime"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/mq"
)

type message struct {
	md         mq.MD
	properties []mq.Property
	body       []byte
}

var textTypes = []string{"text/plain", "text/html", "text/xml", "application/json", "application/xml"}

func (c *call) queue() (*mq.OD, *web.Problem) {
	name := c.r.PathValue("queue")
	if !mq.ValidName(name) {
		return nil, web.Refusal(mq.Failf(mq.MQRC_UNKNOWN_OBJECT_NAME, "%.64q is not a queue's name, which has up to 48 letters, digits and . / _ %%", name))
	}
	return &mq.OD{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_Q, ObjectName: name}, nil
}

func put(c *call) *web.Problem {
	od, problem := c.queue()
	if problem != nil {
		return problem
	}
	return c.send(od)
}

// publish takes a topic string's slashes as they are, or encoded.
func publish(c *call) *web.Problem {
	text, isMessage := strings.CutSuffix(c.r.PathValue("topic"), "/message")
	if !isMessage || !strings.HasSuffix(c.r.URL.EscapedPath(), "/message") {
		return web.Problemf(http.StatusNotFound, "", "The path does not name a topic's messages.").Fix("End it with /topic/TOPIC/message.")
	}
	return c.send(&mq.OD{Version: mq.MQOD_VERSION_4, ObjectType: mq.MQOT_TOPIC, ObjectString: mq.VarString{Text: text, CCSID: charset.UTF8}})
}

func (c *call) send(od *mq.OD) *web.Problem {
	m, problem := c.readMessage()
	if problem != nil {
		return problem
	}
	pmo := mq.DefaultPMO()
	pmo.Version, pmo.Options = mq.MQPMO_VERSION_3, mq.MQPMO_NO_SYNCPOINT|mq.MQPMO_NEW_MSG_ID|mq.MQPMO_SYNC_RESPONSE|mq.MQPMO_FAIL_IF_QUIESCING
	if len(m.properties) > 0 {
		if pmo.OriginalMsgHandle, problem = c.newHandle(m.properties); problem != nil {
			return problem
		}
	}
	if result := client.Put1(client.AnyThread, c.Conn, od, &m.md, &pmo, client.ArrayOf(m.body)); result.Failed() {
		return web.Refusal(result)
	}
	if od.ObjectType == mq.MQOT_Q { // each subscriber's copy has an id of its own
		c.w.Header()[messageIDHeader] = []string{c.formatID(m.md.MsgID)}
	}
	c.w.Header().Set("Content-Type", plainText)
	c.w.WriteHeader(http.StatusCreated)
	return nil
}

func (c *call) readMessage() (m *message, problem *web.Problem) {
	kind, parameters, err := mime.ParseMediaType(c.r.Header.Get("Content-Type"))
	if set := parameters["charset"]; err != nil || !slices.Contains(textTypes, kind) || set != "" && !strings.EqualFold(set, "utf-8") {
		return nil, web.Problemf(http.StatusUnsupportedMediaType, "", "The Content-Type cannot be %.64q.", c.r.Header.Get("Content-Type")).
			Fix("Send UTF-8, as one of " + strings.Join(textTypes, ", ") + ".")
	}
	m = &message{md: mq.DefaultMD()}
	m.md.CodedCharSetID = charset.UTF8
	mq.Pad(m.md.Format[:], mq.MQFMT_STRING)
	if problem = c.readHeaders(m); problem != nil {
		return nil, problem
	}
	m.body, problem = c.ReadBody(c.r, mq.MaxMessageLength)
	if problem == nil && !utf8.Valid(m.body) {
		problem = badRequest("The body is not UTF-8.").Fix("Convert it, or encode bytes as text, such as Base64.")
	}
	return m, problem
}

// newHandle returns a message handle, which ends with the connection. The properties have been checked, or are JMS's own.
func (c *call) newHandle(properties []mq.Property) (mq.Hmsg, *web.Problem) {
	handle, result := c.NewHandle(mq.MQCMHO_NO_VALIDATION, properties...)
	return handle, refused(result)
}
