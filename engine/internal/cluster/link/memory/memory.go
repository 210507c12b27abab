// Package memory is the link among queue managers that run in one process. It loses and repeats no frame, and stores nothing.
package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sort"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
)

const (
	maxFrame = 1 << 20
	// maxUnheard is how many broadcasts wait for a member. The next beat makes up for one that is dropped.
	maxUnheard = 256
)

var (
	errNoMailbox   = errors.New("the member has ended")
	errCardChanged = errors.New("the card has changed")
)

// network is what the links of one backend share.
type network struct {
	mu        sync.Mutex
	last      uint64
	cards     map[string]link.Item
	mailboxes map[string][]link.Item
	ends      map[string]*end
}

// New returns a way to join a new, empty network. Each member must have a name of its own.
func New() *link.Backend {
	n := &network{cards: map[string]link.Item{}, mailboxes: map[string][]link.Item{}, ends: map[string]*end{}}
	return link.NewInProcess(func(member string) (link.Link, error) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.ends[member] = &end{network: n, member: member, mail: make(chan struct{}, 1), heard: make(chan []byte, maxUnheard)}
		return n.ends[member], nil
	})
}

func (n *network) item(from string, data []byte) link.Item {
	n.last++
	return link.Item{Member: from, Position: n.last, Data: slices.Clone(data)}
}

// end implements link.Link.
type end struct {
	*network
	member  string
	answers bool
	mail    chan struct{}
	heard   chan []byte
}

func (e *end) OpenDirectory(context.Context) ([]link.Warning, error) { return nil, nil }

func (e *end) OpenMailbox(context.Context) ([]link.Warning, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if _, exists := e.mailboxes[e.member]; !exists {
		e.mailboxes[e.member] = nil
	}
	return nil, nil
}

func (e *end) Cards(context.Context) ([]link.Item, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Collect(maps.Values(e.cards)), nil
}

func (e *end) Card(_ context.Context, member string) (link.Item, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.cards[member], nil
}

func (e *end) WriteCard(_ context.Context, member string, data []byte, replaces uint64) (uint64, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.cards[member].Position != replaces {
		return 0, errCardChanged
	}
	e.cards[member] = e.item(member, data)
	return e.last, nil
}

func (e *end) Post(_ context.Context, to string, frame []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	mailbox, exists := e.mailboxes[to]
	if !exists {
		return errNoMailbox
	}
	e.mailboxes[to] = append(mailbox, e.item(e.member, frame))
	if other := e.ends[to]; other != nil && len(other.mail) == 0 {
		other.mail <- struct{}{}
	}
	return nil
}

func (e *end) Collect(_ context.Context, after uint64) (link.Item, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	mailbox, exists := e.mailboxes[e.member]
	if !exists {
		return link.Item{}, errNoMailbox
	}
	if at := sort.Search(len(mailbox), func(i int) bool { return mailbox[i].Position > after }); at < len(mailbox) {
		return mailbox[at], nil
	}
	return link.Item{}, nil
}

func (e *end) Clear(_ context.Context, from string, through uint64) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if mailbox, exists := e.mailboxes[e.member]; exists {
		e.mailboxes[e.member] = slices.DeleteFunc(mailbox, func(i link.Item) bool { return i.Member == from && i.Position <= through })
	}
	return nil
}

func (e *end) DeleteMailbox(_ context.Context, member string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.mailboxes, member)
	return nil
}

func (e *end) Broadcast(data []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, other := range e.ends {
		if len(other.heard) < maxUnheard {
			other.heard <- data
		}
	}
}

func (e *end) Answer(on bool) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.answers = on
	return nil
}

func (e *end) Answered(_ context.Context, member string) (bool, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	other := e.ends[member]
	return other != nil && other.answers, nil
}

func (e *end) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.ends, e.member)
}

func (e *end) Mail() <-chan struct{} { return e.mail }
func (e *end) Heard() <-chan []byte  { return e.heard }
func (e *end) MaxFrame() int         { return maxFrame }
func (e *end) Beat() time.Duration   { return time.Second }
func (e *end) Address() string       { return "this process" }
