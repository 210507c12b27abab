package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/emcue-mq/emcue/internal/host/home"
	"github.com/emcue-mq/emcue/internal/link"
	"github.com/emcue-mq/emcue/internal/mq"
)

var capWith = flag.String("cap", "ulimit -d 1048576", "the shell command that caps the queue manager's process in BenchmarkOverload")

// flood is producers with no consumer.
type flood struct {
	length, producers    int
	persistence, options int32
}

// fromEach runs work on several connections at once, which alternate between the addresses.
func (s *site) fromEach(count int, addresses []string, options int32, work func(link.Link, mq.Hobj)) (links []link.Link) {
	var running sync.WaitGroup
	defer running.Wait()
	for i := range count {
		conn, result := dialEither(addresses[i%len(addresses)])
		s.wantReason(result, mq.MQRC_NONE)
		open := link.OpenCall{OD: *queue("Q"), Options: options}
		s.wantReason(conn.Open(&open), mq.MQRC_NONE)
		links = append(links, conn)
		running.Go(func() { work(conn, open.Handle) })
	}
	return links
}

func (s *site) commitAndLeave(links []link.Link) {
	for _, link := range links {
		s.wantReason(link.Disconnect(), mq.MQRC_NONE)
	}
}

// overload fills Q until every producer is refused, checks that others are served, and clears it. It returns the depth reached.
func (s *site) overload(addresses []string, f flood) int64 {
	var depth atomic.Int64
	body := make([]byte, f.length)
	// Stored bodies are bounded by the disk and not by memory, so those floods may end without a refusal.
	const mostStored = 1500 << 20
	producers := s.fromEach(f.producers, addresses, mq.MQOO_OUTPUT, func(conn link.Link, handle mq.Hobj) {
		for n := 1; depth.Load()*int64(f.length) < mostStored; n++ {
			call := &link.PutCall{Handle: handle, MD: mq.DefaultMD(), PMO: mq.DefaultPMO(), Body: body}
			call.MD.Persistence, call.PMO.Options = f.persistence, f.options
			if result := conn.Put(call); result.Failed() {
				if result.Reason != mq.MQRC_Q_SPACE_NOT_AVAILABLE {
					s.Errorf("%+v: a put gave %+v", f, result)
				}
				return
			}
			depth.Add(1)
			if f.options == batched && n%1000 == 0 && conn.Commit().Failed() {
				s.Errorf("%+v: a commit failed", f)
			}
		}
	})
	other := s.connect()
	other.wantServed("OTHER", "short")
	s.commitAndLeave(append(producers, other))
	if shown := s.runmqsc("DISPLAY QLOCAL(Q) CURDEPTH"); depth.Load() == 0 || !strings.Contains(shown, fmt.Sprintf("CURDEPTH(%d)", depth.Load())) {
		s.Fatalf("%+v: %d puts succeeded:\n%s", f, depth.Load(), shown)
	}
	for _, options := range []int32{mq.MQGMO_BROWSE_FIRST, mq.MQGMO_NO_SYNCPOINT} {
		s.commitAndLeave(s.fromEach(min(f.producers, int(depth.Load())), addresses, mq.MQOO_INPUT_SHARED|mq.MQOO_BROWSE, func(conn link.Link, handle mq.Hobj) {
			if data, result := getFrom(conn, handle, options); result.Failed() || len(data) != f.length {
				s.Errorf("%+v: a get gave %d bytes and %+v", f, len(data), result)
			}
		}))
	}
	s.runmqsc("CLEAR QLOCAL(Q)")
	return depth.Load()
}

// batched is for a flood that commits as it goes. With MQPMO_SYNCPOINT alone, it commits once it has been refused.
const batched = mq.MQPMO_SYNCPOINT | mq.MQPMO_FAIL_IF_QUIESCING

func TestACappedQueueManagerRefusesAndKeepsServing(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	server := s.serveUnbounded("ulimit -d 230000")
	addresses := []string{s.qm1().Socket(), "127.0.0.1:" + server.ports[0]}
	for _, f := range []flood{{length: 2048, producers: 2}, {length: 8 << 20, producers: 8}, {8, 2, mq.MQPER_PERSISTENT, mq.MQPMO_SYNCPOINT}} {
		s.overload(addresses, f)
	}
	server.stop()
}

// BenchmarkOverload reports how many messages a queue manager capped by -cap takes, and the most memory that it holds.
func BenchmarkOverload(b *testing.B) {
	const huge, persistent = mq.MaxMessageLength, mq.MQPER_PERSISTENT
	for _, command := range []string{"serve", "run"} {
		for _, c := range []struct {
			name   string
			floods []flood
		}{
			{"8B", []flood{{length: 8, producers: 2}}},
			{"2KB", []flood{{length: 2048, producers: 2}}},
			{"100MB", []flood{{length: huge, producers: 12}}},
			{"8B-persistent", []flood{{8, 2, persistent, batched}}},
			{"2KB-persistent", []flood{{2048, 2, persistent, batched}}},
			{"100MB-persistent", []flood{{huge, 12, persistent, 0}}},
			{"8B-uncommitted", []flood{{8, 2, persistent, mq.MQPMO_SYNCPOINT}}},
			{"mixed", []flood{{length: 2048, producers: 2}, {length: huge, producers: 12}, {length: 400 << 10, producers: 500}, {length: 30 << 20, producers: 20}, {length: huge, producers: 12}}},
		} {
			b.Run(command+"/"+c.name, func(b *testing.B) {
				for b.Loop() {
					s := newSite(b)
					server, addresses := s.startCapped(command)
					for _, f := range c.floods {
						b.ReportMetric(float64(s.overload(addresses, f)), "messages")
					}
					var kilobytes float64
					_, err := fmt.Sscan(s.processField(server.Process.Pid, "VmHWM"), &kilobytes)
					s.check(err)
					b.ReportMetric(kilobytes/1024, "peak-MB")
				}
			})
		}
	}
}

func (s *site) startCapped(name string) (*process, []string) {
	address := "127.0.0.1:" + s.freePort()
	args := []string{name, "--mqsc", s.write("unbounded.mqsc", unbounded), "--listen", address}
	if name == "run" {
		args = append(args, "--", "sh", "-c", `echo "$EMCUE_DATA" && exec cat`)
	}
	command := exec.Command(installed("emcue"), args...) // it may outlast patience
	command.Env = s.command("emcue").Env
	_, err := command.StdinPipe()
	s.check(err)
	server := s.start(after(*capWith, command))
	if name == "run" {
		server.wantLine(s.tmp)
		s.root = home.Root(server.output.Text())
	} else {
		server.awaitListening(1)
	}
	go func() {
		for server.output.Scan() { // to show how it died, if it does
			if line := server.output.Text(); strings.Contains(line, "fatal error") || strings.Contains(line, "runtime: ") {
				fmt.Fprintln(os.Stderr, line)
			}
		}
	}()
	return server, []string{s.qm1().Socket(), address}
}
