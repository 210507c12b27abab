package powercut

import (
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	// waiter is the connection whose gets wait, outside syncpoint.
	waiter unit = 3
	// longestWait is in milliseconds. Only a test that fails waits so long.
	longestWait = 120_000
)

// handOver plans a put, publication, commit or backout that serves a get which already waits on another connection.
// Such a message may never be stored. Whichever call returns first acknowledges the giving, so a get that returns too soon is caught.
func (p planner) handOver(add func(*step)) {
	give := pick(p.random, p.put, p.publication, p.endUnit, p.endUnit)
	if p.oneIn(2) { // a responder's unit of work
		add(p.ending(1, true))
		add(p.getIn(1))
		add(p.putIn(1))
		give = func() *step { return p.ending(1, true) }
	}
	before := p.clone()
	giving := give()
	queues := slices.DeleteFunc(slices.Sorted(maps.Keys(p.queues)), func(queue string) bool {
		return before.take(queue, noUnit) != nil || p.clone().take(queue, noUnit) == nil
	})
	if len(queues) == 0 {
		add(giving)
		return
	}
	queue := pick(p.random, queues...)
	_, managed := p.subscriptions[queue]
	want := p.clone().take(queue, noUnit)
	add(&step{name: giving.name + ", while a get waits on " + queue, startsNext: true, run: func(r *program) error {
		return r.giveToWaitingGet(giving.run, func() error { return r.get(queue, managed, waiter, want) })
	}})
	p.take(queue, noUnit)
	add(&step{name: "the waiting get returns", run: func(r *program) error { return r.ended(r.waiting) }})
	add(&step{name: "the call that served it returns", run: func(r *program) error { return r.ended(r.giving) }})
}

// call runs beside an actor's steps.
type call struct {
	done chan struct{}
	err  error
}

func begin(run func() error) *call {
	c := &call{done: make(chan struct{})}
	go func() {
		defer close(c.done)
		c.err = run()
	}()
	return c
}

// giveToWaitingGet returns when either call does.
func (r *program) giveToWaitingGet(give func(*program) error, get func() error) error {
	r.waiting = begin(get)
	if err := r.awaitWait(); err != nil {
		<-r.waiting.done
		return errors.Join(r.waiting.err, err)
	}
	r.giving = begin(func() error { return give(r) })
	select {
	case <-r.giving.done:
		return r.ended(r.giving)
	case <-r.waiting.done:
		return r.ended(r.waiting)
	}
}

const waitingState = "HSTATE(ACTIVE)"

// showWaiter displays the handles of the connection whose gets wait.
func (r *program) showWaiter() (string, error) {
	shown, err := r.qmgr.MQSC(fmt.Sprintf("DISPLAY CONN(*) TYPE(HANDLE) WHERE(APPLTAG EQ '%s') HSTATE", r.tag(waiter)))
	const noHandle = "AMQ8461"
	if strings.Contains(shown, noHandle) {
		return shown, nil
	}
	return shown, err
}

func (r *program) awaitWait() error {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		if shown, err := r.showWaiter(); err != nil || strings.Contains(shown, waitingState) {
			return err
		}
		select {
		case <-r.waiting.done:
			return errors.New("the get did not wait")
		default:
			runtime.Gosched()
		}
	}
	return errors.New("the get was not waiting after a minute")
}

// ended waits for a call, and if that fails for the other too, so that none outlives its actor.
func (r *program) ended(c *call) error {
	if <-c.done; c.err == nil {
		return nil
	}
	<-r.giving.done
	<-r.waiting.done
	return errors.Join(r.giving.err, r.waiting.err)
}
