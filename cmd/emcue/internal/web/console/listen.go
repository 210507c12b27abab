package console

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/describe"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/internal/client"
	"github.com/emcue-mq/emcue/internal/mq"
)

// maxHeardPerSecond is how many publications a page is sent each second. The rest are counted.
const maxHeardPerSecond = 50

const topicProperty = "mqps.Top"

// heard is one line of the stream. The first has nothing, and says that the subscription is made.
type heard struct {
	Topic   string            `json:"topic,omitempty"`
	Summary *summary          `json:"summary,omitempty"`
	Message *describe.Message `json:"message,omitempty"`
	Skipped int               `json:"skipped,omitempty"`
	Problem string            `json:"problem,omitempty"`
}

// listen streams the publications of a subscription that lasts as long as the request.
func listen(w http.ResponseWriter, r *http.Request, caller *web.Caller) {
	subscriber, problem := subscribe(r, caller)
	if problem != nil {
		problem.Write(w)
		return
	}
	w.Header().Set("Content-Type", "application/x-ndjson")
	encoder, controller := json.NewEncoder(w), http.NewResponseController(w)
	_ = controller.SetReadDeadline(time.Time{}) // the request has been read, and the limit on that would end the stream
	lines, stop := make(chan heard, maxHeardPerSecond), make(chan struct{})
	go relay(subscriber, lines, stop)
	failed := false
	for line := range lines { // to its end, since the connection must not be closed under a get
		if !failed && (encoder.Encode(line) != nil || controller.Flush() != nil) {
			failed = true
			close(stop)
		}
	}
}

// relay keeps the subscription's queue empty however slow the page is, since a full one could fail the publisher.
func relay(subscriber *reader, lines chan<- heard, stop <-chan struct{}) {
	defer close(lines)
	lines <- heard{}
	buffer := make([]byte, summaryBytes)
	subscriber.gmo.WaitInterval = 1000
	for skipped, sent, second := 0, 0, time.Now(); subscriber.ctx.Err() == nil; {
		in, result := subscriber.next(mq.MQGMO_WAIT|mq.MQGMO_NO_SYNCPOINT, buffer)
		if time.Since(second) >= time.Second {
			sent, second = 0, time.Now()
		}
		line := heard{Skipped: skipped}
		switch {
		case result.Failed() && result.Reason != mq.MQRC_NO_MSG_AVAILABLE:
			lines <- heard{Problem: web.Refusal(result).Message}
			return
		case result.Failed():
		case sent == maxHeardPerSecond || len(lines) == cap(lines):
			skipped++
			continue
		default:
			line.fill(in)
			sent++
		}
		select {
		case <-stop:
			return
		case lines <- line:
			skipped = 0
		default:
		}
	}
}

// fill keeps a line small, since many may be waiting.
func (line *heard) fill(in describe.Input) {
	room, all := summaryBytes, len(in.Properties)
	in.Properties = slices.DeleteFunc(in.Properties, func(p mq.Property) bool {
		size := len(p.Name) + len(p.Value)
		if p.Name == topicProperty {
			line.Topic = p.Text()
		} else if size <= room {
			room -= size
		} else {
			return true
		}
		return false
	})
	line.Summary, line.Message = new(summarize(in)), new(describe.Decode(in))
	if left := all - len(in.Properties); left > 0 {
		line.Message.Problems = append(line.Message.Problems, fmt.Sprintf("%d of the properties did not fit in %d KiB, and are left out", left, summaryBytes>>10))
	}
}

func subscribe(r *http.Request, caller *web.Caller) (*reader, *web.Problem) {
	var given struct {
		Topic string `json:"topic"`
	}
	if problem := caller.ReadJSON(r, 8*mq.MaxVarStringLength, &given); problem != nil {
		return nil, problem
	}
	subscriber, result := newReader(r.Context(), caller)
	if !result.Failed() {
		var subscription mq.Hobj
		sd := mq.SD{
			Version: mq.MQSD_VERSION_1, Options: mq.MQSO_CREATE | mq.MQSO_MANAGED | mq.MQSO_NON_DURABLE | mq.MQSO_FAIL_IF_QUIESCING,
			ObjectString: mq.VarString{Text: given.Topic}, SubExpiry: mq.MQEI_UNLIMITED, PubPriority: mq.MQPRI_PRIORITY_AS_PUBLISHED, SubLevel: 1,
		}
		result = client.Subscribe(client.AnyThread, caller.Conn, &sd, &subscriber.object, &subscription)
	}
	if result.Failed() {
		return nil, web.Refusal(result)
	}
	return subscriber, nil
}
