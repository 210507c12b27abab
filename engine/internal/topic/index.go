package topic

import (
	"slices"
	"strings"
)

// Index finds the values whose patterns match a topic, without looking at the others.
// The zero value is empty. Match and Visit may run on many goroutines at once, but not during Add or Remove.
type Index[T comparable] struct {
	byLevel     node[string, T]
	byCharacter node[rune, T]
}

// Add files a value, which must not be in the index, under a pattern.
func (x *Index[T]) Add(p *Pattern, value T) {
	if p.characters != nil {
		x.byCharacter.add(p.characterPath(), value)
	} else {
		x.byLevel.add(p.levelPath(), value)
	}
}

// Remove undoes an Add, and frees the nodes that only it needed.
func (x *Index[T]) Remove(p *Pattern, value T) {
	if p.characters != nil {
		x.byCharacter.remove(p.characterPath(), value)
	} else {
		x.byLevel.remove(p.levelPath(), value)
	}
}

// Empty reports whether the index holds nothing, not even a node.
func (x *Index[T]) Empty() bool { return x.byLevel.empty() && x.byCharacter.empty() }

// Match appends to found each value whose pattern matches topic, once.
func (x *Index[T]) Match(found []T, topic string) []T {
	x.Visit(topic, func(values []T) { found = append(found, values...) })
	return found
}

// Visit is Match without the copy. Each call of visit has all the values of one pattern, which it must not keep or change.
func (x *Index[T]) Visit(topic string, visit func(values []T)) {
	if !x.byLevel.empty() {
		levels := make([]string, 0, 16)
		for level := range strings.SplitSeq(topic, "/") {
			levels = append(levels, level)
		}
		x.byLevel.match(levels, visit)
	}
	if !x.byCharacter.empty() {
		x.byCharacter.match([]rune(topic), visit)
	}
}

// node is a place in a tree of patterns, whose edges are levels or characters.
type node[K, T comparable] struct {
	// Most nodes have one literal edge, which spares them a map.
	firstKey K
	first    *node[K, T]
	others   map[K]*node[K, T]
	// The edges of the wildcards.
	one, many *node[K, T]
	ending    members[T]
}

func (n *node[K, T]) empty() bool {
	return n.first == nil && n.one == nil && n.many == nil && len(n.others)+len(n.ending.list) == 0
}

func (n *node[K, T]) literalChild(key K) *node[K, T] {
	if n.first != nil && n.firstKey == key {
		return n.first
	}
	return n.others[key]
}

// child returns the node along item i of a path, or nil.
func (n *node[K, T]) child(p path[K], i int) *node[K, T] {
	switch {
	case p.isOne(i):
		return n.one
	case p.isMany(i):
		return n.many
	}
	return n.literalChild(p.items[i])
}

// setChild makes an edge that is missing or, with nil, cuts one that exists.
func (n *node[K, T]) setChild(p path[K], i int, child *node[K, T]) {
	switch key := p.items[i]; {
	case p.isOne(i):
		n.one = child
	case p.isMany(i):
		n.many = child
	case n.first == nil && child != nil:
		n.firstKey, n.first = key, child
	case n.first != nil && n.firstKey == key:
		n.firstKey, n.first = *new(K), nil
	case child == nil:
		delete(n.others, key)
	case n.others == nil:
		n.others = map[K]*node[K, T]{key: child}
	default:
		n.others[key] = child
	}
}

func (n *node[K, T]) add(p path[K], value T) {
	for i := range p.items {
		child := n.child(p, i)
		if child == nil {
			child = &node[K, T]{}
			n.setChild(p, i, child)
		}
		n = child
	}
	n.ending.add(value)
}

func (n *node[K, T]) remove(p path[K], value T) {
	nodes := append(make([]*node[K, T], 0, 16), n)
	for i := range p.items {
		nodes = append(nodes, nodes[i].child(p, i))
	}
	nodes[len(p.items)].ending.remove(value)
	for i := len(p.items) - 1; i >= 0 && nodes[i+1].empty(); i-- {
		nodes[i].setChild(p, i, nil)
	}
}

// match follows all paths side by side, so the work is bounded by the text's length times the nodes that it reaches.
func (n *node[K, T]) match(text []K, visit func(values []T)) {
	var rooms [3][8]*node[K, T]
	current, next := append(rooms[0][:0], n), rooms[1][:0]
	// A node reached by a wildcard for many stays active for the rest of the text.
	loops := rooms[2][:0]
	var looping map[*node[K, T]]bool
	enterLoops := func() {
		for _, n := range current {
			if n.many == nil || looping[n.many] {
				continue
			}
			if looping == nil {
				looping = map[*node[K, T]]bool{}
			}
			looping[n.many] = true
			loops = append(loops, n.many)
		}
	}
	for _, key := range text {
		enterLoops()
		next = next[:0]
		for _, nodes := range [...][]*node[K, T]{current, loops} {
			for _, n := range nodes {
				if child := n.literalChild(key); child != nil {
					next = append(next, child)
				}
				if n.one != nil {
					next = append(next, n.one)
				}
			}
		}
		current, next = next, current
	}
	enterLoops()
	for _, nodes := range [...][]*node[K, T]{current, loops} {
		for _, n := range nodes {
			if len(n.ending.list) > 0 {
				visit(n.ending.list)
			}
		}
	}
}

// members is a set that can be walked as a slice.
type members[T comparable] struct {
	list []T
	// at is nil until the list has been too long to search.
	at map[T]int
}

func (m *members[T]) add(value T) {
	const searchable = 8
	if m.at == nil && len(m.list) == searchable {
		m.at = map[T]int{}
		for i, earlier := range m.list {
			m.at[earlier] = i
		}
	}
	if m.at != nil {
		m.at[value] = len(m.list)
	}
	m.list = append(m.list, value)
}

func (m *members[T]) remove(value T) {
	last := len(m.list) - 1
	if m.at == nil {
		m.list[slices.Index(m.list, value)] = m.list[last]
	} else {
		i := m.at[value]
		m.list[i], m.at[m.list[last]] = m.list[last], i
		delete(m.at, value)
	}
	clear(m.list[last:])
	m.list = m.list[:last]
}
