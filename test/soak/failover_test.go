//go:build postgres

package soak

import (
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/internal/testkit/postgrestest"
	"github.com/emcue-mq/emcue/test/soak/internal/load"
)

var within = flag.Duration("within", 0, "fail if a client takes longer than this to work again after a failover; for a quiet machine")

// pair is two instances under load, with every setting at its default.
type pair struct {
	*testing.T
	database        *postgrestest.Server
	active, standby *instance
	load            *load.Load
	// clients make a new connection for each active instance, so that the history knows when each was over. The first is local.
	clients []*load.Client
	ledger  *ledger
}

func TestPostgresFailover(t *testing.T) {
	database := postgrestest.Start(t, "", nil)
	for _, c := range []struct {
		name         string
		sharesFolder bool
		mishap       func(*pair)
	}{
		{"killed", false, (*pair).kill},
		{"paused", false, (*pair).pause},
		{"paused in the same folder", true, (*pair).pause},
		{"database crashed", false, (*pair).crashDatabase},
		{"cut off", false, (*pair).cutOff},
		{"SIGTERM", true, (*pair).terminate},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := startPair(t, database, c.sharesFolder)
			p.startClients()
			c.mishap(p)
			p.standby.await(standingBy)
			p.startClients() // the local one shows that the former instance has left the folder's socket alone
			for _, client := range p.clients {
				client.Stop()
			}
			if err := p.ledger.check(); err != nil {
				t.Error(err)
			}
			if h := p.load.Finish(p.active.local()); h.Check() != nil {
				t.Errorf("%v\nThe history is in %s", h.Check(), save(t, h))
			}
			p.checkDspmq(c.sharesFolder)
		})
	}
}

func startPair(t *testing.T, database *postgrestest.Server, sharesFolder bool) *pair {
	p, name := &pair{T: t, database: database, load: load.New(t)}, database.NewDatabase(t)
	start := func(relay *postgrestest.Relay, folder, want string) *instance {
		i := newInstance(t, relay, database.URL(relay.Address, name), folder)
		i.await(want)
		return i
	}
	p.active = start(postgrestest.NewRelay(t, database.Address), t.TempDir(), ready)
	p.active.mqsc(openChannel + load.Objects + ledgerObjects + "ALTER QMGR MAXUMSGS(999999999)\n")
	if sharesFolder {
		p.standby = start(p.active.relay, p.active.dataDir, standingBy)
	} else {
		p.standby = start(postgrestest.NewRelay(t, database.Address), t.TempDir(), standingBy)
	}
	p.ledger = startLedger(t, connectionName(p.active, p.standby))
	return p
}

func connectionName(instances ...*instance) string {
	var names []string
	for _, i := range instances {
		names = append(names, strings.Replace(i.address, ":", "(", 1)+")")
	}
	return strings.Join(names, ",")
}

// overTCP lists the instance that is not active first.
func (p *pair) overTCP() []string {
	return []string{"MQ_CONNECT_TYPE=CLIENT", "MQSERVER=APP/TCP/" + connectionName(p.standby, p.active)}
}

func (p *pair) startClients() {
	p.clients = []*load.Client{p.load.Start(uint32(*seed), p.active.local())}
	for i := range uint32(clientCount - 1) {
		p.clients = append(p.clients, p.load.Start(uint32(*seed)+1+i, p.overTCP()))
	}
	p.load.Await(mostCalls)
	p.ledger.awaitWork(time.Now())
}

// recover waits for the standby to be active, and for the reconnecting client to work there.
func (p *pair) recover(usable time.Time) {
	p.standby.await(ready)
	p.active, p.standby = p.standby, p.active
	p.awaitWork(usable)
}

func (p *pair) awaitWork(usable time.Time) {
	active := time.Now()
	p.ledger.awaitWork(active)
	took := time.Since(usable)
	p.Logf("an instance was active after %v, and the client was working after %v", active.Sub(usable).Round(10*time.Millisecond), took.Round(10*time.Millisecond))
	if *within != 0 && took > *within {
		p.Errorf("that is more than %v", *within)
	}
}

func awaitBreaks(clients []*load.Client) {
	for _, c := range clients {
		c.AwaitBreak()
		c.Over()
	}
}

func (p *pair) kill() { p.replace(syscall.SIGKILL, "signal: killed") }

func (p *pair) terminate() { p.replace(syscall.SIGTERM, "exit status 0") }

func (p *pair) replace(signal syscall.Signal, wantEnd string) {
	p.active.signal(signal)
	p.recover(time.Now())
	awaitBreaks(p.clients)
	<-p.standby.Ended
	if p.standby.Command.ProcessState.String() != wantEnd {
		p.Errorf("the instance ended with %v", p.standby.Command.ProcessState)
	}
	p.standby.launch()
}

// pause resumes the former instance only once its successor has moved on, so that anything it still answered would spoil the history.
func (p *pair) pause() {
	p.active.signal(syscall.SIGSTOP)
	p.recover(time.Now())
	awaitBreaks(p.clients[1:])
	began := time.Now()
	newcomer := p.load.Start(uint32(*seed), p.overTCP())
	p.Logf("a new client got past the paused instance in %v", time.Since(began).Round(10*time.Millisecond))
	p.load.Await(mostCalls)
	p.standby.signal(syscall.SIGCONT)
	awaitBreaks(p.clients[:1])
	newcomer.Stop()
}

func (p *pair) crashDatabase() {
	p.database.Crash()
	p.active.await(standingBy)
	p.database.Resume()
	usable := time.Now()
	testkit.Eventually(p, func() error {
		if p.active.readiness() == ready {
			return nil
		}
		p.active, p.standby = p.standby, p.active // either may win
		return errors.New("neither instance is active")
	})
	p.awaitWork(usable)
	awaitBreaks(p.clients)
}

func (p *pair) cutOff() {
	p.active.relay.FreezeAfter(0)
	p.recover(time.Now())
	p.standby.await(standingBy)
	awaitBreaks(p.clients)
	p.standby.relay.Thaw()
	testkit.Eventually(p, func() error {
		if open := p.standby.sockets(); open != 2 {
			return fmt.Errorf("the former instance has %d sockets, want its web server's and one session", open)
		}
		return nil
	})
}

func (p *pair) checkDspmq(sharesFolder bool) {
	want := map[*instance]string{p.active: "STATUS(Running)", p.standby: "STATUS(Running as standby)"}
	if sharesFolder {
		delete(want, p.standby)
	}
	for i, status := range want {
		dspmq := exec.Command(filepath.Join(i.bin, "dspmq"))
		dspmq.Env = i.local()
		testkit.Run(p, dspmq, 0, status)
	}
}
