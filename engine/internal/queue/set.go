package queue

import (
	"github.com/emcue-mq/emcue/internal/mq"
)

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
	s.all.remove(byPosition, e)
	if s.outgrown && s.all.root == nil {
		s.indexes, s.outgrown = [orderings]map[mq.ID]tree{}, false
	}
	for o := byMsgID; o < orderings; o++ {
		index := s.indexes[o]
		if index == nil {
			continue
		}
		t := index[*indexKey(o, e)]
		t.remove(o, e)
		if t.root == nil {
			delete(index, *indexKey(o, e))
		} else {
			index[*indexKey(o, e)] = t
		}
	}
}

// candidates returns the smallest tree that holds every entry that m can match.
func (s *set) candidates(m *mq.Match) (tree, ordering) {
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

// ordering names one of the trees that an entry can be in at once.
type ordering uint8

const (
	byPosition ordering = iota
	byMsgID
	byCorrelID
	byGroupID
	orderings
)

const (
	left  = 0
	right = 1
)

type links struct {
	child  [2]*Entry
	parent *Entry
}

// tree keeps entries in order of position. It is a treap linked through the entries, so it never
// allocates, and both adding at the end and removing from anywhere take constant time on average.
// A list would need a search to put back a message that is committed or backed out late.
type tree struct{ root, first, last *Entry }

// weight is the heap key: a hash of the position (SplitMix64's finaliser).
func weight(e *Entry) uint64 {
	x := uint64(e.position)
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func (t *tree) insert(o ordering, e *Entry) {
	if t.root == nil {
		*t = tree{e, e, e}
		return
	}
	parent := t.root
	switch {
	case e.position > t.last.position:
		parent, t.last = t.last, e
	case e.position < t.first.position:
		parent, t.first = t.first, e
	}
	for parent.links[o].child[side(parent, e)] != nil {
		parent = parent.links[o].child[side(parent, e)]
	}
	parent.links[o].child[side(parent, e)] = e
	e.links[o].parent = parent
	for e.links[o].parent != nil && weight(e) > weight(e.links[o].parent) {
		t.raise(o, e)
	}
}

func (t *tree) remove(o ordering, e *Entry) {
	if t.first == e {
		t.first = neighbour(o, e, right)
	}
	if t.last == e {
		t.last = neighbour(o, e, left)
	}
	children := &e.links[o].child
	for children[left] != nil && children[right] != nil {
		if weight(children[left]) > weight(children[right]) {
			t.raise(o, children[left])
		} else {
			t.raise(o, children[right])
		}
	}
	if children[left] != nil {
		t.replace(o, e, children[left])
	} else {
		t.replace(o, e, children[right])
	}
	e.links[o] = links{}
}

// after returns the first entry beyond a position, or nil.
func (t *tree) after(o ordering, p position) *Entry {
	if t.first == nil || t.first.position > p {
		return t.first
	}
	var found *Entry
	for e := t.root; e != nil; {
		if e.position > p {
			found, e = e, e.links[o].child[left]
		} else {
			e = e.links[o].child[right]
		}
	}
	return found
}

// at returns the entry at a position of a tree that is byPosition, or nil.
func (t *tree) at(p position) *Entry {
	if e := t.after(byPosition, p-1); e != nil && e.position == p {
		return e
	}
	return nil
}

// neighbour returns the entry just to one side of e, or nil.
func neighbour(o ordering, e *Entry, direction int) *Entry {
	if next := e.links[o].child[direction]; next != nil {
		for next.links[o].child[1-direction] != nil {
			next = next.links[o].child[1-direction]
		}
		return next
	}
	for e.links[o].parent != nil && e.links[o].parent.links[o].child[direction] == e {
		e = e.links[o].parent
	}
	return e.links[o].parent
}

func side(parent, e *Entry) int {
	if e.position > parent.position {
		return right
	}
	return left
}

// raise rotates e above its parent.
func (t *tree) raise(o ordering, e *Entry) {
	parent := e.links[o].parent
	s := side(parent, e)
	inner := e.links[o].child[1-s]
	t.replace(o, parent, e)
	parent.links[o].child[s] = inner
	if inner != nil {
		inner.links[o].parent = parent
	}
	e.links[o].child[1-s] = parent
	parent.links[o].parent = e
}

// replace hangs successor, which may be nil, where old hangs.
func (t *tree) replace(o ordering, old, successor *Entry) {
	parent := old.links[o].parent
	if successor != nil {
		successor.links[o].parent = parent
	}
	if parent == nil {
		t.root = successor
	} else {
		parent.links[o].child[side(parent, old)] = successor
	}
}
