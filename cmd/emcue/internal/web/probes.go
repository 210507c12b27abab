package web

import (
	"fmt"
	"net/http"
	"os"
	"sync"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/client/liveness"
	"github.com/emcue-mq/emcue/internal/link"
)

const healthPath, readinessPath = "/healthz", "/readyz"

// absence is a word for why no queue manager is running.
type absence struct{ atomic.Pointer[string] }

// SetAbsence sets the status, such as "standby", that the probes give while no queue manager is running. It is "starting" at first.
func (s *Server) SetAbsence(status string) { s.absence.Store(&status) }

func isProbe(r *http.Request) bool { return r.URL.Path == healthPath || r.URL.Path == readinessPath }

func (s *Server) addProbes() {
	s.SetAbsence("starting")
	s.routes.HandleFunc("GET "+healthPath, s.probe(func(string) bool { return true }))
	s.routes.HandleFunc("GET "+readinessPath, s.probe(func(status string) bool { return status == running }))
}

const running = "running"

// probe makes the handler of a probe, which no queue manager passes without answering.
func (s *Server) probe(passes func(status string) bool) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		status, inTime := s.checkup.join(s.status)()
		answer, code := map[string]string{"status": status}, http.StatusOK
		if !inTime {
			answer["status"] = "unresponsive"
			answer["cause"] = fmt.Sprintf("the queue manager did not answer within %v; if that lasts, end it with endmqm -p and start it again", liveness.Patience)
		}
		if !inTime || !passes(status) {
			code = http.StatusServiceUnavailable
		}
		WriteJSON(w, code, answer)
	}
}

// status does not return while the queue manager is stuck.
func (s *Server) status() string {
	engine := link.Lookup(s.options.QMgr)
	if engine == nil {
		return *s.absence.Load()
	}
	peer := link.Peer{UID: os.Geteuid(), PID: os.Getpid(), Parker: link.NewParker()}
	if conn, result := engine.Connect(&link.ConnectCall{ApplName: program, Control: true}, peer); !result.Failed() {
		liveness.Exercise(conn)
	}
	if known, can := engine.(link.Ending); can && known.Ending() {
		return "quiescing"
	}
	return running
}

// checkup lets probes share the question that is under way. They need no sign-in, so they must not pile up behind a stuck queue manager.
type checkup struct {
	mu sync.Mutex
	// answer is nil unless a question is under way.
	answer func() (status string, inTime bool)
}

// join returns a function that waits for the answer, for no longer than the patience that the question began with.
func (c *checkup) join(ask func() string) func() (status string, inTime bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answer == nil {
		c.answer = sync.OnceValues(func() (string, bool) {
			return liveness.Within(func() string {
				defer c.finish()
				return ask()
			})
		})
	}
	return c.answer
}

func (c *checkup) finish() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.answer = nil
}
