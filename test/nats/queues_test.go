package nats

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/mqi"
)

func inShop(name string) string {
	return fmt.Sprintf("DEFINE CHANNEL(SHOP.%s) CHLTYPE(CLUSRCVR) CONNAME('127.0.0.1(1)') CLUSTER(SHOP) REPLACE\n", name)
}

func TestEachMessageForAClusterQueueArrivesOnceWhenAMemberIsKilled(t *testing.T) {
	t.Parallel()
	const count, work = 600, "DEFINE QLOCAL(OUT) CLUSTER(SHOP) DEFBIND(NOTFIXED) REPLACE"
	_, urls := startNATS(t, 1)
	b, c := serve(t, "B", urls, inShop("B")+work), serve(t, "C", urls, inShop("C")+work)
	a := serve(t, "A", urls, inShop("A"))
	await(t, "both instances", func() bool { return strings.Count(a.mqsc("DISPLAY QCLUSTER(OUT)"), "TYPE(QCLUSTER)") == 2 })
	send := func(from, to int) {
		out := a.open("", "OUT", mqi.MQOO_OUTPUT)
		for i := from; i < to; i++ {
			testkit.Must(t, put(out, []byte(strconv.Itoa(i))))
		}
	}
	send(0, count/3)
	b.kill()
	send(count/3, count/2) // some reach B's mailbox, since it does not yet seem to be away
	a.mqsc("ALTER QLOCAL(SYSTEM.CLUSTER.TRANSMIT.QUEUE) GET(DISABLED)")
	send(count/2, count)
	a.kill()
	a.start()
	a.mqsc("ALTER QLOCAL(SYSTEM.CLUSTER.TRANSMIT.QUEUE) GET(ENABLED)")
	a.awaitSent()
	await(t, "the second half, all on C", func() bool { return c.depth() >= count/2+count/4 })
	b.start()

	seen, buffer := map[string]int{}, make([]byte, 16)
	for name, m := range map[string]*member{"B": b, "C": c} {
		testkit.Must(t, put(a.open(name, "OUT", mqi.MQOO_OUTPUT), []byte("last")))
		in := m.open("", "OUT", mqi.MQOO_INPUT_SHARED)
		for text := ""; text != "last"; seen[text]++ {
			text = string(testkit.Value(get(in, buffer))(t))
		}
	}
	for i := range count {
		if times := seen[strconv.Itoa(i)]; times != 1 {
			t.Errorf("message %d arrived %d times", i, times)
		}
	}
}

func TestAMemberRemembersItsClusterUntilItLeaves(t *testing.T) {
	t.Parallel()
	_, urls := startNATS(t, 1)
	a := serve(t, "A", strings.Replace(urls, "nats://", "nats://ann:hush@", 1), inShop("A"))
	a.awaitPrinted("remembered without its credentials")
	if kept := testkit.Value(os.ReadFile(filepath.Join(a.data, "qmgrs", "A", "cluster")))(t); string(kept) != urls+"\n" {
		t.Errorf("it keeps %q, want %q", kept, urls)
	}
	isMember := func() bool { return strings.Contains(a.mqsc("DISPLAY CLUSQMGR(A)"), "STATUS(RUNNING)") }
	control := func(name string, arguments ...string) {
		command := exec.Command(filepath.Join(filepath.Dir(a.argv[0]), name), arguments...)
		command.Env = append(os.Environ(), a.env...)
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", name, err, out)
		}
	}
	a.kill()
	control("strmqm", "A")
	if !isMember() {
		t.Error("strmqm did not join")
	}
	control("endmqm", "-i", "A")
	for _, step := range []struct {
		flags  []string
		member bool
	}{{nil, true}, {[]string{"--cluster", "none"}, false}, {nil, false}} {
		a.argv = append([]string{a.argv[0], "serve", "--name", "A"}, step.flags...)
		a.start()
		if isMember() != step.member {
			t.Errorf("after serve %v it is a member: %v", step.flags, !step.member)
		}
		a.kill()
	}
}
