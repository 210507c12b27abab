package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"

	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/format/charset"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// Caller is a user who has signed in, for the length of one request.
type Caller struct {
	User string
	// QMgr is the queue manager's name.
	QMgr string
	// Conn has the user's authority. It is for the verbs of package client, with client.AnyThread.
	Conn mq.Hconn

	mechanism string
	session   *session // nil unless the caller gave a cookie
	unwatch   func() bool
	memory    *budget
	held      int64
}

// Command runs one MQSC command, or one of emcue's own. The result is that of the call, and the command's outcome is in the answer.
func (c *Caller) Command(text string) (link.CommandCall, mq.Result) {
	call := link.CommandCall{Text: text}
	result := client.Command(client.AnyThread, c.Conn, &call)
	return call, result
}

// Hold counts memory against the limit for all requests, until this one ends.
func (c *Caller) Hold(bytes int) *Problem {
	if !c.memory.take(int64(bytes)) {
		return Problemf(http.StatusServiceUnavailable, "", "Requests in progress hold the limit of %d MiB.", maxHeldBytes>>20).Fix("Try again.").with("Retry-After", "1")
	}
	c.held += int64(bytes)
	return nil
}

// ReadBody returns a body of at most limit bytes.
func (c *Caller) ReadBody(r *http.Request, limit int) ([]byte, *Problem) {
	return readBody(r, limit, c.Hold)
}

// ReadJSON decodes a body of at most limit bytes. Numbers in an untyped place become json.Number.
func (c *Caller) ReadJSON(r *http.Request, limit int, value any) *Problem {
	return readJSON(r, limit, c.Hold, value)
}

func (c *Caller) close() {
	if c.unwatch != nil {
		c.unwatch()
	}
	client.Backout(client.AnyThread, c.Conn) // if this fails, the connection has ended and been backed out
	client.Disconnect(client.AnyThread, &c.Conn)
	c.memory.held.Add(-c.held)
}

// readBody holds memory as the bytes arrive, so that a length alone takes none.
func readBody(r *http.Request, limit int, hold func(int) *Problem) (body []byte, _ *Problem) {
	most := limit + 1
	if r.ContentLength >= 0 && r.ContentLength <= int64(limit) {
		most = int(r.ContentLength) + 1
	}
	for r.ContentLength <= int64(limit) && len(body) <= limit {
		if len(body) == cap(body) {
			size := min(most, max(32<<10, 4*len(body)))
			if problem := hold(size - len(body)); problem != nil {
				return nil, problem
			}
			body = append(make([]byte, 0, size), body...)
		}
		n, err := r.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case len(body) > limit || err == nil:
		case errors.Is(err, io.EOF):
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, Problemf(http.StatusRequestTimeout, "", "The body did not arrive within %v.", requestTime).Fix("Send it again.")
		default:
			return nil, Problemf(http.StatusBadRequest, "", "The body cannot be read: %v.", err).Fix("Send it again.")
		}
	}
	return nil, Problemf(http.StatusRequestEntityTooLarge, "", "The body is longer than the limit of %d bytes.", limit).Fix("Send less.")
}

func readJSON(r *http.Request, limit int, hold func(int) *Problem, value any) *Problem {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return Problemf(http.StatusUnsupportedMediaType, "", "The body must be JSON.").Fix("Send the header Content-Type: application/json.")
	}
	body, problem := readBody(r, limit, hold)
	if problem != nil {
		return problem
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	err := decoder.Decode(value)
	if err == nil && len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0 {
		err = errors.New("something follows the first value")
	}
	if err != nil {
		return Problemf(http.StatusBadRequest, "", "Unable to parse the request data: %v.", err).Fix("Correct the JSON.")
	}
	return nil
}

// NewHandle returns a message handle with some properties, which ends with the connection. validation is an MQCMHO option.
func (c *Caller) NewHandle(validation int32, properties ...mq.Property) (handle mq.Hmsg, result mq.Result) {
	result = client.CreateHandle(client.AnyThread, c.Conn, new(mq.NewHandleOptions(mq.MQCMHO_STRUC_ID, validation)), &handle)
	for i := 0; i < len(properties) && !result.Failed(); i++ {
		p := &properties[i]
		smpo := mq.SMPO{HandleOptions: mq.NewHandleOptions(mq.MQSMPO_STRUC_ID, mq.MQSMPO_SET_FIRST), ValueEncoding: mq.MQENC_NATIVE, ValueCCSID: charset.UTF8}
		pd := mq.PD{HandleOptions: mq.NewHandleOptions(mq.MQPD_STRUC_ID, mq.MQPD_NONE), Support: mq.MQPD_SUPPORT_OPTIONAL, CopyOptions: mq.MQCOPY_DEFAULT}
		result = client.SetProperty(client.AnyThread, c.Conn, handle, &smpo, mq.VarString{Text: p.Name, CCSID: charset.UTF8}, &pd, p.Type, client.ArrayOf(p.Value))
	}
	return handle, result
}
