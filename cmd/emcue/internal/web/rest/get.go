package rest

import (
	"cmp"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/format/convert"
	"github.com/emcue-mq/emcue/internal/format/header"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	plainText = "text/plain;charset=utf-8"
	// firstRoom spares most messages a second get.
	firstRoom                = 8 << 10
	defaultListed, maxListed = 10, 100_000
	// maxIgnoredBody is for a DELETE. Until its body has been read, the server cannot notice that a client has gone.
	maxIgnoredBody = 64 << 10
)

// reader is a queue that is open, and what the request selects on it.
type reader struct {
	*call
	handle     mq.Hobj
	properties mq.Hmsg
	wanted     mq.MD
}

func (c *call) open(options int32) (*reader, *web.Problem) {
	r := &reader{call: c, wanted: mq.DefaultMD()}
	od, problem := c.queue()
	if problem == nil && c.query.Has("messageId") {
		r.wanted.MsgID, problem = parseID("messageId", c.query.Get("messageId"))
	}
	if problem == nil && c.query.Has("correlationId") {
		var text string
		// Long ids can share the bytes that an MQMD holds. A reply from an MQI program has only those.
		r.wanted.CorrelID, text, problem = c.parseCorrelationID("correlationId", c.query.Get("correlationId"))
		if len(text) >= len(mq.ID{}) {
			od.SelectionString.CCSID = charset.UTF8
			od.SelectionString.Text = textIDProperty + " IS NULL OR " + textIDProperty + " = '" + strings.ReplaceAll(text, "'", "''") + "'"
		}
	}
	if problem == nil {
		r.properties, problem = c.newHandle(nil)
	}
	if problem != nil {
		return nil, problem
	}
	result := client.Open(client.AnyThread, c.Conn, od, options|mq.MQOO_FAIL_IF_QUIESCING, &r.handle)
	if result.Reason == mq.MQRC_DYNAMIC_Q_NAME_ERROR {
		result = mq.Fail(mq.MQRC_Q_TYPE_ERROR, "a model queue holds no messages; name a local queue or an alias")
	}
	return r, refused(result)
}

// read is one MQGET. length is the whole body's.
func (r *reader) read(options int32, wait time.Duration, room int) (m *message, length int32, result mq.Result) {
	m = &message{md: r.wanted, body: make([]byte, room)}
	gmo := mq.DefaultGMO()
	gmo.Version, gmo.MsgHandle, gmo.WaitInterval = mq.MQGMO_VERSION_4, r.properties, int32(max(0, wait+time.Millisecond-1).Milliseconds())
	gmo.Options = options | mq.MQGMO_WAIT | mq.MQGMO_PROPERTIES_IN_HANDLE | mq.MQGMO_FAIL_IF_QUIESCING
	if result = client.Get(r.r.Context(), client.AnyThread, r.Conn, r.handle, &m.md, &gmo, client.ArrayOf(m.body), &length); result.Failed() {
		return nil, 0, result
	}
	m.body = m.body[:min(room, int(length))]
	m.properties, _ = client.HandleProperties(client.AnyThread, r.Conn, r.properties) // the get has just used the handle
	return m, length, result
}

// first returns the first message whole, or nil if there is none. It closes the queue.
func (r *reader) first(options int32, wait time.Duration) (*message, *web.Problem) {
	defer client.Close(client.AnyThread, r.Conn, &r.handle, mq.MQCO_NONE)
	for deadline, room := time.Now().Add(wait), firstRoom; ; {
		m, length, result := r.read(options, time.Until(deadline), room)
		switch {
		case r.r.Context().Err() != nil:
			return nil, web.Problemf(http.StatusServiceUnavailable, "", "The request was cut short by its client, a sign-out or the queue manager's end.").Fix("Send it again.")
		case result.Reason == mq.MQRC_NO_MSG_AVAILABLE:
			return nil, nil
		case result.Reason != mq.MQRC_TRUNCATED_MSG_FAILED:
			return m, refused(result)
		}
		if problem := r.Hold(int(length) - room); problem != nil {
			return nil, problem
		}
		room = int(length)
	}
}

func browse(c *call) *web.Problem {
	r, problem := c.open(mq.MQOO_BROWSE)
	if problem != nil {
		return problem
	}
	m, problem := r.first(mq.MQGMO_BROWSE_FIRST, 0)
	if problem == nil {
		_, problem = c.answer(m)
	}
	return problem
}

// get commits only once the whole answer has gone out. On any other way out, the connection's end backs the message out.
func get(c *call) *web.Problem {
	wait, problem := c.number("wait", 0, math.MaxInt32)
	if problem == nil {
		_, problem = c.ReadBody(c.r, maxIgnoredBody)
	}
	if problem != nil {
		return problem
	}
	r, problem := c.open(mq.MQOO_INPUT_AS_Q_DEF)
	if problem != nil {
		return problem
	}
	m, problem := r.first(mq.MQGMO_SYNCPOINT, time.Duration(wait)*time.Millisecond)
	if problem != nil {
		return problem
	}
	sent, problem := c.answer(m)
	if sent {
		client.Commit(client.AnyThread, c.Conn) // if this fails the message stays, and is delivered again
	}
	return problem
}

// answer reports whether a message has been handed to the network in full.
func (c *call) answer(m *message) (sent bool, _ *web.Problem) {
	if m == nil {
		c.w.WriteHeader(http.StatusNoContent)
		return false, nil
	}
	unsupported := func(why string) *web.Problem {
		return web.Problemf(http.StatusNotImplemented, "MQWB0309E", "The message %s cannot be given over REST: %s.", c.formatID(m.md.MsgID), why).
			Fix("It is still on the queue. Take it with an MQI program, or select another by its messageId.")
	}
	if !mq.IsFormat(&m.md.Format, mq.MQFMT_STRING) {
		return false, unsupported("its format is " + strconv.Quote(mq.Trim(m.md.Format[:])) + ", and not MQSTR")
	}
	text, result := convert.Message(header.Of(&m.md), m.body, convert.Target{CCSID: charset.UTF8, Encoding: m.md.Encoding})
	if result.Reason != mq.MQRC_NONE {
		return false, unsupported(result.Why)
	}
	headers := c.describe(m)
	if len(headers[propertiesHeader]) > maxPropertiesHeader {
		return false, unsupported("its properties are longer than the limit of " + strconv.Itoa(maxPropertiesHeader) + " bytes")
	}
	for name, value := range headers {
		if value != "" {
			c.w.Header()[name] = []string{value}
		}
	}
	c.w.Header().Set("Content-Type", plainText)
	c.w.Header().Set("Content-Length", strconv.Itoa(len(text.Data)))
	_, err := c.w.Write(text.Data)
	return err == nil && http.NewResponseController(c.w).Flush() == nil, nil
}

type listed struct {
	MessageID     string `json:"messageId"`
	CorrelationID string `json:"correlationId,omitempty"`
	Format        string `json:"format"`
}

// list gives nothing for a queue whose gets are inhibited, as IBM does.
func list(c *call) *web.Problem {
	limit, problem := c.number("limit", defaultListed, math.MaxInt32)
	if problem != nil {
		return problem
	}
	r, problem := c.open(mq.MQOO_BROWSE)
	if problem != nil {
		return problem
	}
	const entryBytes = 512
	messages := []listed{}
	for len(messages) < min(limit, maxListed) {
		m, _, result := r.read(mq.MQGMO_BROWSE_NEXT|mq.MQGMO_ACCEPT_TRUNCATED_MSG, 0, 0)
		if result.Reason == mq.MQRC_NO_MSG_AVAILABLE || result.Reason == mq.MQRC_GET_INHIBITED {
			break
		}
		if problem := cmp.Or(refused(result), c.Hold(entryBytes)); problem != nil {
			return problem
		}
		messages = append(messages, listed{c.formatID(m.md.MsgID), c.correlationID(m), mq.Trim(m.md.Format[:])})
	}
	web.WriteJSON(c.w, http.StatusOK, map[string][]listed{"messages": messages})
	return nil
}
