package nats

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func openJetStream(t testing.TB, urls string) jetstream.JetStream {
	conn := testkit.Value(nats.Connect(urls, nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond)))(t)
	t.Cleanup(conn.Close)
	return testkit.Value(jetstream.New(conn))(t)
}

// awaitReplicas waits until some streams could each do without any one of three servers, and returns their leaders.
func awaitReplicas(t testing.TB, urls string, streams ...string) map[string]string {
	t.Helper()
	js, leaders := openJetStream(t, urls), map[string]string{}
	for _, name := range streams {
		await(t, "three replicas of "+name, func() bool {
			stream, err := js.Stream(t.Context(), name)
			if err != nil || stream.CachedInfo().Cluster == nil {
				return false
			}
			group := stream.CachedInfo().Cluster
			leaders[name] = group.Leader
			return group.Leader != "" && len(group.Replicas) == 2 && group.Replicas[0].Current && group.Replicas[1].Current
		})
	}
	return leaders
}

var depthShown = regexp.MustCompile(`CURDEPTH\((\d+)\)`)

func (m *member) depth() (depth int) {
	if found := depthShown.FindStringSubmatch(m.mqsc("DISPLAY QLOCAL(OUT) CURDEPTH")); found != nil {
		depth, _ = strconv.Atoi(found[1])
	}
	return depth
}

func TestOnceEachAndInOrderWhileNodesAndMembersAreKilled(t *testing.T) {
	t.Parallel()
	nodes, urls := startNATS(t, 3)
	a, b, c := serve(t, "A", urls, sharePrice), serve(t, "B", urls, subscribe), serve(t, "C", urls, subscribe)
	a.awaitProxies(2)
	leaders := awaitReplicas(t, urls, "EMCUE_CARDS", "EMCUE_INBOX_C", "EMCUE_INBOX_A", "EMCUE_INBOX_B")

	// The publisher goes on until its queue manager is killed. Only the call that is cut then is in doubt.
	var published atomic.Int64
	topic, cut := a.openTopic("price/tea"), make(chan struct{})
	go func() {
		defer close(cut)
		for pace := time.Tick(time.Millisecond); put(topic, fmt.Append(nil, published.Load())) == nil; <-pace {
			published.Add(1)
		}
	}()
	awaitProgress := func(members ...*member) {
		t.Helper()
		goal := int(published.Load()) + 50
		for _, m := range members {
			await(t, m.name+" getting publications", func() bool { return m.depth() >= goal })
		}
	}
	awaitProgress(b, c)
	leader := nodes[slices.IndexFunc(nodes, func(n *node) bool { return n.name == leaders["EMCUE_INBOX_B"] })]
	leader.kill()
	c.kill()
	awaitProgress(b)
	c.start()
	awaitProgress(b, c)
	leader.start()
	b.kill()
	awaitProgress(c)
	b.start()
	a.kill()
	<-cut
	a.start()
	a.publish("end")

	var counts []int64
	for _, m := range []*member{b, c} {
		out, buffer, count := m.open("", "OUT", mqi.MQOO_INPUT_SHARED), make([]byte, 100), int64(0)
		for got := ""; ; count++ {
			got = string(testkit.Value(get(out, buffer))(t))
			if got == "end" {
				break
			} else if got != fmt.Sprint(count) {
				t.Fatalf("%s got %s in place of %d", m.name, got, count)
			}
		}
		counts = append(counts, count)
		if strings.Contains(m.Output(), "AMQ9526") {
			t.Errorf("%s reported an error of sequence", m.name)
		}
	}
	if doubtful := counts[0] - published.Load(); counts[0] != counts[1] || doubtful < 0 || doubtful > 1 {
		t.Errorf("%d were published, and %v delivered", published.Load(), counts)
	}
	t.Logf("%d publications", counts[0])
}

func TestAThirdServerThatIsAddedGetsItsReplicas(t *testing.T) {
	t.Parallel()
	nodes, urls := configure(t, 3, "")
	lastRoute := regexp.MustCompile(`, "[^"]+"]`)
	for _, n := range nodes[:2] { // a new cluster waits for every server that its routes name
		testkit.Must(t, os.WriteFile(n.configPath, lastRoute.ReplaceAll(testkit.Value(os.ReadFile(n.configPath))(t), []byte("]")), 0o600))
		n.start()
	}
	a := serve(t, "A", urls, "")
	a.awaitPrinted(joined)
	nodes[2].start()
	awaitReplicas(t, urls, "EMCUE_CARDS", "EMCUE_INBOX_A")
	if !strings.Contains(a.Output(), "cannot do without any of its servers") {
		t.Error("there was no warning while a replica was missing")
	}
}

func TestOneServerThatIsLateAndThenLosesItsData(t *testing.T) {
	t.Parallel()
	nodes, url := configure(t, 1, "max_payload: 8KB")
	a, b := serve(t, "a.b/%_", url, sharePrice), serve(t, "B", url, subscribe, "EMCUE_NATS_SYNC_ALWAYS=1")
	a.awaitPrinted("no server can be reached")
	nodes[0].start()
	a.awaitProxies(1)
	a.awaitPrinted("sync_interval: always")
	testkit.Must(t, put(a.openTopic("price/* > \t.."), []byte("1")))
	b.expect("1")
	long := bytes.Repeat([]byte("split "), 10_000)
	a.mqsc("DEFINE QLOCAL(BACK)")
	testkit.Must(t, put(b.open(a.name, "BACK", mqi.MQOO_OUTPUT), long))
	if got := testkit.Value(get(a.open("", "BACK", mqi.MQOO_INPUT_SHARED), make([]byte, len(long))))(t); !bytes.Equal(got, long) {
		t.Error("a message longer than max_payload has changed")
	}

	js := openJetStream(t, url)
	for _, subject := range []string{"emcue.inbox.B.X", "emcue.inbox.B.no-token", "emcue.card.X"} {
		testkit.Value(js.Publish(t.Context(), subject, []byte("rubbish")))(t)
	}
	b.awaitPrinted("AMQ9207E")
	await(t, "an empty mailbox", func() bool {
		return testkit.Value(js.Stream(t.Context(), "EMCUE_INBOX_B"))(t).CachedInfo().State.Msgs == 0
	})

	b.kill()
	a.publish("lost with the server's disk")
	a.awaitSent()
	nodes[0].kill()
	testkit.Must(t, os.RemoveAll(nodes[0].store))
	a.kill()
	a.start()
	a.publish("3")
	nodes[0].start()
	b.start()
	b.expect("3")
	b.awaitPrinted("1 messages, numbers 2 to 2, are missing")
	if strings.Contains(b.Output(), "sync_interval: always in its") {
		t.Error("B was warned although it has been told")
	}
}

func TestAMessageOf100MB(t *testing.T) {
	t.Parallel()
	const longest = "ALTER QMGR MAXMSGL(104857600)\n"
	_, url := startNATS(t, 1)
	a, b := serve(t, "A", url, longest+sharePrice), serve(t, "B", url, longest+subscribe)
	a.awaitProxies(1)
	data := make([]byte, 100<<20)
	testkit.Value(rand.NewChaCha8([32]byte{}).Read(data))(t)
	testkit.Must(t, put(a.open("B", "OUT", mqi.MQOO_OUTPUT), data))
	js := openJetStream(t, url)
	await(t, "a part of the message", func() bool {
		return testkit.Value(js.Stream(t.Context(), "EMCUE_INBOX_B"))(t).CachedInfo().State.LastSeq > 10
	})
	b.kill()
	b.start()
	if got := testkit.Value(get(b.open("", "OUT", mqi.MQOO_INPUT_SHARED), make([]byte, len(data))))(t); !bytes.Equal(got, data) {
		t.Error("the message has changed")
	}
	a.publish("next")
	b.expect("next")
}

func TestThrowawaysTwinsAndForgetting(t *testing.T) {
	t.Parallel()
	_, url := startNATS(t, 1)
	b := serve(t, "B", url, sharePrice+subscribe)
	run := func(name string) (string, error) {
		script := filepath.Join(t.TempDir(), "visit.mqsc")
		testkit.Must(t, os.WriteFile(script, []byte("DEFINE QLOCAL(Q)\nDEFINE SUB(S) TOPICOBJ(PRICES) DEST(Q)\n"), 0o600))
		out, err := exec.Command(emcue(t), "run", "--name", name, "--cluster", url, "--mqsc", script, "--", "sh", "-c", "echo 'DISPLAY CLUSQMGR(*)' | runmqsc").CombinedOutput()
		return string(out), err
	}
	if out, err := run("VISITOR"); err != nil || strings.Count(out, "CLUSTER(SHOP)") != 2 {
		t.Errorf("emcue run gave %v: %s", err, out)
	}
	await(t, "the visitor leaving", func() bool { return !strings.Contains(b.mqsc("DISPLAY CLUSQMGR(*)"), "VISITOR") })

	c := serve(t, "C", url, subscribe)
	b.awaitProxies(1)
	const forget = "RESET CLUSTER(SHOP) ACTION(FORCEREMOVE) QMNAME(C)"
	if out := b.mqsc(forget); !strings.Contains(out, "is running") {
		t.Errorf("a running member was forgotten: %s", out)
	}
	began := time.Now().Unix()
	await(t, "a second with another QMID", func() bool { return time.Now().Unix() > began })
	if out, err := run("C"); err == nil || !strings.Contains(out, "is running in the cluster") {
		t.Errorf("a second C gave %v: %s", err, out)
	}
	c.End(syscall.SIGTERM)
	if out := b.mqsc(forget); !strings.Contains(out, "AMQ8559I") {
		t.Error(out)
	}
	b.awaitProxies(0)
	var streams []string
	for name := range openJetStream(t, url).StreamNames(t.Context()).Name() {
		streams = append(streams, name)
	}
	slices.Sort(streams)
	if !slices.Equal(streams, []string{"EMCUE_CARDS", "EMCUE_INBOX_B"}) {
		t.Errorf("NATS still has %v", streams)
	}
}
