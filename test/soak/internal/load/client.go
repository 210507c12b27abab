package load

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/emcue-mq/emcue/internal/testkit"
	"github.com/emcue-mq/emcue/test/soak/internal/history"
)

// How a client can end, as os.ProcessState.ExitCode gives it.
const (
	exitKilled  = -1
	exitStopped = 0
	exitBroken  = 3
)

// Client is one process with one connection.
type Client struct {
	// Name is its APPLTAG.
	Name string

	load       *Load
	process    *exec.Cmd
	input      io.Closer
	complaints strings.Builder
	over       int64

	calls []history.Call
	ended bool
	// misread is set if its record made no sense.
	misread error
}

// Start returns once a new client is at work. env is its whole environment, and leads it to the default queue manager.
func (l *Load) Start(seed uint32, env []string) *Client {
	l.t.Helper()
	return l.start("work", seed, env)
}

func (l *Load) start(mode string, seed uint32, env []string) *Client {
	l.t.Helper()
	l.started++
	c := &Client{Name: fmt.Sprintf("client%d", l.started), load: l}
	c.process = exec.Command(l.program, mode, strconv.Itoa(l.started), fmt.Sprint(seed))
	c.process.Env, c.process.Stderr = append([]string{"MQAPPLNAME=" + c.Name}, env...), &c.complaints
	input, inputErr := c.process.StdinPipe()
	record, outputErr := c.process.StdoutPipe()
	testkit.Must(l.t, errors.Join(inputErr, outputErr, c.process.Start()))
	c.input = input
	l.clients = append(l.clients, c)
	go c.follow(record)
	var failed bool
	l.await(c.Name+" to connect", func() bool {
		failed = c.ended && len(c.calls) == 0
		return failed || len(c.calls) > 0
	})
	if failed {
		l.t.Fatalf("%s could not start: %s", c.Name, &c.complaints)
	}
	return c
}

func (c *Client) follow(record io.Reader) {
	for lines := bufio.NewScanner(record); lines.Scan(); {
		c.load.update(func() {
			if err := c.note(lines.Text()); err != nil && c.misread == nil {
				c.misread = fmt.Errorf("cannot read %q: %w", lines.Text(), err)
			}
		})
	}
	_ = c.process.Wait() // awaitExit looks at how it ended
	c.load.update(func() { c.ended = true })
}

// note takes one line of the record. A call is Unknown until its result comes.
func (c *Client) note(line string) error {
	if last := len(c.calls) - 1; last >= 0 && c.calls[last].Outcome == history.Unknown {
		call := &c.calls[last]
		_, err := fmt.Sscanln(line, &call.End, &call.Outcome, &call.Message)
		return err
	}
	call := history.Call{Outcome: history.Unknown}
	_, err := fmt.Sscanln(line, &call.Start, &call.Verb, &call.Target, &call.Syncpoint, &call.Message)
	c.calls = append(c.calls, call)
	return err
}

func (c *Client) awaitExit(want int) {
	c.load.t.Helper()
	c.load.await(c.Name+" to end", func() bool { return c.ended })
	if c.misread != nil {
		c.load.t.Fatalf("%s: %v", c.Name, c.misread)
	}
	if state := c.process.ProcessState; state.ExitCode() != want {
		c.load.t.Fatalf("%s ended with %v, not %d: %s", c.Name, state, want, &c.complaints)
	}
}

// Stop lets the client finish its unit of work and disconnect. It is then Over.
func (c *Client) Stop() {
	c.load.t.Helper()
	_ = c.input.Close() // it is closed already if the client has ended
	c.awaitExit(exitStopped)
	c.Over()
}

// Kill sends SIGKILL, and waits for the process to end.
func (c *Client) Kill() {
	c.load.t.Helper()
	_ = c.process.Process.Kill() // awaitExit reports a client that had ended already
	c.awaitExit(exitKilled)
}

// AwaitBreak waits for the client to be told MQRC_CONNECTION_BROKEN, and to end.
func (c *Client) AwaitBreak() {
	c.load.t.Helper()
	c.awaitExit(exitBroken)
}

// Over notes that the queue manager has finished with the client's connection, so its last call can have no later effect.
func (c *Client) Over() { c.over = now() }
