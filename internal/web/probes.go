package web

import (
	"net/http"
	"sync/atomic"

	"github.com/emcue-mq/emcue/internal/wire"
)

const healthPath, readinessPath = "/healthz", "/readyz"

// absence is a word for why no queue manager is running.
type absence struct{ atomic.Pointer[string] }

// SetAbsence sets the status, such as "standby", that the probes give while no queue manager is running. It is "starting" at first.
func (s *Server) SetAbsence(status string) { s.absence.Store(&status) }

func isProbe(r *http.Request) bool { return r.URL.Path == healthPath || r.URL.Path == readinessPath }

func (s *Server) addProbes() {
	s.SetAbsence("starting")
	s.routes.HandleFunc("GET "+healthPath, func(w http.ResponseWriter, _ *http.Request) {
		status, _ := s.status()
		WriteJSON(w, http.StatusOK, map[string]string{"status": status})
	})
	s.routes.HandleFunc("GET "+readinessPath, func(w http.ResponseWriter, _ *http.Request) {
		status, code := s.status()
		WriteJSON(w, code, map[string]string{"status": status})
	})
}

func (s *Server) status() (status string, readiness int) {
	engine := wire.Lookup(s.options.QMgr)
	if engine == nil {
		return *s.absence.Load(), http.StatusServiceUnavailable
	}
	if known, can := engine.(wire.Ending); can && known.Ending() {
		return "quiescing", http.StatusServiceUnavailable
	}
	return "running", http.StatusOK
}
