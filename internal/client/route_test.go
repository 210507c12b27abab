package client

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/mq"
)

// withStoppedQM2 also defines a channel that is refused before any socket is made.
func withStoppedQM2(t *testing.T) (*fixture, *mq.CNO) {
	f := newFixture(t)
	qmgr, err := home.Root(f.host.env["EMCUE_DATA"]).QMgr("QM2")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(qmgr.Dir, 0o755); err != nil {
		t.Fatal(err)
	}
	cd := mq.DefaultCD()
	cd.Name, cd.ConnectionName, cd.Exit = "A", "localhost", "exit(f)"
	return f, &mq.CNO{Version: mq.MQCNO_VERSION_2, Channel: &cd}
}

func TestAStoppedLocalQueueManagerGivesWayToAChannel(t *testing.T) {
	f, cno := withStoppedQM2(t)
	connect := func() mq.Result { return Connect(f.host, mine, "QM2", cno, new(mq.Hconn)) }
	f.want(connect(), mq.MQRC_CHANNEL_CONFIG_ERROR, "tried first: queue manager QM2 is not running")
	cno.Options = mq.MQCNO_LOCAL_BINDING
	f.want(connect(), mq.MQRC_Q_MGR_NOT_AVAILABLE, "strmqm QM2")
	cno.ClientOnly = true
	f.want(connect(), mq.MQRC_ENVIRONMENT_ERROR, "link to libmqm")
}

func TestAProgramWithNoDescriptorsLeftIsToldSo(t *testing.T) {
	f, _ := withStoppedQM2(t)
	f.unregister() // or a blank name would find the engine in this process
	var limit syscall.Rlimit
	if err := errors.Join(home.Root(f.host.env["EMCUE_DATA"]).SetDefault("QM2"), syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit)); err != nil {
		t.Fatal(err)
	}
	allow := func(descriptors uint64) {
		if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: descriptors, Max: limit.Max}); err != nil {
			t.Fatal(err)
		}
	}
	allow(0)
	defer allow(limit.Cur)
	for _, name := range []string{"", "QM2"} {
		f.want(Connect(f.host, mine, name, &mq.CNO{Version: mq.MQCNO_VERSION_1}, new(mq.Hconn)), mq.MQRC_RESOURCE_PROBLEM, "raise ulimit -n")
	}
}

func TestRoutesAreDescribedInOrder(t *testing.T) {
	f, cno := withStoppedQM2(t)
	lines, result := DescribeRoutes(f.host, "QM2", cno)
	if result.Failed() || len(lines) != 2 || !strings.HasPrefix(lines[0], "local queue manager QM2") ||
		!strings.HasPrefix(lines[1], "channel A at localhost(1414), from the MQCD, which cannot be used") {
		t.Errorf("got %q, %v", lines, result)
	}
	_, result = DescribeRoutes(f.host, "QM3", new(mq.CNO))
	f.want(result, mq.MQRC_Q_MGR_NAME_ERROR, "crtmqm")
	_, result = DescribeRoutes(f.host, "QM2", &mq.CNO{ClientOnly: true})
	f.want(result, mq.MQRC_Q_MGR_NAME_ERROR, "MQSERVER")
}
