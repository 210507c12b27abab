package delay

import (
	"github.com/emcue-mq/emcue/engine/internal/message"
	"github.com/emcue-mq/emcue/engine/internal/queue"
	"github.com/emcue-mq/emcue/internal/mq"
)

// lines holds the messages that are due and cannot be delivered yet, in order for each target.
type lines struct {
	byKey map[lineKey][]queue.Ticket
	// held has them all. The schedule lists a message again when it is given back, and must then be ignored.
	held map[queue.Ticket]bool
}

type lineKey struct {
	to message.Target
	// alone is set for a message that must not hold up others.
	alone queue.Ticket
}

// keyFor returns the line for a message that was refused. One that is too long waits alone, since its queue may take others.
func keyFor(to message.Target, t queue.Ticket, reason int32) lineKey {
	if reason == mq.MQRC_MSG_TOO_BIG_FOR_Q || reason == mq.MQRC_MSG_TOO_BIG_FOR_Q_MGR {
		return lineKey{to: to, alone: t}
	}
	return lineKey{to: to}
}

func newLines() lines {
	return lines{byKey: map[lineKey][]queue.Ticket{}, held: map[queue.Ticket]bool{}}
}

func (l *lines) empty() bool { return len(l.held) == 0 }

func (l *lines) holds(t queue.Ticket) bool { return l.held[t] }

func (l *lines) add(key lineKey, t queue.Ticket) {
	l.byKey[key], l.held[t] = append(l.byKey[key], t), true
}

func (l *lines) addFirst(key lineKey, tickets []queue.Ticket) {
	l.byKey[key] = append(tickets, l.byKey[key]...)
	for _, t := range tickets {
		l.held[t] = true
	}
}

func (l *lines) first(key lineKey) (_ queue.Ticket, found bool) {
	if line := l.byKey[key]; line != nil {
		return line[0], true
	}
	return queue.Ticket{}, false
}

func (l *lines) dropFirst(key lineKey) {
	line := l.byKey[key]
	delete(l.held, line[0])
	if l.byKey[key] = line[1:]; len(line) == 1 {
		delete(l.byKey, key)
	}
}
