package server

import (
	"slices"
	"testing"
	"time"
)

func TestDevListensOnLoopbackUnlessToldOtherwise(t *testing.T) {
	t.Setenv("EMCUE_CONTAINER_ROOT", t.TempDir())
	t.Setenv("MQ_GRACE_PERIOD", "")
	t.Setenv("MQ_ENABLE_EMBEDDED_WEB_SERVER", "")
	var s server
	if _, err := s.takeContainerDefaults(serveCommand()); err != nil || !slices.Equal(s.setup.listen, listenAddresses{"127.0.0.1:1414"}) || s.grace != 30*time.Second {
		t.Errorf("got %+v, %v", s, err)
	}
	if !slices.Equal(s.http.address, listenAddresses{"127.0.0.1:9443"}) || !s.http.selfSigned {
		t.Errorf("the web server would be %+v", s.http)
	}
}
