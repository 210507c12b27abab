// Package web is the HTTP server under the console, the REST API and the metrics: its limits, its sign-in and its probes.
//
// Each request to a route of Handle gets a connection of its own to the queue manager, as the user who signed in.
//
// A page signs in, learns who it is, and signs out like this. Bodies are JSON, sent as application/json.
//
//	POST   /ibmmq/rest/v3/login  {"username": "…", "password": "…"}  204 and a cookie
//	POST   /emcue/login          {"token": "…"}                      the same, for the owner's link, /#token=…
//	GET    /ibmmq/rest/v3/login  200 {"user": [{"name": "…", …}]}, or 401
//	DELETE /ibmmq/rest/v3/login  204
//
// Once signed in, any method but GET and HEAD needs the header ibm-mq-rest-csrf-token, with any value.
// Every failure has IBM's body: {"error": [{"msgId", "message", "explanation", "action", "reasonCode", …}]}.
// A page may load only its own origin's scripts, styles, images and fonts, and nothing inline but data: images.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"log"
	"net"
	"net/http"
	"path"
	"strings"
	"time"
)

// Options describe a server.
type Options struct {
	// QMgr names the queue manager, which may start in this process after the server, and end before it.
	QMgr string
	// Address is HOST:PORT.
	Address string
	// TLS, if set, makes it HTTPS.
	TLS *tls.Config
	// Hosts are more names that the Host header of plain HTTP may give.
	Hosts []string
	// RunAs gives some users the authority of others.
	RunAs map[string]string
	// Report, if set, is told of the server's own failures.
	Report func(line string)
}

// Server serves one queue manager. Routes are added between New and Start.
type Server struct {
	options Options
	routes  *http.ServeMux
	http    *http.Server
	address *net.TCPAddr
	// ownerToken is blank unless the server listens on loopback only.
	ownerToken string
	cookieName string

	sessions sessions
	guesses  guesses
	memory   budget
	absence  absence
	checkup  checkup
}

// New returns a server with the routes for signing in and the probes.
func New(options Options) *Server {
	// A browser shares cookies among a host's ports, so each server has a name of its own. IBM's begin like this.
	s := &Server{options: options, routes: http.NewServeMux(), cookieName: "LtpaToken2_" + rand.Text()[:8]}
	s.addLoginRoutes()
	s.addProbes()
	return s
}

// Handle adds a route, in the syntax of http.ServeMux, for users who have signed in and may connect.
// The request's context also ends when the queue manager quiesces or the user signs out. Work left uncommitted is backed out.
func (s *Server) Handle(pattern string, handler func(http.ResponseWriter, *http.Request, *Caller)) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		if !isSameOrigin(w, r) {
			return
		}
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		caller, problem := s.admit(r, cancel)
		if problem != nil {
			problem.Write(w)
			return
		}
		defer caller.close()
		handler(w, r.WithContext(ctx), caller)
	})
}

// HandlePublic adds a route that needs no sign-in, for static files.
func (s *Server) HandlePublic(pattern string, handler http.Handler) {
	s.routes.Handle(pattern, handler)
}

// Start listens, and serves until Close.
func (s *Server) Start() error {
	listener, err := net.Listen("tcp", s.options.Address)
	if err != nil {
		return err
	}
	s.address = listener.Addr().(*net.TCPAddr)
	if s.address.IP.IsLoopback() {
		s.ownerToken = rand.Text()
	}
	listener = limitConnections(listener)
	if s.options.TLS != nil {
		listener = tls.NewListener(listener, s.options.TLS)
	}
	s.serveOn(listener)
	return nil
}

func (s *Server) serveOn(listener net.Listener) {
	s.http = &http.Server{
		Handler: http.HandlerFunc(s.serve), ErrorLog: log.New(serverLog(s.options.Report), "", 0),
		ReadHeaderTimeout: headerTime, ReadTimeout: requestTime, WriteTimeout: writeTime, IdleTimeout: idleTime, MaxHeaderBytes: maxHeaderBytes,
		Protocols: new(http.Protocols),
	}
	s.http.Protocols.SetHTTP1(true)            // only there does a connection carry one request at a time, as the limits assume
	go func() { _ = s.http.Serve(listener) }() // it returns only at Close
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	for name, value := range securityHeaders {
		w.Header().Set(name, value)
	}
	patient := patientWriter{w}
	defer patient.extend() // for the headers of an answer that has no body
	if !isProbe(r) && !s.answersTo(patient, r) {
		return
	}
	// The router would redirect to a shorter path, which could name another topic.
	if given := r.URL.EscapedPath(); path.Clean(given) != cmp.Or(strings.TrimSuffix(given, "/"), "/") {
		Problemf(http.StatusBadRequest, "", "The path has an empty level, or one of dots.").Fix("In a name or a topic string, write / as %2F and . as %2E.").Write(patient)
		return
	}
	if handler, pattern := s.routes.Handler(r); pattern == "" {
		explainMiss(patient, r, handler)
		return
	}
	s.routes.ServeHTTP(patient, r)
}

// Close gives the answers in progress a moment to go out, and ends every connection. It does nothing to a nil server.
func (s *Server) Close() {
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // the listener is closed already
	}
}

// URL returns the server's address, with no path.
func (s *Server) URL() string {
	address := *s.address
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	if s.options.TLS != nil {
		return "https://" + address.String()
	}
	return "http://" + address.String()
}

// OwnerToken stands for the user who runs the queue manager. It is blank unless the server listens on loopback only.
func (s *Server) OwnerToken() string { return s.ownerToken }

// OwnerLink is blank when OwnerToken is. The token is in the fragment, which a browser never sends.
func (s *Server) OwnerLink() string {
	if s.ownerToken == "" {
		return ""
	}
	return s.URL() + "/#token=" + s.ownerToken
}

// serverLog drops failed handshakes, with which any unauthenticated peer could fill the log.
type serverLog func(line string)

func (report serverLog) Write(line []byte) (int, error) {
	if text := strings.TrimSpace(string(line)); report != nil && !strings.Contains(text, "TLS handshake error") {
		report(text)
	}
	return len(line), nil
}
