package web_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/cmd/emcue/internal/web"
	"github.com/emcue-mq/emcue/cmd/emcue/internal/web/webtest"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

// stuckEngine answers no connect until it is freed, and then refuses each.
type stuckEngine struct {
	freed    chan struct{}
	connects atomic.Int32
}

func (e *stuckEngine) Connect(*link.ConnectCall, link.Peer) (link.Link, mq.Result) {
	e.connects.Add(1)
	<-e.freed
	return nil, mq.Fail(mq.MQRC_MAX_CONNS_LIMIT_REACHED, "there is no room")
}

func TestProbesFailWhileTheQueueManagerIsStuck(t *testing.T) {
	t.Parallel()
	engine := &stuckEngine{freed: make(chan struct{})}
	unregister, err := link.Register("STUCK", engine, false)
	if err != nil {
		t.Fatal(err)
	}
	defer unregister()
	server := web.New(web.Options{QMgr: "STUCK", Address: "127.0.0.1:0"})
	s := &webtest.Site{TB: t, Server: server, Client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: time.Minute}}
	s.Check(server.Start())
	defer server.Close()

	for range 3 {
		s.Do("GET", "/healthz", "", nobody).Want(503, "unresponsive")
		s.Do("GET", "/readyz", "", nobody).Want(503, "endmqm -p")
	}
	if asked := engine.connects.Load(); asked != 1 {
		t.Errorf("%d questions wait for the queue manager, want one for all probes", asked)
	}
	close(engine.freed)
	for deadline := time.Now().Add(time.Minute); !strings.Contains(s.Do("GET", "/healthz", "", nobody).Text, "running"); {
		if time.Now().After(deadline) {
			t.Fatal("a queue manager that answers again, if only to refuse, is still not healthy")
		}
	}
}
