package main

import (
	"crypto/rand"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestServeTellsSystemdOnceItIsRunning(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	address := "@emcue-test-" + rand.Text() // a path could be too long for a socket
	systemd := testkit.Value(net.ListenUnixgram("unixgram", &net.UnixAddr{Net: "unixgram", Name: address}))(s)
	t.Cleanup(func() { s.check(systemd.Close()) })
	serve := s.command("emcue", "serve")
	serve.Env = append(serve.Env, "NOTIFY_SOCKET="+address)
	s.start(serve)

	s.check(systemd.SetReadDeadline(time.Now().Add(patience)))
	notice := make([]byte, 64)
	length := testkit.Value(systemd.Read(notice))(s)
	if got := strings.TrimSpace(string(notice[:length])); got != "READY=1" {
		t.Errorf("systemd was told %q", got)
	}
	s.wantStatus("Running")
}

func TestServeGoesOnIfSystemdIsNotThere(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	serve := s.command("emcue", "serve")
	serve.Env = append(serve.Env, "NOTIFY_SOCKET="+s.tmp+"/missing")
	server := s.start(serve)
	server.wantLine("is ready")
	server.wantLine("unset NOTIFY_SOCKET")
	s.wantStatus("Running")
}
