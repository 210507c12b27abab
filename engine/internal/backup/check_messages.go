package backup

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/internal/attr"
)

// highestRank is the highest priority that a queue has a place for.
const highestRank = 9

// messages matches messages with their queues and bodies. It keeps 32 bytes of each.
type messages struct {
	// awaited has those whose bodies are yet to come. Once the records have ended, it is in order of body.
	awaited []reference
	// topics are those of the retained publications.
	topics []string
	queued int
}

type reference struct {
	// id is a message's, or for a retained publication an index into topics.
	body, id, queue  uint64
	length           int32
	retained, shares bool
}

func decode(value []byte) (reference, error) {
	var m message.Message
	place, body, err := m.Decode(value)
	if err == nil && (place.Rank > highestRank || body.Length < 0 || body.Length != int(int32(body.Length))) {
		err = fmt.Errorf("it has priority %d and length %d", place.Rank, body.Length)
	}
	return reference{body: body.ID, queue: place.QueueID, length: int32(body.Length), shares: m.Origin == message.Published}, err
}

func (c *checker) addMessage(key, value []byte) {
	r, err := decode(value)
	if err == nil {
		r.id, err = store.KeyID(key)
	}
	if err != nil {
		c.problems.add("message record %X: %v", key, err)
		return
	}
	c.awaited = append(c.awaited, r)
}

func (c *checker) addRetained(topic string, value []byte) {
	r, err := decode(value)
	if err != nil {
		c.problems.add("the retained publication on %q: %v", topic, err)
		return
	}
	r.retained, r.id = true, uint64(len(c.topics))
	c.awaited, c.topics = append(c.awaited, r), append(c.topics, topic)
}

func (c *checker) name(r reference) string {
	if r.retained {
		return fmt.Sprintf("the retained publication on %q", c.topics[r.id])
	}
	return fmt.Sprintf("message record %016X on %v", r.id, c.objects[r.queue])
}

// placeMessages runs once the objects are known.
func (c *checker) placeMessages() {
	leftOver := 0
	c.awaited = slices.DeleteFunc(c.awaited, func(r reference) bool {
		switch queue, defined := c.objects[r.queue]; {
		case r.retained:
		case !defined:
			leftOver++
			return true
		case queue.kind != attr.QLocal:
			c.problems.add("%s: that is not a local queue", c.name(r))
		default:
			c.queued++
		}
		return false
	})
	if leftOver > 0 { // a queue's messages are deleted a moment after it
		c.notes.add("%s of deleted queues, which the next start drops", counted(leftOver, "message"))
	}
	slices.SortFunc(c.awaited, func(a, b reference) int { return cmp.Or(cmp.Compare(a.body, b.body), cmp.Compare(a.id, b.id)) })
}

// addBody passes over a body that nothing names, since bodies too are deleted late.
func (c *checker) addBody(id uint64, length int) {
	for ; len(c.awaited) > 0 && c.awaited[0].body < id; c.awaited = c.awaited[1:] {
		c.missingBody(c.awaited[0])
	}
	holders := 0
	for holders < len(c.awaited) && c.awaited[holders].body == id {
		holders++
	}
	for _, r := range c.awaited[:holders] {
		if int(r.length) != length {
			c.problems.add("%s: its body has %d bytes, not %d", c.name(r), length, r.length)
		} else if holders > 1 && !r.shares {
			c.problems.add("%s: another message claims its body", c.name(r))
		}
	}
	c.awaited = c.awaited[holders:]
}

func (c *checker) endBodies() {
	for _, r := range c.awaited {
		c.missingBody(r)
	}
}

func (c *checker) missingBody(r reference) {
	c.problems.add("%s: its body of %d bytes is missing", c.name(r), r.length)
}
