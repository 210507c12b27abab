// Package webtest runs a queue manager and its web server on loopback, for a test.
package webtest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/engine"
	"github.com/emcue-mq/emcue/internal/admin"
)

// Site is a server. In a path, {qm} stands for its queue manager's name.
type Site struct {
	testing.TB
	*web.Server
	QMgr   *engine.QueueManager
	Client *http.Client
	name   string
}

var sites atomic.Int32

// New starts a server whose queue manager is not yet running.
func New(t testing.TB, options web.Options, register func(*web.Server)) *Site {
	t.Helper()
	options.QMgr, options.Address = fmt.Sprint("WEB", sites.Add(1)), "127.0.0.1:0"
	s := &Site{TB: t, Server: web.New(options), Client: &http.Client{Transport: &http.Transport{}}, name: options.QMgr}
	register(s.Server)
	s.Check(s.Start())
	t.Cleanup(func() {
		s.Client.CloseIdleConnections()
		s.Close()
	})
	return s
}

// Running starts the queue manager, with no delay after a wrong password.
func (s *Site) Running(mqsc string, listen ...string) *Site {
	s.Helper()
	qmgr, err := engine.Start(engine.Options{Name: s.name, Listen: listen})
	s.Check(err)
	s.QMgr = qmgr
	s.Cleanup(func() { s.Check(qmgr.Stop()) })
	s.MQSC("ALTER AUTHINFO(SYSTEM.DEFAULT.AUTHINFO.IDPWOS) AUTHTYPE(IDPWOS) FAILDLAY(0)\nREFRESH SECURITY TYPE(CONNAUTH)\n" + mqsc)
	return s
}

// Check fails the test on an error.
func (s *Site) Check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// MQSC runs commands that must succeed.
func (s *Site) MQSC(text string) string {
	s.Helper()
	output, err := s.QMgr.MQSC(text)
	s.Check(err)
	return output
}

// AddUser gives a user a password.
func (s *Site) AddUser(name, password string, groups ...string) {
	s.Helper()
	command, err := admin.SetUserCommand(name, password, groups...)
	s.Check(err)
	s.MQSC(command)
}

// Await waits until a command's response has some text.
func (s *Site) Await(command, text string) {
	s.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		output, _ := s.QMgr.MQSC(command) // it may fail until then
		if strings.Contains(output, text) {
			return
		}
		if time.Now().After(deadline) {
			s.Fatalf("%s never showed %s:\n%s", command, text, output)
		}
	}
}

// Answer is a whole response. JSON has lost its layout.
type Answer struct {
	*http.Response
	Text string
	t    testing.TB
}

// Request is the owner's, with the CSRF header and a JSON type, but for the headers given as "Name: value". "Name:" leaves one out.
func (s *Site) Request(method, path, body string, headers ...string) *http.Request {
	s.Helper()
	r, err := http.NewRequest(method, s.URL()+strings.ReplaceAll(path, "{qm}", s.name), strings.NewReader(body))
	s.Check(err)
	for _, line := range append([]string{"Authorization: Bearer " + s.OwnerToken(), "ibm-mq-rest-csrf-token: x", "Content-Type: application/json"}, headers...) {
		if name, value, _ := strings.Cut(line, ":"); value == "" {
			r.Header.Del(name)
		} else {
			r.Header.Set(name, value[1:])
		}
	}
	r.Host = r.Header.Get("Host")
	return r
}

// Do sends a Request.
func (s *Site) Do(method, path, body string, headers ...string) Answer {
	s.Helper()
	response, err := s.Client.Do(s.Request(method, path, body, headers...))
	s.Check(err)
	text, err := io.ReadAll(response.Body)
	s.Check(errors.Join(err, response.Body.Close()))
	if strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		var compact bytes.Buffer
		s.Check(json.Compact(&compact, text))
		text = compact.Bytes()
	}
	return Answer{response, string(text), s.TB}
}

// Want checks the status, and that the body has each text.
func (a Answer) Want(status int, texts ...string) Answer {
	a.t.Helper()
	if a.StatusCode != status || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(a.Text, text) }) {
		a.t.Errorf("%s %.200s %.200q: want %d with %.200q, got %d: %.3000s", a.Request.Method, a.Request.URL, a.Request.Header, status, texts, a.StatusCode, a.Text)
	}
	return a
}

// Basic returns the header for a user.
func Basic(user, password string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(user+":"+password))
}
