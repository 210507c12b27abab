// Package linktest has a link in memory for tests, which can lose, repeat and withhold what it carries.
package linktest

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/emcue-mq/emcue/engine/internal/cluster/link"
)

// Fate is what becomes of a frame that is posted.
type Fate int

// The fates.
const (
	Stored Fate = iota
	// Refused is not stored, and Unconfirmed is, but both give an error.
	Refused
	Unconfirmed
	// Lost is acknowledged and never stored.
	Lost
	// Repeated is stored, and again behind the next frame.
	Repeated
)

// Network is what the links of one cluster share.
type Network struct {
	// Pace replaces the usual beat, which is so short that a busy machine makes members seem to be away. Set it before any joins.
	Pace time.Duration

	maxFrame int

	mu        sync.Mutex
	down      bool
	fate      func(to string, frame []byte) Fate
	keepsMail bool
	last      uint64
	cards     map[string]link.Item
	mailboxes map[string][]link.Item
	repeats   map[string][]link.Item
	ends      map[*end]bool
}

// New returns an empty network whose frames have at most so many bytes.
func New(maxFrame int) *Network {
	n := &Network{maxFrame: maxFrame, ends: map[*end]bool{}}
	n.Wipe()
	return n
}

// Backend returns a way to join.
func (n *Network) Backend() *link.Backend {
	return link.NewBackend(func(member string) (link.Link, error) {
		e := &end{Network: n, member: member, mail: make(chan struct{}, 1), heard: make(chan []byte, 256)}
		n.change(func() { n.ends[e] = true })
		return e, nil
	})
}

func (n *Network) change(do func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	do()
}

// SetDown makes every call fail, or work again.
func (n *Network) SetDown(down bool) { n.change(func() { n.down = down }) }

// SetFate decides for each frame from now on, one at a time. With nil, all are Stored.
func (n *Network) SetFate(fate func(to string, frame []byte) Fate) {
	n.change(func() { n.fate = fate })
}

// KeepMail makes Clear do nothing, as if each member had crashed just before it.
func (n *Network) KeepMail() { n.change(func() { n.keepsMail = true }) }

// Wipe loses every card and mailbox.
func (n *Network) Wipe() {
	n.change(func() {
		n.cards, n.mailboxes, n.repeats = map[string]link.Item{}, map[string][]link.Item{}, map[string][]link.Item{}
	})
}

// Waiting returns how many frames and bytes a member's mailbox holds.
func (n *Network) Waiting(member string) (frames, bytes int) {
	n.change(func() {
		for _, item := range n.mailboxes[member] {
			frames, bytes = frames+1, bytes+len(item.Data)
		}
	})
	return frames, bytes
}

// Inject puts a frame in a mailbox, whoever it may claim to be from.
func (n *Network) Inject(from, to string, frame []byte) {
	n.change(func() { n.store(to, link.Item{Member: from, Data: frame}) })
}

func (n *Network) store(to string, item link.Item) {
	n.last++
	item.Position, item.Data = n.last, slices.Clone(item.Data)
	n.mailboxes[to] = append(n.mailboxes[to], item)
	for e := range n.ends {
		if e.member == to && len(e.mail) == 0 {
			e.mail <- struct{}{}
		}
	}
}

// end implements link.Link.
type end struct {
	*Network
	member  string
	answers bool
	mail    chan struct{}
	heard   chan []byte
}

var (
	errDown      = errors.New("the test network is down")
	errNoMailbox = errors.New("there is no such mailbox")
	errPost      = errors.New("the frame was not acknowledged")
)

func (e *end) call(do func() error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.down {
		return errDown
	}
	return do()
}

func (e *end) OpenDirectory(context.Context) ([]link.Warning, error) {
	return nil, e.call(func() error { return nil })
}

func (e *end) OpenMailbox(context.Context) ([]link.Warning, error) {
	return nil, e.call(func() error {
		e.mailboxes[e.member] = slices.Clone(e.mailboxes[e.member])
		return nil
	})
}

func (e *end) Cards(context.Context) (cards []link.Item, err error) {
	err = e.call(func() error { cards = slices.Collect(maps.Values(e.cards)); return nil })
	return cards, err
}

func (e *end) Card(_ context.Context, member string) (card link.Item, err error) {
	err = e.call(func() error { card = e.cards[member]; return nil })
	return card, err
}

func (e *end) WriteCard(_ context.Context, member string, data []byte, replaces uint64) (position uint64, err error) {
	err = e.call(func() error {
		if e.cards[member].Position != replaces || len(data) > e.maxFrame {
			return errors.New("the card has changed, or is too long")
		}
		e.last++
		position, e.cards[member] = e.last, link.Item{Member: member, Position: e.last, Data: slices.Clone(data)}
		return nil
	})
	return position, err
}

func (e *end) Post(_ context.Context, to string, frame []byte) error {
	return e.call(func() error {
		if _, exists := e.mailboxes[to]; !exists || len(frame) > e.maxFrame {
			return errNoMailbox
		}
		fate, item := Stored, link.Item{Member: e.member, Data: frame}
		if e.fate != nil {
			fate = e.fate(to, frame)
		}
		if fate != Refused && fate != Lost {
			e.store(to, item)
			for _, late := range e.repeats[to] {
				e.store(to, late)
			}
			delete(e.repeats, to)
		}
		switch fate {
		case Repeated:
			e.repeats[to] = append(e.repeats[to], item)
		case Refused, Unconfirmed:
			return errPost
		}
		return nil
	})
}

func (e *end) Collect(_ context.Context, after uint64) (item link.Item, err error) {
	err = e.call(func() error {
		mailbox, exists := e.mailboxes[e.member]
		if !exists {
			return errNoMailbox
		}
		if at := slices.IndexFunc(mailbox, func(i link.Item) bool { return i.Position > after }); at >= 0 {
			item = mailbox[at]
		}
		return nil
	})
	return item, err
}

func (e *end) Clear(_ context.Context, from string, through uint64) error {
	return e.call(func() error {
		if mailbox, exists := e.mailboxes[e.member]; exists && !e.keepsMail {
			e.mailboxes[e.member] = slices.DeleteFunc(mailbox, func(i link.Item) bool { return i.Member == from && i.Position <= through })
		}
		return nil
	})
}

func (e *end) DeleteMailbox(_ context.Context, member string) error {
	return e.call(func() error { delete(e.mailboxes, member); return nil })
}

func (e *end) Broadcast(data []byte) {
	_ = e.call(func() error { // it may be lost
		for other := range e.ends {
			if len(other.heard) < cap(other.heard) {
				other.heard <- data
			}
		}
		return nil
	})
}

func (e *end) Answer(on bool) error { return e.call(func() error { e.answers = on; return nil }) }

func (e *end) Answered(_ context.Context, member string) (answered bool, err error) {
	err = e.call(func() error {
		for other := range e.ends {
			answered = answered || other.member == member && other.answers
		}
		return nil
	})
	return answered, err
}

func (e *end) Mail() <-chan struct{} { return e.mail }
func (e *end) Heard() <-chan []byte  { return e.heard }
func (e *end) MaxFrame() int         { return e.maxFrame }
func (e *end) Beat() time.Duration   { return cmp.Or(e.Pace, 20*time.Millisecond) }
func (e *end) Address() string       { return "memory" }
func (e *end) Close()                { e.change(func() { delete(e.ends, e) }) }
