package hierarchy

import (
	"errors"
	"fmt"

	"github.com/emcue-mq/emcue/engine/internal/pubsub"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/mq"
)

// This file is the format of what relatives send each other. The data of each message is one note, in the store's numbered fields.
// A later release may add fields, which this one skips. It raises the version only for a note that this one must not act on.

const (
	// Format is the MQMD's Format of a note.
	Format  = "EMCUEPSH"
	version = 1
)

// kind says what a note is for. The values are sent.
type kind int64

const (
	// kindCard says what its sender wants. A child's first asks to join, and the parent's first accepts it.
	kindCard kind = iota + 1
	kindAcknowledgement
	// kindLeave is from a child, and kindRefusal from a parent.
	kindLeave
	kindRefusal
	kindPublication
)

// note is one message between relatives.
type note struct {
	kind kind
	from relative
	// number is that of a card or a leave, or of the one that is acknowledged.
	number int64
	// epoch is the sender's, and answers is the last that it has had from the receiver.
	epoch, answers int64
	// wantsCard asks for the receiver's card, even if that has not changed.
	wantsCard bool
	ancestors []string
	interests []pubsub.Interest
	why       string
	// publication is an encoded transfer.Envelope.
	publication []byte
}

// The fields of a note.
const (
	tagVersion store.Tag = iota + 1
	tagKind
	tagRole
	tagName
	tagNumber
	tagEpoch
	tagAnswers
	tagWantsCard
	tagAncestor       // repeated
	tagTopic          // repeated
	tagCharacterTopic // repeated
	tagWhy
	tagPublication
)

const maxWhyLength = 2000

func (n *note) encode() []byte {
	b := make(store.Builder, 0, 128+len(n.publication)).
		Int(tagVersion, version).Int(tagKind, int64(n.kind)).Int(tagRole, int64(n.from.role)).Text(tagName, n.from.name).
		Int(tagNumber, n.number).Int(tagEpoch, n.epoch).Int(tagAnswers, n.answers)
	if n.wantsCard {
		b = b.Int(tagWantsCard, 1)
	}
	for _, name := range n.ancestors {
		b = b.Text(tagAncestor, name)
	}
	for _, interest := range n.interests {
		if interest.ByCharacter {
			b = b.Text(tagCharacterTopic, interest.Topic)
		} else {
			b = b.Text(tagTopic, interest.Topic)
		}
	}
	if n.why != "" {
		b = b.Text(tagWhy, n.why)
	}
	if n.publication != nil {
		b = b.Bytes(tagPublication, n.publication)
	}
	return b
}

// decodeNote keeps a reference to data only in a publication.
func decodeNote(data []byte) (*note, error) {
	n, written := new(note), int64(0)
	err := store.ReadFields(data, func(tag store.Tag, f store.Field) error {
		switch tag {
		case tagVersion:
			written = f.Int()
		case tagKind:
			n.kind = kind(f.Int())
		case tagRole:
			n.from.role = role(f.Int())
		case tagName:
			n.from.name = string(f)
		case tagNumber:
			n.number = f.Int()
		case tagEpoch:
			n.epoch = f.Int()
		case tagAnswers:
			n.answers = f.Int()
		case tagWantsCard:
			n.wantsCard = f.Int() != 0
		case tagAncestor:
			return n.addAncestor(string(f))
		case tagTopic, tagCharacterTopic:
			return n.addInterest(pubsub.Interest{Topic: string(f), ByCharacter: tag == tagCharacterTopic})
		case tagWhy:
			n.why = string(f[:min(len(f), maxWhyLength)])
		case tagPublication:
			n.publication = f
		}
		return nil
	})
	switch {
	case errors.Is(err, store.ErrDamaged):
		return nil, errors.New("it is cut short")
	case err != nil:
		return nil, err
	case written != version:
		return nil, fmt.Errorf("it is of version %d, and this release knows only version %d", written, version)
	}
	return n, n.check()
}

func (n *note) addAncestor(name string) error {
	if len(n.ancestors) == maxLevels || !mq.ValidName(name) {
		return errors.New("it names too many ancestors, or one that is no queue manager")
	}
	n.ancestors = append(n.ancestors, name)
	return nil
}

func (n *note) addInterest(interest pubsub.Interest) error {
	if len(n.interests) == maxInterests || interest.Topic == "" || len(interest.Topic) > mq.MaxVarStringLength+len("/#") {
		return errors.New("it asks for too many topic strings, or for one that is empty or too long")
	}
	n.interests = append(n.interests, interest)
	return nil
}

func (n *note) check() error {
	switch {
	case n.kind < kindCard || n.kind > kindPublication:
		return fmt.Errorf("it is of kind %d, which this release does not know", n.kind)
	case !mq.ValidName(n.from.name) || n.from.role != parent && n.from.role != child:
		return errors.New("it does not say which relative it is from")
	case n.kind == kindLeave && n.from.role != child, n.kind == kindRefusal && n.from.role != parent:
		return fmt.Errorf("it is of a kind that a %s does not send", n.from.role)
	case n.kind == kindCard && n.epoch == 0:
		return errors.New("it is a card with no epoch")
	}
	return nil
}
