package web

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipeListener lets a server run on a bubble's clock, which a socket would hold up.
type pipeListener struct {
	net.Listener
	waiting chan net.Conn
}

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l.waiting; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error {
	close(l.waiting)
	return nil
}

// sendRaw starts a server whose /test is handler, and sends it some or all of a request.
func sendRaw(t *testing.T, request string, handler http.HandlerFunc) net.Conn {
	t.Helper()
	s, listener := New(Options{QMgr: "ABSENT"}), pipeListener{waiting: make(chan net.Conn)}
	if handler != nil {
		s.HandlePublic("/test", handler)
	}
	s.serveOn(listener)
	t.Cleanup(s.Close)
	near, far := net.Pipe()
	listener.waiting <- far
	if _, err := io.WriteString(near, request); err != nil {
		t.Fatal(err)
	}
	if err := near.SetDeadline(time.Now().Add(24 * time.Hour)); err != nil {
		t.Fatal(err)
	}
	return near
}

const testRequest = "GET /test HTTP/1.1\r\nHost: localhost\r\n\r\n"

// The times are written out because docs/reference/rest.md states them.
func TestAClientThatFallsSilentIsCutOff(t *testing.T) {
	const login = "POST /ibmmq/rest/v3/login HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
	for name, c := range map[string]struct {
		request, answer string
		after           time.Duration
	}{
		"before its request": {"", "", 10 * time.Second},
		"in its headers":     {login, "", 10 * time.Second},
		"in its body":        {login + "Content-Length: 100\r\n\r\n{", "HTTP/1.1 408", 2 * time.Minute},
		"in a chunk":         {login + "Transfer-Encoding: chunked\r\n\r\n64\r\n{", "HTTP/1.1 408", 2 * time.Minute},
		"after an answer":    {"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n", "HTTP/1.1 200", 2 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				answer, err := io.ReadAll(sendRaw(t, c.request, nil))
				if took := time.Since(start).Truncate(time.Second); err != nil || took != c.after || !strings.HasPrefix(string(answer), c.answer) {
					t.Errorf("want %q and the end after %v; got %q and %v after %v", c.answer, c.after, answer, err, took)
				}
			})
		})
	}
}

func TestAnAnswerThatNobodyTakesIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, written := time.Now(), make(chan error)
		sendRaw(t, testRequest, func(w http.ResponseWriter, _ *http.Request) {
			_, err := w.Write(make([]byte, writePiece))
			written <- err
		})
		if err := <-written; err == nil || time.Since(start) != 30*time.Second {
			t.Errorf("the write gave %v after %v", err, time.Since(start))
		}
	})
}

func TestALongWaitAndASlowReaderAreNotCutOff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const pieces = 10
		conn := sendRaw(t, testRequest, func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-r.Context().Done():
				t.Error("the request ended during its wait")
			case <-time.After(time.Hour):
				_, _ = w.Write(make([]byte, pieces*writePiece)) // the reader sees any failure
			}
		})
		response, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = response.Body.Close() }()
		for piece := range pieces {
			time.Sleep(writeTime / 3) // on the bubble's clock
			if _, err := io.CopyN(io.Discard, response.Body, writePiece); err != nil {
				t.Fatalf("piece %d: %v", piece, err)
			}
		}
	})
}
