package soak

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

// open connects over TCP, and opens Q.
func (s *server) open(options int32) (mqi.MQQueueManager, mqi.MQObject) {
	cno, od := mqi.NewMQCNO(), mqi.NewMQOD()
	cno.Options, cno.ClientConn, od.ObjectName = mqi.MQCNO_CLIENT_BINDING, mqi.NewMQCD(), "Q"
	cno.ClientConn.ChannelName, cno.ClientConn.ConnectionName = "APP", "127.0.0.1("+s.port+")"
	conn := testkit.Value(mqi.Connx("", cno))(s.t)
	return conn, testkit.Value(conn.Open(od, options))(s.t)
}

func TestAChannelDeliversOnceAndInOrderWhenEitherEndIsKilled(t *testing.T) {
	const perKill = 200
	rounds := *kills
	if testing.Short() {
		rounds = 2
	}
	b := startServerWith(t, "DEFINE QLOCAL(Q) MAXDEPTH(999999)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR)", "--listen", testkit.FreeAddress(t), "--name", "B")
	a := startServerWith(t, "DEFINE QLOCAL(B) USAGE(XMITQ) MAXDEPTH(999999)\nDEFINE QREMOTE(Q) RNAME(Q) RQMNAME(B)\n"+
		"DEFINE CHANNEL(A.B) CHLTYPE(SDR) XMITQ(B) BATCHSZ(2) SHORTTMR(1) SHORTRTY(9999) CONNAME('127.0.0.1("+b.port+")')\nSTART CHANNEL(A.B)",
		"--listen", "127.0.0.1:0", "--name", "A")
	random, sent, seen, midway := rand.New(rand.NewPCG(*seed, 0)), 0, 0, 0
	// Gets under syncpoint that have been committed are what the receiver has been seen to deliver.
	receive := func(until int) (rest int32) {
		conn, q := b.open(mqi.MQOO_INPUT_SHARED | mqi.MQOO_INQUIRE)
		defer func() { testkit.Must(t, conn.Disc()) }()
		for body := make([]byte, 20); seen < until; seen++ {
			gmo := mqi.NewMQGMO()
			gmo.Options, gmo.WaitInterval = mqi.MQGMO_WAIT|mqi.MQGMO_SYNCPOINT, 20_000
			if length, err := q.Get(mqi.NewMQMD(), gmo, body); err != nil || string(body[:length]) != fmt.Sprint(seen) {
				t.Fatalf("message %d is %q, %v\n%s\n%s", seen, body[:length], err, a.Output(), b.Output())
			}
		}
		testkit.Must(t, conn.Cmit())
		return testkit.Value(q.Inq([]int32{mqi.MQIA_CURRENT_Q_DEPTH}))(t)[mqi.MQIA_CURRENT_Q_DEPTH].(int32)
	}
	for round := range rounds {
		conn, q := a.open(mqi.MQOO_OUTPUT)
		for range perKill {
			md, pmo := mqi.NewMQMD(), mqi.NewMQPMO()
			md.Persistence, pmo.Options = mqi.MQPER_PERSISTENT, mqi.MQPMO_SYNCPOINT
			testkit.Must(t, q.Put(md, pmo, fmt.Append(nil, sent)))
			sent++
		}
		testkit.Must(t, conn.Disc())
		if rest := receive(sent - perKill + 1 + random.IntN(perKill/4)); seen+int(rest) < sent {
			midway++
		}
		victim := []*server{a, b}[round%2]
		victim.kill()
		victim.start()
		retry := exec.Command(filepath.Join(a.bin, "runmqsc"))
		retry.Env = a.local()
		_ = testkit.WithInput("START CHANNEL(A.B)", retry).Run() // it only spares the wait for SHORTTMR
	}
	receive(sent)
	testkit.Eventually(t, func() error {
		if out := a.mqsc("DISPLAY QSTATUS(B) CURDEPTH UNCOM"); !strings.Contains(out, "CURDEPTH(0)") || !strings.Contains(out, "UNCOM(NO)") {
			return fmt.Errorf("messages are left: %s", out)
		}
		return nil
	})
	if rest := receive(sent); rest != 0 {
		t.Errorf("%d messages came again", rest)
	}
	t.Logf("%d messages, and %d kills, of which %d came with messages on their way", sent, rounds, midway)
}
