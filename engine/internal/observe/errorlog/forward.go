package errorlog

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/emcue-mq/emcue/internal/host/panics"
	"github.com/emcue-mq/emcue/internal/mq"
)

const (
	// maxBacklog is how many entries wait for the logger. Further ones are left out, and counted in the next.
	maxBacklog = 256
	// patience is how long the end of the queue manager waits for the logger.
	patience = time.Second
)

// forwarder passes entries to a handler on a goroutine of its own, so that a stuck one delays no call.
// The Log's lock guards send.
type forwarder struct {
	handler slog.Handler
	backlog chan slog.Record
	done    chan struct{}
	dropped int
}

func newForwarder(handler slog.Handler, s source) *forwarder {
	f := &forwarder{backlog: make(chan slog.Record, maxBacklog), done: make(chan struct{})}
	f.handler = handler.WithAttrs([]slog.Attr{
		slog.String("type", "mq_log"), slog.String("host", s.host), slog.String("ibm_serverName", s.qmgr),
		slog.String("ibm_version", mq.LevelName), slog.String("ibm_installationName", mq.InstallationName),
		slog.String("ibm_processName", s.program), slog.String("ibm_processId", strconv.Itoa(s.pid)), slog.String("ibm_userName", s.user),
	})
	go panics.GuardEngine(func() {
		defer close(f.done)
		for record := range f.backlog {
			if f.handler.Enabled(context.Background(), record.Level) {
				_ = f.handler.Handle(context.Background(), record) // there is nowhere else to say it
			}
		}
	})()
	return f
}

// levels is keyed by the last letter of a message's id.
var levels = map[byte]slog.Level{'I': slog.LevelInfo, 'W': slog.LevelWarn, 'E': slog.LevelError, 'S': slog.LevelError}

func (f *forwarder) send(e entry, now time.Time, fileFailure error) {
	record := slog.NewRecord(now, levels[e.id[len(e.id)-1]], e.id+": "+e.text, 0)
	record.Add("ibm_messageId", e.id)
	for i, number := range e.numbers {
		record.Add(fmt.Sprint("ibm_arithInsert", i+1), number)
	}
	for i, insert := range e.inserts {
		record.Add(fmt.Sprint("ibm_commentInsert", i+1), insert)
	}
	record.Add("explanation", e.explanation, "action", strings.Join(e.action, "\n"))
	if fileFailure != nil {
		record.Add("fileError", line(fileFailure.Error(), maxLine))
	}
	if f.dropped > 0 {
		record.Add("dropped", f.dropped)
	}
	select {
	case f.backlog <- record:
		f.dropped = 0
	default:
		f.dropped++
	}
}

func (f *forwarder) close() {
	close(f.backlog)
	select {
	case <-f.done:
	case <-time.After(patience):
	}
}
