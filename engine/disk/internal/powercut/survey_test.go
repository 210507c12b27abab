package powercut

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/emcue-mq/emcue/engine/internal/store"
	"github.com/emcue-mq/emcue/mqi"
)

// survey reads back everything that a queue manager holds, every byte of each message included, and changes none of it.
type survey struct {
	*program
	facts map[string]facts // by actor
	// What the store should hold if it has nothing left over.
	queued, managedQueues int
	bodies                map[string]bool
}

func takeSurvey(q *running, actors []string) (map[string]facts, error) {
	r, err := q.connect("")
	if err != nil {
		return nil, err
	}
	s := &survey{program: r, facts: map[string]facts{}, bodies: map[string]bool{}}
	for _, actor := range actors {
		s.facts[actor] = facts{}
	}
	err = cmp.Or(s.readSettings(), s.readQueue(sharedQueue))
	for _, actor := range actors {
		for _, name := range queueNames {
			err = cmp.Or(err, s.readQueue(actor+"."+name))
		}
		for _, name := range managedNames {
			err = cmp.Or(err, s.readManaged(actor+"."+name))
		}
		for _, name := range topicNames {
			err = cmp.Or(err, s.readRetained(actor+"."+name))
		}
	}
	if err != nil {
		return nil, err
	}
	return s.facts, s.checkNothingIsLeftOver(q.store)
}

var (
	stampPattern = regexp.MustCompile(`(W\d\.\w+)\.v(\d+)`)
	grantPattern = regexp.MustCompile(`PROFILE\('(W\d\..+?)'\) .* AUTHADD\((.*)\)`)
)

func (s *survey) readSettings() error {
	text, err := s.qmgr.MQSC("EMCUE DUMP NAME('W*')\nEMCUE USERS")
	for _, found := range stampPattern.FindAllStringSubmatch(text, -1) {
		s.facts[found[1][:actorLength]][found[1]] += found[2]
	}
	for _, found := range grantPattern.FindAllStringSubmatch(text, -1) {
		s.facts[found[1][:actorLength]]["grant on "+found[1]] += found[2]
	}
	return err
}

func (s *survey) readQueue(name string) error {
	from, err := s.openQueue(noUnit, name)
	if errors.Is(err, mqi.Reason(mqi.MQRC_UNKNOWN_OBJECT_NAME)) {
		return nil
	} else if err != nil {
		return err
	}
	count, err := s.browse(&from, "messages of "+name)
	s.queued += count
	return err
}

func (s *survey) readManaged(name string) error {
	from, err := s.resume(noUnit, name)
	if errors.Is(err, mqi.Reason(mqi.MQRC_NO_SUBSCRIPTION)) {
		return nil
	} else if err != nil {
		return err
	}
	s.facts[name[:actorLength]][name] = from.topic
	count, err := s.browse(&from, "messages of "+name)
	s.queued += count
	s.managedQueues++
	return err
}

func (s *survey) readRetained(topic string) error {
	from, err := s.openSubscription(noUnit, "", topic, mqi.MQSO_CREATE)
	if err == nil {
		_, err = s.browse(&from, "retained on "+topic)
	}
	return err
}

func (s *survey) browse(from *source, place string) (count int, err error) {
	for ; ; count++ {
		msg, err := s.next(from, mqi.MQGMO_BROWSE_NEXT, nil)
		if msg == nil {
			return count, cmp.Or(err, from.close(mqi.MQCO_NONE))
		}
		if s.facts[msg.actor] == nil {
			return count, fmt.Errorf("%w: nobody put %s", errWrong, msg)
		}
		s.facts[msg.actor].addMessage(place, *msg)
		s.bodies[fmt.Sprint(msg.actor, msg.number)] = true
	}
}

// checkNothingIsLeftOver finds what no program can see, but would fill the disk.
func (s *survey) checkNothingIsLeftOver(stored store.Store) error {
	var records, bodies int
	queues, err := s.qmgr.MQSC("DISPLAY QUEUE(SYSTEM.MANAGED.DURABLE.*)")
	if s.managedQueues == 0 && strings.Contains(queues, "AMQ8147") { // not found
		err = nil
	}
	if err := errors.Join(err,
		stored.Load(store.Messages, func(_, _ []byte) error { records++; return nil }),
		stored.BodyIDs(func(uint64) error { bodies++; return nil })); err != nil {
		return err
	}
	if managed := strings.Count(queues, "TYPE(QLOCAL)"); records != s.queued || bodies != len(s.bodies) || managed != s.managedQueues {
		return fmt.Errorf("%w: the store has %d messages, %d bodies and %d managed queues, but programs find %d, %d and %d",
			errWrong, records, bodies, managed, s.queued, len(s.bodies), s.managedQueues)
	}
	return nil
}
