// Package link is the contract between a member of a cluster and whatever carries its traffic.
// A link knows names and bytes only. It may repeat a frame, and deliver the repeat late, but otherwise keeps each sender's order.
package link

import (
	"context"
	"time"
)

// Link is one member's way to a directory of cards, to a mailbox for each member, and to broadcasts that may be lost.
// Every method may be called from many goroutines at once. No error holds a password.
type Link interface {
	// OpenDirectory and OpenMailbox make the directory and this member's mailbox if need be.
	// They are called again after any error but one from Post.
	OpenDirectory(ctx context.Context) ([]Warning, error)
	OpenMailbox(ctx context.Context) ([]Warning, error)

	// Cards returns each member's latest card.
	Cards(ctx context.Context) ([]Item, error)
	// Card returns the zero Item if the member has none.
	Card(ctx context.Context, member string) (Item, error)
	// WriteCard fails unless the card that it replaces has that position, or 0 for none. It returns the new position.
	WriteCard(ctx context.Context, member string, data []byte, replaces uint64) (uint64, error)

	// Post returns once the frame is durable in a member's mailbox. After an error it may be there or not.
	Post(ctx context.Context, to string, frame []byte) error
	// Collect returns the first frame in this member's mailbox after a position, or the zero Item.
	// It fails if positions may have changed their meaning since OpenMailbox, and so does Clear.
	Collect(ctx context.Context, after uint64) (Item, error)
	// Clear removes one sender's frames from this member's mailbox, up to and including a position.
	Clear(ctx context.Context, from string, through uint64) error
	// Mail has a value, usually, once there is more to collect.
	Mail() <-chan struct{}
	// DeleteMailbox does not mind if there is none.
	DeleteMailbox(ctx context.Context, member string) error

	// Broadcast reaches the Heard of every member, this one too.
	Broadcast(data []byte)
	Heard() <-chan []byte
	// Answer says whether this link answers to its member's name. Answered reports whether any link does to a name.
	Answer(on bool) error
	Answered(ctx context.Context, member string) (bool, error)

	// MaxFrame is the most bytes in a frame or a card.
	MaxFrame() int
	// Beat is how often a member should make itself heard. Every other wait is in proportion.
	Beat() time.Duration
	// Address is for people, and holds no credentials.
	Address() string
	Close()
}

// Item is a card or a frame. Positions start at 1. Member is who it is from, or "" if that cannot be read.
type Item struct {
	Member   string
	Position uint64
	Data     []byte
}

// Warning is something that could cost messages, with what to do about it.
type Warning struct{ Text, Action string }

// Backend is a link that has not been opened. It has no exported fields or methods, so public packages can pass one around.
type Backend struct {
	open      func(member string) (Link, error)
	inProcess bool
}

// NewBackend wraps the function that opens a link. That fails only for bad settings, and not because the far end is away.
func NewBackend(open func(member string) (Link, error)) *Backend { return &Backend{open: open} }

// NewInProcess is NewBackend for throwaway queue managers that were started together.
func NewInProcess(open func(member string) (Link, error)) *Backend {
	return &Backend{open: open, inProcess: true}
}

// InProcess reports whether the members trust each other, and are in a cluster only if their definitions say so.
func InProcess(b *Backend) bool { return b.inProcess }

// Open opens a member's link.
func Open(b *Backend, member string) (Link, error) { return b.open(member) }
