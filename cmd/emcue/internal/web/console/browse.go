package console

import (
	"encoding/hex"
	"net/http"
	"strconv"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	pageLength = 100
	// maxSkipped bounds the work of one request, since a cursor can only step.
	maxSkipped = 100_000
	// A row is made from summaryBytes of a message, and its details from detailBytes, of which maxShownBody may be body.
	summaryBytes = 16 << 10
	detailBytes  = 1 << 20
	maxShownBody = 64 << 10
)

func listMessages(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	skip, err := strconv.Atoi(r.URL.Query().Get("skip"))
	if err != nil || skip < 0 || skip > maxSkipped {
		return nil, badRequest("The console can pass over 0 to %d messages.", maxSkipped)
	}
	browser, problem := browserOf(r.Context(), caller, r.URL.Query().Get("queue"))
	if problem != nil {
		return nil, problem
	}
	page := struct {
		Messages []summary `json:"messages"`
		More     bool      `json:"more"`
	}{Messages: []summary{}}
	buffer := make([]byte, summaryBytes)
	for at := 0; !page.More && r.Context().Err() == nil; at++ {
		room := buffer
		if at < skip || at == skip+pageLength {
			room = nil
		}
		switch in, result := browser.next(mq.MQGMO_BROWSE_NEXT, room); {
		case result.Reason == mq.MQRC_NO_MSG_AVAILABLE:
			return page, nil
		case result.Failed():
			return nil, web.Refusal(result)
		case room != nil:
			row := summarize(in)
			row.Token = hex.EncodeToString(browser.gmo.MsgToken[:])
			page.Messages = append(page.Messages, row)
		default:
			page.More = at > skip
		}
	}
	return page, nil
}

// browseOne returns the first size bytes of the message that a request names.
func browseOne(r *http.Request, caller *web.Caller, size func(length int) int) (in describe.Input, _ *web.Problem) {
	query := r.URL.Query()
	token, err := hex.DecodeString(query.Get("token"))
	if err != nil || len(token) != mq.MQ_MSG_TOKEN_LENGTH {
		return in, badRequest("A message's token has %d hexadecimal digits.", 2*mq.MQ_MSG_TOKEN_LENGTH)
	}
	browser, problem := browserOf(r.Context(), caller, query.Get("queue"))
	if problem != nil {
		return in, problem
	}
	options := int32(mq.MQGMO_BROWSE_FIRST)
	if query.Get("properties") == "rfh2" {
		options |= mq.MQGMO_PROPERTIES_FORCE_MQRFH2
	}
	browser.gmo.MatchOptions, browser.gmo.MsgToken = mq.MQMO_MATCH_MSG_TOKEN, [mq.MQ_MSG_TOKEN_LENGTH]byte(token)
	in, result := browser.next(options, nil)
	if !result.Failed() {
		if problem := caller.Hold(size(in.Length)); problem != nil {
			return in, problem
		}
		in, result = browser.next(options, make([]byte, size(in.Length)))
	}
	switch {
	case result.Reason == mq.MQRC_NO_MSG_AVAILABLE:
		return in, web.Problemf(http.StatusNotFound, "", "The message is no longer on the queue.")
	case result.Failed():
		return in, web.Refusal(result)
	}
	return in, nil
}

func showMessage(r *http.Request, caller *web.Caller) (any, *web.Problem) {
	in, problem := browseOne(r, caller, func(length int) int { return min(length, detailBytes) })
	if problem != nil {
		return nil, problem
	}
	in.BodyLimit = maxShownBody
	return describe.Decode(in), nil
}

// downloadData sends all of a message's data as a file, which no browser will render.
func downloadData(w http.ResponseWriter, r *http.Request, caller *web.Caller) {
	in, problem := browseOne(r, caller, func(length int) int { return length })
	if problem != nil {
		problem.Write(w)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", `attachment; filename="message.bin"`)
	w.Header().Set("Content-Length", strconv.Itoa(len(in.Data)))
	_, _ = w.Write(in.Data) // only the connection can fail
}
