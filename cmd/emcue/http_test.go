package main

import (
	"crypto/tls"
	"crypto/x509/pkix"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/keys/keystest"
	"github.com/emcue-mq/emcue/internal/testkit"
)

func TestRunTellsItsCommandOfTheWebServer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	output := s.run("emcue", "run", "--http", ":0", "--", "sh", "-c", `echo "$EMCUE_HTTP_URL $EMCUE_HTTP_TOKEN"`)
	if !regexp.MustCompile(`(?m)^http://127.0.0.1:\d+ \w{26}$`).MatchString(output) {
		t.Errorf("got %q", output)
	}
	s.wantOutcome(nil, "", 125, "loopback only", "emcue", "run", "--http", "0.0.0.0:0", "--", "true")
	s.wantOutcome(nil, "", 125, "need --http", "emcue", "run", "--http-self-signed", "--", "true")
	s.wantOutcome(nil, "", 125, "PEM certificate", "emcue", "run", "--http", ":0", "--http-cert", s.write("empty.pem", ""), "--", "true")
}

func TestDevServesRESTToItsTwoUsers(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	authority := keystest.NewAuthority(t, "authority")
	own := authority.Issue(t, keystest.Request{Subject: pkix.Name{CommonName: "server"}})
	s.write("etc/mqm/pki/keys/main/tls.key", string(keystest.PEM(t, own)))
	command := s.command("emcue", "serve", "--dev", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
	command.Env = append(command.Env, "EMCUE_CONTAINER_ROOT="+s.tmp, "MQ_APP_PASSWORD=for-app", "MQ_ADMIN_PASSWORD=for-admin")
	server := s.start(command).awaitListening(1)
	url := regexp.MustCompile(`the web server is at (https://\S+)`).FindStringSubmatch(server.log)
	if url == nil {
		t.Fatalf("no address is in:\n%s", server.log)
	}
	// The certificate names no host, so it is compared instead.
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	post := func(user, path, body, want string) {
		t.Helper()
		request := testkit.Value(http.NewRequest("POST", url[1]+"/ibmmq/rest/v2/"+path, strings.NewReader(body)))(s)
		request.Header = http.Header{"Content-Type": {"application/json"}, "Ibm-Mq-Rest-Csrf-Token": {""}}
		request.SetBasicAuth(user, "for-"+user)
		response := testkit.Value(client.Do(request))(s)
		text := testkit.Value(io.ReadAll(response.Body))(s)
		s.check(response.Body.Close())
		served := response.TLS.PeerCertificates[0]
		if got := response.Status + string(text); !strings.Contains(got, want) || served.Subject.CommonName != "server" {
			t.Errorf("%s as %s: want %s, got %s from %s", path, user, want, got, served.Subject)
		}
	}
	const mqsc, define = "admin/action/qmgr/QM1/mqsc", `{"type": "runCommand", "parameters": {"command": "DEFINE QLOCAL(OTHER)"}}`
	post("app", mqsc, define, "AMQ8135E")
	post("admin", mqsc, define, "AMQ8006I")
	post("app", "messaging/qmgr/QM1/queue/DEV.QUEUE.1/message", "hello", "201 Created")
	post("app", "messaging/qmgr/QM1/queue/OTHER/message", "hello", "403 Forbidden")
}
