package queue

import "github.com/emcue-mq/emcue/internal/mq"

// set holds entries in delivery order. An index by identifier is built when a get first needs it,
// so a queue that is only read from the front never pays for one.
type set struct {
	all     tree
	indexes [orderings]map[mq.ID]tree
	// outgrown is set once an index has more than keptIndexKeys. A map never shrinks, so it then goes with the last entry.
	outgrown bool
}

const keptIndexKeys = 1024

func indexKey(o ordering, e *Entry) *mq.ID {
	switch o {
	case byMsgID:
		return &e.msgID
	case byGroupID:
		return &e.MD.GroupID
	}
	return &e.correlID
}

func (s *set) add(e *Entry) {
	s.all.insert(byPosition, e)
	for o := byMsgID; o < orderings; o++ {
		if s.indexes[o] != nil {
			s.addToIndex(o, e)
		}
	}
}

func (s *set) addToIndex(o ordering, e *Entry) {
	t := s.indexes[o][*indexKey(o, e)]
	t.insert(o, e)
	s.indexes[o][*indexKey(o, e)] = t
	s.outgrown = s.outgrown || len(s.indexes[o]) > keptIndexKeys
}

func (s *set) remove(e *Entry) {
	if s.all.remove(byPosition, e); s.outgrown && s.all.root == nil {
		s.indexes, s.outgrown = [orderings]map[mq.ID]tree{}, false
	}
	for o := byMsgID; o < orderings; o++ {
		index := s.indexes[o]
		if index == nil {
			continue
		}
		t := index[*indexKey(o, e)]
		if t.remove(o, e); t.root == nil {
			delete(index, *indexKey(o, e))
		} else {
			index[*indexKey(o, e)] = t
		}
	}
}

// candidates returns the smallest tree that holds every entry that m can match.
func (s *set) candidates(m *Match) (tree, ordering) {
	o, id := byMsgID, &m.MsgID
	if *id == (mq.ID{}) {
		o, id = byCorrelID, &m.CorrelID
	}
	if *id == (mq.ID{}) {
		o, id = byGroupID, &m.GroupID
	}
	if *id == (mq.ID{}) {
		return s.all, byPosition
	}
	if s.indexes[o] == nil {
		s.indexes[o] = map[mq.ID]tree{}
		for e := s.all.first; e != nil; e = neighbour(byPosition, e, right) {
			s.addToIndex(o, e)
		}
	}
	return s.indexes[o][*id], o
}
