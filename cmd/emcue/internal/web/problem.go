package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"github.com/emcue-mq/emcue/internal/mq"
)

// Problem is a failure, in the form of IBM's REST API. It is an error.
type Problem struct {
	Status int    `json:"-"`
	Type   string `json:"type"`
	// ID is blank where IBM's is not known.
	ID             string `json:"msgId"`
	Message        string `json:"message"`
	Explanation    string `json:"explanation"`
	Action         string `json:"action"`
	CompletionCode int32  `json:"completionCode"`
	ReasonCode     int32  `json:"reasonCode"`

	header map[string]string
}

// Problemf makes a problem with the request itself. id is IBM's message id, or blank.
func Problemf(status int, id, format string, args ...any) *Problem {
	message := fmt.Sprintf(format, args...)
	p := &Problem{Status: status, Type: "rest", ID: id, Message: message, Explanation: message}
	if id != "" {
		p.Message = id + ": " + message
	}
	return p
}

// Fix says what the user can do.
func (p *Problem) Fix(action string) *Problem {
	p.Action = action
	return p
}

func (p *Problem) with(name, value string) *Problem {
	p.header = map[string]string{name: value}
	return p
}

func (p *Problem) Error() string { return p.Message }

// Write answers with the problem.
func (p *Problem) Write(w http.ResponseWriter) {
	for name, value := range p.header {
		w.Header().Set(name, value)
	}
	WriteJSON(w, p.Status, map[string][]*Problem{"error": {p}})
}

// statuses are those of the reasons that are not 400, which blames the request.
var statuses = map[int][]int32{
	http.StatusForbidden: {mq.MQRC_NOT_AUTHORIZED, mq.MQRC_PUT_INHIBITED, mq.MQRC_GET_INHIBITED},
	http.StatusNotFound:  {mq.MQRC_UNKNOWN_OBJECT_NAME, mq.MQRC_UNKNOWN_ALIAS_BASE_Q, mq.MQRC_UNKNOWN_REMOTE_Q_MGR, mq.MQRC_Q_DELETED, mq.MQRC_Q_MGR_NAME_ERROR},
	http.StatusServiceUnavailable: {
		mq.MQRC_Q_MGR_NOT_AVAILABLE, mq.MQRC_Q_MGR_QUIESCING, mq.MQRC_Q_MGR_STOPPING, mq.MQRC_CONNECTION_BROKEN, mq.MQRC_MAX_CONNS_LIMIT_REACHED,
		mq.MQRC_Q_FULL, mq.MQRC_Q_SPACE_NOT_AVAILABLE, mq.MQRC_STORAGE_NOT_AVAILABLE, mq.MQRC_OBJECT_IN_USE, mq.MQRC_PUBLICATION_FAILURE,
	},
	http.StatusInternalServerError: {mq.MQRC_RESOURCE_PROBLEM, mq.MQRC_UNEXPECTED_ERROR, mq.MQRC_BACKED_OUT},
}

// Refusal makes the problem of a call that the queue manager refused.
func Refusal(result mq.Result) *Problem {
	p := Problemf(http.StatusBadRequest, "", "The queue manager gave reason %d %s: %s", result.Reason, mq.NameOf("MQRC", result.Reason), result.Why)
	p.Explanation, p.CompletionCode, p.ReasonCode = result.Why, mq.MQCC_FAILED, result.Reason
	for status, reasons := range statuses {
		if slices.Contains(reasons, result.Reason) {
			p.Status = status
		}
	}
	if result.Reason == mq.MQRC_NOT_AUTHORIZED {
		p.ID, p.Message = "MQWB0103E", "MQWB0103E: "+p.Message
		p.Action = "An administrator can see the cause and a fix with emcue why."
	}
	return p
}

// WriteJSON answers with a value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // only the connection can fail, and then nobody is left to tell
}

// explainMiss gives the router's own 404 or 405 the usual body.
func explainMiss(w http.ResponseWriter, r *http.Request, routers http.Handler) {
	seen := headersOnly{}
	routers.ServeHTTP(seen, r)
	if allowed := seen.Header().Get("Allow"); allowed != "" && allowed != "GET, HEAD" {
		Problemf(http.StatusMethodNotAllowed, "", "This path does not take %s.", r.Method).Fix("Use one of "+allowed+".").with("Allow", allowed).Write(w)
		return
	}
	Problemf(http.StatusNotFound, "", "Nothing here takes %s %q.", r.Method, r.URL.Path).Fix("The paths are listed in docs/reference/rest.md.").Write(w)
}

type headersOnly http.Header

func (h headersOnly) Header() http.Header          { return http.Header(h) }
func (headersOnly) Write(data []byte) (int, error) { return len(data), nil }
func (headersOnly) WriteHeader(int)                {}
